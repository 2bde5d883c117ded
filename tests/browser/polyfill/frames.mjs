export const frames = {
  "same-origin frames list, hear of and run each other's tools, and equal names coexist": {
    run: async ({ context, tool, register, addFrame, next, names }) => {
      const { contentWindow, contentDocument } = await addFrame("/");
      const inner = contentDocument.modelContext;
      // Chromium tells a frame of changes only once it has used the API.
      await inner.getTools();
      await Promise.all([next("toolchange", inner), register("t", () => "outer")]);
      await Promise.all([next("toolchange"), inner.registerTool(tool("t", () => "inner"))]);
      const run = async (caller, owner) =>
        caller.executeTool((await caller.getTools()).find((tool) => tool.window === owner));
      const activated = next("toolactivated", inner);
      const results = [await run(context, contentWindow), await run(inner, window)];
      return [await names(), await names(inner), ...results, (await activated).toolName];
    },
    expected: [["t", "t"], ["t", "t"], "inner", "outer", "t"],
  },

  "a frame in a shadow tree lists its own tools and its parent's": {
    run: async ({ tool, register, addFrame, element, names }) => {
      const host = document.body.appendChild(element("div"));
      const inner = (await addFrame("/", {}, host.attachShadow({ mode: "open" }))).contentDocument
        .modelContext;
      await Promise.all([register("outer"), inner.registerTool(tool("inner"))]);
      return names(inner);
    },
    expected: ["inner", "outer"],
  },

  "removing a frame takes its tools away without toolchange": {
    run: async ({ context, tool, addFrame, record, log, names, settle }) => {
      const frame = await addFrame("/");
      await frame.contentDocument.modelContext.registerTool(tool("t"));
      await settle();
      record(context, "toolchange");
      frame.remove();
      await settle();
      return [log, await names()];
    },
    expected: [[], []],
  },

  "in the polyfill, a tool's source is its frame until that navigates": {
    run: async ({ tool, addFrame, find, next }) => {
      const frame = await addFrame("/");
      await frame.contentDocument.modelContext.registerTool(tool("t"));
      const listed = await find("t");
      const wasFrame = listed.source === frame.contentWindow;
      frame.src = "/next";
      await next("load", frame);
      return [wasFrame, listed.source === null];
    },
    expected: [true, true],
    native: [false, false],
  },

  "a frame that navigates or is removed before it answers fails the call": {
    run: async ({ tool, addFrame, next, call, log }) => {
      for (const leave of [
        (frame) => frame.contentWindow.location.assign("/next"),
        (frame) => frame.remove(),
      ]) {
        const frame = await addFrame("/");
        const inner = frame.contentDocument.modelContext;
        await inner.registerTool(tool("t", () => new Promise(() => {})));
        const result = call("t");
        await next("toolactivated", inner);
        leave(frame);
        log.push(await result);
      }
      return log;
    },
    expected: ["UnknownError", "UnknownError"],
  },

  "a tool that sets location and returns is heard": {
    run: async ({ tool, addFrame, call, next }) => {
      const frame = await addFrame("/");
      const execute = () => {
        frame.contentWindow.location = "/next";
        return "leaving";
      };
      await frame.contentDocument.modelContext.registerTool(tool("t", execute));
      const [result] = await Promise.all([call("t"), next("load", frame)]);
      return [result, frame.contentWindow.location.pathname];
    },
    expected: ["leaving", "/next"],
  },

  "a cross-origin frame's tools are hidden, and only the browser can expose them": {
    run: async ({ context, register, addFrame, next, names, outcome }) => {
      const other = `http://localhost:${location.port}`;
      const body = `<script nonce="k1">
        const add = (name, options) => document.modelContext.registerTool({ name, description: "d", execute() {} }, options);
        Promise.all([add("private"), add("shared", { exposedTo: ["${location.origin}"] })])
          .then(() => parent.postMessage("ready", "*"));
      </script>`;
      const ready = next("message", window);
      const frame = await addFrame(`${other}/?${new URLSearchParams({ body })}`, {
        allow: "tools",
      });
      await Promise.all([ready, register("own")]);
      const hidden = {
        name: "private",
        description: "d",
        origin: other,
        window: frame.contentWindow,
      };
      return [
        await names(),
        await outcome(context.executeTool(hidden)),
        (await context.getTools({ fromOrigins: [other] })).map(({ name }) => name),
      ];
    },
    expected: [["own"], "UnknownError", ["own"]],
    native: [["own"], "UnknownError", ["own", "shared"]],
  },
};

const times = (count, value) => Array(count).fill(value);

export const imperative = {
  "the context is an EventTarget with three methods and three handlers, and nothing older": {
    run: ({ context, thrownBy }) => [
      context instanceof EventTarget &&
        context instanceof ModelContext &&
        context === document.modelContext,
      thrownBy(() => new ModelContext()),
      ["registerTool", "getTools", "executeTool"].map((method) => typeof context[method]),
      [context.ontoolchange, context.ontoolactivated, context.ontoolcancel].map(
        (handler) => handler === null,
      ),
      ["unregisterTool", "provideContext"].filter((member) => member in context),
      "modelContext" in navigator,
    ],
    expected: [true, "TypeError", times(3, "function"), times(3, true), [], false],
  },

  "a listed tool is a fresh copy with the known members only": {
    run: async ({ context, tool, find }) => {
      const inputSchema = { type: "object", at: new Date(0) };
      const annotations = { readOnlyHint: 1, other: true };
      const full = { ...tool("full"), title: "T", inputSchema, annotations, outputSchema: {} };
      const resolved = await context.registerTool(full);
      await context.registerTool(tool("bare"));
      inputSchema.type = "changed";
      (await find("full")).inputSchema.type = "changed";
      const listed = (await context.getTools()).map(({ origin, window: frame, ...rest }) => ({
        ...rest,
        isHere: origin === location.origin && frame === window,
      }));
      return [typeof resolved, ...listed];
    },
    expected: [
      "undefined",
      { name: "bare", description: "d", title: "", isHere: true },
      {
        ...{ name: "full", description: "d", title: "T", isHere: true },
        inputSchema: { type: "object", at: "1970-01-01T00:00:00.000Z" },
        annotations: {
          readOnlyHint: true,
          untrustedContentHint: false,
          consequentialHint: false,
          debugging: false,
        },
      },
    ],
  },

  "the polyfill lists outputSchema and source, and a copy without window still serializes": {
    run: async ({ context, tool, find }) => {
      const outputSchema = { type: "object" };
      await context.registerTool({ ...tool("full"), outputSchema });
      await context.registerTool(tool("bare"));
      outputSchema.type = "changed";
      const [full, bare] = [await find("full"), await find("bare")];
      const { window: _, ...rest } = full;
      return [
        JSON.stringify(full.outputSchema) ?? "absent",
        JSON.stringify(bare.outputSchema) ?? "absent",
        full.source === window,
        JSON.parse(JSON.stringify(rest)).name,
      ];
    },
    expected: ['{"type":"object"}', "null", true, "full"],
    native: ["absent", "absent", false, "full"],
  },

  "the polyfill refuses an outputSchema that is no object or cannot be serialized": {
    run: ({ context, tool, outcome }) =>
      Promise.all(
        ["{}", null, { big: 1n }].map((outputSchema, i) =>
          outcome(context.registerTool({ ...tool(`t${i}`), outputSchema }).then(() => "taken")),
        ),
      ),
    expected: times(3, "TypeError"),
    native: times(3, "taken"),
  },

  "the polyfill runs a descriptor that has source in place of window": {
    run: async ({ context, register, outcome }) => {
      await register("t");
      const { origin } = location;
      return outcome(context.executeTool({ name: "t", description: "d", origin, source: window }));
    },
    expected: "ok",
    native: "TypeError",
  },

  "the polyfill's waitForToolsUntil needs a promise, handles its rejection and holds up nothing": {
    run: async ({ context, register, names, thrownBy, record, log, settle }) => {
      record(window, "unhandledrejection");
      const promises = [[], [new Promise(() => {})], [Promise.reject("no tools")]];
      if (!context.waitForToolsUntil) return "absent";
      const thrown = promises.map((given) => thrownBy(() => context.waitForToolsUntil(...given)));
      await register("t");
      await settle();
      return [thrown, await names(), log];
    },
    expected: [["TypeError", "nothing", "nothing"], ["t"], []],
    native: "absent",
  },

  "the callback gets a copy of the input and a signal, and no this": {
    run: async ({ register, call }) => {
      const input = { at: new Date(0), unchecked: true };
      await register("t", function (given, { signal }) {
        return [given, given !== input, signal instanceof AbortSignal, typeof this];
      });
      return JSON.parse(await call("t", input));
    },
    expected: [{ at: "1970-01-01T00:00:00.000Z", unchecked: true }, true, true, "undefined"],
  },

  "events have their classes, reach the on-handlers and stay off window": {
    run: async ({ context, register, begin, next, log, record }) => {
      record(window, "toolchange", "toolactivated", "toolcancel");
      const classes = [Event, ToolActivatedEvent, ToolCancelEvent];
      const note = (event) =>
        log.push([event.type, classes.indexOf(event.constructor), event.toolName ?? null]);
      Object.assign(context, { ontoolchange: note, ontoolactivated: note, ontoolcancel: note });
      await register("t", () => new Promise(() => {}));
      const caller = new AbortController();
      await begin("t", {}, caller);
      caller.abort();
      await next("toolcancel");
      return [...log, new ToolCancelEvent("x", { toolName: "made" }).toolName];
    },
    expected: [["toolchange", 0, null], ["toolactivated", 1, "t"], ["toolcancel", 2, "t"], "made"],
  },

  "registerTool rejects members of the wrong type, and never throws": {
    run: ({ context, tool, outcome }) => {
      const cyclic = {};
      cyclic.self = cyclic;
      const members = [
        { name: undefined },
        { description: undefined },
        { execute: undefined },
        { execute: "f" },
      ];
      const schemas = ["{}", null, cyclic, { big: 1n }, { toJSON() {} }].map((inputSchema) => ({
        inputSchema,
      }));
      const options = [
        { signal: {} },
        { signal: null },
        { exposedTo: "https://a.example" },
        { exposedTo: {} },
      ];
      const attempts = [
        context.registerTool(),
        ...[...members, ...schemas].map((change) =>
          context.registerTool({ ...tool("t"), ...change }),
        ),
        ...options.map((option) => context.registerTool(tool("t"), option)),
      ];
      return Promise.all(attempts.map(outcome));
    },
    expected: times(14, "TypeError"),
  },

  "registerTool rejects an illegal or taken name and an empty description": {
    run: async ({ context, tool, register, outcome }) => {
      await Promise.all([register("Az09_.-"), register("x".repeat(128))]);
      const attempts = ["", "a b", "é", "a\n", "x".repeat(129), "Az09_.-"].map((name) =>
        register(name),
      );
      return Promise.all(
        [...attempts, context.registerTool({ ...tool("t"), description: "" })].map(outcome),
      );
    },
    expected: times(7, "InvalidStateError"),
  },

  "registerTool rejects with the reason of a signal that aborts before it settles": {
    run: async ({ register, outcome, names }) => {
      const early = outcome(register("a", undefined, { signal: AbortSignal.abort("early") }));
      const controller = new AbortController();
      const late = outcome(register("b", undefined, controller));
      controller.abort("late");
      return [await early, await late, await names()];
    },
    expected: ["early", "late", []],
  },

  "exposedTo and fromOrigins take secure origins only": {
    run: async ({ context, register, outcome }) => {
      const secure = [
        "https://a.example",
        "http://localhost:1/x",
        "http://127.0.0.1",
        "http://[::1]",
      ];
      await register("fine", undefined, { exposedTo: secure });
      const attempts = ["http://a.example", "http://localhost.example", "*", "nope"].flatMap(
        (origin) => [
          register("t", undefined, { exposedTo: [origin] }),
          context.getTools({ fromOrigins: [origin] }),
        ],
      );
      return Promise.all(attempts.map(outcome));
    },
    expected: times(8, "SecurityError"),
  },

  "of two mistakes, the same one is reported": {
    run: async ({ context, tool, register, outcome }) => {
      await register("taken");
      const signal = AbortSignal.abort("aborted");
      const attempts = [
        context.registerTool({ ...tool("taken"), inputSchema: { big: 1n } }),
        register("a b", undefined, { signal }),
        register("t", undefined, { signal, exposedTo: ["*"] }),
      ];
      return Promise.all(attempts.map(outcome));
    },
    expected: ["InvalidStateError", "InvalidStateError", "aborted"],
  },

  "a schema is never checked, and a blank description will do": {
    run: async ({ context, tool, call }) => {
      await context.registerTool({
        ...tool("a"),
        inputSchema: { type: "banana", required: ["x"] },
      });
      await context.registerTool({ ...tool("b"), inputSchema: [1], description: " " });
      return [
        (await context.getTools()).map(({ inputSchema }) => inputSchema),
        await call("a", {}),
      ];
    },
    expected: [[{ type: "banana", required: ["x"] }, [1]], "ok"],
  },

  "aborting frees the name at once, and an old descriptor runs the new tool": {
    run: async ({ context, register, find }) => {
      const controller = new AbortController();
      await register("t", () => "old", controller);
      const descriptor = await find("t");
      controller.abort();
      await register("t", () => "new");
      return context.executeTool({ ...descriptor });
    },
    expected: "new",
  },

  "each registration and removal fires one toolchange, later, and before registerTool resolves": {
    run: async ({ context, register, record, log, settle }) => {
      record(context, "toolchange");
      const controller = new AbortController();
      const first = register("a", undefined, controller);
      await Promise.resolve();
      log.push("returned");
      await first;
      log.push("resolved");
      await Promise.all([
        register("b", undefined, controller),
        register("c", undefined, controller),
      ]);
      log.push("aborting");
      controller.abort();
      await settle();
      return log;
    },
    expected: [
      "returned",
      "toolchange",
      "resolved",
      ...times(2, "toolchange"),
      "aborting",
      ...times(3, "toolchange"),
    ],
  },

  "getTools sorts by code unit and sees registrations that were not awaited": {
    run: ({ register, names }) => {
      for (const name of ["a", "9", "_x", "C", "10"]) register(name);
      return names();
    },
    expected: ["10", "9", "C", "_x", "a"],
  },

  "executeTool needs a whole descriptor of a tool that is there": {
    run: async ({ context, register, find, outcome }) => {
      const controller = new AbortController();
      await Promise.all([register("t"), register("gone", undefined, controller)]);
      const [tool, gone] = [await find("t"), await find("gone")];
      controller.abort();
      const partial = ["name", "description", "window", "origin"].map((member) => ({
        ...tool,
        [member]: undefined,
      }));
      const absent = [gone, { ...tool, name: "other" }, { ...tool, origin: "https://a.example" }];
      return Promise.all(
        ["t", ...partial, ...absent].map((descriptor) => outcome(context.executeTool(descriptor))),
      );
    },
    expected: [...times(5, "TypeError"), ...times(3, "UnknownError")],
  },

  "the input is an object or an array, or is left out": {
    run: async ({ register, call }) => {
      await register("t", (input) => input);
      const cyclic = {};
      cyclic.self = cyclic;
      const inputs = [{ a: 1 }, [1], 5, null, cyclic, "not JSON", "5"];
      return Promise.all([
        call("t"),
        call("t", undefined),
        ...inputs.map((input) => call("t", input, {})),
      ]);
    },
    expected: ["{}", "{}", '{"a":1}', "[1]", ...times(5, "TypeError")],
  },

  "the polyfill counts an undefined input as left out, even before options": {
    run: async ({ register, call }) => {
      await register("t", (input) => input);
      return call("t", undefined, {});
    },
    expected: "{}",
    native: "TypeError",
  },

  "the polyfill also takes the input as JSON text": {
    run: async ({ register, call }) => {
      await register("t", ({ a }) => a + 1);
      return call("t", '{"a": 1}');
    },
    expected: "2",
    native: "TypeError",
  },

  "a result becomes text": {
    run: async ({ register, call }) => {
      const mcp = { content: [], isError: true };
      const results = ["x", "", mcp, [1], new Date(0), undefined, null, 1.5, Number.NaN, false, 1n];
      await register("t", async ({ i }) => results[i]);
      return Promise.all(results.map((_, i) => call("t", { i })));
    },
    expected: [
      ...[
        "x",
        "Operation succeeded",
        '{"content":[],"isError":true}',
        "[1]",
        '"1970-01-01T00:00:00.000Z"',
      ],
      ...["undefined", "null", "1.5", "NaN", "false", "1"],
    ],
  },

  "the polyfill survives a Symbol as a result": {
    run: async ({ isNative, register, call }) => {
      await register("t", () => Symbol("s"));
      return isNative ? "not tried: the tab crashes" : call("t");
    },
    expected: "Symbol(s)",
    native: "not tried: the tab crashes",
  },

  "a failing tool gives UnknownError without its message or an error event": {
    run: async ({ context, register, find, record, log, settle }) => {
      record(window, "error", "unhandledrejection");
      const cyclic = {};
      cyclic.self = cyclic;
      await register("throws", () => JSON.parse("secret"));
      await register("rejects", () => Promise.reject(new Error("secret")));
      await register("cyclic", () => cyclic);
      for (const name of ["throws", "rejects", "cyclic"]) {
        const error = await context.executeTool(await find(name)).catch((error) => error);
        log.push([error.name, error instanceof DOMException, error.message.includes("secret")]);
      }
      await settle();
      return log;
    },
    expected: times(3, ["UnknownError", true, false]),
  },

  "a call returns, starts later, fires toolactivated and then resolves": {
    run: async ({ context, register, find, record, log }) => {
      await register("t", () => log.push("execute"));
      record(context, "toolactivated");
      const result = context.executeTool(await find("t"));
      await Promise.resolve();
      log.push("returned");
      await result;
      return [...log, "resolved"];
    },
    expected: ["returned", "execute", "toolactivated", "resolved"],
  },

  "calls overlap": {
    run: async ({ register, begin, call }) => {
      const { promise, resolve } = Promise.withResolvers();
      await register("t", ({ slow }) => (slow ? promise : "quick"));
      const slow = await begin("t", { slow: true });
      const seen = [await call("t"), await slow.state()];
      resolve("slow");
      return [...seen, await slow.result];
    },
    expected: ["quick", "pending", "slow"],
  },

  "a call that is aborted beforehand does not run": {
    run: async ({ register, call, log, settle }) => {
      await register("t", () => log.push("execute"));
      log.push(await call("t", {}, { signal: AbortSignal.abort("why") }));
      await settle();
      return log;
    },
    expected: ["why"],
  },

  "an abort rejects the call, then aborts the tool's signal, then fires toolcancel, however early it comes":
    {
      run: async ({ context, register, find, next, record, log }) => {
        await register("t", (_, { signal }) => {
          log.push("execute");
          signal.onabort = () => log.push(signal.reason.name);
          return new Promise(() => {});
        });
        record(context, "toolcancel");
        for (const isImmediate of [false, true]) {
          const caller = new AbortController();
          context.executeTool(await find("t"), {}, caller).catch((reason) => log.push(reason));
          if (!isImmediate) await next("toolactivated");
          caller.abort("why");
          await next("toolcancel");
        }
        return log;
      },
      expected: [
        "execute",
        "why",
        "AbortError",
        "toolcancel",
        "why",
        "execute",
        "AbortError",
        "toolcancel",
      ],
    },

  "an abort after the result cancels nothing": {
    run: async ({ context, register, call, record, log, settle }) => {
      await register("t");
      record(context, "toolcancel");
      const caller = new AbortController();
      log.push(await call("t", {}, caller));
      caller.abort();
      await settle();
      return log;
    },
    expected: ["ok"],
  },

  "a tool that is unregistered while it runs finishes undisturbed": {
    run: async ({ register, call, settle }) => {
      const controller = new AbortController();
      const execute = async (_, { signal }) => {
        controller.abort();
        await settle();
        return signal.aborted;
      };
      await register("t", execute, controller);
      return call("t");
    },
    expected: "false",
  },
};

// Which forms are tools, and when they register again. fixtures/forms.json covers the schemas
// themselves.
import { automatic, waiting } from "./kit.mjs";

export const forms = {
  "a form registers later, while it is connected and has both attributes": {
    run: async ({ element, names, settle, log, context, record }) => {
      const form = element("form", { toolname: "t", tooldescription: "" });
      const steps = [
        () => {},
        () => document.body.append(form),
        () => form.setAttribute("toolname", "u"),
        () => form.removeAttribute("tooldescription"),
        () => form.setAttribute("tooldescription", "d"),
        () => form.removeAttribute("toolname"),
        () => form.setAttribute("toolname", "v"),
        () => form.remove(),
      ];
      const seen = [];
      record(context, "toolchange");
      for (const step of steps) {
        log.length = 0;
        step();
        await Promise.resolve();
        if (log.length) seen.push("too early");
        await settle();
        seen.push((await names()).join());
      }
      return seen;
    },
    expected: ["", "t", "u", "", "u", "", "v", ""],
  },

  "a form that gains the attributes, or replaces one of its name, is a tool": {
    body: "<form></form>",
    run: async ({ form, element, find, settle }) => {
      form.setAttribute("tooldescription", "first");
      form.setAttribute("toolname", "t");
      const first = await find("t");
      form.replaceWith(element("form", { toolname: "t", tooldescription: "second" }));
      await settle();
      return [first.description, (await find("t")).description];
    },
    expected: ["first", "second"],
  },

  "forms in open, closed and declarative shadow roots are tools": {
    body: `<div><template shadowrootmode="open"><form toolname="declared" tooldescription="d"></form></template></div>`,
    run: async ({ element, settle, names, call, answerWith }) => {
      for (const mode of ["open", "closed"]) {
        const host = element("div");
        const form = element("form", { toolname: mode, tooldescription: "d", toolautosubmit: "" });
        answerWith(() => mode, form);
        host.attachShadow({ mode }).append(form);
        await settle();
        document.body.append(host);
      }
      await settle();
      return [await names(), await call("open"), await call("closed")];
    },
    expected: [["closed", "declared", "open"], "open", "closed"],
  },

  "on a name clash the earlier tool stays, and the later form is not promoted": {
    body: waiting(""),
    run: async ({ form, element, register, outcome, find, settle, names }) => {
      await find("t");
      document.body.append(element("form", { toolname: "t", tooldescription: "later" }));
      await settle();
      const seen = [(await find("t")).description, await outcome(register("t"))];
      form.remove();
      await settle();
      return [...seen, await names()];
    },
    expected: ["d", "InvalidStateError", []],
  },

  "removing a form that lost a clash leaves the winner (a bug in Chromium)": {
    run: async ({ element, register, settle, names }) => {
      await register("t");
      const loser = document.body.appendChild(
        element("form", { toolname: "t", tooldescription: "d" }),
      );
      await settle();
      loser.remove();
      await settle();
      return names();
    },
    expected: ["t"],
    native: [],
  },

  "a new control or an attribute that matters registers again; label text and other attributes do not":
    {
      body: waiting('<label>Old <input name="a"></label>'),
      run: async ({ context, form, element, find, settle, record, log }) => {
        await settle();
        record(context, "toolchange");
        const steps = [
          () => form.append(element("input", { name: "b" })),
          () => form.a.setAttribute("required", ""),
          () => form.a.setAttribute("placeholder", "x"),
          () => form.querySelector("label").firstChild.replaceData(0, 3, "New"),
          () => form.b.remove(),
        ];
        const seen = [];
        for (const step of steps) {
          step();
          await settle();
          seen.push([log.splice(0).length, (await find("t")).inputSchema.properties.a.description]);
        }
        return seen;
      },
      expected: [
        [2, "Old"],
        [2, "Old"],
        [0, "Old"],
        [0, "Old"],
        [2, "New"],
      ],
    },

  "a select's new option can be filled, and reaches the schema (a bug in Chromium)": {
    body: automatic(""),
    run: async ({ form, element, find, settle, fillEach }) => {
      form.appendChild(element("select", { name: "s" })).add(new Option("a"));
      await settle();
      form.s.add(new Option("b"));
      await settle();
      return [(await find("t")).inputSchema.properties.s.enum, ...(await fillEach({ s: "b" }))];
    },
    expected: [["a", "b"], "s=b"],
    native: [["a"], "s=b"],
  },

  "controls may be named after a form's own members": {
    body: automatic(
      [
        "elements",
        "action",
        "name",
        "submit",
        "requestSubmit",
        "getAttribute",
        "isConnected",
        "querySelectorAll",
      ]
        .map((name) => `<input name="${name}">`)
        .join(""),
    ),
    run: ({ fillEach }) => fillEach({ elements: "1", submit: "2" }),
    expected: [
      "elements=1 action= name= submit=2 requestSubmit= getAttribute= isConnected= querySelectorAll=",
    ],
  },
};

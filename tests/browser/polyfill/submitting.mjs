import { automatic, waiting } from "./kit.mjs";

const FAILED = "UnknownError";
const FIELD = '<input name="a"><button id="first">Go</button>';
const SINK = '<iframe name="sink"></iframe>';

export const submitting = {
  "toolautosubmit fills, submits through the first button without a click, and then fires toolactivated":
    {
      body: automatic(
        `<button type="button"></button><button disabled></button>${FIELD}<button></button>`,
      ),
      run: async ({ context, form, record, log, answerWith, call }) => {
        record(form, "input", "click", "submit");
        record(context, "toolactivated");
        answerWith((event) => event.submitter.id);
        return [await call("t", { a: "x" }), ...log];
      },
      expected: ["first", "input", "submit", "toolactivated"],
    },

  "otherwise the button is focused and the call waits for a submit": {
    body: waiting(FIELD),
    run: async ({ form, begin, answerWithData }) => {
      answerWithData();
      const call = await begin("t", { a: "x" });
      const seen = [document.activeElement.id, form.a.value];
      seen.push(await call.state());
      form.a.value = "edited";
      form.first.click();
      return [...seen, await call.result];
    },
    expected: ["first", "x", "pending", "a=edited"],
  },

  "a listener that captures on window sees agentInvoked too": {
    body: automatic(FIELD),
    run: ({ call }) => {
      const respond = (event) => {
        event.preventDefault();
        event.respondWith(event.agentInvoked);
      };
      addEventListener("submit", respond, true);
      return call("t");
    },
    expected: "true",
  },

  "a waiting form needs an enabled submit button, or nothing is filled": {
    body: waiting('<input name="a"><button disabled></button>'),
    run: async ({ call, data }) => [await call("t", { a: "x" }), data()],
    expected: [FAILED, "a="],
  },

  "failed validation gives the field and the browser's message, and the values stay": {
    body: automatic('<input type="email" name="address">'),
    run: async ({ context, form, find }) => {
      const { name, message } = await context
        .executeTool(await find("t"), { address: "x" })
        .catch((error) => error);
      return [
        name,
        message.includes(`address: ${form.address.validationMessage}`),
        form.address.value,
      ];
    },
    expected: [FAILED, true, "x"],
  },

  "novalidate and formnovalidate skip validation": {
    body: automatic('<input name="a" required><button id="first" formnovalidate></button>'),
    run: async ({ form, fillEach, settle }) => {
      const first = await fillEach({});
      form.first.formNoValidate = false;
      form.noValidate = true;
      await settle();
      return [...first, ...(await fillEach({}))];
    },
    expected: ["a=", "a="],
  },

  "a page's own validity check leaves a call waiting, and a failed requestSubmit ends it": {
    body: waiting('<input name="a" required><button></button>'),
    run: async ({ form, begin }) => {
      const call = await begin("t");
      form.checkValidity();
      const state = await call.state();
      form.requestSubmit();
      return [state, await call.result];
    },
    expected: ["pending", FAILED],
  },

  "respondWith gives text or JSON, the last call wins, and a rejection fails": {
    body: automatic(FIELD),
    run: async ({ answerWith, call, log }) => {
      const twice = (event) => {
        event.respondWith("first");
        return "second";
      };
      const answers = [
        () => "x",
        () => "",
        async () => ({ a: 1 }),
        twice,
        () => Promise.reject(new Error("no")),
      ];
      for (const answer of answers) {
        answerWith(answer);
        log.push(await call("t"));
      }
      return log;
    },
    expected: ["x", "", '{"a":1}', "second", FAILED],
  },

  "preventDefault alone fails the call, unless the handler then calls submit()": {
    body: automatic(FIELD, 'target="sink"') + SINK,
    run: async ({ form, call }) => {
      form.onsubmit = (event) => event.preventDefault();
      const alone = await call("t");
      form.addEventListener("submit", () => form.submit());
      return [alone, await call("t")];
    },
    expected: [FAILED, null],
  },

  "respondWith throws on an ordinary submit, before preventDefault and after dispatch": {
    body: automatic(FIELD),
    run: async ({ form, call, thrownBy, log }) => {
      let last;
      form.onsubmit = (event) => {
        last = event;
        if (!event.agentInvoked) event.preventDefault();
        log.push([event.agentInvoked, thrownBy(() => event.respondWith("x"))]);
        event.preventDefault();
      };
      form.requestSubmit();
      await call("t");
      form.requestSubmit();
      await call("t");
      return [...log, thrownBy(() => last.respondWith("x"))];
    },
    expected: [
      ...[false, true, false, true].map((agent) => [agent, "InvalidStateError"]),
      "InvalidStateError",
    ],
  },

  "a reset, a schema change or removal ends a waiting call without toolcancel; a disabled button does not":
    {
      body: waiting(`${FIELD}<button></button>`),
      run: async ({ context, form, begin, record, log, settle }) => {
        record(context, "toolcancel");
        const call = await begin("t");
        form.first.disabled = true;
        log.push(await call.state());
        form.reset();
        log.push(await call.result);
        for (const change of [() => form.a.setAttribute("disabled", ""), () => form.remove()]) {
          const { result } = await begin("t");
          change();
          log.push(await result);
          await settle();
        }
        return log;
      },
      expected: ["pending", FAILED, FAILED, FAILED],
    },

  "a call keeps waiting through a prevented reset, new options and new label text": {
    body: waiting(
      '<label>Town <select name="s"><option>a"]</option></select></label><button></button>',
    ),
    run: async ({ form, begin, settle }) => {
      const call = await begin("t");
      form.onreset = (event) => event.preventDefault();
      form.reset();
      form.s.add(new Option("b"));
      form.querySelector("label").firstChild.data = "City";
      await settle();
      return call.state();
    },
    expected: "pending",
  },

  "in the submit handler, a reset or a schema change fails the call and removal does not": {
    body: automatic(FIELD),
    run: async ({ form, answerWith, call, settle, log }) => {
      for (const change of [
        () => form.reset(),
        () => form.a.setAttribute("disabled", ""),
        () => form.remove(),
      ]) {
        answerWith(async () => {
          change();
          await settle();
          return "answer";
        });
        log.push(await call("t"));
        await settle();
      }
      return log;
    },
    expected: [FAILED, FAILED, "answer"],
  },

  "in the polyfill, a form that is removed straight after a script's submit still answers": {
    body: waiting(`${FIELD}<button></button>`),
    run: async ({ form, answerWith, begin }) => {
      answerWith(() => "answer");
      const { result } = await begin("t");
      form.requestSubmit();
      form.remove();
      return result;
    },
    expected: "answer",
    native: FAILED,
  },

  "an abort fires toolcancel, leaves the values and makes the next submit a person's": {
    body: waiting(FIELD),
    run: async ({ form, begin, next, log }) => {
      const caller = new AbortController();
      const call = await begin("t", { a: "x" }, caller);
      caller.abort("why");
      log.push((await next("toolcancel")).toolName, await call.result, form.a.value);
      form.onsubmit = (event) => {
        event.preventDefault();
        log.push(event.agentInvoked);
      };
      form.requestSubmit();
      return log;
    },
    expected: ["t", "why", "x", false],
  },

  "a second call gets the result, and the first is told (a bug in Chromium)": {
    body: waiting(FIELD),
    run: async ({ form, begin, answerWithData }) => {
      answerWithData();
      const [first, second] = [await begin("t", { a: "1" }), await begin("t", { a: "2" })];
      form.requestSubmit();
      return [await second.result, await first.state()];
    },
    expected: ["a=2", FAILED],
    native: ["a=2", "pending"],
  },

  "the form and its first button are marked while waiting, during submit and until the response settles":
    {
      body: waiting(`${FIELD}<button></button>`, 'id="form"'),
      run: async ({ isNative, form, begin, answerWith, settle, log }) => {
        const selectors = ["tool-form-active", "tool-submit-active"].map((name) =>
          isNative ? `:${name}` : `[data-${name}]`,
        );
        const note = () =>
          log.push([...document.querySelectorAll(selectors.join())].map(({ id }) => id).join());
        const { promise, resolve } = Promise.withResolvers();
        answerWith(() => note() && promise);
        note();
        const call = await begin("t");
        note();
        form.requestSubmit();
        await settle();
        note();
        resolve();
        await call.result;
        note();
        return log;
      },
      expected: ["", "form,first", "form,first", "form,first", ""],
    },

  "a navigating submit gives null and sends only the form's fields": {
    body: automatic(FIELD, 'action="/sent" target="sink"') + SINK,
    run: async ({ call, next }) => {
      const sink = document.querySelector("iframe");
      const [result] = await Promise.all([call("t", { a: "x" }), next("load", sink)]);
      return [result, sink.contentWindow.location.search];
    },
    expected: [null, "?a=x"],
  },

  "so does a submit that closes a dialog": {
    body: `<dialog open>${automatic(FIELD, 'method="dialog"')}</dialog>`,
    run: async ({ call }) => [await call("t"), document.querySelector("dialog").open],
    expected: [null, false],
  },
};

/** The helpers that each case gets. Runs in the page, so it uses nothing from outside itself. */
export function makeKit(isNative) {
  const context = document.modelContext;
  const form = document.querySelector("form");
  const log = [];

  const next = (type, target = context) =>
    new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  /** A promise's value, or the name of its error. */
  const outcome = (promise) => promise.catch((error) => error.name ?? error);
  const tool = (name, execute = () => "ok") => ({ name, description: "d", execute });
  const register = (name, execute, options) => context.registerTool(tool(name, execute), options);
  const names = async (of = context) => (await of.getTools()).map(({ name }) => name);

  /** Lets everything already queued run, before a case asserts that something did not happen. */
  async function settle() {
    for (let round = 0; round < 3; round++) {
      await new Promise((resolve) => setTimeout(resolve));
      await context.getTools();
    }
  }

  async function find(name) {
    for (;;) {
      const changed = next("toolchange");
      const found = (await context.getTools()).find((tool) => tool.name === name);
      if (found) return found;
      await changed;
    }
  }

  const call = async (name, ...rest) => outcome(context.executeTool(await find(name), ...rest));

  /** Starts a call and waits until it is under way. */
  async function begin(name, ...rest) {
    const activated = next("toolactivated");
    const result = call(name, ...rest);
    await activated;
    return { result, state: () => Promise.race([result, settle().then(() => "pending")]) };
  }

  function record(target, ...types) {
    for (const type of types) target.addEventListener(type, () => log.push(type));
  }

  /** Makes the form's submit handler respond with what `answer` gives. */
  function answerWith(answer, target = form) {
    target.onsubmit = (event) => {
      event.preventDefault();
      if (event.agentInvoked) event.respondWith(answer(event));
    };
  }

  const data = () => [...new FormData(form)].map((entry) => entry.join("=")).join(" ");

  /**
   * The submitted data, or the error, for each input in turn on a form that is reset in between.
   */
  async function fillEach(...inputs) {
    answerWith(data);
    const results = [];
    for (const input of inputs) {
      HTMLFormElement.prototype.reset.call(form);
      results.push(await call("t", input));
    }
    return results;
  }

  function element(tag, attributes = {}) {
    const created = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
    return created;
  }

  async function addFrame(src, attributes, parent = document.body) {
    const frame = element("iframe", { src, ...attributes });
    parent.append(frame);
    await next("load", frame);
    return frame;
  }

  function thrownBy(action) {
    try {
      action();
      return "nothing";
    } catch (error) {
      return error.name;
    }
  }

  return {
    ...{
      isNative,
      context,
      form,
      log,
      next,
      outcome,
      tool,
      register,
      names,
      settle,
      find,
      call,
      begin,
      record,
    },
    ...{
      answerWith,
      answerWithData: () => answerWith(data),
      data,
      fillEach,
      element,
      addFrame,
      thrownBy,
    },
  };
}

/** The tool `t`, which submits by itself. */
export const automatic = (controls, attributes = "") =>
  waiting(controls, `toolautosubmit ${attributes}`);

/** The tool `t`, which waits for a person to submit. */
export const waiting = (controls, attributes = "") =>
  `<form toolname="t" tooldescription="d" ${attributes}>${controls}</form>`;

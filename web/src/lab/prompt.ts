// The Ask panel: a model uses the page's tools. The server asks it, and keeps the key.
import { isObject } from "./arguments.ts";
import type { Cases, MadeCall } from "./cases.ts";
import { badge, button, type Child, count, fill, h, note, type Panel } from "./dom.ts";
import type { Tool } from "./listed.ts";
import { markdown, preview } from "./result.ts";
import { type Reply, request, type State } from "./server.ts";
import { definitionOf, type Site } from "./site.ts";

const MOST_TURNS = 8;
/** Time for a tool that navigates to start doing so. */
const SETTLE_MS = 400;
const LONGEST_LOAD_MS = 5000;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A model stands in for a visitor's agent, so it gets no tool that is meant for developers. */
const isForDebugging = (tool: Tool): boolean => !!tool.annotations?.debugging;

/** Waits for the page that a tool may have set out for, until that has tools. */
async function settle(site: Site): Promise<void> {
  for (let waited = 0; waited < LONGEST_LOAD_MS; waited += SETTLE_MS) {
    await pause(SETTLE_MS);
    await site.refresh();
    if (site.tools.length > 0) return;
  }
}

export function promptPanel(
  site: Site,
  cases: Cases,
): Panel & { show(model: State["model"]): void } {
  const about = note();
  const transcript = h("div", { class: "transcript", role: "log" });
  const words = h("input", {
    "aria-label": "Prompt",
    placeholder: "Ask as a visitor would",
    required: true,
    autocomplete: "off",
  });
  const sender = h("button", { class: "primary" }, "Ask");
  let running: AbortController | undefined;

  function add(...children: Child[]): void {
    transcript.append(h("div", {}, ...children));
    transcript.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** Asks the person unless the tool only reads: a site's own tool may change things unasked. */
  function isAllowed(
    name: string,
    input: unknown,
    signal: AbortSignal,
  ): Promise<boolean> | boolean {
    const tool = site.tools.find((tool) => tool.name === name);
    if (!tool || tool.annotations?.readOnlyHint) return true;
    return new Promise((resolve) => {
      const answer = (isAllowed: boolean) => () => {
        question.parentElement?.remove();
        resolve(isAllowed);
      };
      const allow = button("Allow", answer(true), { class: "primary" });
      const call = h("code", {}, `${name} ${JSON.stringify(input)}`);
      const question = h(
        "div",
        { class: "card row" },
        h("p", {}, "Not marked read-only: ", call),
        button("Decline", answer(false)),
        allow,
      );
      signal.addEventListener("abort", answer(false));
      add(question);
    });
  }

  /** Makes a call that the model asks for, and gives the text that the model gets back. */
  async function follow(
    { name, arguments: input }: Reply["calls"][number],
    made: MadeCall[],
    signal: AbortSignal,
  ): Promise<string> {
    const call = h("code", {}, `${name} ${JSON.stringify(input)}`);
    const refuse = (code: string, error: string): string => {
      add(badge(code, "bad"), " ", call);
      return JSON.stringify({ isError: true, code, error });
    };
    if (!isObject(input)) return refuse("invalid_argument", "the arguments must be a JSON object");
    if (site.tools.some((tool) => tool.name === name && isForDebugging(tool))) {
      return refuse("not_found", `this page has no tool ${name}`);
    }
    if (!(await isAllowed(name, input, signal))) {
      return refuse("declined", "the person declined this call");
    }
    const onlyReads = site.tools.some(
      (tool) => tool.name === name && tool.annotations?.readOnlyHint,
    );
    const outcome = await site.call(name, input, signal);
    if (!outcome.isError) made.push({ name, input, outcome });
    const state = outcome.isError
      ? badge("failed", "bad")
      : badge(`${count(Math.round(outcome.ms))} ms`, "good");
    add(h("details", { class: "card" }, h("summary", {}, call, state), ...preview(site, outcome)));
    if (!onlyReads) await settle(site);
    return outcome.text;
  }

  async function converse(prompt: string, signal: AbortSignal): Promise<void> {
    const messages: unknown[] = [{ role: "user", content: prompt }];
    const made: MadeCall[] = [];
    const start = site.path;
    let tokens = 0;
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const page = location.origin + site.path;
      const tools = site.tools.filter((tool) => !isForDebugging(tool)).map(definitionOf);
      const reply = await request<Reply>("ask", { page, tools, messages }, signal);
      tokens += reply.tokens;
      messages.push(reply.message);
      if (reply.text) add(markdown(site, reply.text));
      if (!reply.calls.length) {
        const save = button("Save as eval case", () => cases.offer(made, prompt, start));
        const cost = note(tokens > 0 && `${count(tokens)} tokens, by the model’s count`);
        add(h("div", { class: "row" }, cost, save));
        return;
      }
      for (const call of reply.calls) {
        signal.throwIfAborted();
        messages.push({
          role: "tool",
          tool_call_id: call.id,
          content: await follow(call, made, signal),
        });
      }
    }
    throw new Error(`The model had no answer after ${MOST_TURNS} turns.`);
  }

  async function onsubmit(event: Event): Promise<void> {
    event.preventDefault();
    if (running) {
      running.abort();
      return;
    }
    running = new AbortController();
    const { signal } = running;
    fill(transcript, h("p", { class: "said" }, words.value));
    showBusy(true);
    try {
      await converse(words.value, signal);
    } catch (error) {
      if (signal.aborted) add(note("Stopped."));
      else add(h("p", { class: "problem" }, (error as Error).message));
    }
    running = undefined;
    showBusy(false);
  }

  function showBusy(isBusy: boolean): void {
    fill(sender, isBusy ? "Stop" : "Ask");
    // Let Stop work even if the prompt has been emptied meanwhile.
    sender.formNoValidate = isBusy;
    transcript.ariaBusy = `${isBusy}`;
  }

  function show({ name, problem }: State["model"]): void {
    words.disabled = !name;
    sender.disabled = !name;
    if (name) {
      fill(
        about,
        `The model ${name} gets your prompt, this page’s tools and their results. ` +
          "The key stays on the server.",
      );
    } else {
      fill(
        about,
        `To ask a model, restart sitetools with its environment variables, because ${problem}.`,
      );
    }
  }

  const form = h("form", { class: "row", onsubmit }, words, sender);
  return { name: "Ask", element: h("div", {}, form, about, transcript), show };
}

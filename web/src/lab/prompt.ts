// The Ask panel: a conversation with a model that uses the page's tools.
import { Activity } from "./activity.ts";
import type { Cases } from "./cases.ts";
import { button, type Child, count, fill, h, ignoreSecondClick, note, type Panel } from "./dom.ts";
import { History } from "./history.ts";
import { askModel, type Reply } from "./model.ts";
import { type Exchange, follow, isForDebugging } from "./model-calls.ts";
import { markdown } from "./result.ts";
import type { State } from "./server.ts";
import { definitionOf, type Site } from "./site.ts";

const MOST_TURNS = 8;

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;
}

export function promptPanel(
  site: Site,
  cases: Cases,
): Panel & { show(model: State["model"]): void } {
  const about = note();
  const transcript = h("div", { class: "transcript", role: "log" });
  const words = h("input", { "aria-label": "Prompt", autocomplete: "off" });
  const sender = h("button", { class: "primary" }, "Ask");
  const restarter = button("New conversation", restart);
  const activity = new Activity();
  const canceller = button("Cancel", () => running?.abort());
  const progress = h("div", { class: "row activity" }, activity.element, canceller);
  let history = new History();
  let running: AbortController | undefined;
  let hasModel = false;

  function add(...children: Child[]): HTMLElement {
    const entry = h("div", {}, ...children);
    transcript.append(entry);
    entry.scrollIntoView({ block: "nearest" });
    return entry;
  }

  function nextReply(signal: AbortSignal): Promise<Reply> {
    const page = location.origin + site.path;
    const tools = site.tools.filter((tool) => !isForDebugging(tool)).map(definitionOf);
    activity.waitFor("the model");
    return askModel({ page, tools, messages: history.messages }, signal, (retry) =>
      activity.retry(retry),
    );
  }

  /** Follows the model's calls until it answers, and gives the tokens that this took. */
  async function converse(exchange: Exchange): Promise<number> {
    let tokens = 0;
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const reply = await nextReply(exchange.signal);
      tokens += reply.tokens;
      const hasWords = reply.text.trim() !== "";
      if (hasWords) add(markdown(site, reply.text));
      if (hasWords || !reply.flaw) history.addReply(reply);
      // Make none of a flawed reply's calls: their arguments may be incomplete.
      if (reply.flaw) throw new Error(reply.flaw);
      if (reply.calls.length === 0) return tokens;
      for (const call of reply.calls) history.addResult(call, await follow(exchange, call));
      exchange.signal.throwIfAborted();
    }
    throw new Error(`the model had no answer after ${MOST_TURNS} turns`);
  }

  async function ask(prompt: string, signal: AbortSignal): Promise<void> {
    const exchange: Exchange = { site, activity, signal, made: [], add };
    const start = site.path;
    const earlier = [...history.caseMessages];
    add(h("p", { class: "said" }, prompt));
    history.addQuestion(prompt);
    const lengthWhenAsked = history.messages.length;
    try {
      const tokens = await converse(exchange);
      const save = button("Save as eval case", () =>
        cases.offer(exchange.made, prompt, start, earlier),
      );
      const cost = note(tokens > 0 && `${count(tokens)} tokens, by the model’s count`);
      add(h("div", { class: "row" }, cost, save));
    } catch (error) {
      if (signal.aborted) add(note("Cancelled."));
      else add(h("p", { class: "problem" }, sentence((error as Error).message)));
      // Hand back a question that got nothing, so that asking again does not send it twice.
      if (history.messages.length === lengthWhenAsked) {
        history.dropQuestion();
        words.value ||= prompt;
      }
    }
  }

  async function onsubmit(event: Event): Promise<void> {
    event.preventDefault();
    const prompt = words.value.trim();
    if (running || !prompt) return;
    running = new AbortController();
    words.value = "";
    words.focus();
    showControls();
    await ask(prompt, running.signal);
    running = undefined;
    activity.end();
    showControls();
  }

  function restart(): void {
    history = new History();
    fill(transcript);
    showControls();
    words.focus();
  }

  function showControls(): void {
    // Move the focus first, or it would be lost with the button.
    if (!running && document.activeElement === canceller) words.focus();
    words.disabled = !hasModel;
    words.placeholder = history.messages.length > 0 ? "Follow up" : "Ask as a visitor would";
    sender.disabled = !hasModel || !!running;
    restarter.disabled = !!running || !transcript.hasChildNodes();
    progress.hidden = !running;
  }

  function show({ name, problem }: State["model"]): void {
    hasModel = !!name;
    showControls();
    if (name) {
      fill(
        about,
        `The model ${name} gets this conversation, this page’s tools and their results. ` +
          "The key stays on the server.",
      );
    } else {
      fill(
        about,
        `To ask a model, restart sitetools with its environment variables, because ${problem}.`,
      );
    }
  }

  const heading = h("div", { class: "row" }, about, restarter);
  const form = h("form", { class: "row", onsubmit }, words, sender);
  const element = h("div", {}, heading, transcript, h("div", { class: "asking" }, progress, form));
  ignoreSecondClick(element);
  showControls();
  return { name: "Ask", element, show };
}

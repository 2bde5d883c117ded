// Making the calls that a model asks for in Ask.
import { isGuarded } from "../guarded.ts";
import type { Input } from "../types.ts";
import type { Activity } from "./activity.ts";
import { isObject } from "./arguments.ts";
import type { MadeCall } from "./cases.ts";
import { badge, button, type Child, count, h } from "./dom.ts";
import type { Tool } from "./listed.ts";
import type { Reply } from "./model.ts";
import { preview } from "./result.ts";
import type { Outcome, Site } from "./site.ts";

/** Time for a tool that navigates to start doing so. */
const SETTLE_MS = 400;
const LONGEST_LOAD_MS = 5000;
/** The codes of a call that the person ended, through no fault of the model's. */
const ENDED_BY_PERSON: unknown[] = ["declined", "cancelled"];

/** What the calls for one question share. */
export interface Exchange {
  site: Site;
  activity: Activity;
  signal: AbortSignal;
  /** The calls that a saved case would expect. */
  made: MadeCall[];
  /** Adds an entry to the transcript. */
  add(...children: Child[]): HTMLElement;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A model stands in for a visitor's agent, so it gets no tool that is meant for developers. */
export const isForDebugging = (tool: Tool): boolean => !!tool.annotations?.debugging;

const onlyReads = ({ annotations }: Tool): boolean =>
  !!annotations?.readOnlyHint && !annotations.consequentialHint;

const written = (name: string, input: unknown): HTMLElement =>
  h("code", {}, `${name} ${JSON.stringify(input)}`);

function asksByItself(site: Site, tool: Tool): boolean {
  const frame = site.element.querySelector("iframe")?.contentDocument?.defaultView;
  return !!frame && isGuarded(frame, tool);
}

/** Waits for the page that the frame may have set out for, until that has tools. */
async function settle({ site, activity, signal }: Exchange): Promise<void> {
  activity.waitFor("the page");
  for (let waited = 0; waited < LONGEST_LOAD_MS && !signal.aborted; waited += SETTLE_MS) {
    await pause(SETTLE_MS);
    await site.refresh();
    if (site.tools.length > 0) return;
  }
}

function askPerson({ activity, signal, add }: Exchange, call: HTMLElement): Promise<boolean> {
  activity.waitFor("your decision");
  return new Promise((resolve) => {
    const answer = (isAllowed: boolean) => (): void => {
      entry.remove();
      resolve(isAllowed);
    };
    const question = h(
      "div",
      { class: "card row" },
      h("p", {}, "This call may change something: ", call),
      button("Decline", answer(false)),
      button("Allow", answer(true), { class: "primary" }),
    );
    const entry = add(question);
    signal.addEventListener("abort", answer(false));
  });
}

/** Shows a call that never reaches the page, and gives its outcome. */
function refuse({ site, add }: Exchange, call: HTMLElement, code: string, error: string): Outcome {
  add(badge(code, "bad"), " ", call);
  const value = { isError: true, code, error };
  const text = JSON.stringify(value);
  return { text, value, isError: true, ms: 0, path: site.path, pageTokens: 0 };
}

function codeOf({ isError, value }: Outcome): unknown {
  return isError && isObject(value) ? value.code : undefined;
}

function stateOf(outcome: Outcome): HTMLElement {
  if (!outcome.isError) return badge(`${count(Math.round(outcome.ms))} ms`, "good");
  const code = codeOf(outcome);
  return badge(ENDED_BY_PERSON.includes(code) ? `${code}` : "failed", "bad");
}

async function run(exchange: Exchange, name: string, input: Input): Promise<Outcome> {
  const { site, activity, signal, add } = exchange;
  const call = written(name, input);
  const tool = site.tools.find((tool) => tool.name === name);
  if (!tool || isForDebugging(tool)) {
    return refuse(exchange, call, "not_found", `this page has no tool ${name}`);
  }
  const mayChange = !onlyReads(tool);
  // Leave the asking to a tool that does it in the page, where it shows exactly what is sent.
  const asksInPage = mayChange && asksByItself(site, tool);
  const needsAsking = mayChange && !asksInPage;
  const isDeclined = needsAsking && !(await askPerson(exchange, call));
  if (signal.aborted) return refuse(exchange, call, "cancelled", "the person stopped this call");
  if (isDeclined) return refuse(exchange, call, "declined", "the person declined this call");

  activity.waitFor(asksInPage ? `${name}, which may ask you in the page` : name);
  const outcome = await site.call(name, input, signal);
  const summary = h("summary", {}, call, stateOf(outcome));
  add(h("details", { class: "card" }, summary, ...preview(site, outcome)));
  const mayHaveMoved = mayChange || codeOf(outcome) === "cancelled";
  if (mayHaveMoved) await settle(exchange);
  return outcome;
}

/** Makes one call, and gives the text that the model gets back. It does so after a cancel too. */
export async function follow(
  exchange: Exchange,
  { name, arguments: input }: Reply["calls"][number],
): Promise<string> {
  if (exchange.signal.aborted) {
    return refuse(exchange, written(name, input), "cancelled", "this call was not made").text;
  }
  if (!isObject(input)) {
    const error = "the arguments must be a JSON object";
    return refuse(exchange, written(name, input), "invalid_argument", error).text;
  }
  const outcome = await run(exchange, name, input);
  // Expect a call that the person ended, since the model did choose it, but never let it run.
  const isMocked = ENDED_BY_PERSON.includes(codeOf(outcome));
  if (isMocked || !outcome.isError) exchange.made.push({ name, input, outcome, isMocked });
  return outcome.text;
}

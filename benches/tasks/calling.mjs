// Calls a page's tools for one question, and keeps each call as `{name, input, output}`.
import assert from "node:assert/strict";
import { callTool } from "../../tests/browser/support/browser.mjs";
import { markdownText, states, usesOnly } from "./evidence.mjs";

/** The tools have said that they cannot do something, or plainly lack it. */
export class Cannot extends Error {}

/** Arguments that say how to answer, and so need no source in the question. */
const STEERING = ["limit", "sort", "group_by"];

export function startCalling(page, ask, invoke = callTool) {
  const calls = [];
  const passages = [];

  function assertKnown(input) {
    const known = [ask, ...calls.map(({ output }) => output)].join(" ");
    for (const [key, value] of Object.entries(input)) {
      if (typeof value === "boolean" || STEERING.includes(key)) continue;
      if (typeof value === "object") assertKnown(value);
      else assert.ok(usesOnly(`${value}`, known), `nothing so far gives "${value}"`);
    }
  }

  /** `given` has arguments that follow from the question or a definition, in other words. */
  async function call(name, input, { given } = {}) {
    assertKnown(input);
    const whole = { ...input, ...given };
    const result = await invoke(page, name, whole);
    calls.push({ name, input: whole, output: JSON.stringify(result) });
    if (result.isError) throw new Cannot(`${name}: ${result.error}`);
    if (result.markdown) passages.push(markdownText(result.markdown));
    for (const { path, title, excerpt } of result.items ?? [])
      passages.push(`${title} ${path} ${excerpt}`);
    return result;
  }

  /** Whether a result so far states one of these lists of phrases. */
  const hasSeen = (wordings) =>
    passages.some((passage) => wordings.some((phrases) => states(passage, phrases)));

  /**
   * With no hindsight: the excerpts, then the first hit's section, then its whole page, then the
   * next hit.
   */
  async function find(search, isFound) {
    const { items } = await call(
      "search_site",
      typeof search === "string" ? { query: search } : search,
    );
    for (const path of new Set(items.flatMap(({ path }) => [path, path.split("#")[0]]))) {
      for (let input = { path }; input && !isFound(); ) {
        const { next_offset } = await call("read_page", input);
        input = next_offset && { path, offset: next_offset };
      }
    }
  }

  return { calls, call, find, hasSeen };
}

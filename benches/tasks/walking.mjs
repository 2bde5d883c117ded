// Turns a route through a site's pages into the calls of each side that has no tools of the site's.
import assert from "node:assert/strict";
import { markdownText, snapshotText, states, usesOnly } from "./evidence.mjs";

/** `sought` is the pattern that `browser_find` gets there, in place of a snapshot. */
export const link = (path, sought) => ({ path, sought });

const ORIGIN = "http://localhost";
const formats = {
  snapshot: { text: snapshotText, links: /\/url: "?([^\s"]+)/g },
  markdown: { text: markdownText, links: /\]\(([^\s)]+)/g },
};

/**
 * Why an agent that was shown `texts`, one for each step of the route, could not do the task.
 * Nothing if it could.
 */
function obstacle({ route, ask, facts }, texts, format) {
  const linked = new Set([route[0].path]);
  const seen = [];
  function isWithinReach({ path, query, control, refs }, at) {
    if (refs) return refs.every((ref) => texts[at - 1].includes(`[ref=${ref}]`));
    if (control) return states(seen[at - 1], [control]);
    if (query) return usesOnly(query, `${ask} ${seen}`);
    return linked.has(path);
  }
  for (const [at, step] of route.entries()) {
    if (!isWithinReach(step, at)) return `nothing leads to ${step.path ?? step.refs}`;
    const targets = [...texts[at].matchAll(format.links)]
      .map(([, href]) => URL.parse(href, ORIGIN + (step.path ?? "")))
      .filter(Boolean);
    for (const { pathname, search } of targets) linked.add(pathname).add(pathname + search);
    seen.push(`${format.text(texts[at])} ${targets.map((target) => target.hash)}`);
  }
  const isSeen = (phrases) => seen.some((text) => states(text, phrases));
  const missing = facts.find((wordings) => !wordings.some(isSeen));
  return missing && `no page says ${missing[0].join(" … ")}`;
}

/** The calls that take a step, when the last of them answers with `output`. */
function callsOf({ path, actions }, output) {
  if (!actions) return [{ name: "browser_navigate", input: { url: ORIGIN + path }, output }];
  return actions.with(-1, { ...actions.at(-1), output });
}

/**
 * The calls of each way of walking `route`, whose steps hold what browsing gave for them. Each of
 * `facts` has the lists of phrases of which one must be seen. A route with actions has no
 * `markdown`, since a fetch cannot act.
 */
export function walk(route, ask, facts) {
  const task = { route, ask, facts };
  const onlyReads = route.every(({ actions }) => !actions);
  for (const name of onlyReads ? ["snapshot", "markdown"] : ["snapshot"]) {
    const texts = route.map((step) => step[name]);
    assert.ifError(obstacle(task, texts, formats[name]));
  }

  // A navigation comes with its snapshot, so a page is one call. The tab starts on the home page.
  const whole = route.map((step, at) =>
    at
      ? callsOf(step, step.snapshot)
      : [{ name: "browser_snapshot", input: {}, output: step.snapshot }],
  );

  // A page is searched in place of being read whenever that is shorter and still enough.
  const shown = route.map(({ snapshot }) => snapshot);
  const finding = route.flatMap((step, at) => {
    const output = step.found[step.sought];
    const isShorter = output && output.length + step.navigated.length < step.snapshot.length;
    if (!isShorter || obstacle(task, shown.with(at, output), formats.snapshot)) return whole[at];
    shown[at] = output;
    const find = { name: "browser_find", input: { regex: step.sought }, output };
    return at ? [...callsOf(step, step.navigated), find] : find;
  });

  const sides = { snapshots: whole.flat(), finding };
  if (onlyReads) {
    sides.markdown = route.map(({ path, markdown }) => ({
      name: "fetch",
      input: { url: ORIGIN + path },
      output: markdown,
    }));
  }
  return sides;
}

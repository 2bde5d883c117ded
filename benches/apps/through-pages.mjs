// Takes a task's route in Playwright MCP, as a new visitor.
import assert from "node:assert/strict";
import { link, walk } from "../tasks/walking.mjs";
import { faultInState, signIn } from "./attempt.mjs";
import { wordingsOf } from "./wordings.mjs";

/** The reference that follows `pattern` on its line. */
function refAfter(pattern, snapshot) {
  const ref = new RegExp(`${pattern}.*?\\[ref=(\\w+)\\]`).exec(snapshot)?.[1];
  assert.ok(ref, `the page has no ${pattern}`);
  return ref;
}

/** The path and query of the first link of an earlier step's page that fits `pattern`. */
function pathOfLink(pattern, { path, snapshot }) {
  const hrefs = [...snapshot.matchAll(/\/url: "?([^\s"]+)/g)].map(([, href]) => href);
  const href = hrefs.find((href) => pattern.test(href));
  assert.ok(href, `${path} has no link to ${pattern}`);
  const { pathname, search } = new URL(href, `http://localhost${path}`);
  return pathname + search;
}

/** The calls that fill in and click, given a function from a pattern to its reference. */
function actionsOf({ fields, clicks }, refOf) {
  const actions = clicks.map((click) => ({
    name: "browser_click",
    input: { target: refOf(click) },
  }));
  if (fields.length === 0) return actions;
  const filled = fields.map(([role, name, value]) => ({
    target: refOf(name ? `${role} "${name}` : role),
    name,
    type: role === "spinbutton" ? "textbox" : role,
    value,
  }));
  return [{ name: "browser_fill_form", input: { fields: filled } }, ...actions];
}

async function act(browsing, step, before) {
  // What is counted has the references without their prefix, as the snapshots do.
  const refs = [];
  const actions = actionsOf(step, (pattern) => {
    refs.push(refAfter(pattern, before.snapshot));
    return refs.at(-1);
  });
  const exact = actionsOf(step, (pattern) => refAfter(pattern, before.exact));
  for (const [at, { name, input }] of exact.entries())
    actions[at].output = await browsing.call(name, input);
  await browsing.call("browser_wait_for", { text: step.shows });
  const page = await browsing.look([step.sought]);
  return { ...step, ...page, refs, actions, navigated: actions.at(-1).output };
}

/**
 * The calls of each side that browses. Fails if the route does not show the answer, or leaves the
 * application in another state than was asked for. `visited` keeps the pages that were only read.
 */
export async function throughPages(browsing, application, question, route, visited) {
  const acts = route.steps.some((step) => step.clicks);
  await browsing.call("browser_close", {});
  if (question.signedIn) {
    await browsing.call("browser_navigate", { url: application.url });
    await signIn(browsing, application);
  }

  const taken = [];
  const steps = [link(application.home, route.home), ...route.steps];
  for (const step of steps) {
    if (step.clicks) {
      taken.push(await act(browsing, step, taken.at(-1)));
      continue;
    }
    const path = step.path instanceof RegExp ? pathOfLink(step.path, taken.at(-1)) : step.path;
    const key = `${path} ${step.sought}`;
    const page =
      (!acts && visited.get(key)) || (await browsing.visit(application.url + path, [step.sought]));
    if (!acts) visited.set(key, page);
    taken.push({ ...step, ...page, path });
  }

  assert.ifError(await faultInState(browsing, application, question));
  const facts = (route.needs ?? question.facts).map(wordingsOf);
  return walk(taken, question.ask, facts);
}

// One side's attempt at a task: its own wording, its signing in, and the check of what it changed.
import { randomInt } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

/** The question with a new number for `{mark}`, so that no earlier post counts for this attempt. */
export function marked(question) {
  const mark = `${randomInt(100_000, 1_000_000)}`;
  return JSON.parse(JSON.stringify(question).replaceAll("{mark}", mark));
}

/** `tab` has `evaluate(task, argument)`. */
export const signIn = (tab, application) => tab.evaluate(application.signIn, application.account);

/** How the application's state differs from what the question asks for. Nothing if it does not. */
export async function faultInState(tab, application, { cart, posts }) {
  if (cart) {
    const actual = await tab.evaluate(application.readCart);
    if (!isDeepStrictEqual(actual, cart)) return `the cart is ${JSON.stringify(actual)}`;
  }
  if (posts) {
    const count = await application.takePosts(application.origin, posts);
    if (count !== 1) return `the application has ${count} such posts`;
  }
}

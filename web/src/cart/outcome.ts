// What comes after a change was sent: reading the cart again, and telling truly what happened.
import { fold } from "../call/matching.ts";
import { fail, isFailure } from "../call/outcome.ts";
import { noteChange, type Place } from "./application.ts";
import type { Reply } from "./drive/act.ts";
import { type OpenCart, openCart } from "./open-cart.ts";
import type { Cart } from "./page/cart.ts";
import type { Notice } from "./page/notices.ts";
import { DONE, NOT_DONE } from "./page/words.ts";
import { refreshView } from "./refresh.ts";
import { messagesOf } from "./result.ts";
import type { Visit } from "./visit.ts";

export const MAY_HAVE_EXPIRED = "the session may have expired";
const NO_RETRY = "Do not repeat the call; read the cart, or ask the person to look at it";

/** The shop's own words on a change, in quotes. Its problems alone, if it marks any. */
export function shopsWords({ notices, sentences }: Reply): string {
  const problems = notices.filter((notice) => notice.isProblem);
  const marked = messagesOf(problems.length > 0 ? problems : notices);
  const words = marked.length > 0 ? marked : sentences;
  return words.length > 0 ? `the shop says “${words.join(" ")}”` : "the shop gave no reason";
}

export const hasProblem = (reply: Reply): boolean =>
  reply.notices.some(({ isProblem }) => isProblem);

function saysItIsDone({ notices }: Reply): boolean {
  const texts = notices.map(({ text }) => fold(text));
  return texts.some((text) => DONE.test(text)) && !texts.some((text) => NOT_DONE.test(text));
}

/**
 * Fails for a change that the cart does not show. `state` says how the cart is. That counts as a
 * refusal only if the shop gives a sign of one, or its cart is seen to work.
 */
export function failUnchanged(reply: Reply, after: Cart | undefined, state: string): never {
  if (reply.fate === "lost") {
    const lost =
      "the change was sent, but the shop's answer was lost, and it may still take effect";
    fail("unknown", `${lost}; so far ${state}. ${NO_RETRY}`);
  }
  if (reply.fate === "expired") {
    fail(
      "rejected",
      `${MAY_HAVE_EXPIRED}, or the person must sign in; ${shopsWords(reply)}; ${state}`,
    );
  }
  const isSilent = reply.notices.length === 0 && reply.sentences.length === 0;
  const mayBeUnseen = reply.fate === "answered" && isSilent && after?.lines.length === 0;
  if (!hasProblem(reply) && (mayBeUnseen || saysItIsDone(reply))) {
    fail("unknown", `the shop took the change, but its cart does not show it. ${NO_RETRY}`);
  }
  return fail("rejected", `${shopsWords(reply)}; ${state}`);
}

/** Whatever goes wrong in `work` comes after sending, so it must not read as "try again". */
export async function afterSending<Result>(
  work: () => Promise<Result>,
  reply?: Reply,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (isFailure(error) && ["rejected", "unknown"].includes(error.code)) throw error;
    if (reply?.fate === "expired") failUnchanged(reply, undefined, "the cart cannot be read");
    const said = reply && reply.notices.length > 0 ? ` (${shopsWords(reply)})` : "";
    return fail(
      "unknown",
      `the change was sent${said}, but the cart could not be read afterwards. ${NO_RETRY}`,
    );
  }
}

/** Adds the cart's new notices to `reply`: many shops tell of a change only on the next page. */
export async function cartAfter(
  visit: Visit,
  place: Place,
  reply: Reply,
  before: Cart,
): Promise<OpenCart> {
  if (place === "tab") noteChange(place);
  const after = await afterSending(() => openCart(visit), reply);
  const isNew = ({ text }: Notice): boolean => !before.notices.some((old) => old.text === text);
  reply.notices.push(...after.cart.notices.filter(isNew));
  return after;
}

/** Brings the tab up to date with a change that was made in `place`, and gives notes on that. */
export async function showChange(
  visit: Visit,
  place: Place,
  reply: Reply,
  after: OpenCart,
): Promise<string[]> {
  const notes =
    reply.fate === "lost" ? ["the shop's answer was lost, but the cart shows the change"] : [];
  const isShownByTab = place === "tab" && reply.fate !== "lost" && !reply.hasLeft;
  if (isShownByTab) return notes;
  noteChange("frame");
  await visit.giveTabBack();
  // The change is made, so a tab that cannot be updated is no reason to fail.
  const willReload = await refreshView(visit, after.page, reply.fate === "unsent").catch(
    () => false,
  );
  return willReload ? [...notes, "the tab reloads in a moment to show this"] : notes;
}

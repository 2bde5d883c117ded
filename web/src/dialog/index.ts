// dialog.js: asks the person before a tool changes something. It is a bundle of its own, so that
// all the others wait in one queue.

import { routeOf } from "../address.ts";
import { failure } from "../call/outcome.ts";
import { queue } from "../call/queue.ts";
import type { Definition } from "../types.ts";
import { rememberPage } from "./restore.ts";
import { shield } from "./shield.ts";
import { tellPending } from "./toast.ts";
import { buildDialog, type DialogView, type Question } from "./view.ts";

export { questionAbout } from "./arguments.ts";
export { tell, tellOnNextPage } from "./toast.ts";

// Wait for the whole page, since it may tell the outcome itself: an `async` tag runs before that.
if (document.readyState === "loading") addEventListener("DOMContentLoaded", tellPending);
else tellPending();

const ANSWER_TIMEOUT_MS = 120_000;
/** A press that comes sooner was on its way before the person could see the dialog. */
const ARMING_MS = 400;

const inTurn = queue();

/** Aborts `cancellation` once the tab is at another page, where the tool may not exist. */
function cancelOnLeaving(tool: Definition, cancellation: AbortController): void {
  const { signal } = cancellation;
  const route = routeOf(location);
  const cancel = (): void =>
    cancellation.abort(
      failure("declined", `the person left the page, so ${tool.name} was not run`),
    );
  const cancelIfMoved = (): void => {
    if (routeOf(location) !== route) cancel();
  };
  window.navigation?.addEventListener?.("currententrychange", cancelIfMoved, { signal });
  addEventListener("popstate", cancelIfMoved, { signal });
  addEventListener("pagehide", cancel, { signal });
  // Without the Navigation API, a new route is noticed by the changes that it makes to the page.
  const observer = new MutationObserver(cancelIfMoved);
  observer.observe(document, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Gives a listener for all events, which calls `answer` when the person has chosen. */
function listenForAnswer(
  view: DialogView,
  answer: (isAllowed: boolean) => void,
): (event: Event) => void {
  // Ask for a press before the click: a script can make a label pass a trusted click on, but it
  // cannot press a button or a key.
  let isPressed = false;
  return (event) => {
    const path = event.composedPath();
    const { key, repeat, detail } = event as KeyboardEvent;
    if (event.type === "keydown" && key === "Escape") {
      // Keep it from the browser, which may close the site's own dialog along with ours.
      event.preventDefault();
      if (!repeat) answer(false);
    }
    if (event.type === "click" && path.includes(view.decline)) answer(false);
    if (!path.includes(view.allow) || view.allow.disabled) return;
    if (["mousedown", "keydown"].includes(event.type) && !repeat) isPressed = true;
    // Ignore the second half of a double click: it was meant for whatever was here before.
    if (event.type === "click" && isPressed && detail <= 1) answer(true);
  };
}

const unanswered = (tool: Definition): unknown =>
  failure("confirmation_required", `${tool.name} needs the person to click Allow in the page`);

/** Shows the dialog until it is answered, or `cancellation` aborts. */
function show(tool: Definition, question: Question, cancellation: AbortController): Promise<void> {
  const { signal } = cancellation;
  signal.throwIfAborted();
  const declined = failure(
    "declined",
    `the person declined ${tool.name}; ask them before trying again`,
  );
  const view = buildDialog(question);
  const { host, dialog, allow } = view;
  const restorePage = rememberPage();
  return new Promise((resolve, reject) => {
    const answer = (isAllowed: boolean): void => {
      if (isAllowed) resolve();
      cancellation.abort(declined);
    };
    const lowerShield = shield(listenForAnswer(view, answer));
    const timeout = setTimeout(() => cancellation.abort(unanswered(tool)), ANSWER_TIMEOUT_MS);
    const removal = new MutationObserver(() => {
      if (!host.isConnected) cancellation.abort(unanswered(tool));
    });
    signal.addEventListener("abort", () => {
      clearTimeout(timeout);
      removal.disconnect();
      dialog.close();
      host.remove();
      restorePage();
      lowerShield();
      reject(signal.reason);
    });
    dialog.onclose = () => answer(false);
    document.documentElement.append(host);
    dialog.showModal();
    removal.observe(document, { childList: true, subtree: true });
    // Count from the first frame: a tab in the background draws none until the person turns to it.
    requestAnimationFrame(() => setTimeout(() => allow.removeAttribute("disabled"), ARMING_MS));
  });
}

/**
 * Resolves after a real click on Allow, and otherwise rejects with the call's failure. Questions
 * are shown one at a time, in the order in which they were asked.
 */
export function ask(tool: Definition, question: Question, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  // Let a driver with no person behind it cancel this event. That can only refuse a call, never
  // allow one.
  const announcement = new Event("sitetools:confirm", { cancelable: true });
  dispatchEvent(announcement);
  if (announcement.defaultPrevented) return Promise.reject(unanswered(tool));

  const cancellation = new AbortController();
  cancelOnLeaving(tool, cancellation);
  signal?.addEventListener("abort", () =>
    cancellation.abort(failure("declined", "the caller cancelled the call")),
  );
  return inTurn(() => show(tool, question, cancellation));
}

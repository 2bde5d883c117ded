// Submits a form that only looks something up, and returns its results without moving the tab.
import { type Control, controlsOf, isButton } from "../../fields/controls.ts";
import { fieldsOf } from "../../fields/offered.ts";
import type { Call, FormRun, Input } from "../../types.ts";
import {
  type Attempts,
  hold,
  holdingPage,
  release,
  whenNoFormChanges,
  withoutSubmitting,
} from "../hold.ts";
import { fail } from "../outcome.ts";
import { readShownPage } from "../pages.ts";
import { isSessionPath } from "../paths.ts";
import type { Queue } from "../queue.ts";
import { documentOf, refuseFailed, resultOf, send } from "../request.ts";
import { type Submission, type Submitter, submissionOf } from "../submission.ts";
import { fill, forgetTyping, remember } from "./fill.ts";
import { type Watch, watchPage } from "./settle.ts";

interface Search {
  /** Its arguments are the form's fields alone. */
  call: Call;
  form: HTMLFormElement;
  run: FormRun;
  offset?: string;
}

/** Where each form's script last drew. The same search again may draw nothing anew. */
const lastDrawn = new WeakMap<HTMLFormElement, Element[]>();

/** The index of the control that the tool's selector names, or else of the first argument's. */
function startingIndex(form: HTMLFormElement, run: FormRun, input: Input): number {
  const controls = controlsOf(form);
  if (run.selector) {
    const index = controls.indexOf(document.querySelector(run.selector) as Control);
    if (index >= 0) return index;
  }
  const [firstArgument = ""] = Object.keys(input);
  const field = fieldsOf(form).get(firstArgument);
  return field ? controls.indexOf(field[0]) : 0;
}

/** Takes the button after the field: a form around a whole page has others, such as "Log out". */
function submitterOf(form: HTMLFormElement, run: FormRun, input: Input): Submitter | undefined {
  const controls = controlsOf(form);
  const following = controls.slice(startingIndex(form, run, input));
  const own = following.find((control) => isButton(control) && !control.hasAttribute("formmethod"));
  return (own ?? controls.find(isButton)) as Submitter | undefined;
}

/** Fails where the browser would not let a person send the form. */
function refuseInvalid(form: HTMLFormElement, submitter: Submitter | undefined): void {
  if (!form.hasAttribute("novalidate")) {
    const invalid = controlsOf(form).find((control) => control.matches(":invalid"));
    if (invalid) fail("invalid_argument", `${invalid.name}: ${invalid.validationMessage}`);
  }
  if (submitter?.disabled) {
    fail("invalid_argument", "the form's button stays disabled with these values");
  }
}

/**
 * Lets the page's handlers see a press of the button. Says whether the browser would go on to send
 * the form.
 */
function offerSubmission(form: HTMLFormElement, submitter: Submitter | undefined): boolean {
  // Send a plain Event: the browser itself acts only on a click that is a MouseEvent.
  const click = new Event("click", { bubbles: true, cancelable: true });
  submitter?.dispatchEvent(click);
  if (click.defaultPrevented) return false;

  // Cancel the event once the page's handlers have had it: Firefox acts even on a synthetic one.
  let isHandled: boolean | undefined;
  const cancel = (event: Event): void => {
    isHandled = event.defaultPrevented;
    event.preventDefault();
  };
  addEventListener("submit", cancel);
  const event = new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter });
  form.dispatchEvent(event);
  removeEventListener("submit", cancel);
  return !(isHandled ?? event.defaultPrevented);
}

/**
 * Presses the button, and waits if a script takes over: it may show the results itself, or send the
 * form after all, as analytics do.
 */
function press(
  form: HTMLFormElement,
  submitter: Submitter | undefined,
  watch: Watch,
): Promise<Attempts> {
  release(form);
  return holdingPage(form, async (attempts, attempted) => {
    refuseInvalid(form, submitter);
    const goesOn = await whenNoFormChanges(() => offerSubmission(form, submitter));
    if (goesOn) attempts.submitted = true;
    else await Promise.race([attempted, watch.settled()]);
  });
}

/** The results that the page's script has put in the tab, which showed `before` until then. */
async function shownResults(search: Search, before: Input, watch: Watch): Promise<Input> {
  const { call, form, offset } = search;
  const changed = [...watch.changed, ...(lastDrawn.get(form) ?? [])].filter(
    (element) => element.isConnected,
  );
  lastDrawn.set(form, changed);
  const shown = await readShownPage(call, { offset, changed });
  if (offset || shown.markdown !== before.markdown) return shown;
  return { note: "the page did not change, so these may not be the results", ...shown };
}

async function fetchResults(
  { call, run, offset }: Search,
  { url, init }: Submission,
): Promise<Input> {
  if (url.origin !== location.origin) fail("unavailable", "this form is sent to another site");
  // A form that the owner declared has the visitor's session, like their other tools.
  const hasSession = run.kind === "form" || isSessionPath(call.host.site, url);
  const answer = await send(call, url, {
    ...init,
    credentials: hasSession ? "same-origin" : "omit",
    headers: { accept: "text/html,*/*" },
  });
  if (!answer.type.includes("html") || !answer.text) return resultOf(call, answer);
  await refuseFailed(call, answer);
  const [{ readAnswer }, page] = await Promise.all([
    import("../../markdown/index.ts"),
    documentOf(answer),
  ]);
  return readAnswer(page, answer.url, call.host.site, offset);
}

/** Gives the results if the page's script shows them, and otherwise the request that would. */
async function operate(search: Search): Promise<{ shown: Input } | Submission> {
  const { call, form, run } = search;
  const before = await readShownPage(call, { changed: lastDrawn.get(form) });
  const restore = remember(form);
  const watch = watchPage();
  let isShownInTab = false;
  try {
    await withoutSubmitting(form, () => {
      forgetTyping(form, call.input);
      return fill(form, call.input, call.signal);
    });
    const submitter = submitterOf(form, run, call.input);
    const { submitted, destination } = await press(form, submitter, watch);
    isShownInTab = !submitted && !destination;
    if (isShownInTab) return { shown: await shownResults(search, before, watch) };

    hold(form);
    return destination ? { url: destination, init: {} } : submissionOf(form, submitter);
  } finally {
    watch.stop();
    // Give the person back what they had typed, unless the tab now shows this search.
    if (!isShownInTab) await withoutSubmitting(form, restore);
  }
}

/** `inTurn` is the form's queue. The site is asked outside it, so a slow answer holds up nothing. */
export async function search(
  call: Call,
  form: HTMLFormElement,
  run: FormRun,
  inTurn: Queue,
): Promise<Input> {
  const { offset, ...values } = call.input;
  const isPaging = typeof offset === "string" && !fieldsOf(form).has("offset");
  const search: Search = isPaging
    ? { call: { ...call, input: values }, form, run, offset }
    : { call, form, run };
  const outcome = await inTurn(() => operate(search));
  return "shown" in outcome ? outcome.shown : fetchResults(search, outcome);
}

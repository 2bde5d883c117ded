// Submits a form that only looks something up, and returns its results without moving the tab.
import { type Control, controlsOf } from "../fields/controls.ts";
import { fieldsOf } from "../fields/offered.ts";
import type { Call, FormRun, Input } from "../types.ts";
import { fill, forgetTyping, remember } from "./fill.ts";
import { type Attempts, hold, holdingPage, release, withoutSubmitting } from "./hold.ts";
import { fail } from "./outcome.ts";
import { readShownPage } from "./pages.ts";
import { isSessionPath } from "./paths.ts";
import { resultOf, send } from "./request.ts";
import { type Watch, watchPage } from "./settle.ts";
import { type Submission, type Submitter, submissionOf } from "./submission.ts";

const isButton = (control: Control): boolean => control.type === "submit";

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
    if (offerSubmission(form, submitter)) attempts.submitted = true;
    else await Promise.race([attempted, watch.settled()]);
  });
}

/** The results that the page's script has put in the tab, which showed `before` until then. */
async function shownResults(call: Call, before: Input): Promise<Input> {
  const shown = await readShownPage(call);
  if (shown.markdown !== before.markdown) return shown;
  return { note: "the page did not change, so these may not be the results", ...shown };
}

async function fetchResults(call: Call, run: FormRun, { url, init }: Submission): Promise<Input> {
  if (url.origin !== location.origin) fail("unavailable", "this form is sent to another site");
  // A form that the owner declared has the visitor's session, like their other tools.
  const hasSession = run.kind === "form" || isSessionPath(call.host.site, url);
  const answer = await send(call, url, {
    ...init,
    credentials: hasSession ? "same-origin" : "omit",
    headers: { accept: "text/html,*/*" },
  });
  return resultOf(call, answer);
}

export async function search(call: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  const before = await readShownPage(call);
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
    if (isShownInTab) return await shownResults(call, before);

    hold(form);
    const submission = destination ? { url: destination, init: {} } : submissionOf(form, submitter);
    return await fetchResults(call, run, submission);
  } finally {
    watch.stop();
    // Give the person back what they had typed, unless the tab now shows this search.
    if (!isShownInTab) await withoutSubmitting(form, restore);
  }
}

// Submits a form that only looks something up, and returns its results without moving the tab.
import { type Control, controlsOf, fieldsOf } from "../fields.ts";
import type { Call, FormRun, Input } from "../types.ts";
import { fill, forgetTyping, remember } from "./fill.ts";
import { type Attempts, hold, holdingPage, release, withoutSubmitting } from "./hold.ts";
import { fail } from "./outcome.ts";
import { readShownPage } from "./pages.ts";
import { isSessionPath } from "./paths.ts";
import { resultOf, send } from "./request.ts";
import { type Watch, watchPage } from "./settle.ts";

type Submitter = HTMLButtonElement | HTMLInputElement;

/** A form around a whole page has other buttons too, such as "Log out". Ours follows the field. */
function submitterOf(form: HTMLFormElement, run: FormRun, input: Input): Submitter | undefined {
  const controls = controlsOf(form);
  const selected = run.selector && document.querySelector(run.selector);
  const filled = fieldsOf(form).get(Object.keys(input)[0] ?? "")?.[0];
  const start = controls.indexOf(selected as Control);
  const following = controls.slice(
    start < 0 && filled ? controls.indexOf(filled) : Math.max(start, 0),
  );
  const isButton = (control: Element): boolean => (control as Submitter).type === "submit";
  const own = following.find((control) => isButton(control) && !control.hasAttribute("formmethod"));
  return (own ?? controls.find(isButton)) as Submitter | undefined;
}

/** Lets the page's handlers see a press of the button. Says whether the browser would go on to send the form. */
function offerSubmission(form: HTMLFormElement, submitter: Submitter | undefined): boolean {
  const invalid =
    !form.hasAttribute("novalidate") &&
    controlsOf(form).find((control) => control.matches(":invalid"));
  if (invalid) fail("invalid_argument", `${invalid.name}: ${invalid.validationMessage}`);
  if (submitter?.disabled)
    fail("invalid_argument", "the form's button stays disabled with these values");
  // A browser acts only on a click that is a MouseEvent.
  if (submitter?.dispatchEvent(new Event("click", { bubbles: true, cancelable: true })) === false)
    return false;
  // Firefox acts even on a synthetic event, so it is cancelled after the page's handlers have had it.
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

/** A script that takes over may show the results itself, or send the form after all, as analytics do. */
function press(
  form: HTMLFormElement,
  submitter: Submitter | undefined,
  watch: Watch,
): Promise<Attempts> {
  release(form);
  return holdingPage(form, async (attempts, attempted) => {
    if (offerSubmission(form, submitter)) attempts.submitted = true;
    else await Promise.race([attempted, watch.settled()]);
  });
}

/** A form is sent in its page's encoding, and so is the query of a link. */
function urlEncoded(data: FormData, charset: string): string {
  const query = new URLSearchParams(
    [...data].filter(([, value]) => typeof value === "string") as string[][],
  );
  if (/utf-?8/i.test(charset || document.characterSet)) return query.toString();
  const link = document.createElement("a");
  link.href = `/?${query.toString().replace(/(%[89A-F].)+/g, decodeURIComponent)}`;
  return link.search.slice(1);
}

/** The request that the browser would make of the form. */
function submission(
  form: HTMLFormElement,
  submitter: Submitter | undefined,
): { url: URL; init: RequestInit } {
  const read = (name: string): string =>
    submitter?.getAttribute(`form${name}`) ?? Reflect.get(HTMLFormElement.prototype, name, form);
  const url = new URL(read("action"), document.baseURI);
  const data = new FormData(form, submitter);
  const encoded = urlEncoded(data, read("acceptCharset"));
  if (read("method").toLowerCase() === "post") {
    const plain = new Blob([encoded], { type: "application/x-www-form-urlencoded" });
    return {
      url,
      init: { method: "POST", body: read("enctype") === "multipart/form-data" ? data : plain },
    };
  }
  url.search = encoded;
  return { url, init: {} };
}

export async function search(call: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  const before = await readShownPage(call);
  const [restore, watch] = [remember(form), watchPage()];
  let isShown = false;
  try {
    await withoutSubmitting(form, () => {
      forgetTyping(form, call.input);
      return fill(form, call.input, call.signal);
    });
    const submitter = submitterOf(form, run, call.input);
    const { submitted, destination } = await press(form, submitter, watch);
    if (!submitted && !destination) {
      isShown = true;
      const shown = await readShownPage(call);
      const isUnchanged = shown.markdown === before.markdown;
      return isUnchanged
        ? { note: "the page did not change, so these may not be the results", ...shown }
        : shown;
    }
    hold(form);
    const { url, init } = destination
      ? { url: destination, init: {} }
      : submission(form, submitter);
    if (url.origin !== location.origin) fail("unavailable", "this form is sent to another site");
    // A form that the owner declared has the visitor's session, like their other tools.
    const credentials =
      run.kind === "form" || isSessionPath(call.host.site, url) ? "same-origin" : "omit";
    return await resultOf(
      call,
      await send(call, url, { ...init, credentials, headers: { accept: "text/html,*/*" } }),
    );
  } finally {
    watch.stop();
    // The tab has not moved, so the person gets back what they had typed.
    if (!isShown) await withoutSubmitting(form, restore);
  }
}

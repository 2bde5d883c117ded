// send.js: sends a form once, through the page's own handlers, and learns how that went.
import { fail, isFailure } from "../call/outcome.ts";
import type { Queue } from "../call/queue.ts";
import { until } from "../drive/timers.ts";
import { Watch } from "../drive/watch.ts";
import { type Control, controlsOf } from "../fields/controls.ts";
import type { Call } from "../types.ts";
import { followUp, sendInPlace } from "./by-navigation.ts";
import { outcomeInTab, sendingExchanges } from "./by-script.ts";
import { type Attempt, type Delivery, LOST } from "./delivery.ts";
import { Entries } from "./entries.ts";
import { fieldErrorsOf } from "./field-errors.ts";
import { Remarks } from "./remarks.ts";

/** A script may first fetch a token against spam, in a frame that we cannot hear. */
const EFFECT_MS = 5000;

const isChange = (url: URL, method: string): boolean =>
  method.toUpperCase() !== "GET" && !url.pathname.includes("/_sitetools/");

function hasEffect(attempt: Attempt): boolean {
  const { watch, remarks } = attempt;
  if (watch.departure || watch.alerts.length > 0) return true;
  if (sendingExchanges(attempt).length > 0) return true;
  return remarks.markedIn(document).some(({ tone }) => !["plain", "standing"].includes(tone));
}

async function outcomeOf(attempt: Attempt): Promise<Delivery> {
  const { entries, watch } = attempt;
  const { departure } = watch;
  const exchanges = sendingExchanges(attempt);
  if (departure && (exchanges.length === 0 || departure.form === entries.form)) {
    return sendInPlace(attempt, departure);
  }
  if (watch.wasRefused && exchanges.length === 0) {
    fail("declined", "the person said no to the page's own question; nothing was sent");
  }
  const delivery = await outcomeInTab(attempt, exchanges);
  if (!departure) return { ...delivery, isShownByPage: true };
  return delivery.status === "sent" ? followUp(attempt, departure, delivery) : delivery;
}

/** Until `signal` aborts, keeps the person from sending the form too, as they see nothing happen. */
function ignorePresses(form: HTMLFormElement, signal: AbortSignal): void {
  const ignore = (event: Event): void => {
    const control = (event.target as Element).closest?.<Control>("button,input,textarea");
    const isPress =
      event instanceof KeyboardEvent
        ? event.key === "Enter"
        : control?.matches("button,[type=submit],[type=image]");
    if (!event.isTrusted || !isPress || control?.form !== form) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["click", "keydown"])
    addEventListener(type, ignore, { capture: true, signal });
}

/** Calls `press`, which must press the form's button. `inTurn` keeps other forms' tools away. */
export async function deliver(
  call: Call,
  form: HTMLFormElement,
  press: () => void,
  inTurn: Queue,
): Promise<Delivery> {
  const entries = new Entries(form);
  const remarks = new Remarks(entries);
  const enabled = controlsOf(form).filter((control) => !control.disabled);
  const watch = await inTurn(() => new Watch(window, isChange));
  watch.readsEveryAnswer = true;
  watch.agrees = "person";
  const attempt = { call, entries, remarks, watch };
  const flight = new AbortController();
  ignorePresses(form, flight.signal);
  try {
    await inTurn(() => {
      press();
      return until(() => hasEffect(attempt), EFFECT_MS);
    });
    await watch.rest();
    watch.stop();
    return await outcomeOf(attempt);
  } catch (error) {
    // Any other error would invite a retry, though the form may have gone.
    if (isFailure(error)) throw error;
    return LOST;
  } finally {
    watch.stop();
    flight.abort();
    // A page that expected to be left has disabled its button for good.
    if (watch.departure) {
      for (const control of enabled) control.disabled = false;
    }
  }
}

/** What the form shows to be wrong with it now. */
export const refusalOf = (form: HTMLFormElement): string[] =>
  fieldErrorsOf(form).map(({ text }) => text);

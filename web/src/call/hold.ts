// Keeps a page's own scripts from sending a form that a tool has filled.
import { queue } from "./queue.ts";

/** What the page's own scripts tried while they were held back. */
export interface Attempts {
  submitted?: boolean;
  destination?: URL;
}

/** A time in which the page's scripts may not take the tab elsewhere, after a form was used. */
interface Stay {
  until: number;
  onAttempt?: (attempt: Attempts) => void;
}

/** Long enough for a handler's timer. Any longer would stop what the page does for other ends. */
const STAY_MS = 1000;

const heldForms = new Set<EventTarget | null>();
const stays = new Map<HTMLFormElement, Stay>();
let isGuarding = false;

function block(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function blockIfHeld(event: Event): void {
  if (heldForms.has(event.target)) block(event);
}

function blockNavigation(event: NavigateEvent): void {
  const current = [...stays.values()].filter(({ until }) => performance.now() <= until);
  const { destination, userInitiated, formData } = event;
  if (current.length === 0 || destination.sameDocument || userInitiated) return;
  event.preventDefault();
  // No event tells whose handler it was, so give it to the form that was pressed last.
  const { onAttempt } = current.findLast((stay) => stay.onAttempt) ?? {};
  onAttempt?.(formData ? { submitted: true } : { destination: new URL(destination.url) });
}

/**
 * Releases every form on a click or Enter, since a button outside a form may send it. Any other key
 * or touch releases only the form that it is in: typing or scrolling elsewhere is no consent.
 */
function releaseForPerson(event: Event): void {
  const isInOurDialog = (event.target as Element).matches?.("[data-sitetools-dialog]");
  if (!event.isTrusted || isInOurDialog) return;
  const { form } = event.target as Partial<HTMLInputElement>;
  if (event.type === "click" || (event as KeyboardEvent).key === "Enter") {
    heldForms.clear();
    letPageLeave();
  } else if (form && heldForms.has(form)) {
    release(form);
    letPageLeave();
  }
}

/**
 * Installs the guards for good: the page may wrap `submit` in its turn, and unwrapping would undo
 * that. They do nothing while no form is held.
 */
function guard(): void {
  if (isGuarding) return;
  isGuarding = true;
  const { submit } = HTMLFormElement.prototype;
  HTMLFormElement.prototype.submit = function (this: HTMLFormElement): void {
    const onAttempt = stays.get(this)?.onAttempt;
    if (onAttempt) onAttempt({ submitted: true });
    else if (!heldForms.has(this)) submit.call(this);
  };
  addEventListener("submit", blockIfHeld, true);
  // Listen for clicks too: assistive technology may click without a key or a pointer.
  for (const type of ["keydown", "pointerdown", "click"]) {
    addEventListener(type, releaseForPerson, true);
  }
  window.navigation?.addEventListener?.("navigate", blockNavigation);
}

/** Stops the form until the person acts: a handler may submit it, or go elsewhere, from a timer. */
export function hold(form: HTMLFormElement): void {
  guard();
  heldForms.add(form);
  stays.set(form, { until: performance.now() + STAY_MS });
}

export function release(form: HTMLFormElement): void {
  heldForms.delete(form);
}

export function letPageLeave(): void {
  stays.clear();
}

/**
 * Runs `work` while the page's handlers, such as `onchange="form.submit()"`, cannot submit `form`
 * or leave the page.
 */
export async function holdingPage(
  form: HTMLFormElement,
  work: (attempts: Attempts, attempted: Promise<unknown>) => Promise<void>,
): Promise<Attempts> {
  guard();
  const attempts: Attempts = {};
  const attempted = new Promise((resolve) => {
    const onAttempt = (attempt: Attempts): void => {
      Object.assign(attempts, attempt);
      resolve(attempts);
    };
    stays.delete(form);
    stays.set(form, { until: Infinity, onAttempt });
  });
  await work(attempts, attempted).finally(() => stays.delete(form));
  return attempts;
}

/** Runs work while no change is blocking the forms, and lets none start until it has ended. */
export const whenNoFormChanges = /* @__PURE__ */ queue();

/**
 * Runs `work`, which changes `form`, and leaves the form held. One change runs at a time, since
 * each blocks every form.
 */
export function withoutSubmitting(
  form: HTMLFormElement,
  work: () => Promise<void> | void,
): Promise<void> {
  return whenNoFormChanges(() => change(form, work));
}

async function change(form: HTMLFormElement, work: () => Promise<void> | void): Promise<void> {
  guard();
  // Block every form meanwhile: a handler may copy the values into another one, and send that.
  const { prototype } = HTMLFormElement;
  const { submit } = prototype;
  prototype.submit = () => undefined;
  addEventListener("submit", block, true);
  try {
    await holdingPage(form, async () => work());
  } finally {
    prototype.submit = submit;
    removeEventListener("submit", block, true);
    hold(form);
  }
}

// Keeps a page's own scripts from sending a form that a tool has filled.

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  userInitiated: boolean;
  formData: FormData | null;
}

/** What the page's own scripts tried while they were held back. */
export interface Attempts {
  submitted?: boolean;
  destination?: URL;
}

/** Long enough for a handler's timer. For longer, it would stop what the page does for other reasons. */
const STAY_MS = 1000;

const { prototype } = HTMLFormElement;
const heldForms = new Set<EventTarget | null>();
/** Set while the page may not leave, and told of each attempt. */
let keeper:
  | { form: HTMLFormElement; until: number; note?: (attempt: Attempts) => void }
  | undefined;
let isGuarding = false;

function block(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function stay(event: Event): void {
  const { destination, userInitiated, formData } = event as NavigateEvent;
  if (!keeper || performance.now() > keeper.until || destination.sameDocument || userInitiated)
    return;
  event.preventDefault();
  keeper.note?.(formData ? { submitted: true } : { destination: new URL(destination.url) });
}

/** A button outside the form may send it, but typing or scrolling elsewhere is no consent. */
function notePerson(event: Event): void {
  if (!event.isTrusted) return;
  const { form } = event.target as Partial<HTMLInputElement>;
  if (event.type === "click" || (event as KeyboardEvent).key === "Enter") heldForms.clear();
  else if (!heldForms.delete(form ?? null)) return;
  letPageLeave();
}

/** Stays in place, since the page may wrap `submit` in its turn. It does nothing while no form is held. */
function guard(): void {
  if (isGuarding) return;
  isGuarding = true;
  const { submit } = prototype;
  prototype.submit = function (this: HTMLFormElement): void {
    if (keeper?.note && keeper.form === this) keeper.note({ submitted: true });
    else if (!heldForms.has(this)) submit.call(this);
  };
  addEventListener("submit", (event) => heldForms.has(event.target) && block(event), true);
  // Assistive technology may click without a key or a pointer.
  for (const type of ["keydown", "pointerdown", "click"]) addEventListener(type, notePerson, true);
  (window as { navigation?: EventTarget }).navigation?.addEventListener?.("navigate", stay);
}

/** Stops the form until the person acts, because a handler may submit it, or go elsewhere, from a timer. */
export function hold(form: HTMLFormElement): void {
  guard();
  heldForms.add(form);
  keeper = { form, until: performance.now() + STAY_MS };
}

export function release(form: HTMLFormElement): void {
  heldForms.delete(form);
}

export function letPageLeave(): void {
  keeper = undefined;
}

/** Runs `work` while the page's handlers, such as `onchange="form.submit()"`, cannot submit `form` or leave. */
export async function holdingPage(
  form: HTMLFormElement,
  work: (attempts: Attempts, attempted: Promise<unknown>) => Promise<void>,
): Promise<Attempts> {
  guard();
  const attempts: Attempts = {};
  const attempted = new Promise((resolve) => {
    keeper = {
      form,
      until: Infinity,
      note: (attempt) => resolve(Object.assign(attempts, attempt)),
    };
  });
  await work(attempts, attempted).finally(letPageLeave);
  return attempts;
}

/** Runs `work`, which changes `form`, and leaves the form held. */
export async function withoutSubmitting(
  form: HTMLFormElement,
  work: () => Promise<void> | void,
): Promise<void> {
  guard();
  // A handler may copy the values into another form, and send that.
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

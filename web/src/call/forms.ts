// Forms as tools. A search is sent and its results returned. Any other form waits for the person.
import { controlsOf } from "../fields/controls.ts";
import type { Call, FormRun, Input } from "../types.ts";
import { fill, remember } from "./fill.ts";
import { withoutSubmitting } from "./hold.ts";
import { fail } from "./outcome.ts";
import { refuseExcluded } from "./paths.ts";
import { search } from "./search.ts";

const highlights = new WeakMap<HTMLFormElement, Animation>();

/**
 * Outlines the form with an animation: that needs no attribute or style sheet, so neither a
 * framework nor a style policy objects.
 */
function highlight(form: HTMLFormElement): void {
  highlights.get(form)?.cancel();
  const outline = { outline: "3px dashed #2563eb", outlineOffset: "6px" };
  const animation = Element.prototype.animate.call(form, [outline, outline], { fill: "forwards" });
  highlights.set(form, animation);
  for (const type of ["submit", "reset"])
    form.addEventListener(type, () => animation.cancel(), { once: true });
  // Leave the focus where it is: on the button, the person's next space would send the form.
  form.scrollIntoView({ block: "nearest" });
}

async function fillForPerson(call: Call, form: HTMLFormElement): Promise<Input> {
  const restore = remember(form);
  await withoutSubmitting(form, async () => {
    try {
      await fill(form, call.input, call.signal);
    } catch (refusal) {
      restore();
      throw refusal;
    }
  });
  highlight(form);
  const result: Input = { status: "awaiting_user" };
  const isShowing = controlsOf(form).some((control) => control.getClientRects().length > 0);
  if (!isShowing) result.note = "the form is hidden until the person opens it";
  return result;
}

async function use(call: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  refuseExcluded(call.host.site, location);
  if (!form.isConnected) fail("not_found", "the form is no longer on the page");
  if (run.kind === "search_form" || run.readOnly) return search(call, form, run);
  return fillForPerson(call, form);
}

let lastUse: Promise<unknown> = Promise.resolve();

/** Runs calls one after another: two that filled at once would mix their values. */
export function runForm(call: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  const result = lastUse.then(() => use(call, form, run));
  lastUse = result.catch(() => undefined);
  return result;
}

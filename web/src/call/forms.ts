// Forms as tools. A search is submitted and its results returned; any other form waits for the person.
import { controlsOf } from "../fields.ts";
import type { Call, FormRun, Input } from "../types.ts";
import { fill, remember } from "./fill.ts";
import { withoutSubmitting } from "./hold.ts";
import { fail } from "./outcome.ts";
import { refuseExcluded } from "./paths.ts";
import { search } from "./search.ts";

const highlights = new WeakMap<HTMLFormElement, Animation>();

/** An animation needs no attribute or style sheet, so neither a framework nor a style policy objects. */
function highlight(form: HTMLFormElement): void {
  highlights.get(form)?.cancel();
  const outline = { outline: "3px dashed #2563eb", outlineOffset: "6px" };
  const animation = Element.prototype.animate.call(form, [outline, outline], { fill: "forwards" });
  highlights.set(form, animation);
  for (const type of ["submit", "reset"])
    form.addEventListener(type, () => animation.cancel(), { once: true });
  // The focus stays where it is: on the button, the next space that the person typed would send the form.
  form.scrollIntoView({ block: "nearest" });
}

async function use(call: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  refuseExcluded(call.host.site, location);
  if (!form.isConnected) fail("not_found", "the form is no longer on the page");
  if (run.kind === "search_form" || run.readOnly) return search(call, form, run);
  const restore = remember(form);
  await withoutSubmitting(form, () =>
    fill(form, call.input, call.signal).catch((refusal) => {
      restore();
      throw refusal;
    }),
  );
  highlight(form);
  const isShowing = controlsOf(form).some((control) => control.getClientRects().length > 0);
  return {
    status: "awaiting_user",
    ...(!isShowing && { note: "the form is hidden until the person opens it" }),
  };
}

let lastUse: Promise<unknown> = Promise.resolve();

/** Calls may overlap, but two that filled at once would mix their values. */
export function runForm(call: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  const result = lastUse.then(() => use(call, form, run));
  lastUse = result.catch(() => undefined);
  return result;
}

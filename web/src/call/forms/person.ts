// Fills a form that changes something, and says what of it is the person's.
import {
  type Control,
  controlsOf,
  isCheckable,
  isSelect,
  mainButton,
  takesEntry,
} from "../../fields/controls.ts";
import { labelOf, tidy } from "../../fields/labels.ts";
import { argumentsOf, fieldsOf } from "../../fields/offered.ts";
import { isConsent } from "../../fields/secrets.ts";
import type { Call, Input } from "../../types.ts";
import { withoutSubmitting } from "../hold.ts";
import { fill, remember } from "./fill.ts";

const LONGEST_LABEL = 90;

export interface Filled {
  form: HTMLFormElement;
  /** Puts back what the form held before. */
  restore(): void;
  /** The labels of what the person has yet to give. */
  left: string[];
  /** The arguments that took the place of an entry of the person's. */
  replaced: string[];
}

const highlights = new WeakMap<HTMLFormElement, Animation>();
/** What a tool last put in each control, which is thus not the person's. */
const filledByTool = new WeakMap<Control, string>();

function entryOf(control: Control): string {
  if (isSelect(control)) return [...control.selectedOptions].map(({ value }) => value).join();
  return isCheckable(control) ? String((control as HTMLInputElement).checked) : control.value;
}

function holdsPersonsEntry(control: Control): boolean {
  if (filledByTool.get(control) === entryOf(control)) return false;
  if (isSelect(control)) {
    return [...control.selectedOptions].some(
      (option) => option.index > 0 && !option.defaultSelected,
    );
  }
  const { checked, defaultChecked, value, defaultValue } = control as HTMLInputElement;
  if (isCheckable(control)) return checked && !defaultChecked;
  // These have a value even before anyone has touched them.
  if (["range", "color"].includes(control.type)) return false;
  // Take any text for typed where React controls it: React makes whatever is typed the default.
  return value !== "" && (value !== defaultValue || "_valueTracker" in control);
}

/** What the page calls the control, for the person. */
export const captionOfField = (control: Control): string =>
  tidy(labelOf(control) || control.name || control.id, LONGEST_LABEL);

/** The controls that the form cannot be sent without, and the boxes that the call wanted ticked. */
function leftToPerson(form: HTMLFormElement, input: Input): Control[] {
  const names = argumentsOf(form);
  const isLocked = mainButton(form)?.disabled;
  return controlsOf(form).filter((control) => {
    if (!takesEntry(control) || control.matches(":disabled")) return false;
    if (isConsent(control) && !(control as HTMLInputElement).checked) {
      const isWanted =
        input[names.get(control) ?? ""] || control.ariaRequired === "true" || isLocked;
      if (isWanted) return true;
    }
    // Pass over a field in a part that is not shown, which the site does not ask for just now.
    const isShown = control.parentElement?.checkVisibility();
    const isJudged = control.validity.valueMissing || !form.hasAttribute("novalidate");
    return isShown && isJudged && !control.validity.valid;
  });
}

/** Leaves the form held, so that the page's scripts cannot send it. */
export async function fillForPerson(call: Call, form: HTMLFormElement): Promise<Filled> {
  const restore = remember(form);
  const fields = [...fieldsOf(form)].filter(([name]) => Object.hasOwn(call.input, name));
  const controls = fields.flatMap(([, field]) => field);
  const typed = new Map(controls.filter(holdsPersonsEntry).map((one) => [one, entryOf(one)]));
  // Pass over an argument for a consent: no tool gives one, but the rest can still be filled.
  const consents = [...argumentsOf(form)].filter(([one]) => isConsent(one)).map(([, name]) => name);
  const isForTool = ([name]: [string, unknown]): boolean =>
    !consents.includes(name) || fieldsOf(form).has(name);
  const input = Object.fromEntries(Object.entries(call.input).filter(isForTool));
  await withoutSubmitting(form, async () => {
    try {
      await fill(form, input, call.signal);
    } catch (refusal) {
      restore();
      throw refusal;
    }
  });

  const isReplaced = (control: Control): boolean =>
    typed.has(control) && typed.get(control) !== entryOf(control);
  const replaced = fields.filter(([, field]) => field.some(isReplaced)).map(([name]) => name);
  for (const control of controls) filledByTool.set(control, entryOf(control));
  const left = [...new Set(leftToPerson(form, call.input).map(captionOfField))];
  return { form, restore, left, replaced };
}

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

/** A result with these `notes`, and with what the call has replaced. */
export function withNotes(result: Input, { replaced }: Filled, notes: string[]): Input {
  if (replaced.length > 0) {
    const note = "replaced names the fields in which the person had entered something else";
    return { ...result, replaced, note: [...notes, note].join("; ") };
  }
  return notes.length > 0 ? { ...result, note: notes.join("; ") } : result;
}

/** `reason` is why a form that would be sent was not. */
export function leaveToPerson(filled: Filled, reason?: string): Input {
  const { form, left } = filled;
  highlight(form);
  const result: Input = { status: "awaiting_user" };
  const notes = reason ? [reason] : [];
  if (left.length > 0) {
    result.left = left;
    notes.push("the person must complete what is left, and then send the form");
  }
  const isShowing = controlsOf(form).some((control) => control.getClientRects().length > 0);
  if (!isShowing) notes.push("the form is hidden until the person opens it");
  return withNotes(result, filled, notes);
}

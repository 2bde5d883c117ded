// Which of a form's fields a tool may fill.
//
// src/page/forms/offered.rs has the same rules, for `sitetools init`. Both are tested against
// tests/cases/secret-fields.json.
import {
  argumentOf,
  type Control,
  controlsOf,
  type Field,
  isCheckable,
  isSearchField,
  isSelect,
  takesEntry,
} from "./controls.ts";
import { isConsent, isNamedAsTrap, isSecret } from "./secrets.ts";

/** An offset beyond this puts an element off the screen. */
const OFF_SCREEN_PX = -999;
const LEAST_VISIBLE_HEIGHT_PX = 2;
const CLIPPED_OR_SCALED_AWAY = /^rect\(0px, 0px, 0|matrix\(0, 0, 0, 0/;

function isHidden(element: Element, form: HTMLFormElement): boolean {
  const style = getComputedStyle(element);
  const offsets = [style.left, style.top, style.right, style.marginLeft];
  return (
    element.ariaHidden === "true" ||
    style.display === "none" ||
    style.opacity === "0" ||
    // Compare with the form, because visibility is inherited from a closed menu around it.
    style.visibility !== getComputedStyle(form).visibility ||
    offsets.some((offset) => parseFloat(offset) < OFF_SCREEN_PX) ||
    CLIPPED_OR_SCALED_AWAY.test(style.clip + style.transform) ||
    (style.overflow !== "visible" && parseFloat(style.height) < LEAST_VISIBLE_HEIGHT_PX)
  );
}

/** Hidden as spam traps are. Look only within the form: the whole of it may be in a closed menu. */
export function isConcealed(control: Control, form: HTMLFormElement): boolean {
  // Judge a checkbox or select by what is around it: custom widgets hide the real control.
  const mayBeRestyled = isCheckable(control) || isSelect(control);
  let element = mayBeRestyled ? control.parentElement : control;
  while (element && element !== form && !element.contains(form)) {
    if (isHidden(element, form)) return true;
    element = element.parentElement;
  }
  return !mayBeRestyled && control.tabIndex < 0;
}

/**
 * Offer a search box even when it is concealed: many are folded behind an icon. A form for messages
 * is the exception, since a hidden `keywords` there is a trap.
 */
const mayBeFolded = (control: Control, form: HTMLFormElement): boolean =>
  isSearchField(control) && !form.querySelector("textarea");

const isOffered = (control: Control, form: HTMLFormElement): boolean =>
  takesEntry(control) &&
  !control.matches(":disabled,[readonly],[type=file]") &&
  !isSecret(control) &&
  !isNamedAsTrap(control) &&
  !isConsent(control) &&
  (mayBeFolded(control, form) || !isConcealed(control, form));

/** The fields that a tool may fill, by the name of their argument. */
export function fieldsOf(form: HTMLFormElement): Map<string, Field> {
  const fields = new Map<string, Field>();
  controlsOf(form).forEach((control, index) => {
    if (!isOffered(control, form)) return;
    const name = argumentOf(control, index);
    fields.set(name, [...(fields.get(name) ?? []), control] as Field);
  });
  return fields;
}

/** The name of each control's argument, whether it is offered or not. */
export const argumentsOf = (form: HTMLFormElement): Map<Control, string> =>
  new Map(controlsOf(form).map((control, index) => [control, argumentOf(control, index)]));

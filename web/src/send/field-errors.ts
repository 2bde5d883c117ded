// The errors that a form shows, each under its field's name where the page makes that clear.
import { type Control, controlsOf, takesEntry } from "../fields/controls.ts";
import { all, ancestorsOf, follows, isShown, namesOf, within } from "../shown/elements.ts";
import { noticeBoxes, textsOfNotice } from "../shown/notices.ts";
import { PROBLEM } from "../shown/words.ts";

export interface FieldError {
  box: Element;
  text: string;
  /** The page marks its field as invalid, so the text is shown whatever styles it has. */
  isOfInvalidField: boolean;
}

const INVALID = "[aria-invalid=true],.is-invalid,.is-danger,.invalid,.error";
/** Utility classes tell an error by its colour alone. */
const IN_RED =
  ":is([class*=text-red],[class*=text-danger],[class*=text-destructive]):not(button,a)";
const ABOUT_NO_FIELD = /non ?field|summary/;
const HAS_WORDS = /\p{L}{2}/u;

const nameOf = (control: Control): string => control.name || control.id;

/**
 * In a fetched page, look only within the form: the whole of it may be in a modal or a tab, which a
 * script opens once the page has loaded.
 */
export function isShownIn(form: HTMLFormElement, element: Element): boolean {
  if (form.ownerDocument === document) return isShown(element);
  return !within(form, element).some((one) => one.hasAttribute("hidden"));
}

/** Of the elements that describe an invalid control, those that are not mere help. */
function referencedErrors(control: Control): Element[] {
  const referenced = (attribute: string): Element[] =>
    (control.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(
      (id) => control.ownerDocument.getElementById(id) ?? [],
    );
  const describing = referenced("aria-describedby");
  const marked = describing.filter((box) => PROBLEM.test(namesOf(box)) || box.matches(IN_RED));
  const errors = [...referenced("aria-errormessage"), ...marked];
  if (errors.length > 0) return errors;
  return describing.filter((box) => !/help ?text|hint|description/.test(namesOf(box)));
}

/** Nothing where it is in doubt: an error under the wrong name is worse than one under none. */
function controlOf(box: Element, form: HTMLFormElement, controls: Control[]): Control | undefined {
  if (ABOUT_NO_FIELD.test(namesOf(box))) return undefined;
  for (const ancestor of ancestorsOf(box)) {
    if (ancestor === form) break;
    const inside = controls.filter((control) => ancestor.contains(control));
    if (new Set(inside.map(nameOf)).size === 1) return inside[0];
    if (inside.length > 0) break;
  }
  // Django puts a list before its field. Any other error comes straight after its own.
  if (box.matches(".errorlist")) return controls.find((control) => follows(control, box));
  return controls.find((control) => control.nextElementSibling === box);
}

/** With `isCounted`, hidden ones can be had too. */
export function fieldErrorsOf(
  form: HTMLFormElement,
  isCounted = (box: Element): boolean => isShownIn(form, box),
): FieldError[] {
  const controls = controlsOf(form).filter(takesEntry);
  const owners = new Map<Element, Control | undefined>();
  for (const control of controls.filter((one) => one.matches(INVALID))) {
    for (const box of referencedErrors(control)) owners.set(box, control);
  }
  const marked = noticeBoxes(form.ownerDocument, isCounted)
    .filter(({ box, names }) => form.contains(box) && /error|danger|invalid|fail/.test(names))
    .map(({ box }) => box);
  for (const box of [...marked, ...all(form, IN_RED)]) {
    const isKnown = [...owners.keys()].some((other) => other.contains(box) || box.contains(other));
    const isLabel = box.matches(
      "label:not(.error),label:not(.error) *,:has(input,select,textarea)",
    );
    if (!isKnown && !isLabel) owners.set(box, controlOf(box, form, controls));
  }

  const errors: FieldError[] = [];
  for (const [box, control] of owners) {
    if (!isCounted(box)) continue;
    const isOfInvalidField = control?.matches(INVALID) ?? false;
    for (const words of textsOfNotice(box).filter((text) => HAS_WORDS.test(text))) {
      const text = control ? `${nameOf(control)}: ${words}` : words;
      errors.push({ box, text, isOfInvalidField });
    }
  }
  return errors;
}

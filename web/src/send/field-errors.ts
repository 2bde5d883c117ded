// The errors that a form shows, each under its field's name where the page makes that clear.
import { type Control, controlsOf, takesEntry } from "../fields/controls.ts";
import { argumentsOf } from "../fields/offered.ts";
import { all, ancestorsOf, follows, isShown, namesOf, within } from "../shown/elements.ts";
import { noticeBoxes, textsOfNotice } from "../shown/notices.ts";
import { PROBLEM } from "../shown/words.ts";
import { MARKED_BAD } from "./tone.ts";

export interface FieldError {
  box: Element;
  text: string;
  /** The page marks its field as invalid, so the text is shown whatever styles it has. */
  isOfInvalidField: boolean;
}

const CONTROLS = "input,select,textarea";
const INVALID = "[aria-invalid=true],.is-invalid,.is-danger,.invalid,.error";
/** Many pages tell an error by its colour alone. `parse.ts` marks a fetched page's inline red. */
const IN_RED = "[class*=text-red],[class*=text-danger],[class*=text-destructive],[data-in-red]";
/** Errors that are told by a class around them, or by one that no notice has. */
const ERROR_TEXT = `.has-error .help-block,[class*=not-valid]:not(${CONTROLS})`;
const LEAST_RED = 170;
const MOST_GREEN_OR_BLUE = 90;
const ABOUT_NO_FIELD = /non ?field|summary/;
const HAS_WORDS = /\p{L}{2}/u;

function isColouredRed(element: Element): boolean {
  const colour = element.ownerDocument.defaultView?.getComputedStyle(element).color ?? "";
  const [red = 0, green = 0, blue = 0] = colour.match(/\d+/g)?.map(Number) ?? [];
  const isRed = red >= LEAST_RED && Math.max(green, blue) <= MOST_GREEN_OR_BLUE;
  return colour.startsWith("rgb") && isRed;
}

/** Only those with words, unlike the star of a required field. */
export const boxesInRed = (root: Element): HTMLElement[] =>
  all(root, `:is(${IN_RED},[style*=color]):not(button,a,button *,a *,:has(${CONTROLS}))`)
    .filter((box) => box.matches(IN_RED) || isColouredRed(box))
    .filter((box) => HAS_WORDS.test(box.textContent));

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

/** A field's label turns red with it. One that wraps its field may hold the error too. */
export const isLabel = (box: Element): boolean =>
  box.matches(`label:not(.error),label:not(.error,:has(${CONTROLS})) *,:has(label,${CONTROLS})`);

/** An error comes straight after its field, but Django puts a list before the field's paragraph. */
function besideError(box: Element, controls: Control[]): Control | undefined {
  if (!box.matches(".errorlist")) return controls.find((one) => one.nextElementSibling === box);
  const next = box.nextElementSibling;
  // A list within the field's paragraph ends that, and its `</p>` then makes an empty one.
  if (next?.matches("p:empty")) return controls.findLast((one) => follows(box, one));
  return next?.matches("p") ? controls.find((one) => next.contains(one)) : undefined;
}

/** Nothing where it is in doubt: an error under the wrong name is worse than one under none. */
function controlOf(box: Element, form: HTMLFormElement, controls: Control[]): Control | undefined {
  if (ABOUT_NO_FIELD.test(namesOf(box))) return undefined;
  for (const ancestor of ancestorsOf(box)) {
    if (ancestor === form) break;
    const inside = controls.filter((control) => ancestor.contains(control));
    const isOneField = inside.every(
      ({ name }, index) => index === 0 || (name && name === inside[0]?.name),
    );
    if (inside.length > 0) return isOneField ? inside[0] : besideError(box, inside);
  }
  return besideError(box, controls);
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
    .filter(({ box, names }) => form.contains(box) && MARKED_BAD.test(names))
    .map(({ box }) => box);
  for (const box of [...marked, ...all(form, ERROR_TEXT), ...boxesInRed(form)]) {
    const isKnown = [...owners.keys()].some((other) => other.contains(box) || box.contains(other));
    if (!isKnown && !isLabel(box)) owners.set(box, controlOf(box, form, controls));
  }

  const names = argumentsOf(form);
  const errors: FieldError[] = [];
  for (const [box, control] of owners) {
    if (!isCounted(box)) continue;
    const isOfInvalidField = control?.matches(INVALID) ?? false;
    for (const words of textsOfNotice(box).filter((text) => HAS_WORDS.test(text))) {
      const text = control ? `${names.get(control)}: ${words}` : words;
      errors.push({ box, text, isOfInvalidField });
    }
  }
  return errors;
}

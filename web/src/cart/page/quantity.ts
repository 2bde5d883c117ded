// The controls that hold a quantity: a field, or a number between two buttons.

import { setSelected, setText } from "../../call/edit.ts";
import { fold } from "../../call/matching.ts";
import { fail } from "../../call/outcome.ts";
import { type Control, isSelect } from "../../fields/controls.ts";
import { labelOf } from "../../fields/labels.ts";
import {
  all,
  ancestorsOf,
  isShown,
  means,
  namesOf,
  PRESSABLE,
  textOf,
} from "../../shown/elements.ts";
import { piecesOf } from "../../shown/pieces.ts";
import { QUANTITY } from "../../shown/words.ts";
import { LESS, LESS_NAME, MORE, MORE_NAME, OPTION } from "./words.ts";

export interface Quantity {
  /** The field, or what holds the buttons. */
  element: Element;
  value: number;
  /** Only one that can be written to. */
  field?: Control;
  more?: HTMLElement;
  less?: HTMLElement;
}

export const COUNT = /^\d{1,6}$/;
/** The buttons may each be wrapped, as in a form of their own. */
const MOST_LEVELS_TO_STEPPER = 3;

/** A list of 1, 2, 3 is one of quantities. Sizes that are numbers start higher. */
function countsFromOne({ options }: HTMLSelectElement): boolean {
  const texts = [...options].map(textOf);
  return texts.slice(0, 2).includes("1") && texts.slice(1, 3).every((text) => COUNT.test(text));
}

export function isQuantityField(field: Control): boolean {
  if (field.matches("[type=checkbox],[type=radio],[type=submit],[type=button]")) return false;
  const called = `${namesOf(field)} ${fold(labelOf(field) ?? "")}`;
  if (QUANTITY.test(called)) return true;
  if (isSelect(field)) return countsFromOne(field) && !OPTION.test(called);
  // Take an unnamed number only if it is small: a postcode is a number too.
  const isNumeric = field.type === "number" || field.inputMode === "numeric";
  return (isNumeric || field.hasAttribute("size")) && /^\d{1,3}$/.test(field.value);
}

function valueOfField(field: Control): number {
  return Number.parseFloat(isSelect(field) ? textOf(field.selectedOptions[0]) : field.value);
}

export const raises = (control: Element): boolean => means(control, MORE, MORE_NAME);
const lessens = (control: Element): boolean => means(control, LESS, LESS_NAME);

function stepperAround(more: HTMLElement): Quantity | undefined {
  for (const element of ancestorsOf(more).slice(0, MOST_LEVELS_TO_STEPPER)) {
    const less = all(element, PRESSABLE).find((other) => other !== more && lessens(other));
    const shown =
      all<Control>(element, "input").find((field) => isShown(field) && COUNT.test(field.value))
        ?.value ?? piecesOf(element).find((piece) => COUNT.test(piece.text))?.text;
    if (less && shown) return { element, value: Number(shown), more, less };
  }
  return undefined;
}

/** Those that are shown. */
export function quantitiesIn(root: Element): Quantity[] {
  const fields = all<Control>(root, "input,select")
    .filter((field) => isShown(field) && isQuantityField(field))
    .map((field): Quantity => {
      const isWritable = !field.matches(":disabled,[readonly]");
      return { element: field, value: valueOfField(field), field: isWritable ? field : undefined };
    });
  const steppers = all(root, PRESSABLE)
    .filter((control) => raises(control) && isShown(control))
    .flatMap((more) => stepperAround(more) ?? [])
    .filter(({ element }) => !fields.some(({ field }) => field && element.contains(field)));
  const isInStepper = (field: Quantity): boolean =>
    steppers.some(({ element }) => element.contains(field.element));
  return [...fields.filter((field) => !isInStepper(field)), ...steppers];
}

/** Fails, with the limit, where the shop would not let a person enter the quantity. */
export function refuseQuantity(field: Control, wanted: number): void {
  const refuse = (limit: string): never =>
    fail("rejected", `the shop allows ${limit}, not ${wanted}; the cart is unchanged`);
  if (isSelect(field)) {
    const offered = [...field.options].filter((option) => !option.disabled).map(textOf);
    if (!offered.includes(String(wanted))) refuse(`the quantities ${offered.join(", ")}`);
    return;
  }
  // An attribute that is missing reads as NaN, which passes both tests.
  const most = Number.parseFloat(field.getAttribute("max") ?? "");
  const least = Number.parseFloat(field.getAttribute("min") ?? "");
  if (most > 0 && wanted > most) refuse(`at most ${most}`);
  if (wanted < least) refuse(`at least ${least}`);
}

/** Enters it as a person would, who then leaves the field. */
export function enterQuantity(field: Control, wanted: number): void {
  if (isSelect(field)) {
    const options = [...field.options].filter((option) => textOf(option) === String(wanted));
    setSelected(field, options);
  } else {
    setText(field, String(wanted));
  }
  field.dispatchEvent(new FocusEvent("blur"));
  field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
}

// Changes one field as a person would, so that the page's framework notices.
import { type Choice, choicesOf } from "../fields/choices.ts";
import { type Control, type Field, isCheckable, isSelect, takesMany } from "../fields/controls.ts";
import { choose, meansTheSame } from "./matching.ts";
import { fail } from "./outcome.ts";

/** A change to one field. */
export interface Edit {
  apply(): void;
  /** Whether the page has kept the change. */
  isKept(): boolean;
}

function announce(control: Control): void {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

export function setText(control: Control, value: string): void {
  if (control.value === value) return;
  // Use the prototype's setter: React ignores a change made through the one it puts on the element.
  Reflect.set(Object.getPrototypeOf(control), "value", value, control);
  announce(control);
}

/** Clicks where a click can do it, because frameworks listen for that. None clears a radio. */
function setChecked(control: HTMLInputElement, checked: boolean): void {
  if (control.checked === checked) return;
  if (checked || control.type === "checkbox") control.click();
  else control.checked = false;
}

export function setSelected(control: HTMLSelectElement, chosen: Element[]): void {
  const options = [...control.options];
  if (options.every((option) => option.selected === chosen.includes(option))) return;
  for (const option of options) option.selected = chosen.includes(option);
  announce(control);
}

/** A function that puts back what `control` holds now. */
export function undoFor(control: Control): () => void {
  if (isSelect(control)) {
    const selected = [...control.selectedOptions];
    return () => setSelected(control, selected);
  }
  if (isCheckable(control)) {
    const box = control as HTMLInputElement;
    const { checked } = box;
    return () => setChecked(box, checked);
  }
  const { value } = control;
  return () => setText(control, value);
}

const textsOf = (value: unknown): string[] => [value].flat().map(String);

const isOn = ({ element }: Choice): boolean =>
  "selected" in element ? element.selected : element.checked;

function setChosen(field: Field, chosen: Element[]): void {
  const [first] = field;
  if (isSelect(first)) {
    setSelected(first, chosen);
    return;
  }
  for (const box of field as HTMLInputElement[]) {
    const isChosen = chosen.includes(box);
    // Leave the other radios alone: checking one clears them.
    if (isChosen || takesMany(field)) setChecked(box, isChosen);
  }
}

function planChoices(name: string, field: Field, choices: Choice[], value: unknown): Edit {
  const chosen: Element[] = textsOf(value).map((text) => choose(name, choices, text).element);
  return {
    apply: () => setChosen(field, chosen),
    isKept: () => choices.every((choice) => isOn(choice) === chosen.includes(choice.element)),
  };
}

function planCheckbox(box: HTMLInputElement, value: unknown): Edit {
  return { apply: () => setChecked(box, value === true), isKept: () => box.checked === value };
}

function planTexts(name: string, field: Field, value: unknown): Edit {
  const texts = textsOf(value);
  if (texts.length > field.length) {
    fail("invalid_argument", `${name} takes at most ${field.length} values`);
  }
  const holds = (control: Control, text: string): boolean =>
    typeof value === "number"
      ? parseFloat(control.value) === value
      : meansTheSame(control.value, text);
  return {
    apply: () => {
      for (const [index, control] of field.entries()) setText(control, texts[index] ?? "");
    },
    isKept: () => field.every((control, index) => holds(control, texts[index] ?? "")),
  };
}

/** The edit that puts `value` in `field`. Fails, and changes nothing, if it does not fit. */
export function planEdit(name: string, field: Field, value: unknown): Edit {
  const [first] = field;
  const choices = choicesOf(field);
  if (choices) return planChoices(name, field, choices, value);
  if (first.type === "checkbox") return planCheckbox(first as HTMLInputElement, value);
  return planTexts(name, field, value);
}

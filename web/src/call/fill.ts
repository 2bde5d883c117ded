// Puts a tool's arguments into a form, the way a person's typing would.
import {
  type Choice,
  type Control,
  choicesOf,
  type Field,
  fieldsOf,
  formSchema,
  isCheckable,
  takesMany,
} from "../fields.ts";
import type { Input, Schema } from "../types.ts";
import { fail, validated } from "./outcome.ts";

const OPTIONS_MS = 2000;

const fold = (text: string): string =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Without the spaces and punctuation that an input mask adds. */
const essence = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]/gu, "");

/** The numbers that a text can mean: with a decimal point, then with a decimal comma. */
function readings(text: string): number[] {
  const bare = text.replace(/[\s\p{Sc}%+']/gu, "").replace("−", "-");
  const swapped = bare.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  return [bare, swapped]
    .filter((spelling) => /^-?(?=\.?\d)(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?$/.test(spelling))
    .map((spelling) => Number(spelling.replaceAll(",", "")));
}

/** A mask may add or drop punctuation, but not a number's sign or decimal mark: 12.50 is not 1250. */
function meansTheSame(held: string, given: string): boolean {
  const [wanted] = readings(given);
  const found = readings(held.replace(/\p{L}/gu, ""));
  const isAmount = wanted !== undefined && /[.,−-]/.test(found.length > 0 ? given + held : given);
  return isAmount ? found.includes(wanted) : essence(held) === essence(given);
}

/** Takes a choice by its name, value or label, and failing that in any case and without accents. */
function choose(name: string, choices: Choice[], value: string): Choice {
  const spellings = (choice: Choice): string[] => [choice.name, choice.element.value, choice.label];
  const found =
    choices.find((choice) => choice.name === value) ??
    choices.find((choice) => spellings(choice).includes(value)) ??
    choices.find((choice) => spellings(choice).map(fold).includes(fold(value)));
  if (found) return found;
  const near = choices.filter((choice) => fold(choice.label).includes(fold(value).slice(0, 3)));
  const shown = (choices.length > 30 && near.length > 0 ? near : choices)
    .slice(0, 30)
    .map((choice) => choice.name);
  const more = shown.length < choices.length ? `, … (${choices.length} in all)` : "";
  return fail(
    "invalid_argument",
    `${name} must be one of ${shown.join(", ")}${more}, got ${JSON.stringify(value)}`,
  );
}

/** The form's schema as it is now, less what `choose` and the browser judge better. */
function checkingSchema(form: HTMLFormElement): Schema {
  const dropped = (key: string, value: unknown): boolean =>
    (key === "enum" && Array.isArray(value)) || (key === "pattern" && typeof value === "string");
  const [schema, fields] = [formSchema(form), fieldsOf(form)];
  // The agent cannot read what the person has entered, and should not have to replace it.
  const isMissing = (name: string): boolean =>
    !!fields.get(name)?.some(({ validity }) => validity.valueMissing);
  schema.required = schema.required?.filter(isMissing);
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (dropped(key, value) ? undefined : value)),
  );
}

function announce(control: Control): void {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

function type(control: Control, value: string): void {
  if (control.value === value) return;
  // React ignores a change made through the setter that it puts on the element.
  Reflect.set(Object.getPrototypeOf(control), "value", value, control);
  announce(control);
}

/** Frameworks listen for a checkbox's click. */
function check(control: HTMLInputElement, checked: boolean): void {
  if (control.checked === checked) return;
  if (checked || control.type === "checkbox") control.click();
  else control.checked = false;
}

function select(control: HTMLSelectElement, chosen: Element[]): void {
  const options = [...control.options];
  if (options.every((option) => option.selected === chosen.includes(option))) return;
  for (const option of options) option.selected = chosen.includes(option);
  announce(control);
}

/** A change to one field, and the question whether the page kept it. */
interface Edit {
  apply(): void;
  took(): boolean;
}

function plan(name: string, field: Field, value: unknown): Edit {
  const [first] = field;
  const boxes = field as HTMLInputElement[];
  const choices = choicesOf(field);
  const texts = [value].flat().map(String);
  if (choices) {
    const chosen: Element[] = texts.map((text) => choose(name, choices, text).element);
    const isOn = ({ element }: Choice): boolean =>
      "selected" in element ? element.selected : element.checked;
    return {
      apply: () => {
        if ("options" in first) select(first, chosen);
        else
          for (const box of boxes)
            if (takesMany(field) || chosen.includes(box)) check(box, chosen.includes(box));
      },
      took: () => choices.every((choice) => isOn(choice) === chosen.includes(choice.element)),
    };
  }
  if (first.type === "checkbox") {
    const box = first as HTMLInputElement;
    return { apply: () => check(box, value === true), took: () => box.checked === value };
  }
  if (texts.length > field.length)
    fail("invalid_argument", `${name} takes at most ${field.length} values`);
  const holds = (control: Control, text: string): boolean =>
    typeof value === "number"
      ? parseFloat(control.value) === value
      : meansTheSame(control.value, text);
  return {
    apply: () => {
      for (const [index, control] of field.entries()) type(control, texts[index] ?? "");
    },
    took: () => field.every((control, index) => holds(control, texts[index] ?? "")),
  };
}

/** Notes what the form holds, and gives a function that puts it back. */
export function remember(form: HTMLFormElement): () => void {
  const undos = [...fieldsOf(form).values()].flat().map((control) => {
    if ("options" in control) return select.bind(null, control, [...control.selectedOptions]);
    if (/radio|checkbox/.test(control.type)) {
      return check.bind(null, control as HTMLInputElement, (control as HTMLInputElement).checked);
    }
    return type.bind(null, control, control.value);
  });
  return () => {
    for (const undo of undos) undo();
  };
}

/** Puts back to their defaults the texts that `input` leaves out, since they would go into a search and its result. */
export function forgetTyping(form: HTMLFormElement, input: Input): void {
  const others = [...fieldsOf(form)].flatMap(([name, field]) =>
    Object.hasOwn(input, name) ? [] : field,
  );
  for (const control of others) {
    if ("options" in control || isCheckable(control)) continue;
    // React makes whatever is typed the default.
    const isControlled = "_valueTracker" in control && /text|search/.test(control.type);
    type(control, isControlled ? "" : control.defaultValue);
  }
}

/** A select's options may depend on an earlier choice, and take a request to arrive. */
async function planWhenOffered(
  form: HTMLFormElement,
  name: string,
  field: Field,
  value: unknown,
): Promise<Edit> {
  for (const deadline = performance.now() + OPTIONS_MS; ; ) {
    try {
      return plan(name, fieldsOf(form).get(name) ?? field, value);
    } catch (refusal) {
      if (performance.now() > deadline) throw refusal;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/** Fills the form, or fails naming the field. */
export async function fill(
  form: HTMLFormElement,
  input: Input,
  signal: AbortSignal | undefined,
): Promise<void> {
  await validated(input, checkingSchema(form));
  signal?.throwIfAborted();
  const given = [...fieldsOf(form)].filter(([name]) => Object.hasOwn(input, name));
  const isSelect = ([, [first]]: [string, Field]): boolean => "options" in first;
  const mayDepend = given.filter(isSelect).slice(1);
  const planned = given.map((entry) =>
    mayDepend.includes(entry) ? undefined : plan(...entry, input[entry[0]]),
  );
  const edits = [];
  for (const [index, [name, field]] of given.entries()) {
    const edit = planned[index] ?? (await planWhenOffered(form, name, field, input[name]));
    edits.push({ name, field, ...edit });
    edit.apply();
    // A framework renders one change before it meets the next, as it would between two keystrokes.
    await Promise.resolve();
  }
  await new Promise((resolve) => setTimeout(resolve));

  const isValidated = !form.hasAttribute("novalidate");
  for (const { name, field, took } of edits) {
    const value = JSON.stringify(input[name]);
    if (!took())
      fail("invalid_argument", `${name} did not take ${value}: the page refused or changed it`);
    const invalid = isValidated && field.find((control) => !control.validity.valid);
    if (invalid)
      fail(
        "invalid_argument",
        `${name} cannot be ${value}: ${invalid.validationMessage} ${invalid.title}`.trim(),
      );
  }
}

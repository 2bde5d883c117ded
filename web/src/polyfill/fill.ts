// Puts a call's arguments into a form's controls.
import { parameters } from "./controls.ts";
import { fail, isObject } from "./platform.ts";
import type { Control, Group, Input } from "./types.ts";

/** Applies a value that was found acceptable. */
type Change = () => void;

const TRUE_TEXT = /^(true|1)$/i;
const FALSE_TEXT = /^(false|0)$/i;

/** Fills in all of `input`, or throws and fills in nothing. */
export function fill(form: HTMLFormElement, input: Input): void {
  if (Array.isArray(input)) fail("Unknown", "JSON input arguments must be an object");
  const groups = new Map(parameters(form));
  const changes = Object.entries(input).map(([name, value]) => {
    const group = groups.get(name);
    if (!group) {
      fail(
        "Unknown",
        `Input contains a parameter "${name}" but there is no such parameter for the tool`,
      );
    }
    const change = plan(group, value);
    if (!change) {
      const shown = scalarText(value) === undefined ? "" : ` "${value}"`;
      fail("Unknown", `Invalid value${shown} for parameter ${name}`);
    }
    return change;
  });
  for (const change of changes) change();
}

function scalarText(value: unknown): string | undefined {
  return value === null || isObject(value) ? undefined : String(value);
}

/** Undefined if the group cannot take the value. */
function plan(group: Group, value: unknown): Change | undefined {
  const [control] = group;
  if (control instanceof HTMLSelectElement) return planSelect(control, value);
  if (control.type === "radio") return planRadio(group as HTMLInputElement[], value);
  if (control.type === "checkbox") return planCheckboxes(group as HTMLInputElement[], value);
  return planText(control, value);
}

/** The values in an array, if each is one of `choices` and none repeats. */
function chosenValues(
  value: unknown,
  choices: { value: string }[],
): Set<string | undefined> | undefined {
  if (!Array.isArray(value)) return undefined;
  const chosen = new Set(value.map(scalarText));
  const areKnown = [...chosen].every((text) => choices.some((choice) => choice.value === text));
  return areKnown && chosen.size === value.length ? chosen : undefined;
}

function planSelect(select: HTMLSelectElement, value: unknown): Change | undefined {
  const chosen = chosenValues(select.multiple ? value : [value], [...select.options]);
  if (!chosen) return undefined;
  return () => {
    // Read again: a listener on an earlier control may have rebuilt the options.
    const options = [...select.options];
    const before = options.map((option) => option.selected);
    if (select.multiple) {
      for (const option of options) option.selected = chosen.has(option.value);
    } else {
      assign(select, "value", String(value));
    }
    const hasChanged = options.some((option, index) => option.selected !== before[index]);
    if (hasChanged) notify(select, "input", "change");
  };
}

function planRadio(radios: HTMLInputElement[], value: unknown): Change | undefined {
  const radio = radios.find((radio) => radio.value === scalarText(value));
  if (!radio) return undefined;
  return () => check(radio, true);
}

function planLoneCheckbox(box: HTMLInputElement, value: unknown): Change | undefined {
  if (Number.isInteger(value)) return () => check(box, value !== 0);
  const text = scalarText(value) ?? "";
  if (TRUE_TEXT.test(text)) return () => check(box, true);
  if (FALSE_TEXT.test(text)) return () => check(box, false);
  return undefined;
}

function planCheckboxes(boxes: HTMLInputElement[], value: unknown): Change | undefined {
  const [box] = boxes;
  if (box && boxes.length === 1) return planLoneCheckbox(box, value);
  const chosen = chosenValues(value, boxes);
  if (!chosen) return undefined;
  return () => {
    for (const box of boxes) check(box, chosen.has(box.value));
  };
}

function check(box: HTMLInputElement, checked: boolean): void {
  if (box.checked !== checked) {
    assign(box, "checked", checked);
    notify(box, "input");
  }
  notify(box, "change");
}

/** Whether the control's type allows `text`. */
function canHold(control: Control, text: string): boolean {
  if (text === "") return control.type !== "number" && control.type !== "range";
  // Try it on a detached copy, for no side effects: the browser empties a value that does not fit.
  const copy = document.createElement(control.localName) as HTMLInputElement;
  copy.setAttribute("type", control.type);
  copy.value = text;
  return copy.value !== "";
}

function planText(control: Control, value: unknown): Change | undefined {
  const text = scalarText(value);
  if (text === undefined || !canHold(control, text)) return undefined;
  return () => {
    const before = control.value;
    assign(control, "value", text);
    if (control.value !== before) notify(control, "input", "change");
  };
}

/**
 * Uses the prototype's setter: through the one on the element, React would take the change for its
 * own and ignore the events.
 */
function assign(control: Control, property: "value" | "checked", value: string | boolean): void {
  Reflect.set(Object.getPrototypeOf(control), property, value, control);
}

function notify(control: Control, ...types: ("input" | "change")[]): void {
  for (const type of types)
    control.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

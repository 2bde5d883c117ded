// Puts a call's arguments into a form's controls.
import { parameters } from "./controls.ts";
import { fail, isObject } from "./platform.ts";
import type { Control, Group, Input } from "./types.ts";

/** Applies a value that was found acceptable. */
type Change = () => void;

/** Fills in all of `input`, or throws and fills in nothing. */
export function fill(form: HTMLFormElement, input: Input): void {
  if (Array.isArray(input)) fail("Unknown", "JSON input arguments must be an object");
  const groups = new Map(parameters(form));
  const changes = Object.entries(input).map(([name, value]) => {
    const group = groups.get(name);
    if (!group)
      fail(
        "Unknown",
        `Input contains a parameter "${name}" but there is no such parameter for the tool`,
      );
    const shown = scalarText(value) === undefined ? "" : ` "${value}"`;
    return plan(group, value) ?? fail("Unknown", `Invalid value${shown} for parameter ${name}`);
  });
  for (const change of changes) change();
}

function scalarText(value: unknown): string | undefined {
  return value === null || isObject(value) ? undefined : String(value);
}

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
    if (select.multiple) for (const option of options) option.selected = chosen.has(option.value);
    else assign(select, "value", String(value));
    if (options.some((option, i) => option.selected !== before[i]))
      notify(select, "input", "change");
  };
}

function planRadio(radios: HTMLInputElement[], value: unknown): Change | undefined {
  const radio = radios.find((radio) => radio.value === scalarText(value));
  return radio && (() => check(radio, true));
}

function planCheckboxes(boxes: HTMLInputElement[], value: unknown): Change | undefined {
  const [box] = boxes;
  if (box && boxes.length === 1) {
    const text = Number.isInteger(value) ? String(value !== 0) : (scalarText(value) ?? "");
    return /^(true|false|1|0)$/i.test(text) ? () => check(box, /true|1/i.test(text)) : undefined;
  }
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

function planText(control: Control, value: unknown): Change | undefined {
  const text = scalarText(value);
  if (text === undefined) return undefined;
  // The browser empties a value that the type cannot hold, which a detached copy shows without side effects.
  const copy = document.createElement(control.localName) as HTMLInputElement;
  copy.setAttribute("type", control.type);
  copy.value = text;
  if (text ? !copy.value : /number|range/.test(control.type)) return undefined;
  return () => {
    const before = control.value;
    assign(control, "value", text);
    if (control.value !== before) notify(control, "input", "change");
  };
}

/** Skips a setter on the element itself, by which React would take the change for its own and ignore the events. */
function assign(control: Control, property: "value" | "checked", value: string | boolean): void {
  Reflect.set(Object.getPrototypeOf(control), property, value, control);
}

function notify(control: Control, ...types: ("input" | "change")[]): void {
  for (const type of types)
    control.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

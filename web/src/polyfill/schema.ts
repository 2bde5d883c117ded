// The JSON Schema of a form, as Chromium derives it. Members that are undefined drop out in JSON.
import { attribute, parameters } from "./controls.ts";
import type { Control, Group } from "./types.ts";

type Schema = Record<string, unknown>;
type Labeller = (control: Control) => string;

const DATE_ADVICE = "Dates MUST be provided in 'YYYY-MM-DD' format.";
const MONTH = "[0-9]{4}-(0[1-9]|1[0-2])";
/** White space at either end, except the no-break space: Chromium keeps it, unlike `trim`. */
const OUTER_SPACE = /^[^\S\xa0]+|[^\S\xa0]+$/g;
/** The strict syntax of HTML, which refuses " 1", "+1" and "7.". */
const HTML_NUMBER = /^-?\d*\.?\d+(e[-+]?\d+)?$/i;
/** Rounding to this many digits undoes the binary error by which 0.3 is no multiple of 0.1. */
const EXACT_DIGITS = 15;
const SECONDS_IN_MINUTE = 60;
const CHOICE_TYPES = ["radio", "checkbox", "select-one", "select-multiple"];

function textOutsideControls(node: Node): string {
  if (node instanceof Text) return node.data;
  if ("labels" in node) return "";
  return [...node.childNodes].map(textOutsideControls).join("");
}

export function labelText(control: Control): string {
  const labels = [...(control.labels ?? [])];
  return labels.map((label) => textOutsideControls(label).replace(OUTER_SPACE, "")).join("; ");
}

function numberAttribute(control: Control, name: string): number | undefined {
  const text = attribute(control, name) ?? "";
  return HTML_NUMBER.test(text) ? Number(text) : undefined;
}

function stepOf(control: Control, fallback: number): number {
  const step = numberAttribute(control, "step") ?? 0;
  return step > 0 ? step : fallback;
}

/** The control's `pattern`, unless it is malformed: the browser ignores such a one. */
function patternOf(control: Control): string | undefined {
  const pattern = attribute(control, "pattern");
  if (pattern === null) return undefined;
  try {
    new RegExp(pattern, "v");
    return pattern;
  } catch {
    return undefined;
  }
}

function numberSchema(control: Control): Schema {
  const min = numberAttribute(control, "min");
  const max = numberAttribute(control, "max");
  const step = stepOf(control, 1);
  // Give the step only if it counts from a multiple of itself: `multipleOf` counts from zero.
  const stepBase = min ?? numberAttribute(control, "value") ?? 0;
  const stepsToBase = Number((stepBase / step).toPrecision(EXACT_DIGITS));
  const multipleOf = stepsToBase % 1 ? undefined : step;
  if (control.type === "range") {
    return {
      type: "number",
      minimum: min ?? 0,
      maximum: Math.max(min ?? 0, max ?? 100),
      multipleOf,
    };
  }
  return {
    type: "number",
    minimum: min,
    maximum: max,
    multipleOf: control.matches("[step=any i]") ? undefined : multipleOf,
    pattern: patternOf(control),
  };
}

/** The pattern of a time of day, as fine as the control's step allows. */
function timePattern(control: Control): string {
  const minutes = "([01][0-9]|2[0-3]):[0-5][0-9]";
  const step = stepOf(control, SECONDS_IN_MINUTE);
  if (step >= SECONDS_IN_MINUTE) return minutes;
  const fraction = step < 1 ? "(\\.[0-9]{1,3})?" : "";
  return `${minutes}(:[0-5][0-9]${fraction})?`;
}

function stringSchema(control: Control): Schema {
  const time = timePattern(control);
  const formats: Record<string, string> = {
    date: "date",
    time: `^${time}$`,
    "datetime-local": `^${MONTH}-[0-9]{2}T${time}$`,
    month: `^${MONTH}$`,
    week: "^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$",
    color: "^#[0-9a-zA-Z]{6}$",
  };
  // Read these two from the attribute: Firefox has no such inputs, and calls them "text".
  const type =
    ["month", "week"].find((type) => control.matches(`input[type=${type} i]`)) ?? control.type;
  const format = formats[type];
  const takesPattern = !format && type !== "textarea" && type !== "hidden";
  return { type: "string", format, pattern: takesPattern ? patternOf(control) : undefined };
}

/** A schema for each option of a select, or for each member of a group. */
function alternatives(group: Group, label: Labeller): Schema[] {
  const [control] = group;
  if ("options" in control) {
    return [...control.options].map((option) => ({
      type: "string",
      const: option.value,
      title: option.textContent,
    }));
  }
  return group.map((member) => ({
    type: "string",
    const: member.value,
    title: label(member) || undefined,
  }));
}

function valueSchema(group: Group, label: Labeller): Schema {
  const [control] = group;
  const { type } = control;
  if (type === "number" || type === "range") return numberSchema(control);
  if (type === "checkbox" && group.length === 1) return { type: "boolean" };
  if (!CHOICE_TYPES.includes(type)) return stringSchema(control);

  const anyOf = alternatives(group, label);
  const choice = { type: "string", anyOf, enum: anyOf.map((option) => option.const) };
  const takesMany = type === "checkbox" || type === "select-multiple";
  return takesMany ? { type: "array", items: choice, uniqueItems: true } : choice;
}

/** The `toolparamdescription` of the nearest fieldset that holds the whole group. */
function groupDescription(group: Group): string | null | undefined {
  let holder = group[0].closest("fieldset,form");
  while (holder instanceof HTMLFieldSetElement) {
    const fieldset = holder;
    if (group.every((member) => fieldset.contains(member)))
      return attribute(fieldset, "toolparamdescription");
    holder = fieldset.parentElement?.closest("fieldset,form") ?? null;
  }
  return undefined;
}

function controlDescription(control: Control, label: Labeller): string | null {
  return (
    attribute(control, "toolparamdescription") ||
    label(control) ||
    attribute(control, "aria-description")
  );
}

function description(group: Group, label: Labeller): string | undefined {
  const [control] = group;
  const text = group.length > 1 ? groupDescription(group) : controlDescription(control, label);
  if (control.type === "date") return text ? `${text} (${DATE_ADVICE})` : DATE_ADVICE;
  return text || undefined;
}

export function formSchema(form: HTMLFormElement, label: Labeller): Schema {
  const groups = parameters(form);
  return {
    type: "object",
    properties: Object.fromEntries(
      groups.map(([name, group]) => [
        name,
        { ...valueSchema(group, label), description: description(group, label) },
      ]),
    ),
    required: groups
      .filter(([, group]) => group.some((control) => control.required))
      .map(([name]) => name),
  };
}

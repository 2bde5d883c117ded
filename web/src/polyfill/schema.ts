// The JSON Schema of a form, as Chromium derives it. Members that are undefined drop out in JSON.
import { attribute, parameters } from "./controls.ts";
import type { Control, Group } from "./types.ts";

type Schema = Record<string, unknown>;
type Labeller = (control: Control) => string;

const DATE_ADVICE = "Dates MUST be provided in 'YYYY-MM-DD' format.";
const MONTH = "[0-9]{4}-(0[1-9]|1[0-2])";

function textOutsideControls(node: Node): string {
  if (node instanceof Text) return node.data;
  return "labels" in node ? "" : [...node.childNodes].map(textOutsideControls).join("");
}

export function labelText(control: Control): string {
  // Chromium keeps a no-break space, which `trim` would not.
  const trimmed = (label: Node) =>
    textOutsideControls(label).replace(/^[^\S\xa0]+|[^\S\xa0]+$/g, "");
  return [...(control.labels ?? [])].map(trimmed).join("; ");
}

/** Only the strict syntax of HTML counts: not " 1", "+1" or "7.". */
function numberAttribute(control: Control, name: string): number | undefined {
  const text = attribute(control, name) ?? "";
  return /^-?\d*\.?\d+(e[-+]?\d+)?$/i.test(text) ? +text : undefined;
}

function stepOf(control: Control, fallback: number): number {
  return Math.max(numberAttribute(control, "step") ?? 0, 0) || fallback;
}

function patternOf(control: Control): string | undefined {
  const pattern = attribute(control, "pattern") ?? undefined;
  try {
    return pattern && RegExp(pattern, "v") && pattern;
  } catch {}
}

function numberSchema(control: Control): Schema {
  const min = numberAttribute(control, "min");
  const max = numberAttribute(control, "max");
  const step = stepOf(control, 1);
  // Rounding to 15 digits undoes the binary error by which 0.3 would not be a multiple of 0.1.
  const steps = +((min ?? numberAttribute(control, "value") ?? 0) / step).toPrecision(15);
  const multipleOf = steps % 1 ? undefined : step;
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

function stringSchema(control: Control): Schema {
  const step = stepOf(control, 60);
  const seconds = step < 60 ? `(:[0-5][0-9]${step < 1 ? "(\\.[0-9]{1,3})?" : ""})?` : "";
  const time = `([01][0-9]|2[0-3]):[0-5][0-9]${seconds}`;
  const formats: Record<string, string> = {
    date: "date",
    time: `^${time}$`,
    "datetime-local": `^${MONTH}-[0-9]{2}T${time}$`,
    month: `^${MONTH}$`,
    week: "^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$",
    color: "^#[0-9a-zA-Z]{6}$",
  };
  // Firefox has no month or week input, and calls them "text".
  const type =
    ["month", "week"].find((type) => control.matches(`input[type=${type} i]`)) ?? control.type;
  const format = formats[type];
  return {
    type: "string",
    format,
    pattern: format || /textarea|hidden/.test(type) ? undefined : patternOf(control),
  };
}

function valueSchema(group: Group, label: Labeller): Schema {
  const [control] = group;
  const { type } = control;
  if (/number|range/.test(type)) return numberSchema(control);
  if (type === "checkbox" && !group[1]) return { type: "boolean" };
  if (!/radio|checkbox|select/.test(type)) return stringSchema(control);

  const anyOf =
    "options" in control
      ? [...control.options].map((option) => ({
          type: "string",
          const: option.value,
          title: option.textContent,
        }))
      : group.map((member) => ({
          type: "string",
          const: member.value,
          title: label(member) || undefined,
        }));
  const choice = { type: "string", anyOf, enum: anyOf.map((option) => option.const) };
  return /checkbox|multiple/.test(type)
    ? { type: "array", items: choice, uniqueItems: true }
    : choice;
}

function groupDescription(group: Group): string | null | undefined {
  let holder = group[0].closest("fieldset,form");
  while (holder instanceof HTMLFieldSetElement) {
    const fieldset = holder;
    if (group.every((member) => fieldset.contains(member)))
      return attribute(fieldset, "toolparamdescription");
    holder = fieldset.parentElement?.closest("fieldset,form") ?? null;
  }
}

function description(group: Group, label: Labeller): string | undefined {
  const [control] = group;
  const text = group[1]
    ? groupDescription(group)
    : attribute(control, "toolparamdescription") ||
      label(control) ||
      attribute(control, "aria-description");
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

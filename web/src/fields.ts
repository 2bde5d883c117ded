// The fields of a form that a tool may fill, and their schemas.
import type { Schema } from "./types.ts";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
/** The controls that share a name. */
export type Field = [Control, ...Control[]];

const MOST_LISTED_CHOICES = 30;
const SECRETS_AND_TRAPS = [
  /passw|pwd|pass.?(word|code|phrase)|\bpin\b(?!.code)/,
  /\bcc(-|.?(n[uoa]|exp|c[sv]|code))|(credit|debit).?card|card.?(num|n[or]\b|code|cv|exp|sec|verif)|\b(cv[cvn]|csc\b)/,
  /(one.?time|security|verif[a-z]*|\bauth|sms|recovery|backup).?(code|token|pin)|\b([th]?otp|mfa|2.?fa)(code)?\b|two.?factor/,
  /honey.?pot|bot.?field|gotcha|captcha/,
];
const FORMATS: Record<string, string> = { email: "email", url: "uri", date: "date" };
const SHAPES: Record<string, string> = {
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};

/** A control named `elements` hides the form's property of that name. */
export const controlsOf = (form: HTMLFormElement): Control[] => [
  ...(Reflect.get(HTMLFormElement.prototype, "elements", form) as Iterable<Control>),
];

export const isCheckable = (control: Control): boolean => /radio|checkbox/.test(control.type);

export const isSearchField = (control: Control): boolean =>
  control.type === "search" ||
  (control.type === "text" && /^(q|s|query|search.*|keywords?)$/i.test(control.name));

const tidy = (text: string, length: number): string =>
  text.replace(/\s+/g, " ").trim().slice(0, length);

/** Judges by words, so that `otpCode`, `OTP_CODE` and `otp1` are all alike. */
function isSecretOrTrap(control: Control): boolean {
  const words = `${control.name}, ${control.id}, ${control.getAttribute("autocomplete")}`
    .replace(/([a-z\d](?=[A-Z])|[A-Za-z](?=\d|[A-Z][a-z]))|_/g, "$1 ")
    .toLowerCase();
  return SECRETS_AND_TRAPS.some((pattern) => pattern.test(words));
}

/** Hidden within its form, as spam traps are. The form itself may be in a closed menu. */
function isConcealed(control: Control, form: HTMLFormElement): boolean {
  // Custom checkboxes and selects hide the real control, so only what is around them counts.
  const isRestyled = isCheckable(control) || "options" in control;
  for (
    let node = isRestyled ? control.parentElement : control;
    node && node !== form && !node.contains(form);
    node = node.parentElement
  ) {
    const style = getComputedStyle(node);
    if (
      node.ariaHidden === "true" ||
      style.display === "none" ||
      style.opacity === "0" ||
      style.visibility !== getComputedStyle(form).visibility ||
      [style.left, style.top, style.right, style.marginLeft].some(
        (offset) => parseFloat(offset) < -999,
      ) ||
      /^rect\(0px, 0px, 0|matrix\(0, 0, 0, 0/.test(style.clip + style.transform) ||
      (style.overflow !== "visible" && parseFloat(style.height) < 2)
    ) {
      return true;
    }
  }
  return !isRestyled && control.tabIndex < 0;
}

export function fieldsOf(form: HTMLFormElement): Map<string, Field> {
  const fields = new Map<string, Field>();
  // A search box may be folded away, but in a form for messages a hidden `keywords` is a trap.
  const maySearch = !form.querySelector("textarea");
  controlsOf(form).forEach((control, index) => {
    if (
      control.matches(":is(input,select,textarea):not(:disabled,[readonly])") &&
      !/hidden|password|file|submit|button|reset|image/.test(control.type) &&
      !isSecretOrTrap(control) &&
      ((maySearch && isSearchField(control)) || !isConcealed(control, form))
    ) {
      const name = control.name || control.id || `field${index}`;
      fields.set(name, [...(fields.get(name) ?? []), control] as Field);
    }
  });
  return fields;
}

function referencedText(control: Control, attribute: string): string {
  const ids = control.getAttribute(attribute)?.split(" ") ?? [];
  return ids.map((id) => document.getElementById(id)?.textContent).join(" ");
}

function labelOf(control: Control): string | undefined {
  const label = [...(control.labels?.[0]?.childNodes ?? [])].map((node) =>
    node.contains(control) ? "" : node.textContent,
  );
  return [
    control.getAttribute("toolparamdescription"),
    label.join(""),
    control.ariaLabel,
    referencedText(control, "aria-labelledby"),
    control.getAttribute("placeholder"),
    control.title,
  ].find((text) => text?.trim()) as string | undefined;
}

export interface Choice {
  /** What the tool calls it. */
  name: string;
  label: string;
  element: HTMLOptionElement | HTMLInputElement;
}

/** The options of a select, or the members of a group. They go by their labels where values are codes. */
export function choicesOf(field: Field): Choice[] | undefined {
  const [first] = field;
  const isSelect = "options" in first;
  if (!isSelect && first.type !== "radio" && !(isCheckable(first) && field[1])) return undefined;
  const elements = ([...(isSelect ? first.options : field)] as Choice["element"][]).filter(
    (element) => element.value && !element.matches(":disabled"),
  );
  const valuesAreWords = elements.every(({ value }) => /^\D{3,60}$/.test(value));
  const labels = elements.map((element) =>
    tidy(("label" in element ? element.label : labelOf(element)) || element.value, 60),
  );
  return elements.map((element, index) => {
    const label = labels[index] as string;
    // There is a Portland in Maine and one in Oregon.
    const hasNamesake = [labels.indexOf(label), labels.lastIndexOf(label)].some(
      (other) => elements[other]?.value !== element.value,
    );
    const name = hasNamesake
      ? `${label} (${element.closest("optgroup")?.label ?? element.value})`
      : label;
    return { name: valuesAreWords ? element.value : name, label, element };
  });
}

export const takesMany = (field: Field): boolean =>
  field[0].type === "select-multiple" || (field[0].type !== "radio" && field.length > 1);

function valueSchema(control: HTMLInputElement): Schema {
  const { type, pattern, minLength, maxLength } = control;
  if (type === "checkbox") return { type: "boolean" };
  const bound = (text: string): number | undefined => (text ? +text : undefined);
  if (/number|range/.test(type))
    return { type: "number", minimum: bound(control.min), maximum: bound(control.max) };
  return {
    type: "string",
    format: control.multiple ? undefined : FORMATS[type],
    minLength: minLength > 0 ? minLength : undefined,
    maxLength: maxLength > 0 ? maxLength : undefined,
    pattern: pattern ? `^(?:${pattern})$` : undefined,
  };
}

function fieldSchema(field: Field, given: string | undefined): Schema {
  const [first] = field;
  const names = choicesOf(field)?.map((choice) => choice.name);
  const isLong = names && names.length > MOST_LISTED_CHOICES;
  const value: Schema = names
    ? { type: "string", enum: isLong || !names[0] ? undefined : [...new Set(names)] }
    : valueSchema(first as HTMLInputElement);
  const legend = first.closest("fieldset")?.querySelector("legend")?.textContent;
  const parts = [
    tidy((names && isCheckable(first) ? legend : (labelOf(first) ?? legend)) ?? "", 90),
    isLong ? `One of ${names.length}, such as ${names[0]}` : SHAPES[first.type],
    referencedText(first, "aria-describedby").trim(),
  ];
  return {
    ...(takesMany(field) ? { type: "array", items: value } : value),
    description: given ?? (tidy(parts.filter(Boolean).join(". "), 150) || undefined),
  };
}

/** Keywords that do not apply are `undefined`, so the schema is meant to go through JSON. */
export function formSchema(
  form: HTMLFormElement,
  descriptions: Record<string, string> = {},
): Schema {
  const fields = [...fieldsOf(form)];
  return {
    type: "object",
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, fieldSchema(field, descriptions[name])]),
    ),
    required: fields
      .filter(([, field]) => field.some((control) => control.required))
      .map(([name]) => name),
  };
}

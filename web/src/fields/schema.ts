// The JSON Schema of the fields that a tool may fill.
import type { Schema } from "../types.ts";
import { choicesOf, MOST_LISTED_CHOICES } from "./choices.ts";
import { type Field, isCheckable, takesMany } from "./controls.ts";
import { labelOf, referencedText, tidy } from "./labels.ts";
import { fieldsOf } from "./offered.ts";

const LONGEST_CAPTION = 90;
const LONGEST_DESCRIPTION = 150;
const FORMATS: Record<string, string> = { email: "email", url: "uri", date: "date" };
/** These go in the description, because JSON Schema has no format for them. */
const NOTATIONS: Record<string, string> = {
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};

const bound = (text: string): number | undefined => (text ? Number(text) : undefined);

function valueSchema(control: HTMLInputElement): Schema {
  const { type, pattern, minLength, maxLength } = control;
  if (type === "checkbox") return { type: "boolean" };
  if (type === "number" || type === "range") {
    return { type: "number", minimum: bound(control.min), maximum: bound(control.max) };
  }
  return {
    type: "string",
    format: control.multiple ? undefined : FORMATS[type],
    minLength: minLength > 0 ? minLength : undefined,
    maxLength: maxLength > 0 ? maxLength : undefined,
    pattern: pattern ? `^(?:${pattern})$` : undefined,
  };
}

function fieldSchema(field: Field, ownersDescription: string | undefined): Schema {
  const [first] = field;
  const names = choicesOf(field)?.map((choice) => choice.name);
  let value = valueSchema(first as HTMLInputElement);
  let hint = NOTATIONS[first.type];
  if (names) {
    value = { type: "string" };
    if (names.length > MOST_LISTED_CHOICES) hint = `One of ${names.length}, such as ${names[0]}`;
    else if (names[0]) value.enum = [...new Set(names)];
  }

  // Describe a group by its legend alone: each label in it names one choice.
  const label = names && isCheckable(first) ? undefined : labelOf(first);
  const legend = first.closest("fieldset")?.querySelector("legend")?.textContent;
  const caption = tidy(label ?? legend ?? "", LONGEST_CAPTION);
  const parts = [caption, hint, referencedText(first, "aria-describedby").trim()];
  const pagesDescription = tidy(parts.filter(Boolean).join(". "), LONGEST_DESCRIPTION);
  return {
    ...(takesMany(field) ? { type: "array", items: value } : value),
    description: ownersDescription ?? (pagesDescription || undefined),
  };
}

/**
 * Keywords that do not apply are `undefined`, so the schema is meant to go through JSON. `own` has
 * the tool's arguments beside the fields, which give way to a field of the same name.
 */
export function formSchema(
  form: HTMLFormElement,
  descriptions: Record<string, string> = {},
  own?: Schema,
): Schema {
  const fields = [...fieldsOf(form)];
  return {
    type: "object",
    properties: {
      ...own?.properties,
      ...Object.fromEntries(
        fields.map(([name, field]) => [name, fieldSchema(field, descriptions[name])]),
      ),
    },
    required: fields
      .filter(([, field]) => field.some((control) => control.required))
      .map(([name]) => name),
  };
}

// A tool's arguments, as a form made from its schema or as raw JSON.
import type { Input, Schema } from "../types.ts";
import { fill, h, note } from "./dom.ts";

interface Field {
  element: HTMLElement;
  /** `undefined` leaves the argument out. */
  read(): unknown;
}

export const isObject = (value: unknown): value is Input =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

function parse(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${what} is not JSON: ${(error as Error).message}`);
  }
}

function options(schema: Schema): unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum;
  const branches = schema.oneOf ?? schema.anyOf;
  if (
    Array.isArray(branches) &&
    branches.every((branch) => isObject(branch) && "const" in branch)
  ) {
    return branches.map((branch) => branch.const);
  }
  return schema.type === "boolean" ? [true, false] : undefined;
}

/** The controls check nothing, so that the owner sees what the tool itself says to a wrong value. */
function control(name: string, schema: Schema, value: unknown): Field {
  const listed = options(schema);
  if (listed) {
    const values =
      value === undefined || listed.map(asText).includes(asText(value))
        ? listed
        : [...listed, value];
    const option = (each: unknown) =>
      h("option", { selected: asText(each) === asText(value) }, asText(each));
    const element = h("select", { name }, h("option"), ...values.map(option));
    return { element, read: () => values[element.selectedIndex - 1] };
  }
  const kind = [schema.type].flat().find((type) => type !== "null") ?? "string";
  const isNumber = kind === "number" || kind === "integer";
  const isJson = kind !== "string" && !isNumber;
  const initial = asText(value);
  const shape = isJson
    ? `JSON ${asText(kind)}`
    : schema.format === "date"
      ? "YYYY-MM-DD"
      : undefined;
  const placeholder = asText(schema.default) || shape || (isNumber ? kind : " ");
  const attributes = {
    name,
    placeholder,
    inputmode: isNumber && "decimal",
    autocomplete: "off",
    spellcheck: "false",
  };
  const isLong = isJson || Number(schema.maxLength) > 500 || initial.includes("\n");
  const element = isLong ? h("textarea", { ...attributes, rows: 2 }) : h("input", attributes);
  element.value = initial;
  function read(): unknown {
    const text = element.value;
    if (text === initial) return value;
    if (!text) return undefined;
    if (isJson) return parse(text, name);
    return isNumber && text.trim() && Number.isFinite(+text) ? +text : text;
  }
  return { element, read };
}

export interface Editor {
  element: HTMLElement;
  /** Throws an error whose message is meant for the person. */
  read(): Input;
}

export function formEditor(schema: Schema | undefined, input: Input): Editor {
  const required = Array.isArray(schema?.required) ? schema.required : [];
  const declared = isObject(schema?.properties) ? schema.properties : {};
  // Arguments that were added as JSON get a field too.
  const names = [...new Set([...Object.keys(declared), ...Object.keys(input)])];
  const element = h("div", { class: "fields" });
  const fields = names.map((name, at) => {
    const property: Schema = isObject(declared[name]) ? declared[name] : {};
    const field = control(name, property, Object.hasOwn(input, name) ? input[name] : undefined);
    const help = asText(property.description);
    const isRequired = required.includes(name);
    Object.assign(field.element, { id: `field-${at}`, ariaRequired: `${isRequired}` });
    if (help) field.element.setAttribute("aria-describedby", `help-${at}`);
    const label = h(
      "label",
      { for: `field-${at}` },
      name,
      isRequired && h("b", { "aria-hidden": "true" }, " *"),
    );
    element.append(
      h(
        "div",
        {},
        label,
        field.element,
        help && h("small", { id: `help-${at}`, title: help }, help),
      ),
    );
    return [name, field] as const;
  });
  if (!fields.length) fill(element, note("No arguments."));
  const entries = () =>
    fields.map(([name, field]) => [name, field.read()]).filter(([, value]) => value !== undefined);
  return { element, read: () => Object.fromEntries(entries()) };
}

export function jsonEditor(input: Input): Editor {
  const text = JSON.stringify(input, null, 2);
  const element = h(
    "textarea",
    { "aria-label": "Arguments as JSON", rows: 8, spellcheck: "false" },
    text,
  );
  function read(): Input {
    const value = parse(element.value.trim() || "{}", "The text");
    if (!isObject(value)) throw new Error("The arguments must be a JSON object.");
    return value;
  }
  return { element, read };
}

// A tool's arguments, as a form made from its schema or as raw JSON.
import type { Input, Schema } from "../types.ts";
import { fill, h, note } from "./dom.ts";

/** A text that may be longer gets several lines. */
const LONGEST_ONE_LINE_TEXT = 500;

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

/** The values that a schema allows, if it lists them. */
function listedValues(schema: Schema): unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum;
  const branches = schema.oneOf ?? schema.anyOf;
  const isConstant = (branch: unknown) => isObject(branch) && "const" in branch;
  if (Array.isArray(branches) && branches.every(isConstant)) {
    return branches.map((branch) => branch.const);
  }
  return schema.type === "boolean" ? [true, false] : undefined;
}

function selectField(name: string, listed: unknown[], value: unknown): Field {
  const isCurrent = (each: unknown) => asText(each) === asText(value);
  const values = [...listed];
  if (value !== undefined && !listed.some(isCurrent)) values.push(value);
  const options = values.map((each) => h("option", { selected: isCurrent(each) }, asText(each)));
  // The empty first option leaves the argument out.
  const element = h("select", { name }, h("option"), ...options);
  return { element, read: () => values[element.selectedIndex - 1] };
}

/** The schema of the text, if this one takes a text or an array, as a list's filters do. */
function singleText({ anyOf }: Schema): Schema | undefined {
  if (!Array.isArray(anyOf) || anyOf.length !== 2) return undefined;
  const [one, several] = anyOf;
  return one?.type === "string" && several?.type === "array" ? one : undefined;
}

function textField(name: string, schema: Schema, value: unknown): Field {
  const type = [schema.type].flat().find((type) => type !== "null") ?? "string";
  const isNumber = type === "number" || type === "integer";
  const isJson = type !== "string" && !isNumber;
  function placeholder(): string {
    if (asText(schema.default)) return asText(schema.default);
    if (isJson) return `JSON ${asText(type)}`;
    if (singleText(schema)) return 'text, or ["a", "b"]';
    if (schema.format === "date") return "YYYY-MM-DD";
    return isNumber ? type : " ";
  }
  const attributes = {
    name,
    placeholder: placeholder(),
    inputmode: isNumber && "decimal",
    autocomplete: "off",
    spellcheck: "false",
  };
  const initial = asText(value);
  const isLong =
    isJson || Number(schema.maxLength) > LONGEST_ONE_LINE_TEXT || initial.includes("\n");
  const element = isLong ? h("textarea", { ...attributes, rows: 2 }) : h("input", attributes);
  element.value = initial;
  function read(): unknown {
    const text = element.value;
    if (text === initial) return value;
    if (!text) return undefined;
    const isArray = singleText(schema) !== undefined && text.trimStart().startsWith("[");
    if (isJson || isArray) return parse(text, name);
    const readsAsNumber = text.trim() !== "" && Number.isFinite(Number(text));
    return isNumber && readsAsNumber ? Number(text) : text;
  }
  return { element, read };
}

/** A field checks nothing, so that the owner sees what the tool itself says to a wrong value. */
function fieldFor(name: string, schema: Schema, value: unknown): Field {
  const listed = listedValues(singleText(schema) ?? schema);
  return listed ? selectField(name, listed, value) : textField(name, schema, value);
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
  const fields = new Map<string, Field>();
  for (const [at, name] of names.entries()) {
    const property: Schema = isObject(declared[name]) ? declared[name] : {};
    const field = fieldFor(name, property, Object.hasOwn(input, name) ? input[name] : undefined);
    const isRequired = required.includes(name);
    field.element.id = `field-${at}`;
    field.element.ariaRequired = `${isRequired}`;
    const asterisk = isRequired && h("b", { "aria-hidden": "true" }, " *");
    const row = h("div", {}, h("label", { for: field.element.id }, name, asterisk), field.element);
    const help = asText(property.description ?? singleText(property)?.description);
    if (help) {
      field.element.setAttribute("aria-describedby", `help-${at}`);
      row.append(h("small", { id: `help-${at}` }, help));
    }
    element.append(row);
    fields.set(name, field);
  }
  if (fields.size === 0) fill(element, note("No arguments."));
  function read(): Input {
    const entries = [...fields].map(([name, field]) => [name, field.read()]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  return { element, read };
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

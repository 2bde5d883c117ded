// Checking a call's arguments. Generated schemas are flat, and the messages are those of
// src/tools/arguments.rs.
import { fail } from "../call/outcome.ts";
import type { Input, Schema } from "../types.ts";
import type { Build, SiteFacts } from "./data.ts";
import { comparable, oneOf, quoted } from "./text.ts";

export interface Tab {
  page: string;
  language: string;
}

/** One call, whose `input` has passed its schema. */
export interface Context {
  build: Build;
  site: SiteFacts;
  input: Input;
  tab: Tab;
}

const MOST_PROBLEMS = 3;
const TYPE_NAMES: Record<string, string> = {
  boolean: "true or false",
  integer: "an integer",
  object: "an object",
  "string,array": "a string or an array",
};

/** What `value` must be, and is not. */
function unmet(schema: Schema, value: unknown): string[] {
  const {
    minimum = -Infinity,
    maximum = Infinity,
    maxLength = Infinity,
  } = schema as Record<string, number>;
  const wanted: string[] = [];
  const type = Array.isArray(value) ? "array" : typeof value;
  const types = [schema.type].flat();
  const hasType = schema.type === "integer" ? Number.isInteger(value) : types.includes(type);
  if (!hasType) wanted.push(TYPE_NAMES[`${schema.type}`] ?? `a ${schema.type}`);
  if (schema.enum && !schema.enum.includes(value)) wanted.push(oneOf(schema.enum));
  if (typeof value === "number" && value < minimum) wanted.push(`at least ${minimum}`);
  if (typeof value === "number" && value > maximum) wanted.push(`at most ${maximum}`);
  if (typeof value === "string" && [...value].length > maxLength) {
    wanted.push(`at most ${maxLength} characters long`);
  }
  return wanted;
}

function problemsOf(name: string, schema: Schema, value: unknown): string[] {
  const told = (wanted: string): string => `${name} must be ${wanted}, got ${quoted(value)}`;
  const problems = unmet(schema, value).map(told);
  if (!Array.isArray(value) || !schema.items) return problems;
  return value.flatMap((member, at) => problemsOf(`${name}.${at}`, schema.items as Schema, member));
}

/** The choice of an `enum` that `value` is another spelling of, or else `value` itself. */
function asChoice({ enum: choices }: Schema, value: unknown): unknown {
  if (!choices || choices.includes(value) || typeof value !== "string") return value;
  return choices.find((choice) => comparable(`${choice}`) === comparable(value)) ?? value;
}

/** The arguments as a server would get them, which is through JSON. */
function asObject(sent: unknown): Input {
  const given: unknown = JSON.parse(JSON.stringify(sent ?? {}));
  if (typeof given !== "object" || Array.isArray(given)) {
    fail("invalid_argument", `the arguments must be a JSON object, got ${quoted(given)}`);
  }
  return given as Input;
}

function refuseUnknown(given: Input, known: string[]): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const advice = known.length > 0 ? `use ${known.join(", ")}` : "this tool takes none";
  fail("invalid_argument", `unknown argument ${quoted(unknown)}; ${advice}`);
}

export function checked({ properties = {}, required = [] }: Schema, sent: unknown): Input {
  const given = asObject(sent);
  refuseUnknown(given, Object.keys(properties));
  const input: Input = {};
  const wrong: string[] = [];
  for (const [name, value] of Object.entries(given)) {
    // Skip null: models send it for an argument that they mean to leave out.
    if (value === null) continue;
    const property = properties[name] as Schema;
    input[name] = asChoice(property, value);
    wrong.push(...problemsOf(name, property, input[name]).slice(0, MOST_PROBLEMS));
  }
  const missing = required.filter((name) => !(name in input)).map((name) => `${name} is required`);
  const problems = [...missing, ...wrong];
  if (problems.length > 0) fail("invalid_argument", problems.slice(0, MOST_PROBLEMS).join("; "));
  return input;
}

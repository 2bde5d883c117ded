// Checking a call's arguments. Generated schemas are flat, and the messages are those of src/tools/arguments.rs.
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

const TYPE_NAMES: Record<string, string> = { boolean: "true or false", integer: "an integer" };

function unmet(schema: Schema, value: unknown): string[] {
  const {
    minimum = -Infinity,
    maximum = Infinity,
    maxLength = Infinity,
  } = schema as Record<string, number>;
  const hasType =
    schema.type === "integer" ? Number.isInteger(value) : typeof value === schema.type;
  return [
    !hasType && (TYPE_NAMES[`${schema.type}`] ?? `a ${schema.type}`),
    schema.enum?.includes(value) === false && oneOf(schema.enum),
    typeof value === "number" && value < minimum && `at least ${minimum}`,
    typeof value === "number" && value > maximum && `at most ${maximum}`,
    typeof value === "string" &&
      [...value].length > maxLength &&
      `at most ${maxLength} characters long`,
  ].filter((problem) => problem !== false);
}

export function checked(schema: Schema, sent: unknown): Input {
  const given: unknown = JSON.parse(JSON.stringify(sent ?? {}));
  if (typeof given !== "object" || Array.isArray(given)) {
    fail("invalid_argument", `the arguments must be a JSON object, got ${quoted(given)}`);
  }
  const known = schema.properties ?? {};
  const unknown = Object.keys(given as Input).find((name) => !Object.hasOwn(known, name));
  if (unknown !== undefined) {
    const names = Object.keys(known).join(", ");
    fail(
      "invalid_argument",
      `unknown argument ${quoted(unknown)}; ${names ? `use ${names}` : "this tool takes none"}`,
    );
  }
  const input: Input = {};
  const problems: string[] = [];
  // Models send null for an argument that they mean to leave out.
  for (const [name, value] of Object.entries(given as Input).filter(
    ([, value]) => value !== null,
  )) {
    const property = known[name] as Schema;
    const isSame = (choice: unknown) =>
      typeof value === "string" && comparable(`${choice}`) === comparable(value);
    input[name] = property.enum?.includes(value) ? value : (property.enum?.find(isSame) ?? value);
    problems.push(
      ...unmet(property, input[name]).map(
        (wanted) => `${name} must be ${wanted}, got ${quoted(value)}`,
      ),
    );
  }
  problems.unshift(
    ...(schema.required ?? [])
      .filter((name) => !(name in input))
      .map((name) => `${name} is required`),
  );
  if (problems.length > 0) fail("invalid_argument", problems.slice(0, 3).join("; "));
  return input;
}

// validate.js: checks arguments against a schema without `eval`, and says how to correct them.
import { type OutputUnit, Validator, type Schema as ValidatorSchema } from "@cfworker/json-schema";
import type { Input, Schema } from "./types.ts";

/** With any of these a schema may allow names that its `properties` do not list. */
const OPENING_KEYWORDS = [
  "additionalProperties",
  "unevaluatedProperties",
  "patternProperties",
  "allOf",
  "anyOf",
  "oneOf",
  "if",
  "dependentSchemas",
  "$ref",
];
/** Errors of these keywords are passed over: they only announce the errors that follow. */
const WRAPPING_KEYWORD =
  /^(properties|items|prefixItems|allOf|if|\$ref|(pattern|additional|unevaluated)Properties)$/;
const STARTS_WITH_VOWEL = /^[aeiou]/;
const LONGEST_SHOWN_VALUE = 80;

const pointerSteps = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => decodeURI(step).replaceAll("~1", "/").replaceAll("~0", "~"));

const follow = (root: unknown, steps: string[]): unknown =>
  steps.reduce((value, step) => (value as Input | undefined)?.[step], root);

function show(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > LONGEST_SHOWN_VALUE ? `${text.slice(0, LONGEST_SHOWN_VALUE)}…` : text;
}

const withArticle = (type: string): string =>
  STARTS_WITH_VOWEL.test(type) ? `an ${type}` : `a ${type}`;

function requirement(keyword: string, bound: unknown): string | undefined {
  const list = [bound].flat();
  const phrases: Record<string, string> = {
    type: `be ${list.map((type) => withArticle(String(type))).join(" or ")}`,
    enum: `be one of ${list.join(", ")}`,
    const: `be ${show(bound)}`,
    minimum: `be at least ${bound}`,
    maximum: `be at most ${bound}`,
    exclusiveMinimum: `be above ${bound}`,
    exclusiveMaximum: `be below ${bound}`,
    multipleOf: `be a multiple of ${bound}`,
    minLength: `have at least ${bound} characters`,
    maxLength: `have at most ${bound} characters`,
    minItems: `have at least ${bound} items`,
    maxItems: `have at most ${bound} items`,
    pattern: `match ${bound}`,
    format: bound === "date" ? "be a date as YYYY-MM-DD" : `be a valid ${bound}`,
  };
  return phrases[keyword];
}

function explain(unit: OutputUnit, schema: Schema, input: Input): string {
  const steps = pointerSteps(unit.instanceLocation);
  const value = follow(input, steps);
  const bound = follow(schema, pointerSteps(unit.keywordLocation));
  const name = steps.join(".") || "the arguments";
  if (unit.keyword === "false") return `${name} is not allowed`;
  if (unit.keyword === "required" && Array.isArray(bound)) {
    const missing = bound
      .filter((key) => !Object.hasOwn(value as Input, key))
      .map((key) => [...steps, key].join("."));
    return `${missing.join(", ")} ${missing.length > 1 ? "are" : "is"} required`;
  }
  const wanted = bound === undefined ? undefined : requirement(unit.keyword, bound);
  return wanted ? `${name} must ${wanted}, got ${show(value)}` : `${name}: ${unit.error}`;
}

/** What is wrong with `input`, if anything. */
export function findProblem(schema: Schema, input: Input): string | undefined {
  if (typeof input !== "object" || !input || Array.isArray(input))
    return "the arguments must be an object";
  const known = Object.keys(schema.properties ?? {});
  const unknown = Object.keys(input).find((name) => !known.includes(name));
  const isOpen = OPENING_KEYWORDS.some((keyword) => schema[keyword]);
  if (unknown !== undefined && !isOpen) {
    const advice = known.length > 0 ? `use ${known.join(", ")}` : "this tool takes none";
    return `unknown argument ${show(unknown)}; ${advice}`;
  }
  // Give the validator a copy: it writes notes on its schema, which may be the site's own object.
  const copy = JSON.parse(JSON.stringify(schema)) as ValidatorSchema;
  const { errors } = new Validator(copy, "2020-12").validate(input);
  const unit = errors.find(({ keyword }) => !WRAPPING_KEYWORD.test(keyword)) ?? errors[0];
  return unit && explain(unit, schema, input);
}

// Advice for a call that asks for a text that no item has: the real values most like it. It follows
// src/tools/list/nearest.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Field } from "./data.ts";
import type { IndexReader } from "./index-reader.ts";
import { and, type Condition, type Query } from "./query.ts";
import { comparable, jaroWinkler, oneOf, quoted, shortened } from "./text.ts";
import { type Option, optionName } from "./variants.ts";

export const NEAREST_VALUES = 5;
const LONGEST_NEAREST_VALUE = 60;
/** Likeness to one word of a value counts a little less than likeness to the whole. */
const ONE_WORD_SHARE = 0.95;

/** A filter that asks for a text. */
export interface Lookup {
  name: string;
  value: string;
  field: Field;
  condition: Condition;
}

/**
 * The values most like the one asked for, or none if some listed item has that. A value outside an
 * `enum` that the agent was shown is an error.
 */
export async function nearestValues(
  { name, value, field, condition }: Lookup,
  items: IndexReader,
  listed: Query,
): Promise<string[]> {
  if ((await items.count(and(listed, condition))) > 0) return [];
  if (field.listed) {
    fail("invalid_argument", `${name} must be ${oneOf(field.listed)}, got ${quoted(value)}`);
  }
  const groups = await items.groups(listed, field.name);
  const values = groups.map((group) => group.value);
  return mostLike(value, values);
}

/**
 * Under `options`, the names most like one that no product has. Under `options.color`, the same for
 * the value of `color`.
 */
export async function nearestOptions(
  asked: Option[],
  items: IndexReader,
  listed: Query,
): Promise<Input> {
  const advice: Input = {};
  if (asked.length === 0) return advice;
  const groups = await items.groups(listed, "_option");
  const offered = groups.map((group) => group.value.split("\t") as Option);
  const names = offered.map(([name]) => name);
  for (const [name, value] of asked) {
    const wanted = optionName(name);
    const values = offered.filter(([known]) => optionName(known) === wanted).map(([, one]) => one);
    const isOffered = values.some((known) => comparable(known) === comparable(value));
    if (values.length === 0 && names.length > 0) advice.options = mostLike(name, names);
    else if (values.length > 0 && !isOffered) advice[`options.${wanted}`] = mostLike(value, values);
  }
  return advice;
}

function mostLike(wanted: string, values: string[]): string[] {
  return [...new Set(values)]
    .map((text) => ({ text, score: likeness(comparable(wanted), comparable(text)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, NEAREST_VALUES)
    .map(({ text }) => shortened(text, LONGEST_NEAREST_VALUE));
}

/** The better of the likeness to the whole value and to one of its words. */
function likeness(wanted: string, value: string): number {
  const byWord = value.split(" ").map((word) => jaroWinkler(wanted, word) * ONE_WORD_SHARE);
  return Math.max(jaroWinkler(wanted, value), ...byWord);
}

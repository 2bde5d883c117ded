// Advice for a call that asks for a text that no item has: the real values most like it. It follows
// src/tools/list/nearest.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import { regionNamed } from "./conditions.ts";
import type { Field } from "./data.ts";
import type { IndexReader } from "./index-reader.ts";
import { and, type Condition, type Query } from "./query.ts";
import { comparable, jaroWinkler, oneOf, quoted, shortened } from "./text.ts";
import { type Option, optionName } from "./variants.ts";

export const NEAREST_VALUES = 5;
const LONGEST_NEAREST_VALUE = 60;
/** Likeness to one word of a value counts a little less than likeness to the whole. */
const ONE_WORD_SHARE = 0.95;

/** A filter that asks for any of some texts. */
export interface Lookup {
  name: string;
  values: string[];
  field: Field;
  /** One for each value. */
  conditions: Condition[];
}

/**
 * The values most like those that no listed item has. It is an error if all are outside an `enum`
 * that the agent was shown.
 */
export async function nearestValues(
  { name, values, field, conditions }: Lookup,
  items: IndexReader,
  listed: Query,
): Promise<string[]> {
  const counts = await Promise.all(conditions.map((one) => items.count(and(listed, one))));
  // Take a continent for a right value, even if no item is there.
  const missing = values.filter((value, at) => counts[at] === 0 && !regionNamed(field, value));
  if (missing.length === 0) return [];
  if (field.listed && missing.length === values.length) {
    fail("invalid_argument", `${name} must be ${oneOf(field.listed)}, got ${quoted(missing[0])}`);
  }
  const groups = await items.groups(listed, field.name);
  const real = groups.map((group) => group.value);
  return mostLike(missing, real);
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
  const offered = groups.map((group) => group.value.split("\t") as [name: string, value: string]);
  const names = offered.map(([name]) => name);
  for (const option of asked) {
    const wanted = optionName(option.name);
    const values = offered.filter(([known]) => optionName(known) === wanted).map(([, one]) => one);
    const real = new Set(values.map(comparable));
    const missing = option.values.filter((value) => !real.has(comparable(value)));
    if (values.length === 0 && names.length > 0) {
      advice.options = mostLike([option.name], names);
    } else if (values.length > 0 && missing.length > 0) {
      advice[`options.${wanted}`] = mostLike(missing, values);
    }
  }
  return advice;
}

/** The best value for each of the `wanted` in turn, then the second best for each, and so on. */
function mostLike(wanted: string[], values: string[]): string[] {
  const distinct = [...new Set(values)];
  const rankings = wanted.slice(0, NEAREST_VALUES).map((one) => byLikeness(one, distinct));
  const nearest = new Set<string>();
  for (let rank = 0; rank < Math.min(distinct.length, NEAREST_VALUES); rank++) {
    for (const ranking of rankings) nearest.add(ranking[rank] as string);
  }
  const shown = [...nearest].slice(0, NEAREST_VALUES);
  return shown.map((text) => shortened(text, LONGEST_NEAREST_VALUE));
}

function byLikeness(wanted: string, values: string[]): string[] {
  return values
    .map((text) => ({ text, score: likeness(comparable(wanted), comparable(text)) }))
    .sort((a, b) => b.score - a.score)
    .map(({ text }) => text);
}

/** The better of the likeness to the whole value and to one of its words. */
function likeness(wanted: string, value: string): number {
  const byWord = value.split(" ").map((word) => jaroWinkler(wanted, word) * ONE_WORD_SHARE);
  return Math.max(jaroWinkler(wanted, value), ...byWord);
}

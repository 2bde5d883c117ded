// A list call's filters together. src/tools/list/filters.rs does the same on a server. Both are
// tested against tests/cases/filters.json.
import type { Input } from "../types.ts";
import { refuseTooMany, textsOf } from "./alternatives.ts";
import type { Context } from "./arguments.ts";
import { conditionOf } from "./conditions.ts";
import { chosenCurrency, comparedFields } from "./currency.ts";
import type { Field, ListRule } from "./data.ts";
import {
  conditionsOf,
  doubtRegions,
  type FieldTest,
  fallBackOnStart,
  requireCurrency,
  testOf,
} from "./field-test.ts";
import type { IndexReader } from "./index-reader.ts";
import { type Lookup, NEAREST_VALUES, nearestOptions, nearestValues } from "./nearest.ts";
import { and, any, type Condition, type Query, type Word } from "./query.ts";
import {
  askedOptions,
  extraTests,
  type Option,
  onOneVariant,
  pickOfField,
  picksOfWords,
} from "./variants.ts";

export interface Filters {
  tests: FieldTest[];
  /** Those of the tests that a product's variants differ in. */
  varying: { start: number; count: number };
  /** What the variant that stands for a product meets, if variants are looked at. */
  ofVariant?: Condition;
  lookups: Lookup[];
  options: Option[];
  /** What money is compared in, if any is. */
  currency?: string;
}

export function readFilters(context: Context, rule: ListRule, sorted: Field | undefined): Filters {
  const { input } = context;
  const { fields } = rule;
  refuseTooMany(fields, input);
  const compared = comparedFields(fields, input, sorted);
  const currency = compared.length > 0 ? chosenCurrency(fields, input) : undefined;

  const tests: FieldTest[] = [];
  const varying: FieldTest[] = [];
  let start: number | undefined;
  const lookups: Lookup[] = [];
  for (const field of fields) {
    const test = testOf(field);
    for (const [name, bound] of field.filters) {
      if (!Object.hasOwn(input, name)) continue;
      const value = input[name];
      const values = textsOf(name, value);
      const filter = { field, name, bound, value };
      const conditions = values.map((text) => conditionOf(context, filter, text.trim()));
      test.conditions.push(any(conditions));
      doubtRegions(test, field, values);
      const isText = typeof value === "string" || Array.isArray(value);
      if (bound === "equal" && isText) lookups.push({ name, values, field, conditions });
    }
    if (field.start) fallBackOnStart(test, field, field.start);
    if (currency !== undefined && compared.includes(field)) requireCurrency(test, field, currency);
    if (field.varies) start ??= tests.length;
    if (test.conditions.length === 0) continue;
    if (field.varies) varying.push(test);
    else tests.push(test);
  }
  const options = askedOptions(rule, input);
  varying.push(...extraTests(rule, input, options));
  start ??= tests.length;
  tests.splice(start, 0, ...varying);
  return { tests, varying: { start, count: varying.length }, lookups, options, currency };
}

/** Makes the tests that variants differ in, and the `words`, hold for one and the same variant. */
export function judgeOnOneVariant(filters: Filters, words: Word[]): void {
  const { start, count } = filters.varying;
  const picks = picksOfWords(words);
  for (const { field, values } of filters.lookups) {
    if (field.type === "keyword") picks.push(pickOfField(field.name, values));
  }
  if (count === 0 && picks.length === 0) return;
  const varying = filters.tests.splice(start, count);
  const { test, passes } = onOneVariant(varying, picks, filters.options.length > 0);
  filters.tests.splice(start, 0, test);
  filters.ofVariant = passes;
}

/**
 * For each text that no item has, the real values most like it. If nothing `matched`, also the
 * other currencies that would.
 */
export async function nearest(
  { lookups, options, tests }: Filters,
  items: IndexReader,
  listed: Query,
  candidates: Query,
  matched: number,
): Promise<Input> {
  // A match shows that some item has a single value, but one of several may be mistyped.
  const mayBeWrong = ({ values }: Lookup | Option): boolean => matched === 0 || values.length > 1;
  const advice: Input = {};
  for (const lookup of lookups.filter(mayBeWrong)) {
    const values = await nearestValues(lookup, items, listed);
    if (values.length > 0) advice[lookup.name] = values;
  }
  if (options.some(mayBeWrong)) Object.assign(advice, await nearestOptions(options, items, listed));
  if (matched > 0) return advice;
  const codes = await otherCurrencies(tests, items, candidates);
  if (codes.length > 0) advice.currency = codes;
  return advice;
}

/** The other currencies of the candidates that pass every filter but those on money. */
async function otherCurrencies(
  tests: FieldTest[],
  items: IndexReader,
  candidates: Query,
): Promise<string[]> {
  const money = tests.find((test) => test.otherCurrencies.length > 0);
  if (!money) return [];
  const rest = tests.filter((test) => test.otherCurrencies.length === 0);
  const butForMoney = and(candidates, ...conditionsOf(rest));
  const codes: string[] = [];
  for (const [code, priced] of money.otherCurrencies) {
    if (codes.length === NEAREST_VALUES) break;
    if ((await items.count(and(butForMoney, priced))) > 0) codes.push(code);
  }
  return codes;
}

// A list call's filters together, with the items that they cannot judge. src/tools/list/filters.rs
// does the same on a server. Both are tested against tests/cases/filters.json.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Context } from "./arguments.ts";
import { conditionOf, equals, hasValue } from "./conditions.ts";
import { chosenCurrency, comparedFields, UNSTATED } from "./currency.ts";
import type { Field, ListRule } from "./data.ts";
import type { IndexReader } from "./index-reader.ts";
import { all, and, any, type Condition, not, type Query } from "./query.ts";
import { comparable, jaroWinkler, oneOf, quoted, shortened } from "./text.ts";

const NEAREST_VALUES = 5;
const LONGEST_NEAREST_VALUE = 60;
/** Likeness to one word of a value counts a little less than likeness to the whole. */
const ONE_WORD_SHARE = 0.95;

/** All that the call asks of one field. */
interface FieldTest {
  /** An item passes if it meets all of these. */
  conditions: Condition[];
  /** By reason, the items that neither pass nor fail. */
  unjudged: [reason: string, Condition][];
  /** By code, the items whose money is in another of the site's currencies. */
  otherCurrencies: [code: string, Condition][];
}

/** A filter that asks for a text, kept to give advice if no item has that text. */
interface Lookup {
  name: string;
  value: string;
  field: Field;
  condition: Condition;
}

export interface Filters {
  tests: FieldTest[];
  lookups: Lookup[];
  /** What money is compared in, if any is. */
  currency?: string;
}

export function readFilters(
  context: Context,
  { fields }: ListRule,
  sorted: Field | undefined,
): Filters {
  const { input } = context;
  const compared = comparedFields(fields, input, sorted);
  const currency = compared.length > 0 ? chosenCurrency(fields, input) : undefined;

  const tests: FieldTest[] = [];
  const lookups: Lookup[] = [];
  for (const field of fields) {
    const test: FieldTest = {
      conditions: [],
      unjudged: [[`no_${field.name}`, not(hasValue(field))]],
      otherCurrencies: [],
    };
    for (const [name, bound] of field.filters) {
      if (!Object.hasOwn(input, name)) continue;
      const value = input[name];
      const condition = conditionOf(context, { field, name, bound, value });
      if (bound === "equal" && typeof value === "string") {
        lookups.push({ name, value, field, condition });
      }
      test.conditions.push(condition);
    }
    if (currency !== undefined && compared.includes(field)) requireCurrency(test, field, currency);
    if (test.conditions.length > 0) tests.push(test);
  }
  return { tests, lookups, currency };
}

/** Passes only money in `code`, and leaves the rest unjudged. */
function requireCurrency(test: FieldTest, field: Field, code: string): void {
  const same = equals(field, code);
  const unstated = equals(field, UNSTATED);
  test.conditions.push(same);
  if (code !== UNSTATED && field.values.includes(UNSTATED)) {
    test.unjudged.push(["no_currency", unstated]);
  }
  test.unjudged.push(["other_currency", all([hasValue(field), not(same), not(unstated)])]);
  for (const other of field.values) {
    if (other !== UNSTATED && other !== code) {
      test.otherCurrencies.push([other, equals(field, other)]);
    }
  }
}

export const conditionsOf = (tests: FieldTest[]): Condition[] =>
  tests.flatMap((test) => test.conditions);

/** The items that pass, or cannot be judged. */
function notRejected({ unjudged, conditions }: FieldTest): Condition {
  return any([...unjudged.map(([, condition]) => condition), all(conditions)]);
}

/**
 * The candidates that no filter rejects and some filter cannot judge, each once, under the first
 * such filter.
 */
export function unjudged({ tests }: Filters, candidates: Query): [reason: string, Query][] {
  const reasons: [string, Query][] = [];
  for (const [position, test] of tests.entries()) {
    const earlier = conditionsOf(tests.slice(0, position));
    const later = tests.slice(position + 1).map(notRejected);
    for (const [reason, condition] of test.unjudged) {
      reasons.push([reason, and(candidates, ...earlier, ...later, condition)]);
    }
  }
  return reasons;
}

/**
 * Advice for a call that matched nothing: for each text that no item has, the real values most like
 * it, and the other currencies that would match.
 */
export async function nearest(
  { lookups, tests }: Filters,
  items: IndexReader,
  listed: Query,
  candidates: Query,
): Promise<Input> {
  const advice: Input = {};
  for (const lookup of lookups) {
    const values = await nearestValues(lookup, items, listed);
    if (values.length > 0) advice[lookup.name] = values;
  }
  const codes = await otherCurrencies(tests, items, candidates);
  if (codes.length > 0) advice.currency = codes;
  return advice;
}

/**
 * The values most like the one asked for, or none if some listed item has that. A value outside an
 * `enum` that the agent was shown is an error.
 */
async function nearestValues(
  { name, value, field, condition }: Lookup,
  items: IndexReader,
  listed: Query,
): Promise<string[]> {
  if ((await items.count(and(listed, condition))) > 0) return [];
  if (field.listed) {
    fail("invalid_argument", `${name} must be ${oneOf(field.listed)}, got ${quoted(value)}`);
  }
  const wanted = comparable(value);
  const groups = await items.groups(listed, field.name);
  return groups
    .map((group) => ({ text: group.value, score: likeness(wanted, comparable(group.value)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, NEAREST_VALUES)
    .map(({ text }) => shortened(text, LONGEST_NEAREST_VALUE));
}

/** The better of the likeness to the whole value and to one of its words. */
function likeness(wanted: string, value: string): number {
  const byWord = value.split(" ").map((word) => jaroWinkler(wanted, word) * ONE_WORD_SHARE);
  return Math.max(jaroWinkler(wanted, value), ...byWord);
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

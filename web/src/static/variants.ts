// The filters that must hold for one and the same variant of a product. It follows
// src/tools/list/variants.rs, and the keys are those of src/index/keys.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import { membersOf } from "./alternatives.ts";
import type { ListRule } from "./data.ts";
import { conditionsOf, type FieldTest, unjudged } from "./field-test.ts";
import { all, any, type Condition, key, not, somePart, type Word } from "./query.ts";
import { comparable, quoted } from "./text.ts";

const MOST_OPTIONS = 8;
const LONGEST_VALUE = 200;
const MOST_PAIRED_TERMS = 3;
const SALE = "@sale";

/** An option that a call names. A variant must come in any one of the values. */
export interface Option {
  name: string;
  values: string[];
}

/** Equal for the spellings of an option's name. */
export const optionName = (name: string): string => comparable(name).replaceAll("colour", "color");

const hasOptionKey = (name: string): string => `@option=${optionName(name)}`;

/** The variant has any of these values for the option. */
const comesIn = (name: string, values: string[]): Condition =>
  any(values.map((value) => key(`${hasOptionKey(name)}\t${comparable(value)}`)));

/** Empty for what cannot be a value. Takes a number too: models send a shoe's size as one. */
const optionText = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? `${value}`.trim() : "";

const extra = (rule: ListRule, input: Input, name: string): unknown =>
  rule.extras.includes(name) ? input[name] : undefined;

export function askedOptions(rule: ListRule, input: Input): Option[] {
  const given = Object.entries(extra(rule, input, "options") ?? {});
  if (given.length > MOST_OPTIONS) {
    fail("invalid_argument", `options must have at most ${MOST_OPTIONS} entries`);
  }
  const fits = (text: string) => text !== "" && [...text].length <= LONGEST_VALUE;
  const asked: Option[] = [];
  for (const [name, value] of given) {
    if (value === null) continue;
    const values = membersOf(value).map(optionText);
    if (!fits(name) || values.length === 0 || !values.every(fits)) {
      const wanted = 'give each name a short text or an array of them, as {"color":"green"}';
      fail("invalid_argument", `options must ${wanted}, got ${quoted(value)}`);
    }
    asked.push({ name, values });
  }
  return asked;
}

/** The tests for `on_sale` and for each of the `options`. */
export function extraTests(rule: ListRule, input: Input, options: Option[]): FieldTest[] {
  const tests: FieldTest[] = [];
  function add(name: string, reason: string, has: string, wanted: Condition): void {
    const unjudged: FieldTest["unjudged"] = [[`no_${reason}`, not(key(has))]];
    tests.push({ name, conditions: [wanted], unjudged, otherCurrencies: [] });
  }
  const onSale = extra(rule, input, "on_sale");
  if (onSale !== undefined) add(SALE, "on_sale", `@has=${SALE}`, key(`${SALE}=${onSale}`));
  for (const { name, values } of options) {
    add(name, "options", hasOptionKey(name), comesIn(name, values));
  }
  return tests;
}

/** Makes one test of those that a variant must pass. That variant meets `passes`. */
export function onOneVariant(
  tests: FieldTest[],
  picks: Picker[],
  namesOptions: boolean,
): { test: FieldTest; passes: Condition } {
  const scope = picks.map(({ isChosen, isOffered }) => any([isChosen, not(isOffered)]));
  // Leave out a product as a whole if its price and its stock are those of two variants.
  if (tests.length > 0) scope.push(not(key("@mixed")));
  if (!namesOptions) scope.push(hasSomethingToAdd(tests, picks));
  const passes = all([...scope, ...conditionsOf(tests)]);
  // Count a product under the first reason that any variant has, and only if none passes.
  const notYetCounted = [not(somePart(passes))];
  const reasons: FieldTest["unjudged"] = [];
  for (const [reason, conditions] of unjudged(tests)) {
    const hasReason = somePart(all([...scope, ...conditions]));
    reasons.push([reason, all([...notYetCounted, hasReason])]);
    notYetCounted.push(not(hasReason));
  }
  const test = {
    name: "variant",
    conditions: [somePart(passes)],
    unjudged: reasons,
    otherCurrencies: tests.flatMap((one) => one.otherCurrencies),
  };
  return { test, passes };
}

/** A word or a filter that picks a variant of some products, and says nothing of the others'. */
export interface Picker {
  /** It holds for the variant. */
  isChosen: Condition;
  /** The product has a choice that it bears on. */
  isOffered: Condition;
}

/** Takes only the first few terms of each: a site in many languages has many pairs of them. */
function pairsOf(first: Word | undefined, second: Word | undefined): string[] {
  const paired = (word: Word | undefined) => word?.terms.slice(0, MOST_PAIRED_TERMS) ?? [];
  return paired(first).flatMap((one) => paired(second).map((other) => `${one} ${other}`));
}

export const picksOfWords = (words: Word[]): Picker[] =>
  words.map((word, position) => {
    const pairs = [...pairsOf(words[position - 1], word), ...pairsOf(word, words[position + 1])];
    return {
      isChosen: any([...word.terms, ...pairs].map((terms) => key(`@chosen=${terms}`))),
      isOffered: any(word.terms.map((term) => key(`@offered=${term}`))),
    };
  });

/** The query without the `'s` of `men's`, which would pick the size S. */
export const withoutPossessives = (query: string): string =>
  query.replace(/(\p{L})['’][sS]\b/gu, "$1");

/** For the filter of a field such as `color`, which lists the colours of all variants. */
export const pickOfField = (name: string, values: string[]): Picker => ({
  isChosen: comesIn(name, values),
  isOffered: key(hasOptionKey(name)),
});

/**
 * Leaves it to the product's own price or stock where no variant has one, unless the variant is
 * picked. Else every product that is too dear would count as skipped for its sizes.
 */
function hasSomethingToAdd(tests: FieldTest[], picks: Picker[]): Condition {
  const isTold = all(tests.map((test) => not(key(`@untold=${test.name}`))));
  return any([isTold, ...picks.map((pick) => pick.isChosen)]);
}

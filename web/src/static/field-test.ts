// All that a call asks of one field, and the items that this cannot judge. It follows
// src/tools/list/field_test.rs.
import { equals, hasValue, regionNamed } from "./conditions.ts";
import { UNSTATED } from "./currency.ts";
import type { Field } from "./data.ts";
import { isUnknown } from "./ending.ts";
import { all, any, type Condition, key, not } from "./query.ts";

export interface FieldTest {
  name: string;
  /** An item passes if it meets all of these. */
  conditions: Condition[];
  /** By reason, the items that neither pass nor fail. */
  unjudged: [reason: string, Condition][];
  /** By code, the items whose money is in another of the site's currencies. */
  otherCurrencies: [code: string, Condition][];
}

/** A test that asks for nothing yet. */
export const testOf = (field: Field): FieldTest => ({
  name: field.name,
  conditions: [],
  unjudged: [[`no_${field.name}`, not(hasValue(field))]],
  otherCurrencies: [],
});

/** Lets the field `start` judge an item that has no `end`. Call it after the conditions are in. */
export function fallBackOnStart(test: FieldTest, end: Field, start: string): void {
  // Count no item that passes: one with an open end does if it has yet to start.
  const passes = all([...test.conditions]);
  test.unjudged = [[`no_${end.name}`, all([isUnknown(end, start), not(passes)])]];
}

/**
 * Leaves unjudged the places that may lie in a region among the `asked` values. Call it after the
 * conditions are in.
 */
export function doubtRegions(test: FieldTest, field: Field, asked: string[]): void {
  const regions = asked.flatMap((value) => regionNamed(field, value) ?? []);
  if (regions.length === 0) return;
  const doubts = regions.map((region) => key(`@perhaps=${field.name}=${region}`));
  doubts.push(key(`@perhaps=${field.name}`));
  // Count no item that passes: it may have another place, or match another value.
  const passes = all([...test.conditions]);
  test.unjudged.push([`unclear_${field.name}`, all([any(doubts), not(passes)])]);
}

/** Passes only money in `code`, and leaves the rest unjudged. */
export function requireCurrency(test: FieldTest, field: Field, code: string): void {
  const same = any([equals(field, code), key(`@free=${field.name}`)]);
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
 * By reason, the conditions for what no test rejects and some test cannot judge. Each item meets
 * those of the first such test alone.
 */
export function unjudged(tests: FieldTest[]): [reason: string, Condition[]][] {
  const reasons: [string, Condition[]][] = [];
  for (const [position, test] of tests.entries()) {
    const earlier = conditionsOf(tests.slice(0, position));
    const later = tests.slice(position + 1).map(notRejected);
    for (const [reason, condition] of test.unjudged) {
      reasons.push([reason, [...earlier, ...later, condition]]);
    }
  }
  return reasons;
}

// A list call's filters as conditions, with the items that they cannot judge. It follows src/tools/list/filters.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Context } from "./arguments.ts";
import type { Bound, Field, ListRule } from "./data.ts";
import {
  all,
  and,
  any,
  type Condition,
  type IndexReader,
  key,
  not,
  type Query,
  range,
} from "./index-reader.ts";
import { stems } from "./language.ts";
import { comparable, fold, jaroWinkler, oneOf, queryWords, quoted, shortened } from "./text.ts";

const NEAREST_VALUES = 5;
const DAY_MS = 86_400_000;
const DATE =
  /^(\d{4})(-?)(\d\d)\2(\d\d)(?:[T ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?)?(Z|[+-]\d\d(?::?\d\d)?)?)?(?:\[.+\])?$/i;

/** All that the call asks of one field. */
interface Test {
  passed: Condition[];
  /** By reason, the items that neither pass nor fail. */
  unjudged: [reason: string, Condition][];
  /** The items whose money is in another of the site's currencies. */
  otherCurrencies?: [code: string, Condition][];
}

export interface Filters {
  tests: Test[];
  /** The text filters, for when one of them matches nothing. */
  lookups: { name: string; value: string; field: Field; condition: Condition }[];
  /** What money is compared in, if any is. */
  currency?: string;
}

export const has = (field: Field): Condition => key(`@has=${field.name}`);
export const instantOf = (field: Field): string => `${field.name}__instant`;
const equals = (field: Field, value: string): Condition =>
  key(`${field.name}=${comparable(value)}`);

/** The number that a date is compared with, and its own: seconds for a whole timestamp, else days. */
function readDate(field: Field, name: string, text: string): [number: string, limit: number] {
  const [, year, , month, day, hour, minute = "00", second = "00", zone] = DATE.exec(text) ?? [];
  const midnight = new Date(`${year}-${month}-${day}T00:00Z`);
  if (midnight.getUTCDate() === Number(day) && !(Number(hour) > 23)) {
    const offset = zone
      ?.toUpperCase()
      .replace(/^(.\d\d):?(\d\d)?$/, (_, hours, minutes = "00") => `${hours}:${minutes}`);
    const instant = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${offset}`);
    if (field.time && zone && !Number.isNaN(instant)) return [instantOf(field), instant / 1000];
    if (!text.includes(":") && offset !== "Z") return [field.name, midnight.getTime() / DAY_MS];
  }
  return fail("invalid_argument", `${name} must be a date as YYYY-MM-DD, got ${quoted(text)}`);
}

/** Pairs of words keep "olive oil" from matching olives and sesame oil. */
const phrase =
  (context: Context, field: Field, text: string): Condition =>
  async (reader) => {
    const words = await Promise.all(queryWords(text).map((word) => stems(context, fold(word))));
    const inLanguage = (_: string, position: number) => {
      const stemmed = words.map((word) => word[position]);
      const pairs =
        stemmed.length > 1 ? stemmed.slice(1).map((stem, at) => `${stemmed[at]} ${stem}`) : stemmed;
      return all(pairs.map((pair) => key(`${field.name}~${pair}`)));
    };
    return any(words.length > 0 ? context.site.languages.map(inLanguage) : [])(reader);
  };

function conditionOf(context: Context, field: Field, name: string, bound: Bound): Condition {
  const value = context.input[name];
  const within = (number: string, limit: number) =>
    range(number, bound === "min" ? limit : -Infinity, bound === "max" ? limit : Infinity);
  if (typeof value === "number") return within(field.name, value);
  const text = String(value).trim();
  if (!text) fail("invalid_argument", `${name} must not be empty; leave it out to match all`);
  if (field.type === "date") return within(...readDate(field, name, text));
  return field.type === "text" ? phrase(context, field, text) : equals(field, text);
}

function chosenCurrency(money: Field[], asked: string | undefined): string {
  const codes = [...new Set(money.flatMap((field) => field.values))];
  if (asked === undefined) return codes[0] ?? "";
  const known = codes.filter(Boolean);
  const code = asked.trim().toUpperCase();
  if (/^[a-z]{3}$/i.test(asked.trim()) && (known.length < 2 || known.includes(code))) return code;
  const expected = known.length > 0 ? oneOf(known) : 'a code such as "USD"';
  return fail("invalid_argument", `currency must be ${expected}, got ${quoted(asked)}`);
}

export function readFilters(
  context: Context,
  { fields }: ListRule,
  sorted: Field | undefined,
): Filters {
  const { input } = context;
  const given = (field: Field) => field.filters.filter(([name]) => Object.hasOwn(input, name));
  const money = fields.filter((field) => field.type === "money");
  const used = money.filter((field) => field === sorted || given(field).length > 0);
  const compared = used.length === 0 && "currency" in input ? money.slice(0, 1) : used;
  const currency =
    compared.length > 0 ? chosenCurrency(money, input.currency as string | undefined) : undefined;
  const filters: Filters = { tests: [], lookups: [], currency };

  for (const field of fields) {
    const test: Test = { passed: [], unjudged: [[`no_${field.name}`, not(has(field))]] };
    for (const [name, bound] of given(field)) {
      const [condition, value] = [conditionOf(context, field, name, bound), input[name]];
      if (bound === "equal" && typeof value === "string")
        filters.lookups.push({ name, value, field, condition });
      test.passed.push(condition);
    }
    if (currency !== undefined && compared.includes(field)) {
      const [same, unstated] = [equals(field, currency), equals(field, "")];
      test.passed.push(same);
      if (currency && field.values.includes("")) test.unjudged.push(["no_currency", unstated]);
      test.unjudged.push(["other_currency", all([has(field), not(same), not(unstated)])]);
      const others = field.values.filter((code) => code && code !== currency);
      if (others.length > 0)
        test.otherCurrencies = others.map((code) => [code, equals(field, code)]);
    }
    if (test.passed.length > 0) filters.tests.push(test);
  }
  return filters;
}

export const passed = (tests: Test[]): Condition[] => tests.flatMap((test) => test.passed);

/** The candidates that no filter rejects and some filter cannot judge, each under the first such filter. */
export const unjudged = ({ tests }: Filters, candidates: Query): [reason: string, Query][] =>
  tests.flatMap((test, position) => {
    const later = tests
      .slice(position + 1)
      .map((next) => any([...next.unjudged.map(([, one]) => one), all(next.passed)]));
    const notRejected = and(candidates, ...passed(tests.slice(0, position)), ...later);
    return test.unjudged.map(([reason, condition]): [string, Query] => [
      reason,
      and(notRejected, condition),
    ]);
  });

/** A value is as alike as the whole of it or, a little less, as its likest word. */
const likeness = (wanted: string, value: string): number =>
  Math.max(
    jaroWinkler(wanted, value),
    ...value.split(" ").map((word) => jaroWinkler(wanted, word) * 0.95),
  );

/** For each text filter whose value no item has, the real values most like it; also the matches' other currencies. */
export async function nearest(
  { lookups, tests }: Filters,
  items: IndexReader,
  listed: Query,
  candidates: Query,
): Promise<Input> {
  const nearest: Input = {};
  for (const { name, value, field, condition } of lookups) {
    if ((await items.count(and(listed, condition))) > 0) continue;
    if (field.listed)
      fail("invalid_argument", `${name} must be ${oneOf(field.listed)}, got ${quoted(value)}`);
    const alike = (await items.groups(listed, field.name))
      .map((group) => ({
        shown: shortened(group.value, 60),
        score: likeness(comparable(value), comparable(group.value)),
      }))
      .sort((a, b) => b.score - a.score);
    if (alike.length > 0) nearest[name] = alike.slice(0, NEAREST_VALUES).map(({ shown }) => shown);
  }
  const butForMoney = and(candidates, ...passed(tests.filter((test) => !test.otherCurrencies)));
  const codes: string[] = [];
  for (const [code, priced] of tests.find((test) => test.otherCurrencies)?.otherCurrencies ?? []) {
    if (codes.length < NEAREST_VALUES && (await items.count(and(butForMoney, priced))) > 0)
      codes.push(code);
  }
  if (codes.length > 0) nearest.currency = codes;
  return nearest;
}

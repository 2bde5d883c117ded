// One filter's value as a condition, for each field type. src/tools/list/conditions.rs does the
// same on a server. Both are tested against tests/cases/filters.json.
import { fail } from "../call/outcome.ts";
import type { Context } from "./arguments.ts";
import type { Bound, Field } from "./data.ts";
import { type DateLimit, parseDate, SECONDS_PER_DAY } from "./dates.ts";
import { isNotBefore } from "./ending.ts";
import { stems } from "./language.ts";
import { all, any, type Condition, key, range } from "./query.ts";
import { comparable, fold, queryWords, quoted } from "./text.ts";

/** A filter that a call gives. Its value has passed the tool's schema. */
export interface Filter {
  field: Field;
  name: string;
  bound: Bound;
  value: unknown;
}

export const hasValue = (field: Pick<Field, "name">): Condition => key(`@has=${field.name}`);

/** For money, `value` is the currency. */
export const equals = (field: Field, value: string): Condition =>
  key(`${field.name}=${comparable(value)}`);

/** The number that orders a date with a time, beside the one that holds its day. */
export const instantOf = (field: Pick<Field, "name">): string => `${field.name}__instant`;

/** The id of the continent or other group of countries that a filter's value names. */
export const regionNamed = (field: Field, value: string): string | undefined =>
  field.regions?.find((names) => names.includes(comparable(value)))?.[0];

/**
 * `text` is one of the filter's values. The switch has no default, so that a new `FieldType` does
 * not compile until it has a case.
 */
export function conditionOf(context: Context, filter: Filter, text: string): Condition {
  const { field } = filter;
  switch (field.type) {
    case "text":
      return hasPhrase(context, field, text);
    case "place":
      return isAt(field, text);
    case "keyword":
    case "url":
    case "boolean":
      return equals(field, text);
    case "number":
    case "money":
    case "duration":
      return within(filter, field.name, filter.value as number);
    case "date":
      return withinDate(filter, dateOf(filter, text));
  }
}

function isAt(field: Field, place: string): Condition {
  const region = regionNamed(field, place);
  if (!region) return equals(field, place);
  return any([equals(field, place), key(`@region=${field.name}=${region}`)]);
}

function within({ bound }: Filter, number: string, limit: number): Condition {
  const min = bound === "max" ? -Infinity : limit;
  const max = bound === "min" ? Infinity : limit;
  return range(number, min, max);
}

function withinDate(filter: Filter, limit: DateLimit): Condition {
  const { field } = filter;
  if (field.start) return isNotBefore(field, field.start, limit);
  if (limit.instant !== undefined) return within(filter, instantOf(field), limit.instant);
  return within(filter, field.name, limit.day);
}

/** An instant if the field keeps its time and the value has an offset, and else a day. */
function dateOf({ field, name }: Filter, text: string): DateLimit {
  const { day, instant } = parseDate(text);
  if (field.time && instant !== undefined) {
    return { instant, day: day ?? Math.floor(instant / SECONDS_PER_DAY) };
  }
  // Refuse a time of day that cannot be used, rather than silently drop it.
  const hasTime = text.includes(":");
  if (!hasTime && day !== undefined) return { day };
  return fail("invalid_argument", `${name} must be a date as YYYY-MM-DD, got ${quoted(text)}`);
}

/** The phrase may be in any of the site's languages. One without words matches nothing. */
function hasPhrase(context: Context, field: Field, phrase: string): Condition {
  const words = queryWords(phrase);
  if (words.length === 0) return any([]);
  return async (columns) => {
    const stemsByWord = await Promise.all(words.map((word) => stems(context, fold(word))));
    const byLanguage = context.site.languages.map((_, language) => {
      const stemmed = stemsByWord.map((ofWord) => ofWord[language] as string);
      return all(pairsOf(stemmed).map((pair) => key(`${field.name}~${pair}`)));
    });
    return any(byLanguage)(columns);
  };
}

/** Pairs keep "olive oil" from matching olives and sesame oil. One word stands alone. */
function pairsOf(words: string[]): string[] {
  if (words.length === 1) return words;
  return words.slice(1).map((word, before) => `${words[before]} ${word}`);
}

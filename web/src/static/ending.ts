// `ends_after`: what is not over at some time. src/tools/list/ending.rs does the same on a server.
// Both are tested against tests/cases/filters.json.
import { hasValue, instantOf } from "./conditions.ts";
import type { Field } from "./data.ts";
import { type DateLimit, SECONDS_PER_DAY } from "./dates.ts";
import { all, any, type Condition, key, not, range } from "./query.ts";

/** An item with no `end` ends when it starts, which is in the field `start`. */
export function isNotBefore(end: Field, start: string, limit: DateLimit): Condition {
  const byStart = all([not(hasValue(end)), lastsUntil(start, limit)]);
  return any([lastsUntil(end.name, limit), byStart, isYetToStart(end.name, start, limit)]);
}

/** What has not started is not over, even if the site has given it an earlier end. */
function isYetToStart(end: string, start: string, { day, instant }: DateLimit): Condition {
  if (instant === undefined) return range(start, day, Infinity);
  // Trust a time of ending over a start with none: east of UTC, an event may be over before the
  // midnight that its start is indexed as.
  const hasBetterEnd = all([not(isTimed(start)), isTimed(end), range(end, day, Infinity)]);
  return all([range(instantOf({ name: start }), instant, Infinity), not(hasBetterEnd)]);
}

/** The items of which neither field says when they end. */
export function isUnknown(end: Field, start: string): Condition {
  return all([not(hasValue(end)), any([not(hasValue({ name: start })), key("@open_ended")])]);
}

function lastsUntil(name: string, { day, instant }: DateLimit): Condition {
  if (instant === undefined) return range(name, day, Infinity);
  // A date without a time has no zone, so it is compared with the day that the call writes. It is
  // indexed as its midnight in UTC, which the first condition finds for all later days.
  const isLater = range(instantOf({ name }), instant, Infinity);
  return any([isLater, isWholeDay(name, day), isWholeDay(name, day + 1)]);
}

function isWholeDay(name: string, day: number): Condition {
  const midnight = day * SECONDS_PER_DAY;
  const isAtMidnight = range(instantOf({ name }), midnight, midnight);
  return all([range(name, day, day), isAtMidnight, not(isTimed(name))]);
}

function isTimed(name: string): Condition {
  return key(`@timed=${name}`);
}

// The value of a date filter, in the forms of ISO 8601 that the server's parser takes.

export const SECONDS_PER_DAY = 86_400;

const DAY = /(?<year>\d{4}|[+-]\d{6})(?<dash>-?)(?<month>\d\d)\k<dash>(?<day>\d\d)/;
const HOUR = /(?<hour>[01]\d|2[0-3])/;
const MINUTE = /(?<colon>:?)(?<minute>[0-5]\d)/;
/** A fraction is ignored. */
const SECOND = /(?<second>[0-5]\d|60)(?:[.,]\d{1,9})?/;
/** Either with all of its colons or with none. */
const TIME = `${HOUR.source}(?:${MINUTE.source}(?:\\k<colon>${SECOND.source})?)?`;
const OFFSET = /Z|[+-](?:[01]\d|2[0-5])(?:(?::[0-5]\d){1,2}|(?:[0-5]\d){1,2})?/;
/** Such as `[Europe/Berlin]`. It is ignored. */
const ANNOTATION = /\[.+\]/;
const DATE = new RegExp(
  `^${DAY.source}(?:[T ]${TIME}(?<offset>${OFFSET.source})?(?:${ANNOTATION.source})?)?$`,
  "i",
);
const TWO_DIGITS = /\d\d/g;

/** The value of a date filter. With an `instant`, `day` is the one that the call writes. */
export interface DateLimit {
  day: number;
  instant?: number;
}

export interface ParsedDate {
  /** Days since 1970, unless the text is in UTC and so names no day of the site's own. */
  day?: number;
  /** Unix time, if the text has a time and an offset. */
  instant?: number;
}

const toSeconds = (hours = 0, minutes = 0, seconds = 0): number =>
  (hours * 60 + minutes) * 60 + seconds;

function offsetSeconds(offset: string): number {
  const parts = offset.match(TWO_DIGITS) ?? [];
  const seconds = toSeconds(...parts.map(Number));
  return offset.startsWith("-") ? -seconds : seconds;
}

/** Gives neither number if `text` is no date. */
export function parseDate(text: string): ParsedDate {
  const parts = DATE.exec(text)?.groups;
  if (!parts) return {};
  const { year, month, day, hour, minute = 0, second = 0, offset } = parts;
  const midnight = new Date(`${year}-${month}-${day}T00:00Z`);
  // Check the day: `Date` may take 30 February for a day in March.
  if (midnight.getUTCDate() !== Number(day)) return {};
  const dayStart = midnight.getTime() / 1000;

  const parsed: ParsedDate = {};
  if (offset?.toUpperCase() !== "Z") parsed.day = dayStart / SECONDS_PER_DAY;
  if (offset) {
    // Unix time has no leap seconds, so one counts as the second before it.
    const time = toSeconds(Number(hour), Number(minute), Math.min(Number(second), 59));
    parsed.instant = dayStart + time - offsetSeconds(offset);
  }
  return parsed;
}

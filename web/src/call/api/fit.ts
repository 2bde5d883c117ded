// Keeping an answer within the size that agents take whole, as `src/tools/owner/fit.rs` does.
import { shortened } from "../../static/text.ts";
import type { Input } from "../../types.ts";
import { isObject } from "./select.ts";

const MOST_CHARACTERS = 7500;
/** The lengths to which a value's texts are cut, in turn, until it fits. */
const TEXT_LENGTHS = [4000, 1000, 200];
const MOST_NAMED_ARGUMENTS = 8;

const size = (value: unknown): number => JSON.stringify(value).length;

export const fits = (content: Input): boolean => size(content) <= MOST_CHARACTERS;

export function textContent(text: string): Input {
  if (text.length <= MOST_CHARACTERS) return { text };
  return { text: text.slice(0, MOST_CHARACTERS), truncated: true };
}

/** How to get at the rows that were cut, for a tool with arguments of these `names`. */
export function howToNarrow(names: string[]): string {
  if (names.length === 0) return "this tool has no arguments to narrow the list with";
  const named = names.slice(0, MOST_NAMED_ARGUMENTS).join(", ");
  return `narrow the call, or ask for fewer rows at a time; the arguments include ${named}`;
}

function withShortTexts(value: unknown, most: number): unknown {
  if (typeof value === "string") return shortened(value, most);
  if (Array.isArray(value)) return value.map((inner) => withShortTexts(inner, most));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, withShortTexts(inner, most)]),
  );
}

function shrunk(value: unknown, room: number): unknown {
  const attempts = TEXT_LENGTHS.map((most) => withShortTexts(value, most));
  return attempts.find((attempt) => size(attempt) <= room);
}

/** `content` with its long texts cut, if that makes it fit. */
export function cutTexts(content: Input): Input | undefined {
  return shrunk({ ...content, truncated: true }, MOST_CHARACTERS) as Input | undefined;
}

/** The lists that are not inside another list. */
function listsIn(value: unknown): unknown[][] {
  if (Array.isArray(value)) return [value];
  return isObject(value) ? Object.values(value).flatMap(listsIn) : [];
}

/** The leading rows that fit in `room`. A first row that is too long has its texts cut. */
function fittingRows(rows: unknown[], room: number): unknown[] {
  let used = 0;
  let count = 0;
  for (const row of rows) {
    used += size(row) + ",".length;
    if (used > room) break;
    count += 1;
  }
  if (count > 0 || rows.length === 0) return rows.slice(0, count);
  const first = shrunk(rows[0], room);
  return first === undefined ? [] : [first];
}

/** `content` with its longest list cut at a whole row, if that makes it fit. */
export function cutList(content: Input, advice: string): Input | undefined {
  const copy = structuredClone(content);
  const [list] = listsIn(copy).sort((one, other) => size(other) - size(one));
  if (!list) return undefined;
  const rows = list.splice(0);
  // Reserve room for `shown_rows` with the total, which it cannot exceed.
  const total = rows.length;
  const notes = { truncated: true, total_rows: total, shown_rows: total, to_see_more: advice };
  const cut = { ...copy, ...notes };
  list.push(...fittingRows(rows, MOST_CHARACTERS - size(cut)));
  if (list.length === 0) return undefined;
  cut.shown_rows = list.length;
  return cut;
}

// Keeps lists within the size that agents take whole. src/tools/budget.rs does the same on a
// server. Both are tested against tests/cases/paging.json.
import type { Input } from "../types.ts";

const DEFAULT_ROWS = 5;
const DEFAULT_CHARACTERS = 1500;
const CHARACTERS_WITH_LIMIT = 7500;
/** Fewer rows may fit than were asked for, so they are fetched a few at a time. */
const ROWS_AT_ONCE = 10;
/** A row says nothing without these, so they stay however long it is. */
const ESSENTIAL_FIELDS = ["path", "title", "value", "count"];

type ToRow<T> = (one: T) => Input | Promise<Input>;

const size = (value: unknown): number => JSON.stringify(value).length;

/** Removes the row's longest fields until it fits, or only essential ones are left. */
function squeezed(whole: Input, room: number): Input {
  const row = { ...whole };
  const optional = Object.keys(row).filter((name) => !ESSENTIAL_FIELDS.includes(name));
  // Reverse a rising order, so that of two equal fields the later goes first, as on the server.
  const longestFirst = optional.sort((a, b) => size(row[a]) - size(row[b])).reverse();
  for (const name of longestFirst) {
    if (size(row) <= room) break;
    delete row[name];
  }
  return row;
}

async function* rowsOf<T>(wanted: T[], toRow: ToRow<T>): AsyncGenerator<Input> {
  for (let start = 0; start < wanted.length; start += ROWS_AT_ONCE) {
    yield* await Promise.all(wanted.slice(start, start + ROWS_AT_ONCE).map(toRow));
  }
}

/** The leading rows that fit in `room`. The first is always among them, so that paging advances. */
async function fittingRows(rows: AsyncGenerator<Input>, room: number): Promise<Input[]> {
  const first = await rows.next();
  if (first.done) return [];
  const kept = [squeezed(first.value, room)];
  let used = size(kept[0]);
  for await (const row of rows) {
    used += ",".length + size(row);
    if (used > room) break;
    kept.push(row);
  }
  return kept;
}

/** `{total, [name]: rows, next_offset, ...notes}` with as many whole rows as fit. */
export async function windowOf<T>(
  input: Input,
  name: string,
  found: T[],
  toRow: ToRow<T>,
  notes: Input,
): Promise<Input> {
  const { offset = 0, limit } = input as { offset?: number; limit?: number };
  const wanted = found.slice(offset, offset + (limit ?? DEFAULT_ROWS));
  const characters = limit === undefined ? DEFAULT_CHARACTERS : CHARACTERS_WITH_LIMIT;
  // Reserve room for `next_offset` with the total, which it cannot exceed.
  const result: Input = { total: found.length, [name]: [], next_offset: found.length, ...notes };
  const kept = await fittingRows(rowsOf(wanted, toRow), characters - size(result));
  result[name] = kept;
  const next = offset + kept.length;
  if (kept.length > 0 && next < found.length) result.next_offset = next;
  else delete result.next_offset;
  return result;
}

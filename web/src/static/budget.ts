// Keeps lists within the size that agents take whole, as src/tools/budget.rs does.
import type { Input } from "../types.ts";

const DEFAULT_ROWS = 5;
const DEFAULT_CHARACTERS = 1500;
const CHARACTERS_WITH_LIMIT = 7500;
/** Fewer rows may fit than were asked for, so they are fetched a few at a time. */
const ROWS_AT_ONCE = 10;

const size = (value: unknown): number => JSON.stringify(value).length;

/** Paging must advance, so a row that does not fit even alone loses its longest fields. */
function squeezed(whole: Input, room: number): Input {
  const row = { ...whole };
  const optional = Object.keys(row).filter(
    (name) => !["path", "title", "value", "count"].includes(name),
  );
  optional.sort((a, b) => size(row[a]) - size(row[b]));
  while (size(row) > room && optional.length > 0) delete row[optional.pop() as string];
  return row;
}

/** `{total, [name]: rows, next_offset, ...notes}` with as many of the rows that `input` asks for as fit. */
export async function windowOf<T>(
  input: Input,
  name: string,
  found: T[],
  toRow: (one: T) => Input | Promise<Input>,
  notes: Input,
): Promise<Input> {
  const { offset = 0, limit } = input as { offset?: number; limit?: number };
  const wanted = found.slice(offset, offset + (limit ?? DEFAULT_ROWS));
  const kept: Input[] = [];
  const result: Input = JSON.parse(
    JSON.stringify({ total: found.length, [name]: [], next_offset: found.length, ...notes }),
  );
  let room = (limit ? CHARACTERS_WITH_LIMIT : DEFAULT_CHARACTERS) - size(result);
  for (let start = 0; start < wanted.length && start === kept.length; start += ROWS_AT_ONCE) {
    for (const whole of await Promise.all(wanted.slice(start, start + ROWS_AT_ONCE).map(toRow))) {
      if (kept.length > 0 && size(whole) >= room) break;
      const row = kept.length > 0 ? whole : squeezed(whole, room);
      room -= size(row) + Number(kept.length > 0);
      kept.push(row);
    }
  }
  result[name] = kept;
  if (kept.length > 0 && offset + kept.length < found.length)
    result.next_offset = offset + kept.length;
  else delete result.next_offset;
  return result;
}

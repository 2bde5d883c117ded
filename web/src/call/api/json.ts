// A JSON answer as a result.
//
// `src/tools/owner/json.rs` does the same for a public tool. Both are tested against
// `tests/cases/apis.json`.
import { shortened } from "../../static/text.ts";
import type { Input } from "../../types.ts";
import { cutList, cutTexts, fits, textContent } from "./fit.ts";
import { isObject, keep, valueAt } from "./select.ts";
import type { Selection } from "./types.ts";

export const LONGEST_QUOTED_ERROR = 300;
/** Texts are matched only so that the digits inside them are passed over. */
const TEXT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const WHOLE_NUMBER = /^-?\d+$/;
/** Where an answer explains an error that it marks elsewhere. */
const MESSAGE_KEYS = ["message", "error_description", "detail"];

/** Makes a text of a long whole number: as a number, a 64-bit id would lose its last digits. */
function keepLongId(token: string): string {
  const wouldLoseDigits = WHOLE_NUMBER.test(token) && !Number.isSafeInteger(Number(token));
  return wouldLoseDigits ? `"${token}"` : token;
}

/** Undefined if `text` is not JSON. */
export function parseJson(text: string): unknown {
  try {
    // Check the text first, since quotes that do not pair up would make the search slow.
    JSON.parse(text);
    return JSON.parse(text.replace(TEXT_OR_NUMBER, keepLongId));
  } catch {
    return undefined;
  }
}

function holdsSomething(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsSomething);
  if (isObject(value)) return Object.keys(value).length > 0;
  return Boolean(value);
}

/** The site's words, if the answer holds something at `path`. */
export function reportedError(answer: unknown, path: string): string | undefined {
  const mark = valueAt(answer, path);
  if (!holdsSomething(mark)) return undefined;
  const words: string[] = [];
  if (typeof mark === "string") words.push(mark);
  if (typeof mark === "object") words.push(JSON.stringify(mark));
  for (const key of MESSAGE_KEYS) {
    const message = isObject(answer) && answer[key];
    if (typeof message === "string" && message && !words.includes(message)) words.push(message);
  }
  return shortened(words.join(": ") || JSON.stringify(answer), LONGEST_QUOTED_ERROR);
}

/** The parts that `selection` names, or what the answer lacks of them. */
export function select(
  answer: unknown,
  { items = "", fields = [] }: Selection,
): { parts: unknown } | { missing: string } {
  const found = valueAt(answer, items);
  if (found === undefined) return { missing: items };
  if (fields.length === 0) return { parts: found };
  const parts = keep(found, fields);
  const isLeftEmpty = holdsSomething(found) && !holdsSomething(parts);
  return isLeftEmpty ? { missing: fields.join(", ") } : { parts };
}

function asObject(value: unknown): Input {
  if (Array.isArray(value)) return { items: value };
  return isObject(value) ? value : { value };
}

/** A whole answer as an object, unless no list can be cut to make it fit. */
export function wholeContent(answer: unknown, advice: string): Input | undefined {
  const content = asObject(answer);
  return fits(content) ? content : cutList(content, advice);
}

/** The parts that the owner chose. Their texts are cut before any of them is given up. */
export function selectedContent(parts: unknown, advice: string): Input {
  return (
    wholeContent(parts, advice) ?? cutTexts(asObject(parts)) ?? textContent(JSON.stringify(parts))
  );
}

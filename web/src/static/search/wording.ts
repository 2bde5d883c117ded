// The marks and forms of a page's wording, as in wording.rs and search.rs of src/index.
import { byteLength, fold, queryWords } from "../text.ts";

export const SECTION = "§";
export const TEXT = "¶";
export const LISTING = "≡";
export const IN_TITLE = "^";
export const IN_HEADING = "*";
export const PART = "~";
export const TITLED = "=";
export const DEFINING = "@";
const LONGEST_NAME_BYTES = 200;

/** Letters within a longer word. */
export interface Fragment {
  letters: string;
  side: "start" | "middle" | "end";
  /** The fewest letters that are left of the word on each open side. */
  margin: number;
}

/** A way in which a page may have a word: a term, terms that follow one another, or a fragment. */
export type Form = string | string[] | Fragment;

/** The term for a title or an identifier, unless it is too long to have one. */
export function nameTerms(mark: string, name: string): string[] {
  const letters = fold(queryWords(name).join("")).replaceAll(" ", "");
  return letters && byteLength(letters) <= LONGEST_NAME_BYTES ? [mark + letters] : [];
}

export function isIn({ letters, side, margin }: Fragment, word: string): boolean {
  const rest = `.{${margin},}`;
  const before = side === "start" ? "" : rest;
  const after = side === "end" ? "" : rest;
  return new RegExp(`^${before}${letters}${after}$`, "u").test(word);
}

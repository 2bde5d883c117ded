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
  /** It ends the word, or else it begins the word or is in its middle. */
  isEnding: boolean;
  /** The fewest letters that are left of the word on each side where any are. */
  margin: number;
}

/** A way in which a page may have a word: a term, terms that follow one another, or a fragment. */
export type Form = string | string[] | Fragment;

/** The term for a title or an identifier, unless it is too long to have one. */
export function nameTerms(mark: string, name: string): string[] {
  const letters = fold(queryWords(name).join("")).replaceAll(" ", "");
  return letters && byteLength(letters) <= LONGEST_NAME_BYTES ? [mark + letters] : [];
}

export function isIn({ letters, isEnding, margin }: Fragment, word: string): boolean {
  const side = `.{${margin},}`;
  const pattern = isEnding ? `^${side}${letters}$` : `^(${side})?${letters}${side}$`;
  return new RegExp(pattern, "u").test(word);
}

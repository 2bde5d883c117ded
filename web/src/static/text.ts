// Words, and how alike they are. These rules are those of src/index/analysis.

/** Longer runs are hashes and encoded data, which nobody types. */
export const LONGEST_WORD_BYTES = 64;
/** In UTF-8, for each unit of a string's length. */
const MOST_BYTES_PER_UNIT = 3;
const LONGEST_QUOTE = 80;

// Winkler's bonus for a shared start, as the server's `strsim` gives it.
const BONUS_THRESHOLD = 0.7;
const BONUS_PER_LETTER = 0.1;
const MOST_BONUS_LETTERS = 4;

const WHITE_SPACE = /\p{White_Space}+/u;
/** Folding drops only these marks: others, such as Japanese voicing, change the word. */
const EUROPEAN_ACCENTS = /[\u0300-\u036f]/g;
const BEYOND_ASCII = /[^ -~]/g;
const SEPARATORS = /[_,-]/g;
/** The first part of a language tag, unless it is `und` for "undetermined". */
const PRIMARY_LANGUAGE = /^(?!und\b)[a-z]{2,3}(?=[-_]|$)/;
/** C, C++ and C# are three words. */
const LETTER_WITH_SIGNS = /^[a-z](\+\+|#)/i;

const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  "’": "'",
  "\u00ad": "",
};

/** Scripts that are written without spaces between words, and Korean, which glues particles on. */
const UNSPACED =
  "[\\u0e00-\\u0eff\\u1780-\\u17ff\\u3005\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af" +
  "\\uf900-\\ufaff\\uff66-\\uff9f\\u{20000}-\\u{323af}]";
const WORD_START = "[\\p{Alphabetic}\\p{N}]";
const WORD_PART = "[\\p{Alphabetic}\\p{N}\\p{M}\\u00ad]";
const UNSPACED_RUN = `(?:(?=${UNSPACED})${WORD_PART})+`;
const SPACED_RUN = `(?:(?!${UNSPACED})${WORD_PART})+`;
const RUNS = new RegExp(`(?=${WORD_START})(?:(?<unspaced>${UNSPACED_RUN})|${SPACED_RUN})`, "gu");

const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");

export const isUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word);

export const byteLength = (text: string): number => new TextEncoder().encode(text).length;

/** Lower case without accents, and with single spaces. */
export const fold = (text: string): string =>
  text
    .split(WHITE_SPACE)
    .filter(Boolean)
    .join(" ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(EUROPEAN_ACCENTS, "")
    .normalize("NFC")
    .replace(BEYOND_ASCII, (letter) => PLAIN_LETTERS[letter] ?? letter);

/** `FULL_TIME`, `full-time` and `Full time` are one value. */
export const comparable = (value: string): string => fold(value.replace(SEPARATORS, " "));

/** `pt` for `pt-BR`. */
export const primaryLanguage = (tag: string): string | undefined =>
  PRIMARY_LANGUAGE.exec(tag.trim().toLowerCase())?.[0];

export type PlacedWord = [word: string, start: number];

function* characterPairs(run: string, runStart: number, singles: boolean): Generator<PlacedWord> {
  const characters = [...run];
  let start = runStart;
  for (const [position, character] of characters.entries()) {
    if (singles || characters.length === 1) yield [character, start];
    const next = characters[position + 1];
    if (next) yield [character + next, start];
    start += character.length;
  }
}

function isTooLong(word: string): boolean {
  // Look at the length first, which is much quicker than encoding.
  const mayBe = word.length * MOST_BYTES_PER_UNIT > LONGEST_WORD_BYTES;
  return mayBe && byteLength(word) > LONGEST_WORD_BYTES;
}

/**
 * The words of `text`. Unspaced scripts give each pair of neighbouring characters, and with
 * `singles` each character too.
 */
export function* words(text: string, singles: boolean): Generator<PlacedWord> {
  for (const { 0: run, index, groups } of text.matchAll(RUNS)) {
    if (groups?.unspaced) {
      yield* characterPairs(run, index, singles);
    } else if (!isTooLong(run)) {
      const withSigns = LETTER_WITH_SIGNS.exec(text.slice(index, index + "C++".length))?.[0];
      yield [withSigns ?? run, index];
    }
  }
}

export const queryWords = (text: string): string[] =>
  Array.from(words(text, false), ([word]) => word);

export function shortened(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most).join("").trimEnd()}…` : text;
}

/** A caller's value as JSON, cut so that an error stays short. */
export const quoted = (value: unknown): string => shortened(JSON.stringify(value), LONGEST_QUOTE);

export const oneOf = (choices: unknown[]): string =>
  `one of ${choices.map((one) => JSON.stringify(one)).join(", ")}`;

/** How many characters must be added, dropped, replaced or swapped with their neighbour. */
export function editDistance(a: string[], b: string[]): number {
  // The last rows of the table of distances between the starts of `a` and the starts of `b`.
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const [row, letter] of a.entries()) {
    const next = [row + 1];
    for (const [column, other] of b.entries()) {
      const dropped = (last[column + 1] as number) + 1;
      const added = (next[column] as number) + 1;
      const replaced = (last[column] as number) + (letter === other ? 0 : 1);
      const isSwap = letter === b[column - 1] && other === a[row - 1];
      const swapped = isSwap ? (older[column - 1] as number) + 1 : Infinity;
      next.push(Math.min(dropped, added, replaced, swapped));
    }
    older = last;
    last = next;
  }
  return last[b.length] as number;
}

function jaro(a: string[], b: string[]): number {
  if (a.length === 0 && b.length === 0) return 1;
  const reach = Math.max(Math.floor(Math.max(a.length, b.length) / 2) - 1, 0);
  const isTaken = b.map(() => false);
  const sharedInA: string[] = [];
  for (const [at, letter] of a.entries()) {
    const found = b.findIndex(
      (other, place) => other === letter && !isTaken[place] && Math.abs(place - at) <= reach,
    );
    if (found < 0) continue;
    isTaken[found] = true;
    sharedInA.push(letter);
  }
  const shared = sharedInA.length;
  if (shared === 0) return 0;
  const sharedInB = b.filter((_, at) => isTaken[at]);
  const misplaced = sharedInB.filter((letter, at) => letter !== sharedInA[at]).length;
  const swaps = Math.floor(misplaced / 2);
  return (shared / a.length + shared / b.length + (shared - swaps) / shared) / 3;
}

/** How alike two texts are, from 0 to 1. */
export function jaroWinkler(first: string, second: string): number {
  const a = [...first];
  const b = [...second];
  const likeness = jaro(a, b);
  if (likeness <= BONUS_THRESHOLD) return likeness;
  let prefix = 0;
  while (prefix < Math.min(MOST_BONUS_LETTERS, a.length) && a[prefix] === b[prefix]) prefix++;
  return likeness + BONUS_PER_LETTER * prefix * (1 - likeness);
}

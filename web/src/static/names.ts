// Names with signs between their words, and the pieces of one word. These rules are those of
// names.rs and pieces.rs in src/index/analysis.
import { byteLength, isUnspaced, LONGEST_WORD_BYTES, type PlacedWord } from "./text.ts";

/** A longer run is an address or a sentence. */
const MOST_WORDS = 6;

// How tightly a sign holds two words together. A name may hold tighter ones.
const NO_BOND = 0;
const SLASH = 1;
const HYPHEN = 2;
const DOT = 3;
const UNDERSCORE = 4;
const VERSION = 5;
const BONDS = new Map([
  ["_", UNDERSCORE],
  ["__", UNDERSCORE],
  [".", DOT],
  ["._", DOT],
  [".__", DOT],
  ["::", DOT],
  ["&", DOT],
  ["-", HYPHEN],
  ["\u2010", HYPHEN],
  ["\u2011", HYPHEN],
  ["/", SLASH],
]);

const APOSTROPHE = /^['’]$/;
const CAPITALISED = /^\p{Uppercase}/u;
const DOTTED_NUMBER = /^[\d.]*\.[\d.]*$/;
const V_BEFORE_A_VERSION = /^v(?=[\d.]*\.[\d.]*$)/i;
const EDGES_OF_PIECES = new RegExp(
  [
    "(?<=\\d)(?=\\p{Alphabetic})",
    "(?<=\\p{Alphabetic})(?=\\d)",
    "(?<=\\p{Lowercase})(?=\\p{Uppercase})",
    "(?<=\\p{Uppercase})(?=\\p{Uppercase}\\p{Lowercase}{2})",
  ].join("|"),
  "u",
);

export interface Name {
  /** The positions of its first and last words among those of the text. */
  first: number;
  last: number;
  /** Without signs, but for those between digits: 3.1 is not 31. */
  joined: string;
}

/** A word, with what stands between it and the one before. */
interface Link {
  word: string;
  sign: string;
  bond: number;
}

export const isVersion = (name: Name): boolean => DOTTED_NUMBER.test(name.joined);

export const digitsMeet = (left: string, right: string): boolean =>
  /\d$/.test(left) && /^\d/.test(right);

/** The word, divided where its letter case changes and around its digits. */
export const pieces = (word: string): string[] => word.split(EDGES_OF_PIECES);

function bondOf(left: string, sign: string, right: string): number {
  if (isUnspaced(left) || isUnspaced(right)) return NO_BOND;
  if (sign === "." && digitsMeet(left, right)) return VERSION;
  // Join O'Reilly and L'Oréal, but not we'll, which is no well.
  if (APOSTROPHE.test(sign) && CAPITALISED.test(right)) return DOT;
  return BONDS.get(sign) ?? NO_BOND;
}

function linksOf(text: string, words: PlacedWord[]): Link[] {
  return words.map(([word, start], position) => {
    const previous = words[position - 1];
    if (!previous) return { word, sign: "", bond: NO_BOND };
    const [left, leftStart] = previous;
    const sign = text.slice(leftStart + left.length, start);
    return { word, sign, bond: bondOf(left, sign, word) };
  });
}

function join(links: Link[]): string {
  let joined = "";
  for (const { word, sign } of links) {
    if (digitsMeet(joined, word)) joined += sign === "." ? "." : "-";
    joined += word;
  }
  return joined.replace(V_BEFORE_A_VERSION, "");
}

/** The names among the `words` of `text`, in the order of their first words. */
export function namesOf(text: string, words: PlacedWord[]): Name[] {
  const links = linksOf(text, words);
  const bondBefore = (position: number): number => links[position]?.bond ?? NO_BOND;
  const names: Name[] = [];
  for (let first = 0; first < links.length; first++) {
    let loosest = VERSION;
    for (let last = first + 1; last < first + MOST_WORDS; last++) {
      loosest = Math.min(loosest, bondBefore(last));
      // End where the run is held to its neighbour at least as tightly as to itself.
      if (loosest <= bondBefore(first)) break;
      if (bondBefore(last + 1) >= loosest) continue;
      const joined = join(links.slice(first, last + 1));
      if (byteLength(joined) <= LONGEST_WORD_BYTES) names.push({ first, last, joined });
    }
  }
  return names;
}

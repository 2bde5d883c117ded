// The words of a `query` with their terms, as search and lists both read them.
// It follows src/tools/query_words.rs.
import { fail } from "../call/outcome.ts";
import type { Context } from "./arguments.ts";
import type { Synonym } from "./data.ts";
import { termIn, terms } from "./language.ts";
import { type Name, namesOf } from "./names.ts";
import { words as placedWords } from "./text.ts";

const MOST_WORDS = 100;
const TWO_LETTERS = /^[a-z]{2}$/i;

export interface QueryWord {
  written: string;
  /** In all of the site's languages. */
  terms: string[];
  /** Those of the names that the word is in. */
  nameTerms: string[];
  synonyms: string[];
}

export interface QueryWords {
  words: QueryWord[];
  names: Name[];
}

/** Its own terms first, and each of them once. */
export const allTerms = (word: QueryWord): string[] => [
  ...new Set([...word.terms, ...word.nameTerms, ...word.synonyms]),
];

/** Takes `u.s.` for `US` alone, or a list of such jobs would have all that say "join us". */
export async function termsOfName(context: Context, joined: string): Promise<string[]> {
  return TWO_LETTERS.test(joined) ? [joined.toUpperCase()] : terms(context, joined);
}

/** `asked` has the term of each of the `words`. */
function addSynonyms(words: QueryWord[], asked: string[], group: Synonym[]): void {
  for (const member of group) {
    const spelling = member.words.join(" ");
    const others = group.filter((other) => other.words.join(" ") !== spelling);
    for (const start of asked.keys()) {
      const end = start + member.words.length;
      if (asked.slice(start, end).join(" ") !== spelling) continue;
      for (const word of words.slice(start, end)) {
        word.synonyms.push(...others.flatMap((other) => other.terms));
      }
    }
  }
}

export async function queryWordsOf(context: Context, text: string): Promise<QueryWords> {
  const placed = [...placedWords(text, false)];
  if (placed.length > MOST_WORDS) {
    fail(
      "invalid_argument",
      `query must have at most ${MOST_WORDS} words, got ${placed.length}; keep the telling ones`,
    );
  }
  const names = namesOf(text, placed);
  const toWord = async (written: string, position: number): Promise<QueryWord> => {
    const own = names.filter(({ first, last }) => first <= position && position <= last);
    const [ofWord, ...ofNames] = await Promise.all([
      terms(context, written),
      ...own.map(({ joined }) => termsOfName(context, joined)),
    ]);
    return { written, terms: ofWord, nameTerms: ofNames.flat(), synonyms: [] };
  };
  const words = await Promise.all(placed.map(([written], position) => toWord(written, position)));
  for (const [language, { synonyms }] of context.site.languageRules.entries()) {
    const asked = await Promise.all(words.map((word) => termIn(context, language, word.written)));
    for (const group of synonyms) addSynonyms(words, asked, group);
  }
  return { words, names };
}

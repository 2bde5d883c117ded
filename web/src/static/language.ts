// Which of the site's languages a call is about, and its words as terms of those.
// It follows src/tools/language.rs, and for stems and spellings src/index.
import { fail } from "../call/outcome.ts";
import type { Context } from "./arguments.ts";
import type { SiteFacts } from "./data.ts";
import { any, type Condition, key } from "./query.ts";
import { byteLength, editDistance, fold, oneOf, primaryLanguage, quoted } from "./text.ts";

const ANY_LANGUAGE = "any";
/** A word of up to this length is its own term. */
const LONGEST_UNSTEMMED_BYTES = 3;
/** A shorter word is one edit away from too many others. */
const SHORTEST_TO_RESPELL = 4;
const SHORTEST_FOR_TWO_EDITS = 8;
const LETTER = /\p{Alphabetic}/u;
const NOT_A_LETTER = /\P{Alphabetic}/u;

export const NO_LANGUAGE = key("@language=");

/** The languages to choose between, or none if the site has only one. */
export function languageChoices({ languages }: SiteFacts): string[] {
  const named = languages.filter(Boolean);
  return named.length > 1 ? named : [];
}

/** The `language` argument, else the tab's. `undefined` stands for all. */
export function chosenLanguage({ site, input, tab }: Context): string | undefined {
  const asked = input.language as string | undefined;
  const code = primaryLanguage(asked ?? tab.language);
  const isKnown = code !== undefined && [...site.languages, ANY_LANGUAGE].includes(code);
  if (asked !== undefined && !isKnown) {
    const known = [...site.languages.filter(Boolean), ANY_LANGUAGE];
    fail("invalid_argument", `language must be ${oneOf(known)}, got ${quoted(asked)}`);
  }
  return languageChoices(site).find((choice) => choice === code);
}

/** Includes pages and items that name no language: they may be in any. */
export const writtenIn = (code: string): Condition => any([key(`@language=${code}`), NO_LANGUAGE]);

const needsStemming = (word: string): boolean =>
  byteLength(word) > LONGEST_UNSTEMMED_BYTES && LETTER.test(word);

/** Folding spells out a few signs as several words, and a term has to fit one position. */
const withoutSpaces = (term: string): string => term.replaceAll(" ", "");

/** `file` is the stemmer's script, if the language has one. */
async function stemWith(file: string | null, word: string): Promise<string> {
  if (!file) return word;
  const address = new URL(file, import.meta.url).href;
  const stemmer: { stem(word: string): string } = await import(address);
  return stemmer.stem(word) || word;
}

/** A word's stem in each of the site's languages. Only one that the site lacks needs a stemmer. */
export async function stems({ build, site }: Context, word: string): Promise<string[]> {
  if (!needsStemming(word)) return site.languages.map(() => word);
  const known = await build.entry<string[]>(`stem/${word}`);
  return known ?? Promise.all(build.manifest.files.stemmers.map((file) => stemWith(file, word)));
}

/** The term of a word as people type it, in the language at this position among the site's. */
export async function termIn(context: Context, language: number, word: string): Promise<string> {
  return withoutSpaces((await stems(context, fold(word)))[language] ?? "");
}

/** The same for letters that are seldom a word of the site, which saves looking them up. */
export async function guessedTerm(
  { build }: Context,
  language: number,
  letters: string,
): Promise<string> {
  const folded = fold(letters);
  const stemmer = build.manifest.files.stemmers[language] ?? null;
  return withoutSpaces(needsStemming(folded) ? await stemWith(stemmer, folded) : folded);
}

/**
 * A word's terms. Stemmers need the accents that people leave out when they type, so an accented
 * word is stemmed both with and without them.
 */
export async function terms(context: Context, word: string): Promise<string[]> {
  const [plain, accented] = await Promise.all([
    stems(context, fold(word)),
    stems(context, word.toLowerCase().normalize("NFC")),
  ]);
  return [...new Set([...plain, ...accented.map(fold)].map(withoutSpaces))].sort();
}

/** The site's likeliest word for a mistyped, folded one: the nearest, then the commonest. */
export async function respell({ build }: Context, word: string): Promise<string | undefined> {
  const letters = [...word];
  if (letters.length < SHORTEST_TO_RESPELL || NOT_A_LETTER.test(word)) return undefined;
  const edits = letters.length < SHORTEST_FOR_TWO_EDITS ? 1 : 2;
  const lists = [];
  for (let length = letters.length - edits; length <= letters.length + edits; length++) {
    lists.push(build.entry<[spelling: string, uses: number][]>(`spellings/${length}`));
  }
  const candidates = (await Promise.all(lists))
    .flatMap((list) => list ?? [])
    .map(([spelling, uses]) => ({ spelling, uses, distance: editDistance(letters, [...spelling]) }))
    .filter(({ distance }) => distance <= edits);
  candidates.sort(
    (a, b) => a.distance - b.distance || b.uses - a.uses || (a.spelling < b.spelling ? -1 : 1),
  );
  return candidates[0]?.spelling;
}

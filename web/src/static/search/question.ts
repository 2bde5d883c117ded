// A query in the site's own words: which forms of its words the site has, and what each weighs.
// It follows src/tools/search/question.rs, which has the reasons.
import type { Context } from "../arguments.ts";
import { rarity } from "../index-reader.ts";
import { respell, terms } from "../language.ts";
import type { QueryWords } from "../query-words.ts";
import { fold } from "../text.ts";
import { askedFor, type Role } from "./asked.ts";
import { fragments, type Guess, type Language, splits, whole } from "./guesses.ts";
import { pageCount, placesOf, type Reading, type Sought } from "./page-index.ts";

const PAGES_OF_A_COMMON_WORD = 40;
const MOST_LOOSE_WORDS = 12;
const WEAK_WORD_SHARE = 0.5;
const WEIGHT_OF_A_TITLE = 1000;

/** A word on its way to being known. */
interface Lookup {
  spelling: string;
  role: Role;
  readings: Reading[];
  isRespelled: boolean;
  /** A question on any subject may have it. */
  isVague: boolean;
}

export type KnownWord = Lookup & Sought;

export interface Question {
  /** Those that the site has. */
  words: KnownWord[];
  /** Those of them that a hit should have. */
  telling: KnownWord[];
  /** The telling words that the site lacks. */
  unknown: Lookup[];
  pages: number;
}

/** Whether some word was respelled or dropped. */
export const isAmended = ({ unknown, words }: Question): boolean =>
  unknown.length > 0 || words.some((word) => word.isRespelled);

/** Adds the guesses that the site has to the word's readings. */
async function lookUp(context: Context, { readings }: Lookup, guesses: Guess[]): Promise<void> {
  const toReading = async (guess: Guess) => ({
    ...guess,
    places: await placesOf(context, guess.form),
  });
  for (const reading of await Promise.all(guesses.map(toReading))) {
    const form = JSON.stringify(reading.form);
    const isNew = readings.every((known) => JSON.stringify(known.form) !== form);
    if (isNew && reading.places.size > 0) readings.push(reading);
  }
}

/** `languages` are the likely ones, likeliest first. */
async function lookUpLoosely(context: Context, word: Lookup, languages: Language[]): Promise<void> {
  const { spelling, readings } = word;
  const [likeliest, ...others] = languages;
  if (!likeliest) return;
  const isRare = readings.every(({ places }) => places.size < PAGES_OF_A_COMMON_WORD);
  const guesses: Promise<Guess[]>[] = [];
  if (isRare || likeliest.joinsCompounds) guesses.push(fragments(context, spelling, likeliest));
  if (isRare && !spelling.includes(".")) {
    const smallWords = readings.length > 0 ? likeliest.smallWords : [];
    guesses.push(splits(context, spelling, { ...likeliest, smallWords }));
    for (const other of others) {
      if (other.joinsCompounds) guesses.push(fragments(context, spelling, other));
    }
  }
  await lookUp(context, word, (await Promise.all(guesses)).flat());
}

/** The chosen language, or else the site's, by how many of the query's words are small in each. */
function likelyLanguages({ site }: Context, query: QueryWords, chosen?: string): Language[] {
  const languages = site.languageRules.map((rules, position) => ({ ...rules, position }));
  if (chosen) return languages.filter(({ position }) => site.languages[position] === chosen);
  const written = query.words.map((word) => word.written.toLowerCase());
  const smallIn = ({ smallWords }: Language): number =>
    written.filter((word) => smallWords.includes(word)).length;
  return languages.sort((a, b) => smallIn(b) - smallIn(a));
}

async function lookUpRespelled(context: Context, word: Lookup): Promise<void> {
  const spelling = await respell(context, fold(word.spelling));
  if (spelling === undefined) return;
  word.spelling = spelling;
  word.isRespelled = true;
  await lookUp(context, word, whole(await terms(context, spelling), 1));
}

function weightOf({ role, readings, isVague }: Lookup, pages: number): number {
  if (role === "title") return WEIGHT_OF_A_TITLE;
  const uses = Math.max(1, ...readings.map(({ places, share }) => places.size * share));
  return rarity(uses, pages) * (role === "small" || isVague ? WEAK_WORD_SHARE : 1);
}

const isUnknown = (word: Lookup): boolean => word.readings.length === 0;

export async function questionOf(
  context: Context,
  text: string,
  query: QueryWords,
  chosenLanguage?: string,
): Promise<Question> {
  const languages = likelyLanguages(context, query, chosenLanguage);
  const { smallWords = [], vagueWords = [] } = languages[0] ?? {};
  const asked = await askedFor(context, text, query, smallWords);
  const lookups = await Promise.all(
    asked.map(async ({ spelling, role, guesses }) => {
      const isVague = vagueWords.includes(spelling.toLowerCase());
      const word: Lookup = { spelling, role, readings: [], isRespelled: false, isVague };
      await lookUp(context, word, guesses);
      return word;
    }),
  );
  const telling = lookups.filter(({ role }) => role === "telling");
  const loose = telling.slice(0, MOST_LOOSE_WORDS);
  await Promise.all(loose.map((word) => lookUpLoosely(context, word, languages)));
  const mistyped = telling.filter((word) => isUnknown(word) && !word.isVague);
  await Promise.all(
    mistyped.slice(0, MOST_LOOSE_WORDS).map((word) => lookUpRespelled(context, word)),
  );

  const pages = pageCount(context);
  const words = lookups
    .filter((word) => !isUnknown(word))
    .map((word) => ({
      ...word,
      weight: weightOf(word, pages),
      isRequired: telling.includes(word),
    }));
  return {
    words,
    telling: words.filter((word) => word.isRequired),
    unknown: telling.filter(isUnknown),
    pages,
  };
}

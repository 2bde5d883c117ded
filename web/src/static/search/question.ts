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
const SMALL_WORD_SHARE = 0.5;
const WEIGHT_OF_A_TITLE = 1000;

/** A word on its way to being known. */
interface Lookup {
  spelling: string;
  role: Role;
  readings: Reading[];
  isRespelled: boolean;
}

export type KnownWord = Lookup & Sought;

export interface Question {
  /** Those that the site has. */
  words: KnownWord[];
  /** Those of them that a hit should have. */
  telling: KnownWord[];
  /** The telling words that the site lacks. */
  unknown: string[];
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

async function lookUpLoosely(context: Context, word: Lookup, language: Language): Promise<void> {
  const { spelling, readings } = word;
  const isRare = readings.every(({ places }) => places.size < PAGES_OF_A_COMMON_WORD);
  const guesses = await Promise.all([
    isRare && !spelling.includes(".") ? splits(context, spelling, language) : [],
    isRare || language.joinsCompounds ? fragments(context, spelling, language) : [],
  ]);
  await lookUp(context, word, guesses.flat());
}

async function lookUpRespelled(context: Context, word: Lookup): Promise<void> {
  const spelling = await respell(context, fold(word.spelling));
  if (spelling === undefined) return;
  word.spelling = spelling;
  word.isRespelled = true;
  await lookUp(context, word, whole(await terms(context, spelling), 1));
}

function weightOf({ role, readings }: Lookup, pages: number): number {
  if (role === "title") return WEIGHT_OF_A_TITLE;
  const uses = Math.max(1, ...readings.map(({ places, share }) => places.size * share));
  return rarity(uses, pages) * (role === "small" ? SMALL_WORD_SHARE : 1);
}

const isUnknown = (word: Lookup): boolean => word.readings.length === 0;

export async function questionOf(
  context: Context,
  text: string,
  query: QueryWords,
  language: Language,
): Promise<Question> {
  const asked = await askedFor(context, text, query, language.smallWords);
  const lookups = await Promise.all(
    asked.map(async ({ spelling, role, guesses }) => {
      const word: Lookup = { spelling, role, readings: [], isRespelled: false };
      await lookUp(context, word, guesses);
      return word;
    }),
  );
  const telling = lookups.filter(({ role }) => role === "telling");
  const loose = telling.slice(0, MOST_LOOSE_WORDS);
  await Promise.all(loose.map((word) => lookUpLoosely(context, word, language)));
  const mistyped = telling.filter(isUnknown).slice(0, MOST_LOOSE_WORDS);
  await Promise.all(mistyped.map((word) => lookUpRespelled(context, word)));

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
    unknown: telling.filter(isUnknown).map((word) => word.spelling),
    pages,
  };
}

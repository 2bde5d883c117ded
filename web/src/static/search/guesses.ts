// The forms in which a page may have a word of the query, each with how much of a match it is.
// It follows src/tools/search/guesses.rs, which has the reasons.
import type { Context } from "../arguments.ts";
import type { LanguageRules } from "../data.ts";
import { guessedTerm, termIn } from "../language.ts";
import { pieces } from "../names.ts";
import { isUnspaced } from "../text.ts";
import { type Form, type Fragment, PART as PART_MARK } from "./wording.ts";

// The shares of a match, where the word as it was typed has 1.
export const SYNONYM = 0.9;
export const RESPACED = 0.8;
const PART = 0.5;
const ENDING = 0.5;
export const OTHER_SIGN = 0.25;
const INSIDE = 0.25;

const LONGEST_TO_SPLIT = 24;
const SHORTEST_HALF = 2;
const SHORTEST_NUMBER_TO_SPLIT = 5;
const FIRST_HALF_OF_ANY_COMPOUND = "barbar";
const LETTER = /\p{Alphabetic}/u;

type FragmentRule = Omit<Fragment, "letters"> & { shortest: number };

const WHERE_COMPOUNDS_ARE_JOINED: FragmentRule[] = [
  { side: "end", shortest: 3, margin: 3 },
  { side: "end", shortest: 5, margin: 2 },
  { side: "start", shortest: 3, margin: 3 },
  { side: "middle", shortest: 4, margin: 3 },
];
const ELSEWHERE: FragmentRule[] = [
  { side: "end", shortest: 4, margin: 4 },
  { side: "end", shortest: 5, margin: 3 },
];

export interface Guess {
  form: Form;
  share: number;
}

/** A language that a query may be in. */
export interface Language extends LanguageRules {
  /** Among the site's. */
  position: number;
}

export const whole = (terms: string[], share: number): Guess[] =>
  terms.map((form) => ({ form, share }));

/** The terms as whole words, and as parts of longer ones. */
export function wholeOrPart(terms: string[], share: number): Guess[] {
  const parts = terms.map((term) => PART_MARK + term);
  return [...whole(terms, share), ...whole(parts, share * PART)];
}

/** The word written as several, of which the first is none of the language's small words. */
export function splits(context: Context, word: string, language: Language): Promise<Guess[]> {
  const phrases = [pieces(word)].filter((words) => words.length > 1);
  const letters = [...word];
  const isShortNumber = letters.length < SHORTEST_NUMBER_TO_SPLIT && !LETTER.test(word);
  if (letters.length <= LONGEST_TO_SPLIT && !isShortNumber) {
    for (let edge = SHORTEST_HALF; edge <= letters.length - SHORTEST_HALF; edge++) {
      const first = letters.slice(0, edge).join("");
      if (language.smallWords.includes(first.toLowerCase())) continue;
      phrases.push([first, word.slice(first.length)]);
    }
  }
  const termOf = (half: string) => guessedTerm(context, language.position, half);
  const guess = async (words: string[]): Promise<Guess> => ({
    form: await Promise.all(words.map(termOf)),
    share: RESPACED,
  });
  return Promise.all(phrases.map(guess));
}

/** The word within compounds. */
export async function fragments(
  context: Context,
  word: string,
  { position, joinsCompounds }: Language,
): Promise<Guess[]> {
  const alone = await termIn(context, position, word);
  if (![...alone].every((letter) => LETTER.test(letter) && !isUnspaced(letter))) return [];
  const inCompound = await guessedTerm(context, position, FIRST_HALF_OF_ANY_COMPOUND + word);
  const atEnd = inCompound.slice(FIRST_HALF_OF_ANY_COMPOUND.length);
  const guesses: Guess[] = [];
  for (const rule of joinsCompounds ? WHERE_COMPOUNDS_ARE_JOINED : ELSEWHERE) {
    const { side, shortest, margin } = rule;
    const isEnding = side === "end";
    for (const letters of isEnding ? [alone, atEnd] : [alone]) {
      if ([...letters].length < shortest) continue;
      guesses.push({ form: { letters, side, margin }, share: isEnding ? ENDING : INSIDE });
    }
  }
  return guesses;
}

// Whether a question is about the site at all.
// It follows src/tools/search/subject.rs, which has the reasons.
import { rarity } from "../index-reader.ts";
import { isUnspaced } from "../text.ts";
import { bestIn, type Layout, type MatchedSection, placesIn, repeatsIn } from "./layout.ts";
import type { KnownWord, Question } from "./question.ts";

const LEAST_EVIDENCE = 0.6;
const LIGHTEST_WORD = 1;
const HEAVIEST_WORD = 3;
const IN_TITLE = 2;
const IN_PASSING = 0.5;
const ELSEWHERE = 0.35;
const PAGES_OF_A_FULL_VOCABULARY = 200;
const LEAST_DOUBT = 0.3;
const DOUBT_OF_A_PAIR = 0.25;
const SHORTEST_SURE_RESPELLING = 6;

const clamped = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

const bounded = (weight: number): number => clamped(weight, LIGHTEST_WORD, HEAVIEST_WORD);

function isAGuess(word: KnownWord, { unknown }: Question): boolean {
  const isShort = [...word.spelling].length < SHORTEST_SURE_RESPELLING;
  return word.isRespelled && (isShort || unknown.length > 0);
}

function isForgiven(layout: Layout, question: Question): boolean {
  const guesses = question.telling.filter((word) => isAGuess(word, question)).length;
  if (question.unknown.length === 0) return guesses <= 1;
  const namesThePage = question.telling.some((word) => layout.title.has(word));
  return question.unknown.length === 1 && guesses === 0 && namesThePage;
}

/** The share of the evidence that speaks for the section, with the page's title. */
function evidence(section: MatchedSection | undefined, layout: Layout, question: Question): number {
  const { pages, unknown, telling } = question;
  const fullness = Math.log(pages) / Math.log(PAGES_OF_A_FULL_VOCABULARY);
  const doubt = clamped(fullness, LEAST_DOUBT, 1) * bounded(rarity(1, pages));

  let inFavour = 0;
  let against = 0;
  for (const spelling of unknown) against += isUnspaced(spelling) ? doubt * DOUBT_OF_A_PAIR : doubt;
  for (const word of telling) {
    const weight = bounded(word.weight);
    let inSection = section ? bestIn(section, word) : 0;
    const isInPassing = repeatsIn(layout, word) <= 1 && !section?.heading.has(word);
    if (pages >= PAGES_OF_A_FULL_VOCABULARY && isInPassing) inSection *= IN_PASSING;
    const found = Math.max(inSection, IN_TITLE * layout.title.best(word));
    if (isAGuess(word, question)) against += doubt;
    else if (found > 0) inFavour += weight * found;
    else against += weight * ELSEWHERE;
  }
  return inFavour / (inFavour + against);
}

/** Whether this page shows that the question is about the site. */
export function showsSubject(layout: Layout, hasEveryWord: boolean, question: Question): boolean {
  if (hasEveryWord && isForgiven(layout, question)) return true;
  return placesIn(layout).some((section) => evidence(section, layout, question) >= LEAST_EVIDENCE);
}

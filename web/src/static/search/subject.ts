// Whether a question is about the site at all.
// It follows src/tools/search/subject.rs, which has the reasons.
import { rarity } from "../index-reader.ts";
import { isUnspaced } from "../text.ts";
import type { Layout, MatchedSection, Stretch } from "./layout.ts";
import type { KnownWord, Question } from "./question.ts";

const LEAST_EVIDENCE = 0.6;
const LIGHTEST_WORD = 1;
const HEAVIEST_WORD = 3;
const IN_TITLE = 2;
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

/** Whether one section has several words, or the title or a heading has any. */
function hasThemTogether({ title, sections }: Layout, { telling }: Question): boolean {
  const countIn = (stretch: Stretch): number => telling.filter((word) => stretch.has(word)).length;
  const hasThem = ({ heading, text }: MatchedSection) => countIn(heading) > 0 || countIn(text) > 1;
  return countIn(title) > 0 || sections.some(hasThem);
}

function isForgiven(layout: Layout, question: Question): boolean {
  const guesses = question.telling.filter((word) => isAGuess(word, question)).length;
  if (question.unknown.length === 0) return guesses <= 1;
  return question.unknown.length === 1 && guesses === 0 && hasThemTogether(layout, question);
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
    const inSection = section ? Math.max(section.heading.best(word), section.text.best(word)) : 0;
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
  const withTitleAlone = [...layout.sections, undefined];
  return withTitleAlone.some((section) => evidence(section, layout, question) >= LEAST_EVIDENCE);
}

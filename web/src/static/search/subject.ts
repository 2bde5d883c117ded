// Whether a question is about the site at all.
// It follows src/tools/search/subject.rs, which has the reasons.
import { rarity } from "../index-reader.ts";
import { isUnspaced } from "../text.ts";
import type { Layout, MatchedSection } from "./layout.ts";
import type { KnownWord, Question } from "./question.ts";

const LEAST_EVIDENCE = 0.6;
const LIGHTEST_WORD = 1;
const HEAVIEST_WORD = 3;
const IN_TITLE = 2;
const ELSEWHERE = 0.25;
const PAGES_OF_A_FULL_VOCABULARY = 200;
const LEAST_DOUBT = 0.3;
const DOUBT_OF_A_PAIR = 0.25;
const SHORTEST_SURE_RESPELLING = 6;

const clamped = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

const bounded = (weight: number): number => clamped(weight, LIGHTEST_WORD, HEAVIEST_WORD);

const isAGuess = (word: KnownWord): boolean =>
  word.isRespelled && [...word.spelling].length < SHORTEST_SURE_RESPELLING;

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
    if (isAGuess(word)) against += doubt;
    else if (found > 0) inFavour += weight * found;
    else against += weight * ELSEWHERE;
  }
  return inFavour / (inFavour + against);
}

/** Whether this page shows that the question is about the site. */
export function showsSubject(layout: Layout, hasEveryWord: boolean, question: Question): boolean {
  const doubtful = question.unknown.length + question.words.filter(isAGuess).length;
  if (hasEveryWord && doubtful <= 1) return true;
  const withTitleAlone = [...layout.sections, undefined];
  return withTitleAlone.some((section) => evidence(section, layout, question) >= LEAST_EVIDENCE);
}

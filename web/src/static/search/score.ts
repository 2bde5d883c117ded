// How well a page answers a question. It follows src/tools/search/score.rs, which has the reasons.
import {
  bestIn,
  hasEveryWordIn,
  type Layout,
  type MatchedSection,
  repeatsIn,
  type Stretch,
  sum,
} from "./layout.ts";
import { LENGTH_EFFECT, SATURATION, TITLE_BONUS } from "./page-index.ts";
import type { KnownWord, Question } from "./question.ts";

const USUAL_PAGE = 1000;
const USUAL_SECTION = 150;
const SECTION_SATURATION = 2;
const IN_HEADING = 2;
const IN_TITLE = 1;
const CLOSENESS_BONUS = 0.2;
const FURTHEST_NEIGHBOUR = 8;
const HEADING_BONUS = 0.2;
const MOST_KEYWORDS = 3;
const EVERY_KEYWORD_BONUS = 0.4;
const LISTING_SHARE = 0.7;

const saturated = (amount: number, half: number): number => amount / (amount + half);

const lengthFactor = (words: number, usual: number): number =>
  1 - LENGTH_EFFECT + (LENGTH_EFFECT * words) / usual;

const weightedSum = ({ words }: Question, ofWord: (word: KnownWord) => number): number =>
  sum(words.map((word) => word.weight * ofWord(word)));

function pageScore(layout: Layout, question: Question, meanLength: number): number {
  const factor = lengthFactor(layout.length, Math.min(USUAL_PAGE, meanLength));
  return weightedSum(question, (word) => {
    const repeats = repeatsIn(layout, word) / factor;
    return saturated(repeats, SATURATION) + TITLE_BONUS * layout.title.best(word);
  });
}

/** For each word, how near it comes to other words of the question, and how often. */
function closenessIn(stretches: Stretch[]): Map<KnownWord, number> {
  const closeness = new Map<KnownWord, number>();
  function add(own: KnownWord, other: KnownWord, nearness: number): void {
    const worth = Math.min(other.weight / own.weight, 1);
    closeness.set(own, (closeness.get(own) ?? 0) + nearness * worth);
  }
  for (const { matches } of stretches) {
    for (const [at, second] of matches.entries()) {
      const first = matches[at - 1];
      if (!first || first.word === second.word) continue;
      const distance = Math.max(second.position - first.position, 1);
      if (distance > FURTHEST_NEIGHBOUR) continue;
      add(first.word, second.word, 1 / distance ** 2);
      add(second.word, first.word, 1 / distance ** 2);
    }
  }
  return closeness;
}

function sectionScore(
  section: MatchedSection,
  layout: Layout,
  question: Question,
  meanLength: number,
): number {
  const { heading, text } = section;
  const { title } = layout;
  const hasEveryKeyword =
    question.telling.length <= MOST_KEYWORDS && hasEveryWordIn(section, layout, question);
  const factor = lengthFactor(heading.length + text.length, Math.min(USUAL_SECTION, meanLength));
  const closeness = closenessIn([heading, text]);
  return weightedSum(question, (word) => {
    const repeats =
      text.repeats(word) / factor + IN_HEADING * heading.best(word) + IN_TITLE * title.best(word);
    const near = saturated(closeness.get(word) ?? 0, 1);
    const score = saturated(repeats, SECTION_SATURATION) + CLOSENESS_BONUS * near;
    if (!hasEveryKeyword) return score;
    return score + EVERY_KEYWORD_BONUS * Math.max(bestIn(section, word), title.best(word));
  });
}

/** Rewards a heading for the words that it has, by how little else it says. */
function headingScore(heading: Stretch, question: Question): number {
  const positions = new Set(heading.matches.map(({ position }) => position));
  const filled = positions.size / Math.max(heading.length, 1);
  return HEADING_BONUS * filled * weightedSum(question, (word) => heading.best(word));
}

/** `meanLength` is that of the candidates, in words. */
export function scoreOf(layout: Layout, question: Question, meanLength: number): number {
  const { title, sections } = layout;
  const headings = [title, ...sections.map(({ heading }) => heading)];
  const bestSection = Math.max(
    0,
    ...sections.map((one) => sectionScore(one, layout, question, meanLength)),
  );
  const bestHeading = Math.max(...headings.map((heading) => headingScore(heading, question)));
  const score = pageScore(layout, question, meanLength) + bestSection + bestHeading;
  return layout.isListing ? score * LISTING_SHARE : score;
}

// How well a page answers a question. It follows src/tools/search/score.rs, which has the reasons.
import { type Layout, type MatchedSection, type Stretch, sum } from "./layout.ts";
import { LENGTH_EFFECT, SATURATION, TITLE_BONUS } from "./page-index.ts";
import type { KnownWord, Question } from "./question.ts";

const USUAL_PAGE = 1000;
const USUAL_SECTION = 150;
const SECTION_SATURATION = 2;
const IN_HEADING = 2;
const IN_TITLE = 1;
const CLOSENESS_BONUS = 0.2;
const FURTHEST_NEIGHBOUR = 8;
const WHOLE_HEADING_BONUS = 0.3;
const LISTING_SHARE = 0.7;

const saturated = (amount: number, half: number): number => amount / (amount + half);

const lengthFactor = (words: number, usual: number): number =>
  1 - LENGTH_EFFECT + (LENGTH_EFFECT * words) / usual;

const weightedSum = ({ words }: Question, ofWord: (word: KnownWord) => number): number =>
  sum(words.map((word) => word.weight * ofWord(word)));

function pageScore({ length, sections, title }: Layout, question: Question): number {
  const factor = lengthFactor(length, USUAL_PAGE);
  return weightedSum(question, (word) => {
    const repeats = sum(sections.map((one) => one.heading.repeats(word) + one.text.repeats(word)));
    return saturated(repeats / factor, SATURATION) + TITLE_BONUS * title.best(word);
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

function sectionScore(section: MatchedSection, title: Stretch, question: Question): number {
  const { heading, text } = section;
  const factor = lengthFactor(heading.length + text.length, USUAL_SECTION);
  const closeness = closenessIn([heading, text]);
  return weightedSum(question, (word) => {
    const repeats =
      text.repeats(word) / factor + IN_HEADING * heading.best(word) + IN_TITLE * title.best(word);
    const near = saturated(closeness.get(word) ?? 0, 1);
    return saturated(repeats, SECTION_SATURATION) + CLOSENESS_BONUS * near;
  });
}

/** Rewards a heading that has every word, by how little else it says. */
function headingScore(heading: Stretch, question: Question): number {
  if (!question.telling.every((word) => heading.has(word))) return 0;
  const positions = new Set(heading.matches.map(({ position }) => position));
  const filled = positions.size / Math.max(heading.length, 1);
  return WHOLE_HEADING_BONUS * filled * weightedSum(question, (word) => heading.best(word));
}

export function scoreOf(layout: Layout, question: Question): number {
  const { title, sections } = layout;
  const headings = [title, ...sections.map(({ heading }) => heading)];
  const bestSection = Math.max(0, ...sections.map((one) => sectionScore(one, title, question)));
  const bestHeading = Math.max(...headings.map((heading) => headingScore(heading, question)));
  const score = pageScore(layout, question) + bestSection + bestHeading;
  return layout.isListing ? score * LISTING_SHARE : score;
}

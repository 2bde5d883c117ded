// The place in a page that best answers a question.
// It follows src/tools/search/focus.rs, which has the reasons.
import {
  type Layout,
  type Match,
  type MatchedSection,
  Stretch,
  sectionHas,
  sum,
} from "./layout.ts";
import type { KnownWord, Question } from "./question.ts";

const SHOWN_WORDS = 20;
const ANYWHERE_IN_TEXT = 0.5;
const IN_HEADING = 1.5;
const REPEATS = 0.05;
const TITLE_WORD_SHARE = 0.25;

export interface Focus {
  /** Its number among the page's passages. */
  section: number;
  /** Counts the words of its text. A definition has none, since its heading is quoted. */
  position?: number;
}

/** Only the telling words have one. */
type Weights = Map<KnownWord, number>;

function firstBest<T extends { score: number }>(scored: T[]): T | undefined {
  let best: T | undefined;
  for (const next of scored) {
    if (!best || next.score > best.score) best = next;
  }
  return best;
}

function weightOf(word: KnownWord, { sections, sectionCount, title }: Layout): number {
  const spread = sections.filter((section) => sectionHas(section, word)).length;
  const weight = Math.log1p(sectionCount / Math.max(spread, 1));
  return title.has(word) ? weight * TITLE_WORD_SHARE : weight;
}

/** The sum of the words' weights, each by the share of its best match. */
function weigh(matches: Match[], weights: Weights): number {
  const stretch = new Stretch(0, matches);
  return sum([...weights].map(([word, weight]) => stretch.best(word) * weight));
}

/** The greatest weight of words that are near each other, and the position of the first. */
function bestExcerpt(matches: Match[], weights: Weights): { score: number; position: number } {
  let end = 0;
  const excerpts = matches.map(({ position }, first) => {
    while ((matches[end]?.position ?? Infinity) < position + SHOWN_WORDS) end++;
    return { score: weigh(matches.slice(first, end), weights), position };
  });
  return firstBest(excerpts) ?? { score: 0, position: 0 };
}

function scored(
  { number, heading, text }: MatchedSection,
  weights: Weights,
  title: Stretch,
): Focus & { score: number } {
  const telling = text.matches.filter(({ word }) => weights.has(word));
  const { score: closeness, position } = bestExcerpt(telling, weights);
  const beyondTitle = heading.matches.filter(({ word }) => !title.has(word));
  const inText = weigh(telling, weights);
  const inHeading = weigh(beyondTitle, weights);
  const repeats = Math.log1p(telling.length);
  const score = closeness + ANYWHERE_IN_TEXT * inText + IN_HEADING * inHeading + REPEATS * repeats;
  return { section: number, position, score };
}

/** `undefined` when the page as a whole is the answer. */
export function focusOf(layout: Layout, { telling }: Question): Focus | undefined {
  if (layout.definition !== undefined) return { section: layout.definition };
  if (telling.every((word) => layout.title.has(word))) return undefined;
  const weights: Weights = new Map(telling.map((word) => [word, weightOf(word, layout)]));
  const best = firstBest(layout.sections.map((one) => scored(one, weights, layout.title)));
  return best && best.score > 0 ? best : undefined;
}

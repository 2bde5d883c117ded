// The hits of a question. It follows src/tools/search/ranking.rs, which has the reasons.
import type { Context } from "../arguments.ts";
import type { Condition } from "../query.ts";
import { hasEveryWordIn, type Layout, layoutOf, placesIn, sum } from "./layout.ts";
import { findPages, hasWord, type Marks } from "./page-index.ts";
import { isAmended, type Question } from "./question.ts";
import { scoreOf } from "./score.ts";
import { Subject } from "./subject.ts";

const CANDIDATES = 40;
const LEAST_SHARE = 0.45;
const LEAST_SHARE_OF_A_SURE_HIT = 0.9;
const FEWEST_WORDS_OF_A_SURE_HIT = 5;

// A page with a greater one comes first, whatever its score.
const PLAIN = 0;
const VERBATIM = 1;
const NAMED = 2;

interface Hit {
  page: number;
  layout: Layout;
  isComplete: boolean;
  score: number;
  exactness: number;
}

export const hasEveryWord = (page: number, { telling }: Question): boolean =>
  telling.every((word) => hasWord(page, word));

function exactnessOf(layout: Layout): number {
  if (layout.isTitled || layout.definition !== undefined) return NAMED;
  return layout.isVerbatim ? VERBATIM : PLAIN;
}

/** What a page that lacks a word must score, to be worth its tokens after the first hit. */
function leastScore({ layout, score, exactness }: Hit, question: Question): number {
  const hasManyWords =
    question.telling.length >= FEWEST_WORDS_OF_A_SURE_HIT &&
    !isAmended(question) &&
    placesIn(layout).some((section) => hasEveryWordIn(section, layout, question));
  const isSure = hasManyWords || exactness === NAMED;
  return (isSure ? LEAST_SHARE_OF_A_SURE_HIT : LEAST_SHARE) * score;
}

/** The numbers of the pages, best first. */
export async function ranked(
  context: Context,
  question: Question,
  marks: Marks,
  conditions: Condition[],
): Promise<number[]> {
  const found = await findPages(context, question.words, conditions);
  const candidates = found
    .slice(0, CANDIDATES)
    .map((page) => ({ page, layout: layoutOf(page, marks, question) }));
  const meanLength = sum(candidates.map(({ layout }) => layout.length)) / candidates.length;
  const hits = candidates.map(
    ({ page, layout }): Hit => ({
      page,
      layout,
      isComplete: hasEveryWord(page, question),
      score: scoreOf(layout, question, meanLength),
      exactness: exactnessOf(layout),
    }),
  );
  const subject = new Subject(question, meanLength);
  if (!hits.some((hit) => subject.isShownBy(hit.layout))) return [];

  hits.sort((a, b) => b.exactness - a.exactness || b.score - a.score || a.page - b.page);
  const least = leastScore(hits[0] as Hit, question);
  const leading = hits.filter((hit) => hit.isComplete || hit.score >= least);
  const following = found.slice(CANDIDATES).filter((page) => hasEveryWord(page, question));
  return [...leading.map(({ page }) => page), ...following];
}

// The hits of a question. It follows src/tools/search/ranking.rs, which has the reasons.
import type { Context } from "../arguments.ts";
import type { Condition } from "../query.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { findPages, hasWord, type Marks } from "./page-index.ts";
import type { Question } from "./question.ts";
import { scoreOf } from "./score.ts";
import { showsSubject } from "./subject.ts";

const CANDIDATES = 40;
const LEAST_SHARE_OF_BEST = 0.45;

// A page with a greater one comes first, whatever its score.
const PLAIN = 0;
const VERBATIM = 1;
const NAMED = 2;

export const hasEveryWord = (page: number, { telling }: Question): boolean =>
  telling.every((word) => hasWord(page, word));

function exactnessOf(layout: Layout): number {
  if (layout.isTitled || layout.definition !== undefined) return NAMED;
  return layout.isVerbatim ? VERBATIM : PLAIN;
}

/** The numbers of the pages, best first. */
export async function ranked(
  context: Context,
  question: Question,
  marks: Marks,
  conditions: Condition[],
): Promise<number[]> {
  const found = await findPages(context, question.words, conditions);
  const hits = found.slice(0, CANDIDATES).map((page) => {
    const layout = layoutOf(page, marks, question);
    const isComplete = hasEveryWord(page, question);
    const score = scoreOf(layout, question);
    return { page, layout, isComplete, score, exactness: exactnessOf(layout) };
  });
  if (!hits.some((hit) => showsSubject(hit.layout, hit.isComplete, question))) return [];

  const best = Math.max(...hits.map(({ score }) => score));
  const leading = hits.filter((hit) => hit.isComplete || hit.score >= LEAST_SHARE_OF_BEST * best);
  leading.sort((a, b) => b.exactness - a.exactness || b.score - a.score || a.page - b.page);
  const following = found.slice(CANDIDATES).filter((page) => hasEveryWord(page, question));
  return [...leading.map(({ page }) => page), ...following];
}

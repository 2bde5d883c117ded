// `search_site`: the pages that best answer a query. It follows src/tools/search, file by file.
import { fail } from "../../call/outcome.ts";
import type { Input } from "../../types.ts";
import type { Context } from "../arguments.ts";
import { windowOf } from "../budget.ts";
import type { PageText } from "../data.ts";
import { chosenLanguage, writtenIn } from "../language.ts";
import { queryWordsOf } from "../query-words.ts";
import { quoted, shortened } from "../text.ts";
import { excerptOf } from "./excerpt.ts";
import { focusOf } from "./focus.ts";
import { layoutOf } from "./layout.ts";
import { marksOf } from "./page-index.ts";
import { isAmended, type Question, questionOf } from "./question.ts";
import { hasEveryWord, ranked } from "./ranking.ts";

const LONGEST_TITLE = 150;
const LONGEST_SEARCHED = 100;

/** Tells the agent if the first hit lacks a word, and which were used if it has all those. */
function notesOnWords(first: number, question: Question): Input {
  if (!hasEveryWord(first, question)) return { relaxed: true };
  if (!isAmended(question)) return {};
  const used = question.telling.map((word) => word.spelling).join(" ");
  return { relaxed: true, searched: shortened(used, LONGEST_SEARCHED) };
}

export async function search(context: Context): Promise<Input> {
  const { build, input } = context;
  const text = input.query as string;
  if (!text.trim()) {
    fail("invalid_argument", `query must hold the words to look for, got ${quoted(text)}`);
  }
  const chosen = chosenLanguage(context);
  const words = await queryWordsOf(context, text);
  if (words.words.length === 0) return { total: 0, items: [] };

  const [question, marks] = await Promise.all([
    questionOf(context, text, words, chosen),
    marksOf(context),
  ]);
  const isComplete = (page: number): boolean => hasEveryWord(page, question);
  const found = await ranked(context, question, marks, chosen ? [writtenIn(chosen)] : []);
  const notes: Input = {};
  if (chosen) {
    notes.language = chosen;
    if (!found.some(isComplete)) {
      const elsewhere = (await ranked(context, question, marks, [])).filter(isComplete).length;
      if (elsewhere > 0) notes.skipped = { other_language: elsewhere };
    }
  }
  if (found[0] !== undefined) Object.assign(notes, notesOnWords(found[0], question));

  async function toRow(number: number): Promise<Input> {
    const page = (await build.entry<PageText>(`text/${number}`)) as PageText;
    const excerpt = excerptOf(page, focusOf(layoutOf(number, marks, question), question));
    const path = excerpt.anchor === undefined ? page.path : `${page.path}#${excerpt.anchor}`;
    return { path, title: shortened(page.title, LONGEST_TITLE), excerpt: excerpt.text };
  }
  return windowOf(input, "items", found, toRow, notes);
}

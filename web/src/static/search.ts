// `search_site`: all words if possible, else respelled ones, else fewer. It follows src/tools/search.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Context } from "./arguments.ts";
import { windowOf } from "./budget.ts";
import type { PageText } from "./data.ts";
import { bestExcerpt } from "./excerpt.ts";
import { type Condition, IndexReader, type Word } from "./index-reader.ts";
import { chosenLanguage, respell, terms, writtenIn } from "./language.ts";
import { fold, queryWords, quoted, shortened } from "./text.ts";

const LONGEST_TITLE = 150;
const MOST_WORDS = 100;
const MOST_LOOSENED = 16;

export function wordsOf(query: string): string[] {
  const words = queryWords(query);
  if (words.length > MOST_WORDS) {
    fail(
      "invalid_argument",
      `query must have at most ${MOST_WORDS} words, got ${words.length}; keep the telling ones`,
    );
  }
  return words;
}

type Written = Word & { text: string };

/** Loosens the words until they find something, and says what was searched for in the end. */
async function relax(
  context: Context,
  pages: IndexReader,
  given: Written[],
  conditions: Condition[],
): Promise<[Written[], Input]> {
  const finds = async (words: Word[]) => (await pages.count({ words, conditions })) > 0;
  const mend = async (word: Written): Promise<Written[]> => {
    if (await finds([word])) return [word];
    const text = await respell(context, fold(word.text));
    const mended =
      text === undefined ? [] : [{ text, terms: await terms(context, text), required: true }];
    return mended.length > 0 && (await finds(mended)) ? mended : [];
  };
  const kept = (
    await Promise.all(
      given
        .filter((word) => word.required)
        .slice(0, MOST_LOOSENED)
        .map(mend),
    )
  ).flat();
  if (kept.length === 0) return [given, {}];
  // Any word will do now. Scores put the pages with the most and the rarest ones first.
  if (!(await finds(kept)))
    return [kept.map((word) => ({ ...word, required: false })), { relaxed: true }];
  return [
    kept,
    { relaxed: true, searched: shortened(kept.map((word) => word.text).join(" "), 100) },
  ];
}

export async function search(context: Context): Promise<Input> {
  const { build, site, input } = context;
  const text = input.query as string;
  if (!text.trim())
    fail("invalid_argument", `query must hold the words to look for, got ${quoted(text)}`);
  const language = chosenLanguage(context);
  const written = wordsOf(text);
  if (written.length === 0) return { total: 0, items: [] };
  const stopWords = site.stopWords[language ? site.languages.indexOf(language) : 0];
  const isStopWord = (word: string) => stopWords?.includes(word.toLowerCase());
  const toWord = async (text: string) => ({
    text,
    terms: await terms(context, text),
    required: written.every(isStopWord) || !isStopWord(text),
  });
  let words: Written[] = await Promise.all(written.map(toWord));

  const pages = new IndexReader(context, "@pages");
  const conditions = language ? [writtenIn(language)] : [];
  let notes: Input = {};
  if ((await pages.count({ words, conditions })) === 0) {
    const elsewhere = await pages.count({ words, conditions: [] });
    if (elsewhere > 0) notes = { skipped: { other_language: elsewhere } };
    else [words, notes] = await relax(context, pages, words, conditions);
  }
  const toRow = async (number: number) => {
    const page = (await build.entry<PageText>(`text/${number}`)) as PageText;
    const { anchor, text } = await bestExcerpt(context, page, words);
    const path = anchor === undefined ? page.path : `${page.path}#${anchor}`;
    return { path, title: shortened(page.title, LONGEST_TITLE), excerpt: text };
  };
  return windowOf(input, "items", await pages.find({ words, conditions }, "relevance"), toRow, {
    language,
    ...notes,
  });
}

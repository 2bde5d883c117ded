// `search_site`: all words if possible, else respelled ones, else fewer.
// It follows src/tools/search.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Context } from "./arguments.ts";
import { windowOf } from "./budget.ts";
import type { PageText } from "./data.ts";
import { bestExcerpt } from "./excerpt.ts";
import { IndexReader } from "./index-reader.ts";
import { chosenLanguage, respell, terms, writtenIn } from "./language.ts";
import type { Condition, Word } from "./query.ts";
import { fold, queryWords, quoted, shortened } from "./text.ts";

const LONGEST_TITLE = 150;
const LONGEST_SEARCHED = 100;
const MOST_WORDS = 100;
/** Further words are dropped from a relaxed query, since the index is asked about each. */
const MOST_RELAXED_WORDS = 16;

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

interface SpelledWord extends Word {
  spelling: string;
}

/**
 * Stop words are optional, unless the query has no others. They are those of the chosen language,
 * or else of the site's commonest.
 */
function toWords(
  context: Context,
  written: string[],
  language: string | undefined,
): Promise<SpelledWord[]> {
  const { site } = context;
  const stopWords = site.stopWords[language ? site.languages.indexOf(language) : 0] ?? [];
  const isStopWord = (word: string) => stopWords.includes(word.toLowerCase());
  const onlyStopWords = written.every(isStopWord);
  const toWord = async (spelling: string) => ({
    spelling,
    terms: await terms(context, spelling),
    required: onlyStopWords || !isStopWord(spelling),
  });
  return Promise.all(written.map(toWord));
}

/** Loosens the words until they find something, with the notes that tell the agent so. */
async function relax(
  context: Context,
  pages: IndexReader,
  given: SpelledWord[],
  conditions: Condition[],
): Promise<{ words: SpelledWord[]; notes: Input }> {
  const finds = async (words: Word[]) => (await pages.count({ words, conditions })) > 0;
  /** The word or its respelling, if either finds something alone. */
  async function usable(word: SpelledWord): Promise<SpelledWord | undefined> {
    if (await finds([word])) return word;
    const spelling = await respell(context, fold(word.spelling));
    if (spelling === undefined) return undefined;
    const respelled = { spelling, terms: await terms(context, spelling), required: true };
    return (await finds([respelled])) ? respelled : undefined;
  }

  const required = given.filter((word) => word.required).slice(0, MOST_RELAXED_WORDS);
  const tried = await Promise.all(required.map(usable));
  const words = tried.filter((word) => word !== undefined);
  if (words.length === 0) return { words: given, notes: {} };
  if (await finds(words)) {
    const searched = shortened(words.map((word) => word.spelling).join(" "), LONGEST_SEARCHED);
    return { words, notes: { relaxed: true, searched } };
  }
  // Let any one word do: scores put the pages with the most and the rarest words first.
  return { words: words.map((word) => ({ ...word, required: false })), notes: { relaxed: true } };
}

async function toRow(context: Context, number: number, words: Word[]): Promise<Input> {
  const page = (await context.build.entry<PageText>(`text/${number}`)) as PageText;
  const { anchor, text } = await bestExcerpt(context, page, words);
  const path = anchor === undefined ? page.path : `${page.path}#${anchor}`;
  return { path, title: shortened(page.title, LONGEST_TITLE), excerpt: text };
}

export async function search(context: Context): Promise<Input> {
  const text = context.input.query as string;
  if (!text.trim()) {
    fail("invalid_argument", `query must hold the words to look for, got ${quoted(text)}`);
  }
  const language = chosenLanguage(context);
  const written = wordsOf(text);
  if (written.length === 0) return { total: 0, items: [] };

  const pages = new IndexReader(context, "@pages");
  let words = await toWords(context, written, language);
  const conditions: Condition[] = [];
  const notes: Input = {};
  if (language) {
    conditions.push(writtenIn(language));
    notes.language = language;
  }
  if ((await pages.count({ words, conditions })) === 0) {
    const elsewhere = await pages.count({ words, conditions: [] });
    if (elsewhere > 0) {
      notes.skipped = { other_language: elsewhere };
    } else {
      const relaxed = await relax(context, pages, words, conditions);
      words = relaxed.words;
      Object.assign(notes, relaxed.notes);
    }
  }
  const found = await pages.find({ words, conditions }, "relevance");
  return windowOf(context.input, "items", found, (number) => toRow(context, number, words), notes);
}

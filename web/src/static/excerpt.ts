// The section and the passage of a page that best answer a query, as in src/tools/excerpt.rs.
import type { Context } from "./arguments.ts";
import type { PageText } from "./data.ts";
import type { Word } from "./query.ts";
import { byteLength, fold, primaryLanguage, shortened, words } from "./text.ts";

const LENGTH = 160;
/** Characters shown before the first matching word. */
const LEAD = 40;
/** Words that end within this many bytes of a passage's first match are likely to be shown. */
const NEAR_BYTES = LENGTH - LEAD;

// What a word adds to a part's score, where a word in the part's best passage adds 1.
const ANYWHERE_IN_TEXT = 0.5;
const IN_HEADING = 1.5;
/** Small, so that repeated words only decide between parts that are otherwise alike. */
const REPEATS = 0.05;
/** A word of the title keeps this share of its weight. */
const TITLE_WORD_SHARE = 0.25;

const THROUGH_LAST_SENTENCE_END = /^.*([.!?] |。)/s;
const CALL_BRACKETS = /(\(\))+$/;
const IDENTIFIER_SIGN = /[._]/;

interface Excerpt {
  /** Missing when the page as a whole is the answer. */
  anchor?: string;
  text: string;
}

/** Where a query word occurs. Nearness is judged in bytes, as on the server. */
interface Match {
  /** The word's position in the query. */
  word: number;
  at: number;
  firstByte: number;
  endByte: number;
}

/** A section's own text, with the query's words in it. */
interface MatchedPart extends Excerpt {
  inText: Match[];
  inHeading: Match[];
}

/** For each word, how the site writes it in this language. */
function formsOf(
  { build, site }: Context,
  query: Word[],
  language: string | null,
): Promise<Set<string>[]> {
  const position = site.languages.indexOf(primaryLanguage(language ?? "") ?? "");
  const initials = query.flatMap((word) => word.terms).map(([initial]) => initial);
  const forms = async ({ terms }: Word) => {
    const entries = await Promise.all(
      terms.map((term) => build.entry<string[][]>(`forms/${term}`)),
    );
    const written = entries.flatMap((entry) => entry?.[position] ?? []);
    // Keep only forms with the initial of a term: the server tries no others.
    return new Set(written.filter((form) => initials.includes([...fold(form)][0])));
  };
  return Promise.all(query.map(forms));
}

function matches(text: string, forms: Set<string>[]): Match[] {
  const found: Match[] = [];
  let previous = { at: 0, firstByte: 0 };
  for (const [written, at] of words(text, true)) {
    const word = forms.findIndex((known) => known.has(written.toLowerCase()));
    if (word < 0) continue;
    const firstByte = previous.firstByte + byteLength(text.slice(previous.at, at));
    found.push({ word, at, firstByte, endByte: firstByte + byteLength(written) });
    previous = { at, firstByte };
  }
  return found;
}

const has = (found: Match[], word: number): boolean => found.some((match) => match.word === word);

function firstBest<T extends { score: number }>(scored: T[]): T | undefined {
  let best: T | undefined;
  for (const next of scored) {
    if (!best || next.score > best.score) best = next;
  }
  return best;
}

/** Cuts between words if that loses less than a quarter: some scripts have hardly any spaces. */
function cutToLength(text: string): string {
  // A character is at most two units long, so this spares splitting all of a long text.
  const enough = text.slice(0, 2 * LENGTH);
  const shown = [...enough].slice(0, LENGTH).join("");
  if (shown === text) return text;
  const wholeWords = shown.slice(0, Math.max(shown.lastIndexOf(" "), 0));
  const losesLittle = byteLength(wholeWords) > Math.floor((byteLength(shown) * 3) / 4);
  return `${losesLittle ? wholeWords : shown}…`;
}

/** Whole words around `focus`, from the start of its sentence if that is near. */
function passage(text: string, focus: number): string {
  const lead = [...text.slice(0, focus)].slice(-LEAD - 1).join("");
  const earliest = focus - lead.length;
  const earlierSentences = THROUGH_LAST_SENTENCE_END.exec(lead)?.[0];
  if (earlierSentences) return cutToLength(text.slice(earliest + earlierSentences.length));
  if (earliest === 0) return cutToLength(text);
  const firstWord = lead.indexOf(" ") + 1;
  return `…${cutToLength(text.slice(earliest + firstWord))}`;
}

/**
 * The definition of the identifier that the query is, if the page has one. Reference manuals anchor
 * a definition at its name, such as `gzip.open`, and its heading is the signature.
 */
function definitionOf(query: string, page: PageText): Excerpt | undefined {
  const name = query.trim().replace(CALL_BRACKETS, "").toLowerCase();
  if (!IDENTIFIER_SIGN.test(name)) return undefined;
  const part = page.parts.find(({ anchor }) => anchor?.toLowerCase() === name);
  if (!part) return undefined;
  return { anchor: part.anchor, text: passage(`${part.heading} ${part.text}`, 0) };
}

/**
 * Gives less weight to a word that is all over the page, or in its title: it says little about
 * which part is meant.
 */
function weightOf(word: number, parts: MatchedPart[], inTitle: Match[]): number {
  const spread = parts.filter((part) => has(part.inText, word) || has(part.inHeading, word)).length;
  const weight = Math.log1p(parts.length / Math.max(spread, 1));
  return has(inTitle, word) ? weight * TITLE_WORD_SHARE : weight;
}

/** The sum of the weights of the words that are found. */
function weigh(found: Match[], weights: number[]): number {
  let sum = 0;
  for (const [word, weight] of weights.entries()) {
    if (has(found, word)) sum += weight;
  }
  return sum;
}

/** The greatest weight of words that are near each other, and where they start. */
function bestPassage(found: Match[], weights: number[]): { score: number; at: number } {
  const passages = found.map(({ at, firstByte }, first) => {
    // No passage has more matches than characters, so the rest of a long text need not be tried.
    const following = found.slice(first, first + LENGTH);
    const near = following.filter(({ endByte }) => endByte <= firstByte + NEAR_BYTES);
    return { score: weigh(near, weights), at };
  });
  return firstBest(passages) ?? { score: 0, at: 0 };
}

function scored(
  part: MatchedPart,
  weights: number[],
  inTitle: Match[],
): { part: MatchedPart; score: number; focus: number } {
  const { score: closeness, at: focus } = bestPassage(part.inText, weights);
  const beyondTitle = part.inHeading.filter(({ word }) => !has(inTitle, word));
  const inText = weigh(part.inText, weights);
  const inHeading = weigh(beyondTitle, weights);
  const repeats = Math.log1p(part.inText.length);
  const score = closeness + ANYWHERE_IN_TEXT * inText + IN_HEADING * inHeading + REPEATS * repeats;
  return { part, score, focus };
}

export async function bestExcerpt(
  context: Context,
  page: PageText,
  query: Word[],
): Promise<Excerpt> {
  const definition = definitionOf(context.input.query as string, page);
  if (definition) return definition;

  // Look for optional words, such as "the", only when there are no others.
  const anyRequired = query.some((word) => word.required);
  const sought = query.filter((word) => word.required === anyRequired);
  const forms = await formsOf(context, sought, page.language);
  const inTitle = matches(page.title, forms);
  const parts = page.parts.map((part) => ({
    ...part,
    inText: matches(part.text, forms),
    inHeading: matches(part.heading ?? "", forms),
  }));
  const weights = sought.map((_, word) => weightOf(word, parts, inTitle));
  const best = firstBest(parts.map((part) => scored(part, weights, inTitle)));
  if (!best) return { text: shortened(page.description ?? "", LENGTH) };

  const titleHasEveryWord = sought.every((_, word) => has(inTitle, word));
  const wholePageAnswers = titleHasEveryWord || best.score === 0;
  const opening = parts.find((part) => part.text);
  if (wholePageAnswers && opening) return { text: passage(opening.text, 0) };
  return { anchor: best.part.anchor, text: passage(best.part.text, best.focus) };
}

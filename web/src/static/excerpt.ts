// The section and the passage of a page that best answer a query, as in src/tools/excerpt.rs.
import type { Context } from "./arguments.ts";
import type { PageText } from "./data.ts";
import type { Word } from "./index-reader.ts";
import { byteLength, fold, primaryLanguage, shortened, words } from "./text.ts";

const LENGTH = 160;
/** Characters shown before the first matching word. */
const LEAD = 40;

/** Where a query word occurs. Nearness is judged in bytes. */
interface Match {
  word: number;
  at: number;
  firstByte: number;
  endByte: number;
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
    return new Set(written.filter((form) => initials.includes([...fold(form)][0])));
  };
  return Promise.all(query.map(forms));
}

function matches(text: string, forms: Set<string>[]): Match[] {
  const found: Match[] = [];
  for (const [written, at] of words(text, true)) {
    const word = forms.findIndex((known) => known.has(written.toLowerCase()));
    if (word < 0) continue;
    const firstByte =
      (found.at(-1)?.firstByte ?? 0) + byteLength(text.slice(found.at(-1)?.at ?? 0, at));
    found.push({ word, at, firstByte, endByte: firstByte + byteLength(written) });
  }
  return found;
}

const has = (found: Match[], word: number): boolean => found.some((match) => match.word === word);

const firstBest = <T extends { score: number }>(scored: T[]): T | undefined =>
  scored.reduce<T | undefined>(
    (best, next) => (best && next.score <= best.score ? best : next),
    undefined,
  );

/** Whole words around `focus`, from the start of its sentence if that is near. */
function passage(text: string, focus: number): string {
  const lead = [...text.slice(0, focus)].slice(-LEAD - 1).join("");
  const earliest = focus - lead.length;
  const sentence = /^.*([.!?] |。)/s.exec(lead)?.[0].length;
  const isCut = sentence === undefined && earliest > 0;
  const rest = text.slice(earliest + (sentence ?? (isCut ? lead.indexOf(" ") + 1 : 0)));
  const opening = isCut ? "…" : "";
  const shown = [...rest.slice(0, 2 * LENGTH)].slice(0, LENGTH).join("");
  if (shown === rest) return opening + rest;
  const wholeWords = shown.slice(0, Math.max(shown.lastIndexOf(" "), 0));
  return `${opening}${byteLength(wholeWords) > Math.floor((byteLength(shown) * 3) / 4) ? wholeWords : shown}…`;
}

export async function bestExcerpt(
  context: Context,
  page: PageText,
  query: Word[],
): Promise<{ anchor?: string; text: string }> {
  const name = (context.input.query as string)
    .trim()
    .replace(/(\(\))+$/, "")
    .toLowerCase();
  const defined = page.parts.find(
    ({ anchor }) => /[._]/.test(name) && anchor?.toLowerCase() === name,
  );
  if (defined)
    return { anchor: defined.anchor, text: passage(`${defined.heading} ${defined.text}`, 0) };
  const anyRequired = query.some((word) => word.required);
  const forms = await formsOf(
    context,
    query.filter((word) => word.required === anyRequired),
    page.language,
  );
  const inTitle = matches(page.title, forms);
  const parts = page.parts.map((part) => ({
    ...part,
    inText: matches(part.text, forms),
    inHeading: matches(part.heading ?? "", forms),
  }));
  // A word that is all over the page, or in its title, says little about which part is meant.
  const weights = forms.map((_, word) => {
    const spread = parts.filter(
      (part) => has(part.inText, word) || has(part.inHeading, word),
    ).length;
    return Math.log1p(parts.length / Math.max(spread, 1)) * (has(inTitle, word) ? 0.25 : 1);
  });
  const weigh = (found: Match[]) =>
    weights.reduce((sum, weight, word) => (has(found, word) ? sum + weight : sum), 0);
  const scored = parts.map((part) => {
    const passages = part.inText.map(({ at, firstByte }, first) => {
      const near = part.inText
        .slice(first, first + LENGTH)
        .filter(({ endByte }) => endByte <= firstByte + LENGTH - LEAD);
      return { score: weigh(near), at };
    });
    const { score = 0, at = 0 } = firstBest(passages) ?? {};
    const repeats = Math.log1p(part.inText.length) * 0.05;
    const beyondTitle = part.inHeading.filter(({ word }) => !has(inTitle, word));
    return {
      score: score + 0.5 * weigh(part.inText) + 1.5 * weigh(beyondTitle) + repeats,
      part,
      at,
    };
  });
  const best = firstBest(scored);
  if (!best) return { text: shortened(page.description ?? "", LENGTH) };
  const opening = parts.find((part) => part.text);
  const titleSaysItAll = forms.every((_, word) => has(inTitle, word));
  if (opening && (titleSaysItAll || best.score === 0)) return { text: passage(opening.text, 0) };
  return { anchor: best.part.anchor, text: passage(best.part.text, best.at) };
}

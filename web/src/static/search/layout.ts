// Where a page has the words of a question, section by section.
// It follows src/tools/search/layout.rs.
import type { Marks } from "./page-index.ts";
import type { KnownWord, Question } from "./question.ts";

export interface Match {
  word: KnownWord;
  /** Counted in words, from the start of its title, heading or text. */
  position: number;
  share: number;
}

/** A title, a heading or a section's text. */
export class Stretch {
  /** `length` is in words, and the `matches` are by position. */
  constructor(
    readonly length: number,
    readonly matches: Match[],
  ) {}

  has(word: KnownWord): boolean {
    return this.matches.some((found) => found.word === word);
  }

  /** The share of the word's best match, or 0. */
  best(word: KnownWord): number {
    return this.shares(word).reduce((best, share) => Math.max(best, share), 0);
  }

  /** How often it has the word, where a loose match counts in part. */
  repeats(word: KnownWord): number {
    return sum(this.shares(word));
  }

  private shares(word: KnownWord): number[] {
    return this.matches.filter((found) => found.word === word).map(({ share }) => share);
  }
}

/** A passage of the page that has some match. */
export interface MatchedSection {
  /** Among all of the page's passages. */
  number: number;
  heading: Stretch;
  text: Stretch;
}

export interface Layout {
  title: Stretch;
  sections: MatchedSection[];
  /** With those that have no match. */
  sectionCount: number;
  /** In words. */
  length: number;
  isListing: boolean;
  /** The query is the page's title. */
  isTitled: boolean;
  /** The number of the section that defines the identifier that the query is. */
  definition?: number;
  /** The query is one word or name, and the page has all of it as it was typed. */
  isVerbatim: boolean;
}

export const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

export const sectionHas = ({ heading, text }: MatchedSection, word: KnownWord): boolean =>
  heading.has(word) || text.has(word);

/** The share of the word's best match in the section, or 0. */
export const bestIn = ({ heading, text }: MatchedSection, word: KnownWord): number =>
  Math.max(heading.best(word), text.best(word));

/** How often the sections have the word, where a loose match counts in part. */
export const repeatsIn = ({ sections }: Layout, word: KnownWord): number =>
  sum(sections.map(({ heading, text }) => heading.repeats(word) + text.repeats(word)));

/** Each section, and `undefined` for the title alone. */
export const placesIn = ({ sections }: Layout): (MatchedSection | undefined)[] => [
  ...sections,
  undefined,
];

/** The title counts as part of each section. */
export function hasEveryWordIn(
  section: MatchedSection | undefined,
  { title }: Layout,
  { telling }: Question,
): boolean {
  return telling.every((word) => title.has(word) || (section && sectionHas(section, word)));
}

/** By position, with the best reading where a position has several of one word. */
function matchesOf(page: number, words: KnownWord[]): Match[] {
  const matches: Match[] = [];
  for (const word of words) {
    const shares = new Map<number, number>();
    for (const { places, share } of word.readings) {
      for (const position of places.get(page) ?? []) {
        shares.set(position, Math.max(share, shares.get(position) ?? 0));
      }
    }
    for (const [position, share] of shares) matches.push({ word, position, share });
  }
  return matches.sort((a, b) => a.position - b.position);
}

/** Gives the stretches of a page one after another, so that each match is looked at once. */
function stretcher(matches: Match[]): (start: number, end: number) => Stretch {
  let next = 0;
  return (start, end) => {
    const within: Match[] = [];
    for (let found = matches[next]; found && found.position < end; found = matches[++next]) {
      within.push({ ...found, position: found.position - start });
    }
    return new Stretch(end - start, within);
  };
}

export function layoutOf(page: number, marks: Marks, { words }: Question): Layout {
  const starts = marks.starts.get(page) ?? [];
  const texts = marks.texts.get(page) ?? [];
  const matchesIn = (...roles: string[]): Match[] =>
    matchesOf(
      page,
      words.filter(({ role }) => roles.includes(role)),
    );
  const stretch = stretcher(matchesIn("telling", "small", "name"));
  const title = stretch(0, starts[0] ?? 0);
  const sections = texts.map((text, number) => ({
    number,
    heading: stretch((starts[number] as number) + 1, text),
    text: stretch(text + 1, starts[number + 1] as number),
  }));
  // An identifier is beside the mark that begins its section, and the title beside the last.
  const named = matchesIn("title").map(({ position }) => starts.indexOf(position));
  return {
    title,
    sections: sections.filter(({ heading, text }) => heading.matches[0] ?? text.matches[0]),
    sectionCount: texts.length,
    length: starts.at(-1) ?? 0,
    isListing: marks.listings.has(page),
    isTitled: named.includes(texts.length),
    definition: named.find((number) => number < texts.length),
    isVerbatim: matchesIn("verbatim").length > 0,
  };
}

// Answers the questions of src/index/search.rs from what src/export/data/wordings.rs has written.
import type { Context } from "../arguments.ts";
import { fromGaps, IndexReader } from "../index-reader.ts";
import type { Condition } from "../query.ts";
import {
  type Form,
  type Fragment,
  IN_HEADING,
  IN_TITLE,
  isIn,
  LISTING,
  SECTION,
  TEXT,
} from "./wording.ts";

export const SATURATION = 2.5;
export const LENGTH_EFFECT = 0.75;
export const TITLE_BONUS = 0.2;
/** The marks that add to a term's rough score. */
const BONUSES = { [IN_TITLE]: TITLE_BONUS, [IN_HEADING]: 0.1 };
/** What a phrase or a fragment adds to the rough score. */
const UNCOUNTED = 0.4;
const PAGES = "@pages";
const PREFIXES = /^[~^*]*/;
/** A fragment's last letters lead to the words that hold it. */
const KEY_LETTERS = 3;

/** By the marks before it, the gaps between a term's pages, and between its positions in each. */
type TermEntry = Record<string, [pages: number[], positions: number[][]]>;

/** By page, where it has a form, in ascending order. */
export type Places = Map<number, number[]>;

/** A form that the site has. */
export interface Reading {
  form: Form;
  /** How much of a match it is. The word as it was typed has 1. */
  share: number;
  places: Places;
}

/** One word of a search. A page has it if it has any of the readings. */
export interface Sought {
  readings: Reading[];
  weight: number;
  /** The others only add to the score of a page that has some required word. */
  isRequired: boolean;
}

export interface Marks {
  starts: Places;
  texts: Places;
  listings: Places;
}

export const pageCount = ({ site }: Context): number => site.documents[PAGES] ?? 0;

async function placesOfTerm({ build }: Context, term: string): Promise<Places> {
  const word = term.replace(PREFIXES, "");
  const entry = await build.entry<TermEntry>(`wording/term/${word}`);
  const [pages = [], positions = []] = entry?.[term.slice(0, term.length - word.length)] ?? [];
  return new Map(fromGaps(pages).map((page, at) => [page, fromGaps(positions[at])]));
}

/** Takes one term after another, since most phrases that are tried end at their first. */
async function placesOfPhrase(context: Context, [first = "", ...rest]: string[]): Promise<Places> {
  const places = await placesOfTerm(context, first);
  for (const [before, term] of rest.entries()) {
    if (places.size === 0) break;
    const next = await placesOfTerm(context, term);
    for (const [page, starts] of places) {
      const positions = new Set(next.get(page));
      const kept = starts.filter((start) => positions.has(start + before + 1));
      if (kept.length > 0) places.set(page, kept);
      else places.delete(page);
    }
  }
  return places;
}

async function placesOfFragment(context: Context, fragment: Fragment): Promise<Places> {
  const key = [...fragment.letters].slice(-KEY_LETTERS).join("");
  const listed = (await context.build.entry<string[]>(`wording/holders/${key}`)) ?? [];
  const holders = listed.filter((word) => isIn(fragment, word));
  const places: Places = new Map();
  for (const ofWord of await Promise.all(holders.map((word) => placesOfTerm(context, word)))) {
    for (const [page, positions] of ofWord) {
      const together = [...(places.get(page) ?? []), ...positions].sort((a, b) => a - b);
      places.set(page, together);
    }
  }
  return places;
}

export function placesOf(context: Context, form: Form): Promise<Places> {
  if (typeof form === "string") return placesOfTerm(context, form);
  return Array.isArray(form) ? placesOfPhrase(context, form) : placesOfFragment(context, form);
}

export async function marksOf(context: Context): Promise<Marks> {
  const [starts, texts, listings] = await Promise.all([
    placesOfTerm(context, SECTION),
    placesOfTerm(context, TEXT),
    placesOfTerm(context, LISTING),
  ]);
  return { starts, texts, listings };
}

export const hasWord = (page: number, word: Sought): boolean =>
  word.readings.some(({ places }) => places.has(page));

async function roughScores(context: Context, words: Sought[]): Promise<number[]> {
  const lengths = (await context.build.entry<number[]>("wording/lengths")) ?? [];
  const meanLength = context.site.wordingLength / lengths.length;
  const scores = lengths.map(() => 0);
  const add = (page: number, score: number): void => {
    scores[page] = (scores[page] as number) + score;
  };
  for (const word of words) {
    for (const { form, share, places } of word.readings) {
      const weight = word.weight * share;
      if (typeof form !== "string") {
        for (const page of places.keys()) add(page, weight * UNCOUNTED);
        continue;
      }
      for (const [page, { length: repeats }] of places) {
        const length = lengths[page] as number;
        const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / meanLength);
        add(page, (weight * repeats) / (repeats + damping));
      }
      for (const [mark, bonus] of Object.entries(BONUSES)) {
        for (const page of (await placesOfTerm(context, mark + form)).keys()) {
          add(page, weight * bonus);
        }
      }
    }
  }
  // Round as the server does, so that the same pages tie.
  return scores.map(Math.fround);
}

/** The pages that have some required word, by their rough scores and then their paths. */
export async function findPages(
  context: Context,
  words: Sought[],
  conditions: Condition[],
): Promise<number[]> {
  const [allowed, scores] = await Promise.all([
    new IndexReader(context, PAGES).find({ words: [], conditions }, "path"),
    roughScores(context, words),
  ]);
  const required = words.filter((word) => word.isRequired);
  const found = allowed.filter((page) => required.some((word) => hasWord(page, word)));
  return found.sort((a, b) => (scores[b] as number) - (scores[a] as number) || a - b);
}

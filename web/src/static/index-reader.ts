// Queries over the pages, or over one collection's items. They are those of src/index/query.rs.
import type { Context } from "./arguments.ts";
import { comparable } from "./text.ts";

/** BM25's parameters, as in the server's index. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** Whether a document, named by its number, is one that is meant. */
type Test = (document: number) => boolean;
/** Fetches what its test needs. */
export type Condition = (reader: IndexReader) => Promise<Test>;

/** It matches where any of its terms does. If no word is required, one of them must match. */
export interface Word {
  terms: string[];
  required: boolean;
}

export interface Query {
  words: Word[];
  conditions: Condition[];
}

export type Order = "path" | "relevance" | { number: string; descending: boolean };

/** For each searched text: how many documents of the site have the term, which of this reader, and how often. */
type Postings = ([users: number, gaps: number[], counts: number[]] | [])[];

function fromGaps(gaps: number[] = []): number[] {
  let last = 0;
  return gaps.map((gap) => {
    last += gap;
    return last;
  });
}

export const key =
  (name: string): Condition =>
  async (reader) => {
    const having = new Set(fromGaps(await reader.entry(`key/${name}`)));
    return (document) => having.has(document);
  };

/** The bounds are inclusive. */
export const range =
  (name: string, min: number, max: number): Condition =>
  async (reader) => {
    const values = await reader.numbers(name);
    return (document) => (values[document] ?? NaN) >= min && (values[document] ?? NaN) <= max;
  };

const combined =
  (quantifier: "every" | "some") =>
  (conditions: Condition[]): Condition =>
  async (reader) => {
    const tests = await Promise.all(conditions.map((condition) => condition(reader)));
    return (document) => tests[quantifier]((test) => test(document));
  };
export const all = combined("every");
export const any = combined("some");

export const not =
  (condition: Condition): Condition =>
  async (reader) => {
    const test = await condition(reader);
    return (document) => !test(document);
  };

export const and = (query: Query, ...more: Condition[]): Query => ({
  words: query.words,
  conditions: [...query.conditions, ...more],
});

/** Documents are numbered in the order that breaks ties. */
export class IndexReader {
  constructor(
    private readonly context: Context,
    private readonly name: string,
  ) {}

  entry<T>(name: string): Promise<T | undefined> {
    return this.context.build.entry<T>(`${this.name}/${name}`);
  }

  async numbers(name: string): Promise<(number | null)[]> {
    return (await this.entry(`number/${name}`)) ?? [];
  }

  async count(query: Query): Promise<number> {
    return (await this.find(query, "path")).length;
  }

  async find(query: Query, order: Order): Promise<number[]> {
    const [passes, postings, column] = await Promise.all([
      all(query.conditions)(this),
      Promise.all(query.words.map((word) => this.postings(word))),
      typeof order === "object" ? this.numbers(order.number) : [],
    ]);
    const having = postings.map(
      (terms) => new Set(terms.flat().flatMap(([, gaps]) => fromGaps(gaps))),
    );
    const required = having.filter((_, position) => query.words[position]?.required);
    const hasWords = (document: number) =>
      required.every((set) => set.has(document)) &&
      (having.length === 0 || having.some((set) => set.has(document)));
    const everything = Array.from(
      { length: this.context.site.shelves[this.name] ?? 0 },
      (_, document) => document,
    );
    const found = everything.filter((document) => hasWords(document) && passes(document));
    if (order === "path") return found;
    const values = order === "relevance" ? await this.scores(postings) : column;
    const sign = order === "relevance" || order.descending ? -1 : 1;
    const rank = (document: number) => sign * (values[document] ?? sign * Infinity);
    return found.sort((a, b) => rank(a) - rank(b) || a - b);
  }

  /** A label's values with their counts, largest first. Spellings of one value are shown as the commonest. */
  async groups(query: Query, label: string): Promise<{ value: string; count: number }[]> {
    const [found, labels = []] = await Promise.all([
      this.find(query, "path").then((documents) => new Set(documents)),
      this.entry<[string, number[]][]>(`label/${label}`),
    ]);
    const spellings = labels
      .map(([value, gaps], place) => ({
        value,
        place,
        count: fromGaps(gaps).filter((one) => found.has(one)).length,
      }))
      .filter(({ count }) => count > 0);
    type Group = (typeof spellings)[number];
    const byCountThenValue = (a: Group, b: Group) => b.count - a.count || a.place - b.place;
    const merged = new Map<string, Group>();
    for (const spelling of spellings.sort(byCountThenValue)) {
      const group = merged.get(comparable(spelling.value));
      if (group) group.count += spelling.count;
      else merged.set(comparable(spelling.value), spelling);
    }
    return [...merged.values()].sort(byCountThenValue);
  }

  private postings(word: Word): Promise<Postings[]> {
    return Promise.all(
      word.terms.map(async (term) => (await this.entry<Postings>(`term/${term}`)) ?? []),
    );
  }

  /** BM25, summed over words and texts. Of a word's terms the best counts. */
  private async scores(words: Postings[][]): Promise<number[]> {
    const { documents, texts } = this.context.site;
    const lengths = (await this.entry<number[][]>("lengths")) ?? [];
    const scores: number[] = [];
    for (const terms of words) {
      for (const [text, { weight, length }] of texts.entries()) {
        const best = new Map<number, number>();
        for (const [users = 0, gaps, counts = []] of terms.map(
          (postings) => postings[text] ?? [],
        )) {
          const rarity = Math.log(1 + (documents - users + 0.5) / (users + 0.5));
          for (const [position, document] of fromGaps(gaps).entries()) {
            const relativeLength = ((lengths[text]?.[document] ?? 0) * documents) / length;
            const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
            const count = counts[position] as number;
            best.set(
              document,
              Math.max(best.get(document) ?? 0, (weight * rarity * count) / (count + damping)),
            );
          }
        }
        for (const [document, score] of best) scores[document] = (scores[document] ?? 0) + score;
      }
    }
    return scores;
  }
}

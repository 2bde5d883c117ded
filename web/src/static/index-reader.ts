// Answers queries from an inverted index that src/export/data/inverted_index.rs has written.
import type { Context } from "./arguments.ts";
import type { SearchedText } from "./data.ts";
import { all, type Columns, type Condition, type Order, type Query, type Word } from "./query.ts";
import { comparable } from "./text.ts";

/** BM25's parameters, as in the server's index. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** A term in one text: how many of the site's documents have it, which ones here, and how often. */
type Postings = [users: number, gaps: number[], counts: number[]] | [];
/** A word's postings by term, and then by searched text. */
type WordPostings = Postings[][];

interface Group {
  value: string;
  count: number;
  /** Breaks ties as the server does: the build has sorted the values by their bytes. */
  place: number;
}

const byCountThenValue = (a: Group, b: Group): number => b.count - a.count || a.place - b.place;

/** Ascending numbers from their differences. */
export function fromGaps(gaps: number[] = []): number[] {
  let last = 0;
  return gaps.map((gap) => {
    last += gap;
    return last;
  });
}

/** BM25's weight of a word that `having` of so many documents have. */
export const rarity = (having: number, documents: number): number =>
  Math.log1p((documents - having + 0.5) / (having + 0.5));

/** A test of whether a document has every word. */
function wordsTest(postings: WordPostings[]): (document: number) => boolean {
  const having = postings.map(
    (terms) => new Set(terms.flat().flatMap(([, gaps]) => fromGaps(gaps))),
  );
  return (document) => having.every((set) => set.has(document));
}

/** Documents without a value come last. Ties keep their order. */
function sortedBy(documents: number[], values: (number | null)[], descending: boolean): number[] {
  function rank(document: number): number {
    const value = values[document];
    if (typeof value !== "number") return Infinity;
    return descending ? -value : value;
  }
  return documents.sort((a, b) => rank(a) - rank(b) || a - b);
}

/** The pages, or one collection's items. Documents are numbered in the order that breaks ties. */
export class IndexReader implements Columns {
  constructor(
    private readonly context: Context,
    private readonly name: string,
  ) {}

  entry<T>(name: string): Promise<T | undefined> {
    return this.context.build.entry<T>(`${this.name}/${name}`);
  }

  async documentsWith(key: string): Promise<Set<number>> {
    return new Set(fromGaps(await this.entry(`key/${key}`)));
  }

  async numbers(name: string): Promise<(number | null)[]> {
    return (await this.entry(`number/${name}`)) ?? [];
  }

  async firstParts(condition: Condition): Promise<(document: number) => number | undefined> {
    const [meets, ends] = await Promise.all([condition(this.parts()), this.endsOfParts()]);
    return (document) => {
      for (let part = ends[document - 1] ?? 0; part < (ends[document] ?? 0); part++) {
        if (meets(part)) return part;
      }
      return undefined;
    };
  }

  /** The row of one of a document's parts. The first part has none: it is the whole document. */
  async rowOfPart<T>(document: number, part: number): Promise<T | undefined> {
    const position = part - ((await this.endsOfParts())[document - 1] ?? 0);
    if (position === 0) return undefined;
    return (await this.parts().entry<T[]>(`rows/${document}`))?.[position - 1];
  }

  async count(query: Query): Promise<number> {
    return (await this.find(query, "path")).length;
  }

  async find(query: Query, order: Order): Promise<number[]> {
    const [meetsConditions, postings, sortValues] = await Promise.all([
      all(query.conditions)(this),
      Promise.all(query.words.map((word) => this.postings(word))),
      typeof order === "object" ? this.sortValues(order.number, order.part) : [],
    ]);
    const hasWords = wordsTest(postings);
    const size = this.context.site.documents[this.name] ?? 0;
    const found: number[] = [];
    for (let document = 0; document < size; document++) {
      if (hasWords(document) && meetsConditions(document)) found.push(document);
    }
    if (order === "path") return found;
    if (order === "relevance") return sortedBy(found, await this.scores(postings), true);
    return sortedBy(found, sortValues, order.descending);
  }

  /**
   * A label's values with their counts, largest first. Spellings that filters take for one value
   * are one group, shown in the commonest spelling.
   */
  async groups(query: Query, label: string): Promise<Group[]> {
    const [documents, labels = []] = await Promise.all([
      this.find(query, "path"),
      this.entry<[value: string, gaps: number[]][]>(`label/${label}`),
    ]);
    const found = new Set(documents);
    const spellings: Group[] = [];
    for (const [place, [value, gaps]] of labels.entries()) {
      const count = fromGaps(gaps).filter((document) => found.has(document)).length;
      if (count > 0) spellings.push({ value, count, place });
    }
    const merged = new Map<string, Group>();
    for (const spelling of spellings.sort(byCountThenValue)) {
      const group = merged.get(comparable(spelling.value));
      if (group) group.count += spelling.count;
      else merged.set(comparable(spelling.value), spelling);
    }
    return [...merged.values()].sort(byCountThenValue);
  }

  private parts(): IndexReader {
    return new IndexReader(this.context, `${this.name}/parts`);
  }

  /** By document, the number after that of its last part. */
  private async endsOfParts(): Promise<number[]> {
    return (await this.parts().entry<number[]>("ends")) ?? [];
  }

  private async sortValues(name: string, part?: Condition): Promise<(number | null)[]> {
    if (!part) return this.numbers(name);
    const [firstOf, numbers, ends] = await Promise.all([
      this.firstParts(part),
      this.parts().numbers(name),
      this.endsOfParts(),
    ]);
    return ends.map((_, document) => numbers[firstOf(document) ?? -1] ?? null);
  }

  private postings(word: Word): Promise<WordPostings> {
    const ofTerm = async (term: string) => (await this.entry<Postings[]>(`term/${term}`)) ?? [];
    return Promise.all(word.terms.map(ofTerm));
  }

  /** By document, the sum over all words and texts. */
  private async scores(words: WordPostings[]): Promise<number[]> {
    const lengths = (await this.entry<number[][]>("lengths")) ?? [];
    const scores: number[] = [];
    for (const word of words) {
      for (const [position, text] of this.context.site.texts.entries()) {
        const terms = word.map((byText): Postings => byText[position] ?? []);
        for (const [document, score] of this.scoresInText(terms, text, lengths[position] ?? [])) {
          scores[document] = (scores[document] ?? 0) + score;
        }
      }
    }
    return scores;
  }

  /** By document, the BM25 score of the best of a word's `terms` in one text. */
  private scoresInText(
    terms: Postings[],
    text: SearchedText,
    lengths: number[],
  ): Map<number, number> {
    const { items } = this.context.site;
    const best = new Map<number, number>();
    for (const [users = 0, gaps, counts = []] of terms) {
      const weight = text.weight * rarity(users, items);
      for (const [position, document] of fromGaps(gaps).entries()) {
        const relativeLength = ((lengths[document] ?? 0) * items) / text.length;
        const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
        const count = counts[position] as number;
        const score = (weight * count) / (count + damping);
        best.set(document, Math.max(best.get(document) ?? 0, score));
      }
    }
    return best;
  }
}

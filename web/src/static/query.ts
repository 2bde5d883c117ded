// Queries over the pages, or over one collection's items. They are those of src/index/query.rs.

/** Where a condition finds its data. Documents are named by their numbers. */
export interface Columns {
  documentsWith(key: string): Promise<Set<number>>;
  /** By document. */
  numbers(name: string): Promise<(number | null)[]>;
  /** Gives the number of a document's first part that meets `condition`. */
  firstParts(condition: Condition): Promise<(document: number) => number | undefined>;
}

/** Fetches what it needs, and gives a test for documents. */
export type Condition = (columns: Columns) => Promise<(document: number) => boolean>;

/** It matches where any of its terms does. */
export interface Word {
  terms: string[];
}

export interface Query {
  words: Word[];
  conditions: Condition[];
}

/** With `part`, the number is that of each document's first part that meets it. */
export type Order =
  "path" | "relevance" | { number: string; descending: boolean; part?: Condition };

export function key(name: string): Condition {
  return async (columns) => {
    const having = await columns.documentsWith(name);
    return (document) => having.has(document);
  };
}

/** The bounds are inclusive. */
export function range(name: string, min: number, max: number): Condition {
  return async (columns) => {
    const values = await columns.numbers(name);
    return (document) => {
      const value = values[document];
      return typeof value === "number" && value >= min && value <= max;
    };
  };
}

export function all(conditions: Condition[]): Condition {
  return async (columns) => {
    const tests = await Promise.all(conditions.map((condition) => condition(columns)));
    return (document) => tests.every((test) => test(document));
  };
}

export function any(conditions: Condition[]): Condition {
  return async (columns) => {
    const tests = await Promise.all(conditions.map((condition) => condition(columns)));
    return (document) => tests.some((test) => test(document));
  };
}

export function not(condition: Condition): Condition {
  return async (columns) => {
    const test = await condition(columns);
    return (document) => !test(document);
  };
}

/** One and the same part of the document, such as a variant, meets all of `condition`. */
export function somePart(condition: Condition): Condition {
  return async (columns) => {
    const firstOf = await columns.firstParts(condition);
    return (document) => firstOf(document) !== undefined;
  };
}

export const and = (query: Query, ...more: Condition[]): Query => ({
  words: query.words,
  conditions: [...query.conditions, ...more],
});

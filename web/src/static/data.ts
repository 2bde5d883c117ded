// The files of a static build, as src/export writes them.
import type { Pattern } from "../patterns.ts";
import type { Input, Manifest, Schema } from "../types.ts";

const FORMAT = 2;
const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x1000193;

export interface Files {
  format: number;
  folder: string;
  shards: { addresses: number; entries: number };
  /** By tool, the expressions of its `when`. */
  when: Record<string, Pattern[]>;
  /** By tool, the collection whose item a page must be about. */
  subjects: Record<string, string>;
  /** For each of the site's languages. */
  stemmers: (string | null)[];
}

export interface StaticManifest extends Manifest {
  site: Manifest["site"] & { basePath: string };
  files: Files;
}

export interface Location {
  address: string;
  path: string;
  title: string;
  subjects: string[];
  number: number;
}

export type Bound = "equal" | "min" | "max";

/** As `FieldType` in src/config/field.rs. */
export type FieldType =
  "text" | "keyword" | "number" | "money" | "date" | "duration" | "place" | "boolean" | "url";

export interface Field {
  name: string;
  type: FieldType;
  time: boolean;
  /** Of an end, the field that stands in for it where an item has none. */
  start?: string | null;
  filters: [name: string, bound: Bound][];
  sorts: [name: string, direction: "ascending" | "descending"][];
  /** Commonest first, if they are few. Those of money are its currencies. */
  values: string[];
  /** The `enum` that agents are shown. */
  listed: string[] | null;
  /** Its filters and orders are judged on a product's variant. */
  varies: boolean;
  /** Of a place, the names of each continent or other region. The first is its id in keys. */
  regions?: string[][] | null;
}

export interface ListRule {
  kind: "list";
  collection: string;
  expires: boolean;
  fields: Field[];
  /** Which of `options` and `on_sale` the list takes, beside its fields' filters. */
  extras: string[];
  hasVariants: boolean;
}

export interface ItemRule {
  kind: "item";
  collection: string;
  singular: string;
  list: string;
}

export type Rule = { schema: Schema } & (
  | ListRule
  | ItemRule
  | { kind: "search" | "read" | "open" }
);

export interface SearchedText {
  weight: number;
  /** In all documents together. */
  length: number;
}

export interface Synonym {
  /** The term of each, by which it is recognised in a query. */
  words: string[];
  /** A text has it if it has any of these. */
  terms: string[];
}

export interface LanguageRules {
  smallWords: string[];
  vagueWords: string[];
  joinsCompounds: boolean;
  synonyms: Synonym[][];
}

export interface SiteFacts {
  tools: Record<string, Rule>;
  /** The name of `search_site`, unless it is switched off. */
  search: string | null;
  /** Commonest first. The empty one stands for pages that name none. */
  languages: string[];
  /** For each of the languages. */
  languageRules: LanguageRules[];
  /** The number of terms in all pages. */
  wordingLength: number;
  /** The number of items in all collections. */
  items: number;
  texts: SearchedText[];
  /** By inverted index, its number of documents. */
  documents: Record<string, number>;
  rowsPerEntry: number;
}

export interface PageText {
  path: string;
  title: string;
  description: string | null;
  parts: { text: string; anchor?: string; heading?: string }[];
}

export interface Part {
  bytes: [start: number, end: number];
  next_offset?: string;
  outline?: unknown[];
}

export interface PageContent {
  markdown: string;
  parts: Part[];
  sections: { anchor: string; aliases: string[]; parts: Part[] }[];
  items: { collection: string; expires: number | null; fields: Input }[];
}

/** One build's files. Each is fetched once. */
export interface Build {
  manifest: StaticManifest;
  file<T>(name: string): Promise<T>;
  entry<T>(key: string, table?: keyof Files["shards"]): Promise<T | undefined>;
}

/** FNV-1a, as in src/export/data/table.rs. */
function hash(key: string): number {
  let sum = FNV_OFFSET_BASIS;
  for (const byte of new TextEncoder().encode(key)) sum = Math.imul(sum ^ byte, FNV_PRIME) >>> 0;
  return sum;
}

export async function openBuild(script: string): Promise<Build> {
  async function fetchJson(name: string, cache?: RequestCache): Promise<unknown> {
    // Send cookies, as is the default: a preview or a private site may be behind a sign-in.
    const response = await fetch(new URL(name, script), { cache });
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    return response.json();
  }
  const manifest = (await fetchJson("tools.json", "no-cache")) as StaticManifest;
  const { format, folder, shards } = manifest.files;
  if (format !== FORMAT) {
    throw new Error(`this script reads format ${FORMAT}, the site has ${format}; reload the page`);
  }
  const fetched: Record<string, Promise<unknown>> = {};
  function file<T>(name: string): Promise<T> {
    fetched[name] ??= fetchJson(`${folder}/${name}`);
    return fetched[name] as Promise<T>;
  }
  async function entry<T>(
    key: string,
    table: keyof Files["shards"] = "entries",
  ): Promise<T | undefined> {
    const number = hash(key) % shards[table];
    const shard = await file<Record<string, T | string>>(`${table}/${number}.json`);
    const value = shard[key];
    // A string is the name of the file that holds a long value.
    return typeof value === "string" ? file<T>(`${table}/${value}`) : value;
  }
  return { manifest, file, entry };
}

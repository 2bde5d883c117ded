// `list_<collection>`: typed filters, sorting and groups. It follows src/tools/list/mod.rs.
import type { Input } from "../types.ts";
import type { Context } from "./arguments.ts";
import { windowOf } from "./budget.ts";
import { hasValue, instantOf } from "./conditions.ts";
import type { Field, ListRule } from "./data.ts";
import { conditionsOf, unjudged } from "./field-test.ts";
import { type Filters, judgeOnOneVariant, nearest, readFilters } from "./filters.ts";
import { IndexReader } from "./index-reader.ts";
import { chosenLanguage, languageChoices, NO_LANGUAGE, writtenIn } from "./language.ts";
import { and, any, type Condition, key, not, type Order, type Query, range } from "./query.ts";
import { allTerms, queryWordsOf } from "./query-words.ts";
import { shortened } from "./text.ts";
import { withoutPossessives } from "./variants.ts";

const LONGEST_GROUP = 200;
/** The one among an item's translations that stands for all of them. */
const PRIMARY = key("@primary");

/** The items that a call is about. Each query is narrower than the one before. */
interface Selection {
  items: IndexReader;
  filters: Filters;
  language: string | undefined;
  /** The collection's items that have not expired, with all their translations. */
  listed: Query;
  /** Those that have the words of `query`. */
  worded: Query;
  /** Those in the language, or with no language one translation of each. */
  candidates: Query;
  /** Those that pass the filters. */
  matching: Query;
}

interface Sort {
  field: Field;
  descending: boolean;
}

type Skipped = [reason: string, Query][];

export async function list(context: Context, rule: ListRule): Promise<Input> {
  const { input } = context;
  const grouped = rule.fields.find((field) =>
    field.filters.some(([name]) => name === input.group_by),
  );
  // Ignore `sort` beside `group_by`: groups always come largest first.
  if (grouped) return listGroups(context, await select(context, rule, undefined), grouped);
  const sort = chosenSort(rule, input);
  return listItems(context, await select(context, rule, sort?.field), sort);
}

async function listItems(
  { input, site }: Context,
  selection: Selection,
  sort: Sort | undefined,
): Promise<Input> {
  const { items, matching } = selection;
  const { ofVariant } = selection.filters;
  const [found, skipped, partOf] = await Promise.all([
    items.find(matching, orderOf(matching, sort, ofVariant)),
    tally(items, skippedBy(selection)),
    ofVariant && items.firstParts(ofVariant),
  ]);
  async function toRow(number: number): Promise<Input> {
    const part = partOf?.(number);
    const ofPart = part === undefined ? undefined : await items.rowOfPart<Input>(number, part);
    if (ofPart) return ofPart;
    const rows = await items.entry<Input[]>(`rows/${Math.floor(number / site.rowsPerEntry)}`);
    return rows?.[number % site.rowsPerEntry] as Input;
  }
  return windowOf(input, "items", found, toRow, await notesOn(selection, skipped, found.length));
}

async function listGroups({ input }: Context, selection: Selection, field: Field): Promise<Input> {
  const { items, matching } = selection;
  const reasons = skippedBy(selection);
  reasons.push([`no_${field.name}`, and(matching, not(hasValue(field)))]);
  const [groups, matched, skipped] = await Promise.all([
    items.groups(matching, field.name),
    items.count(matching),
    tally(items, reasons),
  ]);
  const notes = await notesOn(selection, skipped, matched);
  notes.matched = matched;
  const rows = groups.map(({ value, count }) => ({
    value: shortened(value, LONGEST_GROUP),
    count,
  }));
  return windowOf(input, "groups", rows, (row) => row, notes);
}

async function select(
  context: Context,
  rule: ListRule,
  sorted: Field | undefined,
): Promise<Selection> {
  const items = new IndexReader(context, rule.collection);
  const filters = readFilters(context, rule, sorted);
  const listed: Query = { words: [], conditions: rule.expires ? [unexpired()] : [] };
  const written = (context.input.query as string | undefined)?.trim() ?? "";
  const text = rule.hasVariants ? withoutPossessives(written) : written;
  const worded = await withWords(context, listed, text);
  if (rule.hasVariants) judgeOnOneVariant(filters, worded.words);
  const language = chosenLanguage(context) ?? (await languageOfQuery(context, items, worded));
  const candidates = and(worded, language ? writtenIn(language) : PRIMARY);
  const matching = and(candidates, ...conditionsOf(filters.tests));
  return { items, filters, language, listed, worded, candidates, matching };
}

/** Written as "has not expired", so that it also holds for items that never do. */
function unexpired(): Condition {
  const now = Math.floor(Date.now() / 1000);
  return not(range("_expires", -Infinity, now - 1));
}

async function withWords(context: Context, listed: Query, text: string): Promise<Query> {
  if (!text) return listed;
  const query = await queryWordsOf(context, text);
  const words = query.words.map((word) => ({ terms: allTerms(word) }));
  // Make a query of signs alone match nothing: with no words it would match everything.
  if (words.length === 0) return and(listed, any([]));
  return { ...listed, words };
}

/**
 * The language of the translations that have the query's words, if no primary item has them.
 * Without this, a call that names no language could not find them.
 */
async function languageOfQuery(
  { site }: Context,
  items: IndexReader,
  worded: Query,
): Promise<string | undefined> {
  if (worded.words.length === 0 || (await items.count(and(worded, PRIMARY))) > 0) return undefined;
  for (const code of languageChoices(site)) {
    if ((await items.count(and(worded, writtenIn(code)))) > 0) return code;
  }
  return undefined;
}

/** `undefined` also for `relevance`, which is the default. */
function chosenSort({ fields }: ListRule, input: Input): Sort | undefined {
  for (const field of fields) {
    for (const [name, direction] of field.sorts) {
      if (name === input.sort) return { field, descending: direction === "descending" };
    }
  }
  return undefined;
}

/** `ofVariant` is what the variant in each row meets. */
function orderOf(query: Query, sort: Sort | undefined, ofVariant: Condition | undefined): Order {
  if (!sort) return query.words.length > 0 ? "relevance" : "path";
  const { field, descending } = sort;
  if (field.varies && ofVariant) return { number: field.name, descending, part: ofVariant };
  return { number: field.time ? instantOf(field) : field.name, descending };
}

/** The items that are left out although nothing says that they do not match. */
function skippedBy({ filters, language, worded, candidates }: Selection): Skipped {
  const reasons: Skipped = unjudged(filters.tests).map(([reason, conditions]) => [
    reason,
    and(candidates, ...conditions),
  ]);
  if (language) {
    const untranslated = [PRIMARY, not(key(`@available=${language}`)), not(NO_LANGUAGE)];
    reasons.push(["other_language", and(worded, ...conditionsOf(filters.tests), ...untranslated)]);
  }
  return reasons;
}

/** The counts by reason, without zeros. */
async function tally(items: IndexReader, reasons: Skipped): Promise<Input> {
  const counted = await Promise.all(
    reasons.map(async ([reason, query]) => ({ reason, count: await items.count(query) })),
  );
  const counts: Record<string, number> = {};
  for (const { reason, count } of counted) {
    if (count > 0) counts[reason] = (counts[reason] ?? 0) + count;
  }
  return counts;
}

const isEmpty = (object: Input): boolean => Object.keys(object).length === 0;

/** What a result says beside its rows. */
async function notesOn(selection: Selection, skipped: Input, matched: number): Promise<Input> {
  const { items, filters, language, listed, candidates } = selection;
  const notes: Input = {};
  if (filters.currency) notes.currency = filters.currency;
  if (language) notes.language = language;
  if (!isEmpty(skipped)) notes.skipped = skipped;
  const advice = await nearest(filters, items, listed, candidates, matched);
  if (!isEmpty(advice)) notes.nearest = advice;
  return notes;
}

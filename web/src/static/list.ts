// `list_<collection>`: typed filters, sorting and groups. It follows src/tools/list/mod.rs.
import type { Input } from "../types.ts";
import type { Context } from "./arguments.ts";
import { windowOf } from "./budget.ts";
import type { ListRule } from "./data.ts";
import { has, instantOf, nearest, passed, readFilters, unjudged } from "./filters.ts";
import { and, any, IndexReader, key, not, type Order, type Query, range } from "./index-reader.ts";
import { chosenLanguage, languageChoices, NO_LANGUAGE, terms, writtenIn } from "./language.ts";
import { wordsOf } from "./search.ts";
import { shortened } from "./text.ts";

const LONGEST_GROUP = 200;
/** The one among an item's translations that stands for all of them. */
const PRIMARY = key("@primary");

const unlessEmpty = (notes: Input): Input | undefined =>
  Object.keys(notes).length > 0 ? notes : undefined;

async function withWords(context: Context, listed: Query): Promise<Query> {
  const text = (context.input.query as string | undefined)?.trim();
  if (!text) return listed;
  const toWord = async (word: string) => ({ terms: await terms(context, word), required: true });
  const words = await Promise.all(wordsOf(text).map(toWord));
  // A query of signs alone matches nothing, rather than everything.
  return words.length > 0 ? { ...listed, words } : and(listed, any([]));
}

/** Words that only a translation has choose its language. */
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

async function tally(items: IndexReader, reasons: [string, Query][]): Promise<Input> {
  const counted = await Promise.all(
    reasons.map(async ([reason, query]) => [reason, await items.count(query)] as const),
  );
  const counts: Record<string, number> = {};
  for (const [reason, count] of counted)
    if (count > 0) counts[reason] = (counts[reason] ?? 0) + count;
  return counts;
}

export async function list(context: Context, rule: ListRule): Promise<Input> {
  const { input, site } = context;
  const items = new IndexReader(context, rule.collection);
  const grouped = rule.fields.find((field) =>
    field.filters.some(([name]) => name === input.group_by),
  );
  const sorts = rule.fields.flatMap((field) =>
    field.sorts.map(([name, direction]) => ({ field, name, direction })),
  );
  const sort = grouped ? undefined : sorts.find(({ name }) => name === input.sort);
  const filters = readFilters(context, rule, sort?.field);

  const expired = range("_expires", -Infinity, Math.floor(Date.now() / 1000) - 1);
  const listed: Query = { words: [], conditions: rule.expires ? [not(expired)] : [] };
  const worded = await withWords(context, listed);
  const language = chosenLanguage(context) ?? (await languageOfQuery(context, items, worded));
  const candidates = and(worded, language ? writtenIn(language) : PRIMARY);
  const query = and(candidates, ...passed(filters.tests));

  const reasons = unjudged(filters, candidates);
  if (language) {
    const untranslated = [PRIMARY, not(key(`@available=${language}`)), not(NO_LANGUAGE)];
    reasons.push(["other_language", and(worded, ...passed(filters.tests), ...untranslated)]);
  }
  if (grouped) reasons.push([`no_${grouped.name}`, and(query, not(has(grouped)))]);
  let order: Order = query.words.length > 0 && !grouped ? "relevance" : "path";
  if (sort) {
    const number = sort.field.time ? instantOf(sort.field) : sort.field.name;
    order = { number, descending: sort.direction === "descending" };
  }
  const [found, skipped] = await Promise.all([items.find(query, order), tally(items, reasons)]);
  const notes = {
    currency: filters.currency || undefined,
    language,
    skipped: unlessEmpty(skipped),
    nearest:
      found.length === 0
        ? unlessEmpty(await nearest(filters, items, listed, candidates))
        : undefined,
    matched: grouped && found.length,
  };

  if (grouped) {
    const groups = await items.groups(query, grouped.name);
    return windowOf(
      input,
      "groups",
      groups,
      ({ value, count }) => ({ value: shortened(value, LONGEST_GROUP), count }),
      notes,
    );
  }
  const toRow = async (number: number) => {
    const rows = await items.entry<Input[]>(`rows/${Math.floor(number / site.rowsPerEntry)}`);
    return rows?.[number % site.rowsPerEntry] as Input;
  };
  return windowOf(input, "items", found, toRow, notes);
}

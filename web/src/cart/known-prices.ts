// What sitetools itself knows of a product's prices, to set beside what its page shows.

import { fold } from "../call/matching.ts";
import { pathOf } from "../call/paths.ts";
import { post } from "../call/post.ts";
import type { Input } from "../types.ts";
import type { Chosen } from "./choose.ts";
import type { Visit } from "./visit.ts";

interface Priced {
  path?: string;
  price?: number;
  price_max?: number;
  currency?: string;
  options?: Record<string, string>;
  variants?: Priced[];
}

/** The page's own price is enough to go on with, so a slow index is not waited for. */
const LOOK_UP_MS = 3000;
const MOST_NAMESAKES = 20;

async function askTool(visit: Visit, name: string | undefined, input: Input): Promise<Input> {
  if (!name) return {};
  const query = new URLSearchParams({ lang: document.documentElement.lang });
  const answer = post(
    visit.call.host,
    `tools/${name}?${query}`,
    input,
    AbortSignal.timeout(LOOK_UP_MS),
  );
  return (await answer.catch(() => ({}))) as Input;
}

/** The price that a list gives for this product and these choices: that of the last crawl. */
export async function listedPrice(
  visit: Visit,
  url: URL,
  title: string,
  chosen: Chosen[],
): Promise<Priced | undefined> {
  const input: Input = { query: title, limit: MOST_NAMESAKES };
  if (chosen.length > 0) {
    input.options = Object.fromEntries(chosen.map(({ option, choice }) => [option, choice.name]));
  }
  const { items = [] } = (await askTool(visit, visit.shop.list, input)) as { items?: Priced[] };
  const row = items.find(({ path }) => path === pathOf(url));
  return row?.price_max === undefined ? row : undefined;
}

/** The prices that the page's data gives now: the chosen variant's, and those of all variants. */
export async function variantPrices(
  visit: Visit,
  url: URL,
  chosen: Chosen[],
): Promise<{ own?: number; all: number[] }> {
  const { item } = (await askTool(visit, visit.shop.read, { path: pathOf(url) })) as {
    item?: Priced;
  };
  const variants = item?.variants ?? [];
  const names = chosen.map(({ choice }) => fold(choice.name));
  const fitting = variants.filter(({ options = {} }) =>
    Object.values(options).every((value) => names.includes(fold(value))),
  );
  const [own, other] = new Set(fitting.map(({ price }) => price));
  return {
    own: other === undefined ? own : undefined,
    all: variants.flatMap(({ price }) => price ?? []),
  };
}

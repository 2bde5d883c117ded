// The cart as agents get it.
import { fold } from "../call/matching.ts";
import { isExcluded, pathOf } from "../call/paths.ts";
import { destinationOf } from "../shown/elements.ts";
import { currencyOf } from "../shown/money.ts";
import type { Input } from "../types.ts";
import { type BuyBox, findBuyBox } from "./page/buy-box.ts";
import type { Cart, PricedLine } from "./page/cart.ts";
import type { Line } from "./page/line.ts";
import type { Notice } from "./page/notices.ts";
import { optionsOf } from "./page/options.ts";
import { numberLines } from "./pairing.ts";
import type { Visit } from "./visit.ts";

/** What a product's page tells of the lines that lead to it. */
interface Product {
  title: string;
  path: string;
  /** The names of each option's choices. */
  choices: [option: string, names: string[]][];
}

export interface Described {
  path?: string;
  title: string;
  options: Record<string, string>;
  /** What the line says of its variant, where that could not be told as options. */
  detail?: string;
}

const MOST_MESSAGES = 6;
/** Each is a page to load. */
const MOST_PRODUCTS_LOOKED_UP = 8;
/** Some agents cut a longer result. */
const MOST_CHARACTERS = 7000;
const BETWEEN_CHOICES = /\s[-–—/|·]\s|[,;()]/;

const products = new Map<string, Product>();

/** Call it before any choice is made, since a choice hides others. */
export function rememberProduct(box: BuyBox, asked: URL): void {
  const canonical = destinationOf(box.headline.ownerDocument.querySelector("link[rel=canonical]"));
  // Take the canonical address only for dropping a query: some shops name their home page there.
  const isPlainer =
    canonical?.pathname === asked.pathname &&
    asked.pathname !== "/" &&
    !/\.\w+$/.test(asked.pathname);
  const product: Product = {
    title: box.title,
    path: pathOf(isPlainer ? canonical : asked),
    choices: optionsOf(box).map(({ name, choices }) => [
      name,
      choices.map((choice) => choice.name),
    ]),
  };
  products.set(asked.href, product);
}

const mayHideOptions = (line: Line): boolean =>
  !!line.url?.search ||
  (Object.keys(line.options).length === 0 &&
    (line.details.length > 0 || BETWEEN_CHOICES.test(line.title)));

async function lookUp(visit: Visit, url: URL): Promise<void> {
  try {
    const page = await visit.open(url);
    const box = findBuyBox(page.document, visit.call.host.site.name);
    if (box) rememberProduct(box, url);
    page.close();
  } catch {
    // The line is then told with what the cart itself says.
  }
}

function productOf(line: Line): Product | undefined {
  if (line.url) return products.get(line.url.href);
  const [name] = line.title.split(BETWEEN_CHOICES);
  const named = [...products.values()].filter(({ title }) =>
    [name?.trim(), line.title].includes(title),
  );
  return new Set(named.map(({ path }) => path)).size === 1 ? named[0] : undefined;
}

/** Names the choices that a line gives without a label, as in "Hoodie - Blue, M". */
function nameChoices(line: Line, product: Product): Record<string, string> {
  const texts = [line.title.replace(product.title, ""), ...line.details];
  const parts = [...texts, ...texts.flatMap((text) => text.split(BETWEEN_CHOICES))].map(fold);
  const options: Record<string, string> = {};
  for (const [option, names] of product.choices) {
    const position = parts.findIndex((part) => names.map(fold).includes(part));
    // Use each part once: two options may both have a "Yes".
    const [part] = position < 0 ? [] : parts.splice(position, 1);
    const name = names.find((choice) => fold(choice) === part);
    if (name && !(option in line.options)) options[option] = name;
  }
  return options;
}

export async function describe(visit: Visit, lines: Line[]): Promise<Described[]> {
  const unknown = lines
    .filter((line) => mayHideOptions(line) && !productOf(line))
    .flatMap(({ url }) => url ?? []);
  for (const url of unknown.slice(0, MOST_PRODUCTS_LOOKED_UP)) await lookUp(visit, url);
  return lines.map((line) => {
    const product = productOf(line);
    const options = { ...(product && nameChoices(line, product)), ...line.options };
    const isLinked = line.url && !isExcluded(visit.call.host.site, line.url);
    const mayVary = !product || product.choices.length > 0;
    const isUntold = Object.keys(options).length === 0 && mayVary && line.details.length > 0;
    return {
      path: product?.path ?? (isLinked ? pathOf(line.url as URL) : undefined),
      title: line.title,
      options,
      detail: isUntold ? line.details.join(", ") : undefined,
    };
  });
}

export const messagesOf = (notices: Notice[]): string[] =>
  [
    ...new Set(
      notices.toSorted((a, b) => Number(b.isProblem) - Number(a.isProblem)).map(({ text }) => text),
    ),
  ].slice(0, MOST_MESSAGES);

/** `notes` are ours, and `notices` those that the shop gave before the cart was read. */
export async function cartResult(
  visit: Visit,
  cart: Cart,
  notices: Notice[] = [],
  notes: string[] = [],
): Promise<Input> {
  const numbers = numberLines(cart.lines);
  const lines = (await describe(visit, cart.lines)).map((described, index) => {
    const { quantity, price } = cart.lines[index] as PricedLine;
    return { line: numbers[index], ...described, quantity, price: price?.value };
  });
  while (JSON.stringify(lines).length > MOST_CHARACTERS) lines.pop();
  const unlisted = cart.lines.length - lines.length;
  const allNotes = unlisted > 0 ? [...notes, `${unlisted} more lines are not listed`] : notes;

  const { currencies = [] } = visit.shop;
  const sign = (cart.total ?? cart.lines.find(({ price }) => price)?.price)?.sign;
  const onlyCurrency = currencies.length === 1 ? currencies[0] || undefined : undefined;
  return {
    lines,
    total: cart.lines.length === 0 ? 0 : cart.total?.value,
    currency: sign ? currencyOf(sign, currencies) : onlyCurrency,
    messages: messagesOf([...notices, ...cart.notices]),
    note: allNotes.join("; ") || undefined,
  };
}

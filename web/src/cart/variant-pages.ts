// Products whose variants each have a page, which tells their options only in its table of facts.
import { fold } from "../call/matching.ts";
import { all, destinationOf, HEADING, textOf } from "../shown/elements.ts";
import {
  assign,
  type Choosable,
  type Chosen,
  pick,
  refuseMissing,
  refuseUnknown,
  type Wanted,
} from "./choose.ts";
import { type BuyBox, isInForeignPart } from "./page/buy-box.ts";
import { optionName } from "./page/options.ts";
import { NO_OPTION } from "./page/words.ts";
import type { Visit } from "./visit.ts";

type Facts = Map<string, string>;

interface Variant {
  url: URL;
  facts: Facts;
}

/** Each is a page to load. */
const MOST_VARIANT_PAGES = 24;
const LONGEST_VALUE = 40;

/** The rows of its tables and lists that could be options. */
export function factsOf(page: Document): Facts {
  const facts: Facts = new Map();
  for (const label of all(page, "th:first-child,dt")) {
    const name = optionName(textOf(label));
    const cell = label.nextElementSibling;
    const value = cell?.matches("td,dd") ? textOf(cell) : "";
    const isOption = name && !NO_OPTION.test(fold(name));
    if (isOption && value && value.length <= LONGEST_VALUE) facts.set(name, value);
  }
  return facts;
}

/** Links that start with the product's own name. Those in a heading are on cards of namesakes. */
export function variantLinks(box: BuyBox): HTMLElement[] {
  const { href } = box.headline.ownerDocument.location;
  return all(box.area, "a").filter(
    (link) =>
      fold(textOf(link)).startsWith(fold(box.title)) &&
      (destinationOf(link)?.href ?? href) !== href &&
      !link.closest(HEADING) &&
      !isInForeignPart(box, link),
  );
}

async function readVariants(visit: Visit, box: BuyBox): Promise<Variant[]> {
  const shared = factsOf(box.headline.ownerDocument);
  const variants: Variant[] = [];
  for (const link of variantLinks(box).slice(0, MOST_VARIANT_PAGES)) {
    const url = destinationOf(link) as URL;
    const page = await visit.open(url);
    const facts = new Map(
      [...factsOf(page.document)].filter(([name, value]) => shared.get(name) !== value),
    );
    page.close();
    const ending = textOf(link)
      .slice(box.title.length)
      .replace(/^\W+|\W+$/g, "");
    if (facts.size === 0) facts.set("option", ending || url.pathname);
    variants.push({ url, facts });
  }
  return variants;
}

function optionsAmong(variants: Variant[]): Choosable[] {
  const names = new Set(variants.flatMap(({ facts }) => [...facts.keys()]));
  return [...names].map((name) => {
    const values = new Set(variants.flatMap(({ facts }) => facts.get(name) ?? []));
    return {
      name,
      choices: [...values].map((value) => ({
        name: value,
        label: value,
        value,
        isDisabled: false,
      })),
    };
  });
}

/** The page of the one variant that has the wanted options. */
export async function findVariantPage(
  visit: Visit,
  box: BuyBox,
  wanted: Wanted,
): Promise<{ url: URL; chosen: Chosen[] }> {
  let variants = await readVariants(visit, box);
  const { values, rest } = assign(wanted, optionsAmong(variants));
  refuseUnknown(rest, optionsAmong(variants));
  const chosen: Chosen[] = [];
  for (const [name, value] of values) {
    const option = optionsAmong(variants).find((one) => one.name === name) ?? { name, choices: [] };
    const choice = pick(option, value, chosen);
    chosen.push({ option: name, choice });
    variants = variants.filter(({ facts }) => facts.get(name) === choice.name);
  }
  const open = optionsAmong(variants).filter(({ choices }) => choices.length > 1);
  if (open.length > 0) refuseMissing(open);
  const all = optionsAmong(variants).map(({ name, choices }) => ({
    option: name,
    choice: choices[0],
  }));
  return { url: (variants[0] as Variant).url, chosen: all as Chosen[] };
}

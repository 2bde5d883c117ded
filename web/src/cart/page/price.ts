// The price that a product's page shows.
import { fold } from "../../call/matching.ts";
import { namesOf, within } from "../../shown/elements.ts";
import type { Amount } from "../../shown/money.ts";
import { isNotice } from "../../shown/notices.ts";
import { type Piece, piecesOf, wordsBefore } from "../../shown/pieces.ts";
import { type BuyBox, isForeign } from "./buy-box.ts";
import { LOWEST_PRICE, OTHER_AMOUNT, OTHER_AMOUNT_NAME, QUALIFIER } from "./words.ts";

/** Without an `amount` it is a range, such as "$42 – $45" or "from $42". */
export interface Price {
  text: string;
  amount?: Amount;
  element: Element;
}

const BETWEEN_BOUNDS = /^([-–—~]|to|bis|a|à)$/;
/** Longer words before an amount are a sentence, and no label. */
const LONGEST_LABEL = 30;
/** A tag's names are on the amount or just around it. */
const LEVELS_OF_A_TAG = 3;

const tagNames = (element: Element, outer: Element, levels: number): string =>
  within(outer, element).slice(0, levels).map(namesOf).join(" ");

/** Whether the amount at `index` is a saving, a former price, a fee or the like. */
export function isOtherAmount(pieces: Piece[], index: number, outer: Element): boolean {
  const { element } = pieces[index] as Piece;
  const words = fold(wordsBefore(pieces, index)).slice(-LONGEST_LABEL);
  // Words count as its label if they run into it. "Free shipping" on the line above does not.
  const isLabel = words.endsWith(":") || !!pieces[index - 1]?.element.contains(element);
  const [unqualified = ""] = words.split(QUALIFIER);
  const names = tagNames(element, outer, LEVELS_OF_A_TAG - 1);
  return (isLabel && OTHER_AMOUNT.test(unqualified)) || OTHER_AMOUNT_NAME.test(names);
}

/** In the page's order. Where some are named as prices, only those. */
export function pricesOf(box: BuyBox): Price[] {
  const skip = (element: Element): boolean =>
    isForeign(box)(element) || element.matches("label") || isNotice(element);
  const pieces = piecesOf(box.area, skip);
  const prices: (Price & { isNamed: boolean })[] = [];
  for (const [index, piece] of pieces.entries()) {
    if (!piece.amount?.value || isOtherAmount(pieces, index, box.area)) continue;
    const before = wordsBefore(pieces, index);
    const lower = prices.at(-1);
    if (lower && BETWEEN_BOUNDS.test(before) && pieces[index - 2]?.amount) {
      lower.text += ` – ${piece.text}`;
      lower.amount = undefined;
      continue;
    }
    const isNamed = /price|preis|prix/.test(tagNames(piece.element, box.area, LEVELS_OF_A_TAG));
    if (LOWEST_PRICE.test(fold(before))) {
      prices.push({ text: `from ${piece.text}`, element: piece.element, isNamed });
    } else {
      prices.push({ ...piece, isNamed });
    }
  }
  const named = prices.filter((price) => price.isNamed);
  return named.length > 0 ? named : prices;
}

/** The price that came with the choice of a variant, if one did. */
export const newPrice = (prices: Price[], before: Price[]): Price | undefined =>
  prices.find(
    ({ amount, text, element }) =>
      amount && !before.some((old) => old.text === text && old.element === element),
  );

/** The first price. One further amount beside a range is that of the variant which is chosen. */
export function mainPrice(prices: Price[]): Price | undefined {
  const [first, ...others] = prices;
  const isChosenBeside = !first?.amount && others.length === 1;
  return isChosenBeside ? others[0] : first;
}

// A cart's page as a whole: its lines with their prices, its total and its notices.
import { fold } from "../../call/matching.ts";
import { cartOpener } from "../../shop-signs.ts";
import {
  all,
  isShown,
  isSide,
  namesOf,
  PRESSABLE,
  says,
  sideOf,
  textOf,
  within,
} from "../../shown/elements.ts";
import { type Amount, isSameSum } from "../../shown/money.ts";
import { isNotice } from "../../shown/notices.ts";
import { type Piece, piecesOf } from "../../shown/pieces.ts";
import { type Line, type LineAmount, readLine } from "./line.ts";
import { findLines } from "./lines.ts";
import { type Notice, noticesOf } from "./notices.ts";
import {
  CARD,
  CHECKOUT,
  EMPTY,
  GRAND_TOTAL,
  LOADING,
  OTHER_AMOUNT,
  QUALIFIER,
  SUBTOTAL,
  TOTAL,
} from "./words.ts";

export interface PricedLine extends Line {
  /** Of one unit. Missing where the page leaves it in doubt. */
  price?: Amount;
}

export interface Cart {
  lines: PricedLine[];
  total?: Amount;
  notices: Notice[];
  /** All that it says outside its lines and notices. */
  summary: string;
}

/** A label may be cut into several pieces, as "Total", "(2 items)" and ":" are. */
const MOST_PIECES_OF_A_LABEL = 3;
const LONGEST_LABEL = 60;
const DECIMALS = 2;
const STARTS_WITH_TOTAL = /^(\S+ )?\S*total/;

/** How final a sum is. */
const RANK = { none: 0, subtotal: 1, total: 2, grandTotal: 3 };

function totalRank(label: string): number {
  const [unqualified = ""] = label.split(QUALIFIER);
  if (label.length > LONGEST_LABEL || OTHER_AMOUNT.test(unqualified)) return RANK.none;
  if (!TOTAL.test(label) && !GRAND_TOTAL.test(label)) return RANK.none;
  if (SUBTOTAL.test(label)) return RANK.subtotal;
  return GRAND_TOTAL.test(label) ? RANK.grandTotal : RANK.total;
}

/** The words that share the smallest element with the amount at `index`, and come before it. */
function labelOfAmount(pieces: Piece[], index: number): string {
  const words: Piece[] = [];
  for (const piece of pieces.slice(Math.max(0, index - MOST_PIECES_OF_A_LABEL), index).reverse()) {
    if (piece.amount) break;
    words.unshift(piece);
  }
  const holdsWords = (node: Element): boolean =>
    words.some(({ element, text }) => node.contains(element) && /\p{L}/u.test(text));
  let row: Element | null = (pieces[index] as Piece).element;
  while (row && !holdsWords(row)) row = row.parentElement;
  const own = words.filter(({ element }) => row?.contains(element)).map(({ text }) => fold(text));
  // Start at the last word for a total, since a heading may share the element.
  const start = own.findLastIndex((text) => TOTAL.test(text));
  return own.slice(Math.max(0, start)).join(" ");
}

/** The most final of the amounts that `labelOf` calls a total, and of several alike the last. */
function finalAmount(pieces: Piece[], labelOf: (index: number) => string): Amount | undefined {
  let total: Amount | undefined;
  let bestRank = RANK.subtotal;
  for (const [index, { amount }] of pieces.entries()) {
    const rank = amount ? totalRank(labelOf(index)) : RANK.none;
    if (rank < bestRank) continue;
    total = amount;
    bestRank = rank;
  }
  return total;
}

/** Goes by names only where no label is understood: a theme may call every sum a total. */
const findTotal = (pieces: Piece[]): Amount | undefined =>
  finalAmount(pieces, (index) => labelOfAmount(pieces, index)) ??
  finalAmount(pieces, (index) => namesOf((pieces[index] as Piece).element));

/** A shop shows its lines in one way, so what its sums proved once holds when a coupon hides it. */
let provedKind: LineAmount["kind"];

/** Whether a lone amount in each line is its total, or its unit's price: the sums may tell. */
function kindOfLoneAmounts(lines: Line[], sums: Piece[]): LineAmount["kind"] {
  const units = lines.reduce((count, line) => count + line.quantity, 0);
  const addsUp = (amountOf: (line: Line) => number): boolean => {
    const sum = lines.reduce((partial, line) => partial + amountOf(line), 0);
    return sums.some(({ amount }) => amount && isSameSum(amount.value, sum, units));
  };
  const first = (line: Line): number => line.amounts[0]?.value ?? 0;
  const areUnits = addsUp((line) => first(line) * line.quantity);
  if (areUnits !== addsUp(first)) provedKind = areUnits ? "unit" : "total";
  return provedKind;
}

function unitPrice({ amounts, quantity }: Line, loneKind?: string): Amount | undefined {
  const isProvedBy = (unit: Piece, total: Piece): boolean =>
    unit !== total &&
    isSameSum((unit.amount?.value ?? 0) * quantity, total.amount?.value ?? 0, quantity);
  const proved = amounts.find((unit) => amounts.some((total) => isProvedBy(unit, total)));
  const unit = proved ?? amounts.find(({ kind }) => kind === "unit");
  if (unit) return unit.amount;

  const [first] = amounts;
  const unlabelled = amounts.filter(({ kind }) => !kind);
  // Beside a total that a discount has lowered, the other amount is still the unit's price.
  if (unlabelled.length === 1 && amounts.length > 1) return unlabelled[0]?.amount;
  if (!first?.amount || amounts.length > 1) return undefined;
  const kind = loneKind ?? first.kind;
  if (quantity === 1 || kind === "unit") return first.amount;
  if (kind !== "total") return undefined;
  return { ...first.amount, value: Number((first.value / quantity).toFixed(DECIMALS)) };
}

/** The pieces around the lines: of their drawer, or else of the page less its header and menus. */
function summaryPieces(page: Document, lines: Element[]): Piece[] {
  const side = lines[0] && sideOf(lines[0]);
  const isElsewhere = (element: Element): boolean => {
    if (lines.some((line) => element.contains(line))) return lines.includes(element);
    // Keep what is beside the lines, since an order's summary often is.
    const isBeside = element.matches("aside") || /sidebar/.test(namesOf(element));
    const isOtherSide = !side && isSide(element) && !isBeside;
    // A total may be marked as a notice, so that it is read out when it changes.
    const isOnlyNotice = isNotice(element) && !STARTS_WITH_TOTAL.test(fold(element.textContent));
    return isOtherSide || isOnlyNotice || CARD.test(namesOf(element));
  };
  const own = side ? piecesOf(side, isElsewhere) : [];
  return findTotal(own) ? own : piecesOf(page.body, isElsewhere);
}

/** Whether the page says that the cart is empty. A button that empties it does not. */
function saysEmpty(page: Document): boolean {
  return piecesOf(page.body).some(({ text, element }) => {
    const isLink = within(page.body, element).some((node) => node.matches("a"));
    return EMPTY.test(fold(text)) && !isLink;
  });
}

/** Whether a page without lines shows something that an empty cart would not. */
function hintsAtLines(page: Document, pieces: Piece[]): boolean {
  const leadsOn = (control: Element): boolean =>
    says(control, CHECKOUT) && isShown(control) && !control.closest("header,nav");
  return (
    /[1-9]/.test(textOf(cartOpener(page))) ||
    all(page, PRESSABLE).some(leadsOn) ||
    pieces.length === 0 ||
    pieces.some(({ text }) => LOADING.test(fold(text)))
  );
}

/**
 * Nothing if the page shows no lines and may yet have some. Without `isFinal` that is so unless it
 * says that it is empty: an application may still be drawing it.
 */
export function readCart(page: Document, isFinal = false): Cart | undefined {
  if (!page.body) return undefined;
  const elements = findLines(page);
  const pieces = summaryPieces(page, elements);
  const total = findTotal(pieces);
  if (elements.length === 0 && total?.value !== 0 && !saysEmpty(page)) {
    const looksEmpty = isFinal && !total && !hintsAtLines(page, pieces);
    if (!looksEmpty) return undefined;
  }

  const lines = elements.map(readLine);
  const loneKind = kindOfLoneAmounts(lines, pieces);
  return {
    lines: lines.map((line) => ({ ...line, price: unitPrice(line, loneKind) })),
    total,
    notices: noticesOf(page).filter(({ text }) => lines.length > 0 || !EMPTY.test(fold(text))),
    summary: pieces.map((piece) => piece.text).join(" "),
  };
}

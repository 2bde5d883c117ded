// What one line of a cart says: its product, options, quantity and amounts.

import { fold } from "../../call/matching.ts";
import type { Control } from "../../fields/controls.ts";
import { all, destinationOf, HEADING, namesOf, textOf, within } from "../../shown/elements.ts";
import { isNotice } from "../../shown/notices.ts";
import { type Piece, piecesOf, wordsBefore } from "../../shown/pieces.ts";
import { QUANTITY } from "../../shown/words.ts";
import { optionName } from "./options.ts";
import { isOtherAmount } from "./price.ts";
import { COUNT, isQuantityField, quantitiesIn } from "./quantity.ts";
import {
  BARE_LABEL,
  FOR_LATER,
  LESS,
  MORE,
  NO_OPTION,
  OPTION,
  REMOVE,
  STOCK,
  TOTAL,
  UNIT_PRICE,
  UPDATE,
} from "./words.ts";

export interface LineAmount extends Piece {
  value: number;
  /** What its label, its column or its names say that it is. */
  kind?: "unit" | "total";
}

export interface Line {
  element: Element;
  title: string;
  url?: URL;
  /** Those that have a label. */
  options: Record<string, string>;
  /** Its other short texts, which may be options without a label. */
  details: string[];
  quantity: number;
  amounts: LineAmount[];
}

const LONGEST_DETAIL = 60;
const MOST_WORDS_OF_AN_ACTION = 3;
const TIMES = /^(\d{1,6}) ?[×x](?: |$)|(?:^| )[×x] ?(\d{1,6})(?=\W*$)/;
const LABELLED_COUNT = /^\p{L}+\.?:? ?(\d{1,6})$/u;
const LOOSE_ENDS = /^[\s:,@=(–—|·-]+|[\s:,@=(–—|·-]+$/g;
/** `Size: M` by itself, in a list or in brackets. */
const LABELLED = /([^:,;|/()·]+): *([^:,;|/()·]+)/g;
const CART_HEADING = /^((your|my|shopping) )*(cart|basket|bag)( \(.*)?$/;
/** `Size: M` at the end of a title, with nothing to set it apart. */
const OPTION_IN_TITLE = /\b(size|colou?r): .*/i;

/** Ask for a short caption: a product may be called "Remove Before Flight Keyring". */
function isAction(link: Element): boolean {
  const caption = fold(textOf(link));
  const startsIt = (words: RegExp): boolean => caption.search(words) === 0;
  const verbs = [/(edit|change|move|save)\b/, REMOVE, UPDATE, FOR_LATER, MORE, LESS];
  const isPlainLink = !!destinationOf(link) && !link.getAttribute("href")?.includes("?");
  const mostWords = isPlainLink ? 1 : MOST_WORDS_OF_AN_ACTION;
  return verbs.some(startsIt) && caption.split(" ").length <= mostWords;
}

function isWording({ text, element, amount }: Piece): boolean {
  const link = element.closest("a");
  const folded = fold(text);
  return (
    !amount &&
    /\p{L}/u.test(text.replace(TIMES, "")) &&
    !BARE_LABEL.test(folded) &&
    !(QUANTITY.test(folded) && LABELLED_COUNT.test(text)) &&
    !(link && isAction(link)) &&
    !element.closest("label")
  );
}

/** It is sure if the markup sets it apart as a link, a heading or a name. */
export function findTitle(
  line: Element,
  pieces: Piece[],
): { piece: Piece; isSure: boolean } | undefined {
  const isHeadingOfCart = ({ text, element }: Piece): boolean =>
    !!element.closest("h1,h2") && !element.closest("a") && CART_HEADING.test(fold(text));
  const words = pieces.filter((piece) => isWording(piece) && !isHeadingOfCart(piece));
  const pictured = all(line, "a:has(img)").map((link) => link.getAttribute("href"));
  const linkOf = ({ element }: Piece): Element | null => element.closest("a");
  const isInLine = (piece: Piece, test: (node: Element) => boolean): boolean =>
    within(line, piece.element).some(test);
  const signs: ((piece: Piece) => unknown)[] = [
    (piece) =>
      pictured.includes(linkOf(piece)?.getAttribute("href") ?? "") && destinationOf(linkOf(piece)),
    (piece) => isInLine(piece, (node) => node.matches(HEADING)),
    (piece) => isInLine(piece, (node) => /\b(title|name)\b/.test(namesOf(node))),
    (piece) => destinationOf(linkOf(piece)),
  ];
  for (const sign of signs) {
    const piece = words.find(sign);
    if (piece) return { piece, isSure: true };
  }
  const piece = words.find(({ text }) => !STOCK.test(fold(text)) && !text.endsWith(":"));
  return piece && { piece, isSure: false };
}

function readQuantity(line: Element, pieces: Piece[]): number {
  const [control] = quantitiesIn(line);
  if (control) return control.value;
  const texts = pieces.filter((piece) => !piece.amount);
  const isLabelled = (piece: Piece): boolean => {
    const label = wordsBefore(pieces, pieces.indexOf(piece));
    const names = within(line, piece.element).map(namesOf);
    return QUANTITY.test(fold([piece.text, label, columnOf(piece), ...names].join(" ")));
  };
  const counts = [
    ...texts
      .filter(isLabelled)
      .map(({ text }) => COUNT.exec(text)?.[0] ?? LABELLED_COUNT.exec(text)?.[1]),
    ...texts.map(({ text }) => TIMES.exec(text)?.slice(1).join("")),
    all<Control>(line, "input").find(isQuantityField)?.value,
    texts.find(
      (piece) =>
        COUNT.test(piece.text) && !wordsBefore(pieces, pieces.indexOf(piece)).endsWith(":"),
    )?.text,
  ];
  // A shop that shows no quantity gives each unit a line of its own.
  return Number(counts.find(Boolean) ?? 1);
}

/** The heading of the table's column that the piece is in. */
function columnOf({ element }: Piece): string {
  const cell = element.closest("td");
  const row = cell?.parentElement as HTMLTableRowElement | undefined;
  const head = cell?.closest("table")?.rows[0];
  if (!cell || !head || head === row || head.cells.length !== row?.cells.length) return "";
  return textOf(head.cells[cell.cellIndex]);
}

function readAmounts(line: Element, pieces: Piece[]): LineAmount[] {
  return pieces.flatMap((piece, index) => {
    if (!piece.amount || isOtherAmount(pieces, index, line)) return [];
    const before = wordsBefore(pieces, index);
    const after = pieces[index + 1]?.element === piece.element ? pieces[index + 1]?.text : "";
    const names = within(line, piece.element).map(namesOf);
    const called = fold([before, after, columnOf(piece), ...names].join(" "));
    let kind: LineAmount["kind"];
    if (UNIT_PRICE.test(called) || /[×x]$/.test(before)) kind = "unit";
    else if (TOTAL.test(called)) kind = "total";
    return { ...piece, value: piece.amount.value, kind };
  });
}

/** Joins a label to the value after it, as in a `<dt>` and its `<dd>`. */
function phrasesOf(pieces: Piece[], isNumberDetail: (piece: Piece) => boolean): string[] {
  const phrases: string[] = [];
  let label = "";
  for (const piece of pieces) {
    const isLabel = piece.text.endsWith(":") || !!piece.element.closest("dt");
    const text = piece.text.replace(LOOSE_ENDS, "");
    if (label && !piece.amount && !isLabel) phrases.push(`${label}: ${text}`);
    else if (!isLabel && (isWording(piece) || isNumberDetail(piece))) phrases.push(text);
    label = isLabel ? text : "";
  }
  return phrases.filter((phrase) => phrase.length <= LONGEST_DETAIL && !STOCK.test(fold(phrase)));
}

/** `Size M` counts as `Size: M`. */
function withColon(phrase: string): string {
  const [word = "", ...rest] = phrase.split(" ");
  const needsOne = !phrase.includes(":") && rest.length > 0 && OPTION.test(fold(word));
  return needsOne ? `${word}: ${rest.join(" ")}` : phrase;
}

export function readLine(element: Element): Line {
  const pieces = piecesOf(element, isNotice);
  const found = findTitle(element, pieces)?.piece;
  const title = (found?.text ?? "").replace(TIMES, "").replace(LOOSE_ENDS, "");
  const quantity = readQuantity(element, pieces);
  // A bare number that is not the quantity is a size, and may be all that tells two lines apart.
  const [control] = quantitiesIn(element);
  const isNumberDetail = ({ text, element: holder, amount }: Piece): boolean =>
    !amount &&
    /^\d[\d.,/]*$/.test(text) &&
    (control ? !control.element.contains(holder) : Number(text) !== quantity);
  const others = pieces.filter((piece) => piece !== found);
  const phrases = phrasesOf(others, isNumberDetail).map(withColon);
  // In a title, take only what is set apart or names an option: a book's has a colon too.
  const setApart = /\((.*)\)$| [-–—] (.*)$/.exec(title)?.slice(1).join("");
  const ending = setApart ?? OPTION_IN_TITLE.exec(title)?.[0] ?? "";

  const options: Record<string, string> = {};
  for (const phrase of [withColon(ending), ...phrases]) {
    for (const [, label, value = ""] of phrase.matchAll(LABELLED)) {
      const name = optionName(label);
      if (name && !NO_OPTION.test(fold(name))) options[name] = value.trim();
    }
  }
  const productLinks = all(element, "a").filter(
    (link) => link.querySelector("img") && !isAction(link),
  );
  return {
    element,
    title,
    url: destinationOf(found?.element.closest("a") ?? productLinks[0] ?? null),
    options,
    details: phrases.filter((phrase) => !phrase.includes(":")),
    quantity,
    amounts: readAmounts(element, pieces),
  };
}

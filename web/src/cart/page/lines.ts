// Finds the lines of a cart's page by their controls.

import { fold } from "../../call/matching.ts";
import { COUPON } from "../../shop-signs.ts";
import {
  all,
  ancestorsOf,
  follows,
  HEADING,
  isShown,
  means,
  namesOf,
  PRESSABLE,
  says,
  sideOf,
  textOf,
  within,
} from "../../shown/elements.ts";
import { piecesOf } from "../../shown/pieces.ts";
import { QUANTITY } from "../../shown/words.ts";
import { adds } from "./buy-box.ts";
import { findTitle } from "./line.ts";
import { quantitiesIn } from "./quantity.ts";
import { CARD, CART, CHECKOUT, FOR_LATER, LESS, REMOVE, REMOVE_NAME } from "./words.ts";

const ROW = "tr,li,article,[role=row],[role=listitem]";
/** Such a control empties the whole cart, or takes a coupon off. */
const REMOVES_OTHER =
  /^\W*(remove|delete) (all( items)?|everything|cart|basket|coupon|code)$|^(alles?|tout|todo) /;

export function removes(control: Element): boolean {
  const called = `${namesOf(control)} ${control.getAttribute("href")?.split("?")[1]}`;
  const isForOther = COUPON.test(called) || FOR_LATER.test(called) || says(control, REMOVES_OTHER);
  const closes =
    says(control, /^(close|dismiss)/) || control.matches("[data-dismiss],[data-bs-dismiss]");
  return means(control, REMOVE, REMOVE_NAME) && !isForOther && !closes && !says(control, LESS);
}

/** The cells under a column that is headed "Quantity". */
function quantityCells(page: Document): Element[] {
  return all<HTMLTableCellElement>(page, "th")
    .filter((header) => QUANTITY.test(fold(textOf(header))) && isShown(header))
    .flatMap((header) => {
      const columns = (header.parentElement as HTMLTableRowElement).cells.length;
      const rows = [...(header.closest("table")?.rows ?? [])];
      const cells = rows
        .filter((row) => row.cells.length === columns)
        .map((row) => row.cells[header.cellIndex]);
      return cells.filter((cell) => cell?.matches("td") && /\d/.test(textOf(cell))) as Element[];
    });
}

/** What is more than a line has the page's heading, its checkout or its coupon field. */
const isMoreThanALine = (element: Element): boolean =>
  element.matches("main,table,ul,ol") ||
  !!element.querySelector("h1") ||
  all(element, PRESSABLE).some((control) => says(control, CHECKOUT)) ||
  all(element, "input:not([type=hidden])").some((field) => COUPON.test(namesOf(field)));

/** The smallest element around `seed` that names and prices one thing. */
function lineAround(seed: Element, seeds: Element[]): Element | undefined {
  let unsure: Element | undefined;
  let unpriced: Element | undefined;
  for (const element of [seed, ...ancestorsOf(seed)]) {
    const hasAnother = seeds.some((other) => other !== seed && element.contains(other));
    const isInnerList = element.matches("table,ul,ol") && !unsure && !unpriced;
    if (hasAnother || (isMoreThanALine(element) && !isInnerList)) break;
    const pieces = piecesOf(element);
    const title = findTitle(element, pieces);
    if (!title) continue;
    if (!pieces.some((piece) => piece.amount)) {
      if (title.isSure || element.matches(ROW)) unpriced ??= element;
      if (element.matches("tr,li") && unpriced) break;
    } else if (title.isSure || element.matches(ROW)) {
      return element;
    } else {
      unsure ??= element;
    }
  }
  return unsure ?? unpriced;
}

/** A suggestion, a thing saved for later, or a coupon that can be taken off. */
function isNoLine(line: Element, page: Document): boolean {
  if (all(line, PRESSABLE).some((control) => adds(control) && !says(control, /^\W*(add|\+)\W*$/)))
    return true;
  const names = within(page.body, line)
    .filter((node) => !node.querySelector("h1"))
    .map(namesOf);
  if (names.some((name) => CARD.test(name) || /saved|for later|wish ?list/.test(name))) return true;
  const [first] = piecesOf(line);
  if (quantitiesIn(line).length === 0 && COUPON.test(`${namesOf(line)} ${first?.text}`))
    return true;
  const heading = all(page, HEADING).findLast(
    (other) => follows(line, other) && !other.querySelector("a") && !other.closest("a"),
  );
  const headed = fold(textOf(heading));
  return /for later|wish ?list/.test(headed) && !CART.test(headed);
}

/** Rows beside the lines that look as they do, but have no control, as a free gift's has not. */
function likeRows(lines: Element[]): Element[] {
  const isAlike = (row: Element, line: Element): boolean =>
    row.tagName === line.tagName &&
    row.className === line.className &&
    row.childElementCount === line.childElementCount &&
    !!findTitle(row, piecesOf(row))?.isSure;
  return lines.flatMap((line) =>
    [...(line.parentElement?.children ?? [])].filter((row) => isShown(row) && isAlike(row, line)),
  );
}

/**
 * The lines of one cart, in the page's order. A page may show the cart twice, so those in a header
 * or drawer count only if there are no others.
 */
export function findLines(page: Document): Element[] {
  const kindsOfSeed = [
    quantitiesIn(page.body).map((quantity) => quantity.element),
    all(page, PRESSABLE).filter((control) => removes(control) && isShown(control)),
    quantityCells(page),
  ];
  const lines: Element[] = [];
  const add = (line: Element | undefined): void => {
    const overlaps = line && lines.some((other) => other.contains(line) || line.contains(other));
    if (line && !overlaps && !isNoLine(line, page)) lines.push(line);
  };
  for (const seeds of kindsOfSeed) {
    for (const seed of seeds) add(lineAround(seed, seeds));
  }
  likeRows(lines).forEach(add);
  lines.sort((a, b) => (follows(a, b) ? 1 : -1));
  const bySide = Map.groupBy(lines, sideOf);
  return bySide.get(undefined) ?? [...bySide.values()][0] ?? [];
}

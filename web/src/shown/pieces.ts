// The text that an element shows, as a list of amounts and the words between them.
import { namesOf } from "./elements.ts";
import { type Amount, isSign, splitAmounts } from "./money.ts";

export interface Piece {
  text: string;
  /** The innermost element that holds all of it. */
  element: Element;
  amount?: Amount;
}

const WITHOUT_TEXT = "script,style,template,noscript,svg,select,textarea,button,s,del,strike";
const FOR_SCREEN_READERS = /sr only|visually ?hidden|screen reader/;
const FIGURE = /^\d[\d.,' ]*$/;
const DECIMAL_MARK = /^[.,]$/;
const CENTS = /^[.,]\d\d$/;
const NAMED_AS_CENTS = /\bcents?\b|fraction|decimal/;
const RAISED_CENTS = /^\d\d$/;

/** A price that is struck out counts as unseen: it is never the one to pay. */
function isUnseen(element: Element): boolean {
  if (element.matches(WITHOUT_TEXT) || FOR_SCREEN_READERS.test(namesOf(element))) return true;
  const style = element.ownerDocument.defaultView?.getComputedStyle(element);
  if (!style) return element.hasAttribute("hidden");
  return (
    style.display === "none" ||
    style.visibility === "hidden" ||
    style.textDecorationLine.includes("line-through")
  );
}

/** The text of two neighbours that are halves of one amount, as `$` and `12.00` are. */
function joined(first: Piece, second: Piece): string | undefined {
  if (isSign(first.text) && FIGURE.test(second.text)) return first.text + second.text;
  if (FIGURE.test(first.text) && isSign(second.text)) return `${first.text} ${second.text}`;
  if (/\d[.,]$/.test(first.text) && RAISED_CENTS.test(second.text)) return first.text + second.text;
  if (!/\d$/.test(first.text)) return undefined;
  if (DECIMAL_MARK.test(second.text) || CENTS.test(second.text)) return first.text + second.text;
  const isSetApart = second.element.closest("sup") || NAMED_AS_CENTS.test(namesOf(second.element));
  return isSetApart && RAISED_CENTS.test(second.text) ? `${first.text}.${second.text}` : undefined;
}

function runsOf(element: Element, skip: (element: Element) => boolean): Piece[] {
  const runs: Piece[] = [];
  let text = "";
  const add = (run: Piece): void => {
    const last = runs.at(-1);
    const whole = last && joined(last, run);
    if (whole) runs[runs.length - 1] = { text: whole, element };
    else if (run.text) runs.push(run);
  };
  const endText = (): void => {
    add({ text: text.replace(/\s+/g, " ").trim(), element });
    text = "";
  };
  for (const node of element.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) text += node.nodeValue;
    if (node.nodeType !== Node.ELEMENT_NODE) continue;
    endText();
    const child = node as Element;
    if (!isUnseen(child) && !skip(child)) runsOf(child, skip).forEach(add);
  }
  endText();
  return runs;
}

/** Leaves out controls, and the elements that `skip` accepts. */
export function piecesOf(root: Element, skip = (_: Element): boolean => false): Piece[] {
  return runsOf(root, skip).flatMap(({ text, element }) =>
    splitAmounts(text).map((part) => ({ ...part, element })),
  );
}

/** The words just before the piece at `index`. Empty if an amount is there. */
export function wordsBefore(pieces: Piece[], index: number): string {
  const before = pieces[index - 1];
  return before && !before.amount ? before.text : "";
}

/** The pieces as one sentence. */
export const sentenceOf = (pieces: Piece[]): string =>
  pieces
    .map((piece) => piece.text)
    .join(" ")
    .replace(/ (?=[.,!?:;)”])|(?<=[(“]) /g, "");

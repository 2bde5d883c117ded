// Rewrites the markup that Turndown would get wrong into markup that it gets right.
import { joinRuby } from "./ruby.ts";
import { HEADINGS, oneLine, RAW_TEXT } from "./text.ts";

export function prepare(content: HTMLElement): void {
  joinRuby(content);
  content.normalize();
  markSuperscripts(content, "");
  keepNumbers(content);
  unwrapCards(content);
  joinCheckboxesToTasks(content);
}

/** Moves each checkbox to its task's first text, which may be in a block of its own. */
function joinCheckboxesToTasks(content: HTMLElement): void {
  for (const checkbox of content.querySelectorAll(`li ${RAW_TEXT}.checkbox`)) {
    const item = checkbox.closest("li") as Element;
    const walker = content.ownerDocument.createTreeWalker(item, NodeFilter.SHOW_TEXT);
    walker.currentNode = checkbox.lastChild as Node;
    while (walker.nextNode()) {
      const text = walker.currentNode as Text;
      if (!text.data.trim()) continue;
      if (text.parentElement?.closest("p,div,li") !== checkbox.closest("p,div,li"))
        text.before(checkbox);
      break;
    }
  }
}

/** The elements that a word can run through. */
const INLINE_TAG = /^(a|b|bdi|code|data|del|em|font|i|ins|mark|s|small|span|strong|sup|u|var)$/;
const ALL_BEFORE_LAST_WORD = /.*\s/s;
/** Enough for a price. */
const MAX_WORD_LENGTH = 16;

/**
 * Sets each raised number apart from the number before it: otherwise 10⁶ would read as 106, $19⁹⁹
 * as $1999, and 1¹/₂ as 11/2. Returns the word that `parent` ends in.
 */
function markSuperscripts(parent: Element, wordBefore: string): string {
  let word = wordBefore;
  for (const node of parent.childNodes) {
    if (node instanceof Text) {
      word = (word + node.data).slice(-MAX_WORD_LENGTH).replace(ALL_BEFORE_LAST_WORD, "");
    } else if (node instanceof Element) {
      if (node.localName === "sup") markSuperscript(node, word);
      if (INLINE_TAG.test(node.localName)) {
        word = markSuperscripts(node, word);
      } else {
        markSuperscripts(node, "");
        word = "";
      }
    }
  }
  return word;
}

const ENDS_IN_DIGIT = /\d$/;
const STARTS_WITH_DIGIT = /^\d/;
const STARTS_WITH_DIGIT_OR_MINUS = /^[\d−-]/;
const TWO_DIGITS = /^\d\d$/;
const CURRENCY_SIGN = /[$€£]/;

function markSuperscript(sup: Element, wordBefore: string): void {
  const raised = sup.textContent ?? "";
  if (!ENDS_IN_DIGIT.test(wordBefore) || !STARTS_WITH_DIGIT_OR_MINUS.test(raised)) return;
  const isFootnote = sup.querySelector("a") !== null;
  const isCents = TWO_DIGITS.test(raised) && CURRENCY_SIGN.test(wordBefore);
  if (isFootnote) sup.prepend("^");
  else if (isNumerator(sup)) sup.prepend(" ");
  else if (isCents) sup.textContent = `.${raised}`;
  else sup.textContent = `^${raised}`;
}

/** Whether a slash and a lowered number come next. */
function isNumerator(sup: Element): boolean {
  const slash = sup.nextSibling?.textContent;
  const sub = sup.nextElementSibling;
  return (
    (slash === "/" || slash === "⁄") &&
    sub?.localName === "sub" &&
    STARTS_WITH_DIGIT.test(sub.textContent ?? "")
  );
}

const IRREGULAR_LISTS = "ol[reversed], ol:has(> li[value])";

/** Puts each item of an irregular list in a list of its own: Turndown can only count up by one. */
function keepNumbers(content: HTMLElement): void {
  for (const list of content.querySelectorAll<HTMLOListElement>(IRREGULAR_LISTS)) {
    const items = list.querySelectorAll<HTMLLIElement>(":scope > li");
    const step = list.reversed ? -1 : 1;
    let next = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
    for (const item of items) {
      const single = content.ownerDocument.createElement("ol");
      single.start = item.value || next;
      next = single.start + step;
      item.replaceWith(single);
      single.append(item);
    }
  }
}

/** Moves a card's link to its heading or first block: in Markdown a link cannot span blocks. */
function unwrapCards(content: HTMLElement): void {
  for (const card of content.querySelectorAll(`a:has(${HEADINGS},p,div,li)`)) {
    const leaves = [...card.querySelectorAll(":is(p,div,li):not(:has(p,div,li))")];
    const title = card.querySelector(HEADINGS) ?? leaves.find((leaf) => oneLine(leaf.textContent));
    if (title) {
      const link = card.cloneNode() as Element;
      link.append(oneLine(title.textContent));
      title.replaceChildren(link);
    }
    const block = content.ownerDocument.createElement("div");
    block.append(...card.childNodes);
    card.replaceWith(block);
  }
}

// Finds the boxes in which a page tells its visitor something: notices, toasts and errors.

import { tidy } from "../fields/labels.ts";
import { all, isShown, namesOf, within } from "./elements.ts";
import { piecesOf, sentenceOf } from "./pieces.ts";
import { NOTICE, PROBLEM } from "./words.ts";

export interface NoticeBox {
  box: HTMLElement;
  /** The names of the box, and of the notices around it. */
  names: string;
  isProblem: boolean;
}

export const LONGEST_NOTICE = 300;
const FEWEST_WORDS_OF_A_SENTENCE = 2;
const BY_ROLE = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]";
/** With one of these an element is a part of the page that has a notice's name. */
const NOT_IN_A_NOTICE = "input:not([type=hidden]),select,textarea,table,h1,main";

/** These are coloured with a notice's names, as `badge-success` is. */
const NO_NOTICE = /\b(badge|btn|button|label|tag)\b/;

function isMarkedAsNotice(element: Element): boolean {
  const names = namesOf(element);
  // A price is marked as a status too, so that it is read out when it changes.
  if (/\bprice\b/.test(names)) return false;
  return element.matches(BY_ROLE) || (NOTICE.test(names) && !NO_NOTICE.test(names));
}

export const isNotice = (element: Element): boolean =>
  isMarkedAsNotice(element) && !element.querySelector(NOT_IN_A_NOTICE);

/** The innermost that have words. With `isCounted`, hidden ones can be had too. */
export function noticeBoxes(page: Document, isCounted = isShown): NoticeBox[] {
  const marked = all(page, "body [class],body [id],body [role],body [aria-live]").filter(isNotice);
  const innermost = marked.filter((box) => {
    const inner = marked.filter((other) => other !== box && box.contains(other));
    return inner.every((other) => !other.textContent.trim());
  });
  return innermost.filter(isCounted).map((box) => {
    const around = within(page.body, box).filter((node) => marked.includes(node as HTMLElement));
    const names = around.map(namesOf).join(" ");
    return { box, names, isProblem: PROBLEM.test(names) };
  });
}

/** One for each item of a list. It leaves out controls, and the elements that `skip` accepts. */
export function textsOfNotice(box: Element, skip?: (element: Element) => boolean): string[] {
  const items = all(box, "li");
  return (items.length > 0 ? items : [box]).map((item) =>
    tidy(sentenceOf(piecesOf(item, skip)), LONGEST_NOTICE),
  );
}

/** All that the page says in sentences, for a site whose notices have no mark. */
export function sentencesOf(page: Document): string[] {
  const blocks = all(page, "body,body :is(p,div,li,td,h1,h2,h3,pre,center)");
  const innermost = blocks.filter((block) => !block.querySelector("p,div,li,td,h1,h2,h3"));
  return innermost
    .filter(isShown)
    .map((block) => tidy(sentenceOf(piecesOf(block)), LONGEST_NOTICE))
    .filter((text) => (text.match(/\p{L}{2,}/gu)?.length ?? 0) >= FEWEST_WORDS_OF_A_SENTENCE);
}

// What a shop tells its visitor: that a thing was added, or why it was not.
import { fold } from "../../call/matching.ts";
import { tidy } from "../../fields/labels.ts";
import { all, isShown, namesOf, says, within } from "./elements.ts";
import { piecesOf, sentenceOf } from "./pieces.ts";
import { CART, NOTICE, ORDERS, PROBLEM } from "./words.ts";

export interface Notice {
  text: string;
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

/** Such as "View cart" and the cross that closes a notice. */
const isButtonLink = (element: Element): boolean =>
  element.matches("a") &&
  (/\b(button|btn|close)\b/.test(namesOf(element)) || says(element, ORDERS));

/** A count that is announced as it changes, such as "Cart: 2", tells nothing. */
const isCount = (text: string): boolean =>
  !/\p{L}{2}/u.test(text) || (CART.test(fold(text)) && /^\S+ \W*\d+\W*$/.test(text));

/** With `isCounted`, hidden ones can be had too. */
export function noticesOf(page: Document, isCounted = isShown): Notice[] {
  const marked = all(page, "body [class],body [id],body [role],body [aria-live]").filter(isNotice);
  const innermost = marked.filter((box) => {
    const inner = marked.filter((other) => other !== box && box.contains(other));
    return inner.every((other) => !other.textContent.trim());
  });
  const notices = innermost.filter(isCounted).flatMap((box) => {
    const around = within(page.body, box).filter((node) => marked.includes(node as HTMLElement));
    const isProblem = around.some((node) => PROBLEM.test(namesOf(node)));
    const items = all(box, "li");
    return (items.length > 0 ? items : [box]).map((item) => ({
      text: tidy(sentenceOf(piecesOf(item, isButtonLink)), LONGEST_NOTICE),
      isProblem,
    }));
  });
  return notices.filter(({ text }) => !isCount(text));
}

/** All that the page says in sentences, for a shop whose notices have no mark. */
export function sentencesOf(page: Document): string[] {
  const blocks = all(page, "body,body :is(p,div,li,td,h1,h2,h3,pre,center)");
  const innermost = blocks.filter((block) => !block.querySelector("p,div,li,td,h1,h2,h3"));
  return innermost
    .filter(isShown)
    .map((block) => tidy(sentenceOf(piecesOf(block)), LONGEST_NOTICE))
    .filter((text) => (text.match(/\p{L}{2,}/gu)?.length ?? 0) >= FEWEST_WORDS_OF_A_SENTENCE);
}

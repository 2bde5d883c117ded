// What a shop tells its visitor: that a thing was added, or why it was not.
import { fold } from "../../call/matching.ts";
import { isShown, namesOf, says } from "../../shown/elements.ts";
import { noticeBoxes, textsOfNotice } from "../../shown/notices.ts";
import { CART, ORDERS } from "./words.ts";

export interface Notice {
  text: string;
  isProblem: boolean;
}

/** Such as "View cart" and the cross that closes a notice. */
const isButtonLink = (element: Element): boolean =>
  element.matches("a") &&
  (/\b(button|btn|close)\b/.test(namesOf(element)) || says(element, ORDERS));

/** A count that is announced as it changes, such as "Cart: 2", tells nothing. */
const isCount = (text: string): boolean =>
  !/\p{L}{2}/u.test(text) || (CART.test(fold(text)) && /^\S+ \W*\d+\W*$/.test(text));

/** With `isCounted`, hidden ones can be had too. */
export function noticesOf(page: Document, isCounted = isShown): Notice[] {
  const notices = noticeBoxes(page, isCounted).flatMap(({ box, isProblem }) =>
    textsOfNotice(box, isButtonLink).map((text) => ({ text, isProblem })),
  );
  return notices.filter(({ text }) => !isCount(text));
}

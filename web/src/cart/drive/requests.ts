// Which of a page's requests have to do with its cart.
import { fold } from "../../call/matching.ts";
import { asWords } from "../../shown/elements.ts";
import { TRACKING } from "../../shown/words.ts";
import { BUY_NAME } from "../page/words.ts";

const ABOUT_THE_CART = /cart|basket|\bbag\b|warenkorb|panier|graphql|coupon|voucher|variation/i;
/** The cart itself, or its lines. */
const CART_RESOURCE =
  /\/(cart|basket|bag)s?(\/[\w-]+)?(\/(items?|lines?|line[_-]items))\/?$|\/(cart|basket|bag)\/?$/;

const isRead = (method: string): boolean => fold(method) === "get";

/** Whether its answer decides what the cart holds or shows. */
export function matters(url: URL, method: string): boolean {
  if (TRACKING.test(url.pathname)) return false;
  if (url.origin === location.origin) {
    return ABOUT_THE_CART.test(url.pathname + url.search) || !isRead(method);
  }
  // Leave out the query of another host's address: counters put the page's own address there.
  return ABOUT_THE_CART.test(url.pathname);
}

/** Narrower than `matters`: a page posts to look a variant up, too. */
export const fillsCart = (url: URL, method: string): boolean =>
  BUY_NAME.test(asWords(url.pathname + url.search)) ||
  (!isRead(method) && CART_RESOURCE.test(url.pathname));

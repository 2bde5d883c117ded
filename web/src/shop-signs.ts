// What a page shows of a shop that the crawl could not see, since it runs no scripts and fills no
// cart. Every page loads this, so the words are few.
import { remembered } from "./memory.ts";
import type { CartRun } from "./types.ts";

type Sign = NonNullable<CartRun["awaits"]>;

/** The word alone, perhaps with a count or a sum. */
const CART_CAPTION =
  /^\P{L}*((view|open|my|your|shopping) )*(cart|basket|bag|warenkorb|panier|carrito|carrello|🛒)(\P{L}|items?)*$/iu;
export const COUPON = /coupon|voucher|promo|discount|gutschein/i;

/** The link or button that shows the cart. */
export const cartOpener = (page: Document): HTMLElement | undefined =>
  [...page.querySelectorAll<HTMLElement>("a,button")].find((control) =>
    CART_CAPTION.test(control.ariaLabel || control.textContent),
  );

const hasCouponField = (): boolean =>
  [...document.querySelectorAll("input")].some((field) =>
    COUPON.test(field.name + field.id + field.placeholder),
  );

/** Whether this page has the sign, or an earlier one had. */
export function hasSeen(sign: Sign): boolean {
  if (remembered(sign)) return true;
  const isHere = cartOpener(document) && (sign === "cart" || hasCouponField());
  return !!isHere && !!remembered(sign, "seen");
}

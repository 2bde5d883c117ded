// The readers of a shop's pages, with results that can leave the browser.
import { findBuyBox } from "../../../web/src/cart/page/buy-box.ts";
import { readCart } from "../../../web/src/cart/page/cart.ts";
import {
  checkoutControl,
  couponButton,
  couponField,
  removeButton,
  updateButton,
} from "../../../web/src/cart/page/cart-controls.ts";
import { optionsOf } from "../../../web/src/cart/page/options.ts";
import { mainPrice, pricesOf } from "../../../web/src/cart/page/price.ts";

export function cart() {
  const read = readCart(document, true);
  if (!read) return null;
  const lines = read.lines.map(({ title, options, quantity, price }) => [
    title,
    options,
    quantity,
    price?.value ?? null,
  ]);
  return { lines, total: read.total?.value ?? null };
}

/** The ids of what would be pressed for the cart's first line, and for the cart as a whole. */
export function controls() {
  const lines = readCart(document)?.lines ?? [];
  const elements = lines.map(({ element }) => element);
  const [line] = lines;
  const field = couponField(document);
  return {
    update: updateButton(line.element.querySelector("[type=number]"), line.element, elements)?.id,
    remove: removeButton(line, elements)?.id,
    coupon: field && couponButton(field)?.id,
    checkout: checkoutControl(document)?.id,
  };
}

export function product() {
  const box = findBuyBox(document, "Sample Shop");
  if (!box?.button || box.isListing) return null;
  const options = optionsOf(box).map(({ name, choices }) => [
    name,
    choices.map(({ name }) => name),
  ]);
  return {
    title: box.title,
    button: box.button.id,
    price: mainPrice(pricesOf(box))?.text ?? null,
    options: Object.fromEntries(options),
  };
}

// `apply_coupon`.
import { setText } from "../call/edit.ts";
import { fold } from "../call/matching.ts";
import { fail } from "../call/outcome.ts";
import { phrase } from "../dialog/rows.ts";
import { isShown } from "../shown/elements.ts";
import type { Input } from "../types.ts";
import { act } from "./drive/act.ts";
import { cartPage, type OpenCart, openCart, openCartIn } from "./open-cart.ts";
import { afterSending, cartAfter, failUnchanged, hasProblem, showChange } from "./outcome.ts";
import type { Cart } from "./page/cart.ts";
import { couponButton, couponField, couponOpener } from "./page/cart-controls.ts";
import { askShopper } from "./question.ts";
import { cartResult } from "./result.ts";
import type { Visit } from "./visit.ts";

async function findField({ page, cart }: OpenCart): Promise<HTMLInputElement> {
  const folded = couponField(page.document);
  // Unfold a hidden field too, or the shop's answer beside it would stay hidden.
  if (!folded || !isShown(folded)) {
    couponOpener(page.document)?.click();
    await page.watch.rest();
  }
  const field = couponField(page.document);
  if (field && couponButton(field)) return field;
  if (cart.lines.length === 0) fail("rejected", "the cart is empty; add a product first");
  return fail("rejected", "this cart has no field for a coupon; the checkout may have one");
}

/** A total that cannot be read is not a lower one. */
const isCheaper = (before: Cart, after: Cart): boolean =>
  !!before.total && !!after.total && after.total.value < before.total.value;

/** Whether the cart is cheaper, or has come to name the code. */
function showsCoupon(before: Cart, after: Cart, code: string): boolean {
  const names = (cart: Cart): boolean =>
    fold(cart.summary)
      .split(/[^\p{L}\p{N}_-]+/u)
      .includes(fold(code));
  return (
    (isCheaper(before, after) && after.lines.length >= before.lines.length) ||
    (names(after) && !names(before))
  );
}

export async function applyCoupon(visit: Visit, input: Input): Promise<Input> {
  const code = (input.code as string).trim();
  if (!code) fail("invalid_argument", "code must not be empty");
  const seen = await openCart(visit);
  await findField(seen);
  await Promise.all([
    askShopper(visit, "Apply this coupon to your cart?", "Apply", [[phrase("Code"), code]]),
    visit.probe(seen.page),
  ]);

  const place = visit.placeFor(cartPage(visit));
  const open = await openCartIn(visit, place);
  const field = await findField(open);
  setText(field, code);
  await open.page.watch.rest();
  const reply = await afterSending(() =>
    act(visit.call, open.page, () => couponButton(field)?.click()),
  );
  open.page.close();

  const after = await cartAfter(visit, place, reply, open.cart);
  // A refusal may name the code too, so beside a problem only a lower total counts.
  const isApplied =
    showsCoupon(open.cart, after.cart, code) &&
    (isCheaper(open.cart, after.cart) || !hasProblem(reply));
  if (!isApplied) failUnchanged(reply, after.cart, "the cart shows no change");
  return cartResult(visit, after.cart, reply.notices, await showChange(visit, place, reply, after));
}

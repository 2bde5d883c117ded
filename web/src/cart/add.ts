// `add_to_cart`. The button is pressed once, and the cart says what that did.
import { setText } from "../call/edit.ts";
import { fold } from "../call/matching.ts";
import { fail } from "../call/outcome.ts";
import { pathOf } from "../call/paths.ts";
import { controlsOf } from "../fields/controls.ts";
import { isDisabled } from "../shown/elements.ts";
import { isSameSum } from "../shown/money.ts";
import type { Input } from "../types.ts";
import { type Agreed, agree, refuseChanged } from "./agreement.ts";
import { boxOf, type Wanted } from "./choose.ts";
import { act, type Reply } from "./drive/act.ts";
import { type Offer, prepareOffer, quantityOf } from "./offer.ts";
import { cartPage, type OpenCart, openCart, openCartIn } from "./open-cart.ts";
import {
  afterSending,
  cartAfter,
  failUnchanged,
  hasProblem,
  MAY_HAVE_EXPIRED,
  shopsWords,
  showChange,
} from "./outcome.ts";
import { formOf } from "./page/buy-box.ts";
import type { Cart, PricedLine } from "./page/cart.ts";
import { enterQuantity, isQuantityField, refuseQuantity } from "./page/quantity.ts";
import { hasTwin, sameLines } from "./pairing.ts";
import { refuseUnlessItAdds } from "./product-form.ts";
import { productAddress } from "./product-path.ts";
import { cartResult } from "./result.ts";
import { findAgain, MOST_STEPS, setQuantity } from "./set-quantity.ts";
import type { Visit } from "./visit.ts";

interface Gain {
  line: PricedLine;
  /** How many more it has than before. */
  count: number;
}

/** Sets the quantity as far as the product's page can, and says whether a person could have too. */
async function enterOnPage(visit: Visit, offer: Offer, quantity: number): Promise<boolean> {
  const box = boxOf(visit, offer.page);
  const field = quantityOf(box)?.field;
  if (field) {
    refuseQuantity(field, quantity);
    enterQuantity(field, quantity);
    await offer.page.watch.rest();
    return true;
  }
  for (let step = 0; step < MOST_STEPS; step++) {
    const stepper = quantityOf(boxOf(visit, offer.page));
    if (!stepper) break;
    if (stepper.value === quantity) return true;
    const button = stepper.value < quantity ? stepper.more : stepper.less;
    if (!button || isDisabled(button))
      fail("rejected", `the shop allows ${stepper.value}, not ${quantity}; nothing was added`);
    button.click();
    await offer.page.watch.rest();
  }
  const form = box.button && formOf(box.button);
  const hidden =
    form &&
    controlsOf(form).find((control) => control.type === "hidden" && isQuantityField(control));
  if (hidden) setText(hidden, String(quantity));
  return false;
}

/** The line that has grown by this product. The shop may have added a gift as well. */
function findGain(before: Cart, after: Cart, offer: Offer, isDoubtful: boolean): Gain | undefined {
  const earlier = sameLines(after.lines, before.lines);
  const gains = after.lines
    .map((line, index) => ({ line, count: line.quantity - (earlier[index]?.quantity ?? 0) }))
    .filter(({ count }) => count > 0);
  const isOfProduct = ({ line }: Gain): boolean =>
    (!!line.url && pathOf(line.url) === pathOf(offer.url)) ||
    fold(line.title).includes(fold(offer.title));
  return gains.find(isOfProduct) ?? (gains.length === 1 && !isDoubtful ? gains[0] : undefined);
}

/** Sets the line to what was agreed, in the cart. If that fails, the cart will show it. */
async function correct(
  visit: Visit,
  after: OpenCart,
  gain: Gain,
  quantity: number,
): Promise<Reply | undefined> {
  const place = visit.placeFor(cartPage(visit));
  try {
    const open = await openCartIn(visit, place);
    const line = findAgain(after.cart, after.cart.lines.indexOf(gain.line), open.cart);
    const wanted = gain.line.quantity - gain.count + quantity;
    return line && (await setQuantity(visit, place, open, open.cart.lines.indexOf(line), wanted));
  } catch {
    return undefined;
  }
}

/** What the agent should know beside the cart: another price, another variant or lost lines. */
function surprises(agreed: Agreed, before: Cart, after: Cart, { line }: Gain): string[] {
  const notes = [];
  if (agreed.price && line.price && !isSameSum(agreed.price.value, line.price.value)) {
    notes.push(
      `the cart's price is ${line.price.value}, but the person was shown ${agreed.price.value}`,
    );
  }
  for (const { option, choice } of agreed.offer.chosen) {
    const held = line.options[option];
    const spellings = [choice.name, choice.label, choice.value].map(fold);
    if (held && !spellings.includes(fold(held)))
      notes.push(`the cart has ${option} ${held}, not ${choice.name}`);
  }
  if (sameLines(before.lines, after.lines).includes(undefined)) {
    notes.push(`lines have left the cart, so ${MAY_HAVE_EXPIRED}`);
  }
  return notes;
}

export async function addToCart(visit: Visit, input: Input): Promise<Input> {
  const url = await productAddress(visit, input.path as string | undefined);
  const wanted = (input.options ?? {}) as Wanted;
  const quantity = input.quantity as number;
  const agreed = await agree(visit, url, wanted, quantity);

  // Open both pages anew, the product's last: its token may have aged while the person was asked,
  // and some shops honour only that of the latest page.
  const before = await openCart(visit);
  before.page.close();
  const place = visit.placeFor(url);
  const isOwnPage = agreed.offer.url === url;
  const offer = await prepareOffer(visit, agreed.offer.url, isOwnPage ? wanted : {}, place);
  refuseChanged(agreed, offer, place);
  const isEntered = await enterOnPage(visit, offer, quantity);
  // Look again: a page may disable its button for a quantity that it does not have.
  const box = boxOf(visit, offer.page);
  refuseUnlessItAdds(visit, offer.page, box);
  const button = box.button as HTMLElement;
  let reply = await afterSending(() => act(visit.call, offer.page, () => button.click()));
  offer.page.close();

  let after = await cartAfter(visit, place, reply, before.cart);
  const isDoubtful = hasProblem(reply) || reply.fate === "lost";
  let gain = findGain(before.cart, after.cart, offer, isDoubtful);
  // A page with no field adds one. A browser sends a request twice if its connection breaks.
  const isOff =
    gain && (gain.count > quantity || (gain.count < quantity && !isEntered && !isDoubtful));
  if (gain && isOff && !hasTwin(gain.line, after.cart.lines)) {
    const correction = await correct(visit, after, gain, quantity);
    reply = { ...reply, notices: [...reply.notices, ...(correction?.notices ?? [])] };
    after = await cartAfter(visit, place, reply, before.cart);
    gain = findGain(before.cart, after.cart, offer, isDoubtful);
  }
  if (!gain) failUnchanged(reply, after.cart, "nothing was added");
  const notes = await showChange(visit, place, reply, after);
  if (gain.count < quantity) {
    const added = `only ${gain.count} of ${quantity} were added`;
    fail("rejected", `${shopsWords(reply)}; ${added}, and the cart has ${gain.line.quantity}`);
  }
  if (gain.count > quantity) notes.push(`the shop added ${gain.count}, not ${quantity}`);
  notes.unshift(...agreed.notes, ...surprises(agreed, before.cart, after.cart, gain));
  return cartResult(visit, after.cart, reply.notices, notes);
}

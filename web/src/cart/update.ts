// `update_cart`.
import { fail } from "../call/outcome.ts";
import { phrase, type Row } from "../dialog/rows.ts";
import type { Input } from "../types.ts";
import { cartPage, openCart, openCartIn } from "./open-cart.ts";
import { cartAfter, failUnchanged, MAY_HAVE_EXPIRED, shopsWords, showChange } from "./outcome.ts";
import type { Cart, PricedLine } from "./page/cart.ts";
import { heldOf, numberLines } from "./pairing.ts";
import { askShopper, optionRows, priceRow } from "./question.ts";
import { cartResult, type Described, describe } from "./result.ts";
import { findAgain, planStep, setQuantity } from "./set-quantity.ts";
import { reprice } from "./unit-price.ts";
import type { Visit } from "./visit.ts";

function positionOf(cart: Cart, number: number): number {
  const numbers = numberLines(cart.lines);
  if (numbers.includes(number)) return numbers.indexOf(number);
  const lines = cart.lines.map(({ title }, index) => `${numbers[index]} (${title})`);
  const state =
    lines.length > 0 ? `its lines are ${lines.join(", ")}` : `it is empty, so ${MAY_HAVE_EXPIRED}`;
  return fail("invalid_argument", `the cart has no line ${number}; ${state}`);
}

async function askAbout(visit: Visit, line: PricedLine, wanted: number): Promise<void> {
  const [{ options, detail }] = (await describe(visit, [line])) as [Described];
  const rows: Row[] = [[phrase("Product"), line.title], ...optionRows(Object.entries(options))];
  if (detail) rows.push([phrase("Variant"), detail]);
  rows.push([
    phrase("Quantity"),
    wanted === 0 ? String(line.quantity) : [`${wanted},`, phrase("from"), `${line.quantity}`],
  ]);
  const price = line.price && reprice(line.amounts[0]?.text ?? "", line.price.value);
  if (price) rows.push(priceRow(price.text, true));
  if (wanted === 0) await askShopper(visit, "Remove this from your cart?", "Remove", rows);
  else await askShopper(visit, "Change the quantity in your cart?", "Change", rows);
}

export async function updateCart(visit: Visit, input: Input): Promise<Input> {
  const wanted = input.quantity as number;
  const seen = await openCart(visit);
  const position = positionOf(seen.cart, input.line as number);
  const line = seen.cart.lines[position] as PricedLine;
  if (line.quantity === wanted) return cartResult(visit, seen.cart);
  // Plan it now too, so that the person is not asked about what cannot be done.
  planStep(seen, line, wanted);
  await Promise.all([askAbout(visit, line, wanted), visit.probe(seen.page)]);

  // Open the cart anew: it may have changed while the person was asked, and its tokens aged.
  let place = visit.placeFor(cartPage(visit));
  let open = await openCartIn(visit, place);
  if (place === "tab" && findAgain(seen.cart, position, open.cart)?.quantity !== line.quantity) {
    // The tab has an older cart than the shop, as after a change in another tab.
    place = "frame";
    open = await openCartIn(visit, place);
  }
  const current = findAgain(seen.cart, position, open.cart);
  if (!current) {
    fail(
      "rejected",
      `${line.title} has left the cart meanwhile, so ${MAY_HAVE_EXPIRED}; nothing was changed`,
    );
  }
  if (current.quantity === wanted) return cartResult(visit, open.cart);
  const reply = await setQuantity(visit, place, open, open.cart.lines.indexOf(current), wanted);
  open.page.close();

  const after = await cartAfter(visit, place, reply, open.cart);
  const gained = heldOf(current, after.cart.lines) - heldOf(current, open.cart.lines);
  const quantity = Math.max(0, current.quantity + gained);
  if (quantity === current.quantity)
    failUnchanged(reply, after.cart, `the quantity is still ${quantity}`);
  const notes = await showChange(visit, place, reply, after);
  if (quantity !== wanted) {
    const state =
      after.cart.lines.length === 0
        ? `the cart is empty, so ${MAY_HAVE_EXPIRED}`
        : `the quantity is now ${quantity}, not ${wanted}`;
    fail("rejected", `${shopsWords(reply)}; ${state}`);
  }
  return cartResult(visit, after.cart, reply.notices, notes);
}

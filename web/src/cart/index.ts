// cart.js: the cart's tools. It is loaded by the first call of one.
//
// They use the shop's own pages as a visitor would, and know no platform. `page/` reads those
// pages, and `drive/` opens them and presses their controls.
import { validated } from "../call/outcome.ts";
import { queue } from "../call/queue.ts";
import { untraced } from "../drive/untraced.ts";
import type { Call, CartRun, Input } from "../types.ts";
import { addToCart } from "./add.ts";
import { proceedToCheckout } from "./checkout.ts";
import { applyCoupon } from "./coupon.ts";
import { openCart } from "./open-cart.ts";
import { postponeReload, reloadIfDue } from "./refresh.ts";
import { cartResult } from "./result.ts";
import { updateCart } from "./update.ts";
import { Visit } from "./visit.ts";

const RUNNERS: Record<CartRun["kind"], (visit: Visit, input: Input) => Promise<Input>> = {
  add_to_cart: addToCart,
  get_cart: async (visit) => cartResult(visit, (await openCart(visit)).cart),
  update_cart: updateCart,
  apply_coupon: applyCoupon,
  proceed_to_checkout: proceedToCheckout,
};

const inTurn = queue();

/** `null` counts as left out, as in every built-in tool, and a size of 38 as "38". */
function asModelsMeanIt(input: Input): Input {
  return JSON.parse(JSON.stringify(input), (key, value) => {
    const isChoice = typeof value === "number" && !Object.hasOwn(input, key);
    return isChoice ? String(value) : (value ?? undefined);
  });
}

async function run(call: Call, { kind }: CartRun): Promise<Input> {
  const input = await validated(asModelsMeanIt(call.input), call.tool.inputSchema);
  call.signal?.throwIfAborted();
  postponeReload();
  const visit = new Visit(call);
  try {
    return await RUNNERS[kind](visit, input);
  } finally {
    await visit.end();
    reloadIfDue(visit);
  }
}

/** Runs one call at a time: each learns what it did by comparing the cart before and after. */
export function runCart(call: Call, cartRun: CartRun): Promise<Input> {
  return inTurn(() => untraced(() => run(call, cartRun)));
}

// Giving a line of the cart another quantity, with whatever controls the shop has for that.
import { fail } from "../call/outcome.ts";
import { isDisabled } from "../shown/elements.ts";
import type { Place } from "./application.ts";
import { act, type Reply } from "./drive/act.ts";
import type { ShopPage } from "./drive/frame.ts";
import { type OpenCart, openCartIn } from "./open-cart.ts";
import { afterSending } from "./outcome.ts";
import { type Cart, readCart } from "./page/cart.ts";
import {
  isFormOfLine,
  removeBox,
  removeButton,
  secondThoughtButton,
  updateButton,
} from "./page/cart-controls.ts";
import type { Line } from "./page/line.ts";
import { enterQuantity, quantitiesIn, refuseQuantity } from "./page/quantity.ts";
import { sameLines } from "./pairing.ts";
import type { Visit } from "./visit.ts";

/** One use of the cart's controls. A step by one may have to be repeated. */
interface Step {
  use(): Promise<void> | void;
  isByOne?: boolean;
}

/** Each may be a request. */
export const MOST_STEPS = 30;

/** The line in `cart` that was at `position` in `earlier`. */
export const findAgain = <Found extends Line>(
  earlier: Cart,
  position: number,
  cart: { lines: Found[] },
): Found | undefined => sameLines(earlier.lines, cart.lines)[position];

function removal({ page, cart }: OpenCart, line: Line): Step | undefined {
  const button = removeButton(
    line,
    cart.lines.map(({ element }) => element),
  );
  if (!button) return undefined;
  const use = async (): Promise<void> => {
    page.watch.agrees = true;
    button.click();
    await page.watch.rest();
    secondThoughtButton(page.document)?.click();
  };
  return { use };
}

/** Changes a field, and then presses Update unless the page has acted on the change by itself. */
function edit(
  page: ShopPage,
  line: Line,
  lines: Element[],
  field: HTMLInputElement,
  change: () => void,
): Step {
  const use = async (): Promise<void> => {
    change();
    await page.watch.rest();
    const isSent = page.watch.departure || page.watch.hasAskedWhatMatters();
    if (isSent || !field.isConnected) return;
    const button = updateButton(field, line.element, lines);
    if (button) button.click();
    else if (field.form && isFormOfLine(field.form, line.element)) field.form.requestSubmit();
  };
  return { use };
}

/** Fails, having changed nothing, where the cart offers no way to that quantity. */
export function planStep(open: OpenCart, line: Line, wanted: number): Step {
  const lines = open.cart.lines.map(({ element }) => element);
  if (wanted === 0) {
    const box = removeBox(line.element);
    const step =
      removal(open, line) ?? (box && edit(open.page, line, lines, box, () => box.click()));
    if (step) return step;
  }
  const [control] = quantitiesIn(line.element);
  const field = control?.field as HTMLInputElement | undefined;
  if (field) {
    refuseQuantity(field, wanted);
    return edit(open.page, line, lines, field, () => enterQuantity(field, wanted));
  }
  const button = wanted > line.quantity ? control?.more : control?.less;
  if (!button || isDisabled(button)) {
    fail(
      "rejected",
      `the shop's cart has no way to make that ${wanted}; the quantity is ${line.quantity}`,
    );
  }
  if (Math.abs(wanted - line.quantity) > MOST_STEPS) {
    fail(
      "invalid_argument",
      `this cart changes by one at a time, so change it by at most ${MOST_STEPS}`,
    );
  }
  return { use: () => button.click(), isByOne: true };
}

/** Gives the shop's reply to the last step. The line is the one at `position` in `open`. */
export async function setQuantity(
  visit: Visit,
  place: Place,
  open: OpenCart,
  position: number,
  wanted: number,
): Promise<Reply> {
  const firstLine = open.cart.lines[position] as Line;
  let step = planStep(open, firstLine, wanted);
  return afterSending(async () => {
    let { page } = open;
    let { quantity } = firstLine;
    for (;;) {
      const reply = await act(visit.call, page, step.use);
      if (!step.isByOne || reply.fate === "lost") return reply;
      if (reply.hasLeft) ({ page } = await openCartIn(visit, place));
      const cart = readCart(page.document);
      const line = cart && findAgain(open.cart, position, cart);
      const isNearer = line && Math.abs(wanted - line.quantity) < Math.abs(wanted - quantity);
      if (!cart || !isNearer || line.quantity === wanted) return reply;
      ({ quantity } = line);
      try {
        step = planStep({ page, cart }, line, wanted);
      } catch {
        // The shop has disabled its button at its limit, which the cart will show.
        return reply;
      }
    }
  });
}

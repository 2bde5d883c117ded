// `proceed_to_checkout`. It follows a link and presses no button, since a button may order.
import { looksLikeAnAction } from "../call/caution.ts";
import { fail } from "../call/outcome.ts";
import { localUrl, navigateAfterAnswer, pathOf, refuseExcluded } from "../call/paths.ts";
import { type Submitter, submissionOf } from "../call/submission.ts";
import type { Input } from "../types.ts";
import { cartAddress, openCart } from "./open-cart.ts";
import { formOf } from "./page/buy-box.ts";
import { checkoutControl } from "./page/cart-controls.ts";
import { destinationOf } from "./page/elements.ts";
import { CHECKOUT } from "./page/words.ts";
import { cancelReload } from "./refresh.ts";
import type { Visit } from "./visit.ts";

/** A handler that does nothing but open a path. */
const GOES_TO = /^(?:window\.)?location(?:\.href)? *= *['"](\/[\w/?=&.-]*)['"];?$/;

/** Where the control leads, if its markup tells: a link, or a form that only asks for a page. */
function addressOf(control: HTMLElement | undefined): URL | undefined {
  if (!control) return undefined;
  const form = control.matches("[type=submit],button:not([type])") && formOf(control);
  const scripted = GOES_TO.exec(control.getAttribute("onclick") ?? "")?.[1];
  if (scripted) return localUrl(scripted);
  if (!form) return destinationOf(control.closest("a"));
  const { url, init } = submissionOf(form, control as Submitter);
  const isLook = !init.method && url.origin === location.origin && CHECKOUT.test(pathOf(url));
  return isLook ? url : undefined;
}

export async function proceedToCheckout(visit: Visit): Promise<Input> {
  const { site } = visit.call.host;
  const { checkout, isCheckoutSet } = visit.shop;
  const { page, cart } = await openCart(visit);
  if (cart.lines.length === 0) fail("rejected", "the cart is empty; add a product first");
  const known = checkout ? localUrl(checkout) : undefined;
  const linked = addressOf(checkoutControl(page.document));
  const found = isCheckoutSet
    ? known
    : [linked, known].find((url) => url && !looksLikeAnAction(site, url));
  const url = found ?? cartAddress(visit);
  if (!url)
    fail(
      "unavailable",
      "the checkout has no address; ask the person to open the cart and check out",
    );
  refuseExcluded(site, url);
  // Give the tab back first, so that nothing holds this navigation or undoes it.
  await visit.end();
  cancelReload();
  navigateAfterAnswer(url, visit.call.signal);
  if (found) return { opened: pathOf(url) };
  return {
    opened: pathOf(url),
    note: "this is the cart; the person must press its checkout button",
  };
}

// `proceed_to_checkout`. It only ever opens an address, since a button may order.
import { looksLikeAnAction } from "../call/caution.ts";
import { fail, isFailure } from "../call/outcome.ts";
import { localUrl, navigateAfterAnswer, pathOf, refuseExcluded } from "../call/paths.ts";
import { destinationOf } from "../shown/elements.ts";
import type { Input } from "../types.ts";
import { fetchPage, type ShopPage } from "./drive/frame.ts";
import { rehearse } from "./drive/rehearse.ts";
import { routeTab } from "./drive/tab.ts";
import { cartAddress, cartPage, openCart } from "./open-cart.ts";
import { checkoutControl } from "./page/cart-controls.ts";
import { CHECKOUT } from "./page/words.ts";
import { cancelReload } from "./refresh.ts";
import type { Visit } from "./visit.ts";

/** Presses the button in a frame from which nothing gets out, to see where it would lead. */
async function addressOfButton(
  visit: Visit,
  page: ShopPage,
  button: HTMLElement,
): Promise<URL | undefined> {
  if (page.view === window) return undefined;
  page.view.navigator.sendBeacon = () => false;
  page.view.WebSocket.prototype.send = () => undefined;
  page.watch.reset();
  await rehearse(
    page,
    () => true,
    () => button.click(),
  );
  const { departure } = page.watch;
  const url = departure?.url ?? new URL(page.view.location.href);
  page.close();
  const isCheckout = url.origin === location.origin && CHECKOUT.test(pathOf(url));
  if (!isCheckout || pathOf(url) === pathOf(cartPage(visit))) return undefined;
  if (!departure?.init.method) return url;
  if (looksLikeAnAction(visit.call.host.site, url)) return undefined;
  // A form posts there. Take the address only if it is a page as well.
  const answer = await fetchPage(visit.call, url).catch((refusal: unknown) => refusal);
  return isFailure(answer) ? undefined : url;
}

async function findCheckout(visit: Visit, page: ShopPage): Promise<URL | undefined> {
  const { checkout, isCheckoutSet } = visit.shop;
  const known = checkout ? localUrl(checkout) : undefined;
  if (isCheckoutSet) return known;
  const control = checkoutControl(page.document);
  const found =
    destinationOf(control ?? null) ??
    known ??
    (control && (await addressOfButton(visit, page, control)));
  return found && !looksLikeAnAction(visit.call.host.site, found) ? found : undefined;
}

export async function proceedToCheckout(visit: Visit): Promise<Input> {
  const { page, cart } = await openCart(visit);
  if (cart.lines.length === 0) fail("rejected", "the cart is empty; add a product first");
  const checkout = await findCheckout(visit, page);
  const url = checkout ?? cartAddress(visit);
  if (!url) fail("unavailable", "the checkout has no address; ask the person to open it");
  refuseExcluded(visit.call.host.site, url);
  cancelReload();
  // Give the tab back first, so that nothing holds this navigation or undoes it.
  await visit.end();
  // Loading a page would empty a cart that only the tab's memory holds.
  if (page.view === window) routeTab(url);
  else navigateAfterAnswer(url, visit.call.signal);
  if (checkout) return { opened: pathOf(url) };
  return {
    opened: pathOf(url),
    note: "this is the cart; the person must press its checkout button",
  };
}

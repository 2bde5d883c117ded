// Brings the page in view up to date after a change that was made out of its sight.
import { looksLikeAnAction } from "../call/caution.ts";
import { fold } from "../call/matching.ts";
import { textOf } from "../shown/elements.ts";
import { knownAsSinglePage } from "./application.ts";
import type { ShopPage } from "./drive/frame.ts";
import { hasDraft, isInView } from "./drive/tab.ts";
import { cartAddress, cartPage } from "./open-cart.ts";
import {
  atSamePlace,
  indicatorsOf,
  isOwnedByFramework,
  namesakes,
  patch,
} from "./page/indicators.ts";
import { CART, CHECKOUT } from "./page/words.ts";
import type { Visit } from "./visit.ts";

/** Wait this long to reload, so that an agent's next call to the cart is not cut off by it. */
const RELOAD_AFTER_MS = 800;

let reloadTimer: number | undefined;
let isReloadDue = false;

/** The tab's address if it can be loaded again with no effect, or else `fallback`. */
function safeAddress(visit: Visit, fallback: URL): URL {
  const here = new URL(location.href);
  return looksLikeAnAction(visit.call.host.site, here) ? fallback : here;
}

/** Says whether any indicator had to change, and whether all that had to could. */
async function patchIndicators(
  visit: Visit,
  freshCart: ShopPage,
): Promise<{ wasStale: boolean; isPatched: boolean }> {
  const cart = cartAddress(visit);
  const shown = indicatorsOf(document, cart);
  let fresh = namesakes(shown, indicatorsOf(freshCart.document, cart));
  // Load this page anew unless the cart's page has each of its figures: many have no small cart.
  const hasFigure = (element?: Element): boolean => /\d/.test(textOf(element));
  const lacksOne = shown.some((element, index) => hasFigure(element) && !fresh[index]);
  if (shown.length > 0 && (lacksOne || !fresh.some(hasFigure))) {
    const address = safeAddress(visit, visit.home);
    const { document: copy } = await visit.open(address);
    fresh = namesakes(shown, indicatorsOf(copy, cart));
    if (isInView(address))
      fresh = shown.map((element, index) => fresh[index] ?? atSamePlace(element, copy));
  }
  const pairs = shown.flatMap((element, index) =>
    fresh[index] ? { element, source: fresh[index] } : [],
  );
  const wasStale = pairs.some(({ element, source }) => element.textContent !== source.textContent);
  const patched = pairs.map(({ element, source }) => patch(element, source));
  return { wasStale: wasStale || shown.length === 0, isPatched: !patched.includes(false) };
}

/** An application then shows its next page with the cart as it is now. */
function reloadOnNextRoute(): void {
  const { pathname } = location;
  const reloadIfMoved = (): void => {
    if (location.pathname !== pathname) location.reload();
  };
  window.navigation?.addEventListener("currententrychange", reloadIfMoved);
}

/**
 * Whether the tab shows the cart or the checkout, under any address: it may have answered a form.
 */
function showsCart(cart: URL | undefined, freshCart: ShopPage): boolean {
  const headingOf = (page: Document): string => fold(textOf(page.querySelector("h1")));
  const heading = headingOf(document);
  const isCartsHeading = CART.test(heading) && heading === headingOf(freshCart.document);
  return (!!cart && isInView(cart)) || isCartsHeading || CHECKOUT.test(heading);
}

/** Says whether the tab will reload. `isInBrowser` means that no server keeps the cart. */
export async function refreshView(
  visit: Visit,
  freshCart: ShopPage,
  isInBrowser: boolean,
): Promise<boolean> {
  const cart = cartAddress(visit);
  const { wasStale, isPatched } =
    showsCart(cart, freshCart) && !hasDraft()
      ? { wasStale: true, isPatched: false }
      : await patchIndicators(visit, freshCart);
  // A page that keeps the cart in the browser would write its old copy over the new one.
  const needsReload = !isPatched || (isInBrowser && wasStale);
  if (needsReload && !hasDraft()) {
    isReloadDue = true;
  } else if (knownAsSinglePage() || indicatorsOf(document, cart).some(isOwnedByFramework)) {
    reloadOnNextRoute();
  }
  return isReloadDue;
}

export function postponeReload(): void {
  clearTimeout(reloadTimer);
}

export function cancelReload(): void {
  postponeReload();
  isReloadDue = false;
}

/** Loads the page anew if that is due. It never sends a form again, as a plain reload could. */
export function reloadIfDue(visit: Visit): void {
  if (!isReloadDue) return;
  const address = safeAddress(visit, cartPage(visit));
  addEventListener("beforeunload", cancelReload, { once: true });
  reloadTimer = setTimeout(() => {
    // Only a reload loads an address with a `#` again. Such a page answers no form.
    if (address.hash) location.reload();
    else location.replace(address);
  }, RELOAD_AFTER_MS);
}

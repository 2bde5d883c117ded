// Brings the page in view up to date after a change that was made out of its sight.
import { looksLikeAnAction } from "../call/caution.ts";
import { pathOf } from "../call/paths.ts";
import { cartOpener } from "../shop-signs.ts";
import { knownAsSinglePage } from "./application.ts";
import type { ShopPage } from "./drive/frame.ts";
import { hasDraft } from "./drive/tab.ts";
import { cartAddress } from "./open-cart.ts";
import { adds } from "./page/buy-box.ts";
import { all, destinationOf, namesOf, PRESSABLE, textOf } from "./page/elements.ts";
import { CART, CHECKOUT } from "./page/words.ts";
import type { Visit } from "./visit.ts";

/** Wait this long to reload, so that an agent's next call to the cart is not cut off by it. */
const RELOAD_AFTER_MS = 800;
/** The keys under which React, Vue, Angular, Svelte and Preact keep their own record of a node. */
const FRAMEWORK_KEY = /^__(react|vue|ngContext|svelte|k$)/;
const STATE_ATTRIBUTE = /^(class|hidden|title|aria-label|data-.*(count|items|qty|quantity).*)$/;

let reloadTimer: number | undefined;
let isReloadDue = false;

/** The elements that show the cart's count or sum, or a small copy of it. Outermost only. */
function indicatorsOf(page: Document, cart: URL | undefined): Element[] {
  const opener = cartOpener(page);
  const isIndicator = (element: Element): boolean => {
    const isAboutCart =
      element === opener ||
      (cart && element.matches("a") && destinationOf(element)?.href === cart.href) ||
      CART.test(namesOf(element));
    return (
      !!isAboutCart &&
      !element.querySelector("h1,main") &&
      ![element, ...all(element, PRESSABLE)].some(adds)
    );
  };
  const found = all(page, "body :is(a,button,[class],[id],[data-testid])").filter(isIndicator);
  // A count may stand beside the link that it belongs to, and have no name of its own.
  const counts = found.flatMap((link) =>
    link.nextElementSibling &&
    /^\W*\d*\W*$/.test(textOf(link.nextElementSibling)) &&
    link.matches("a,button")
      ? link.nextElementSibling
      : [],
  );
  return [...found, ...counts].filter(
    (element) => !found.some((outer) => outer !== element && outer.contains(element)),
  );
}

/** Pairs by tag and id, and by the first class, since the others may tell a state. */
function counterparts(shown: Element[], fresh: Element[]): [Element, Element | undefined][] {
  const kindOf = ({ tagName, id, classList }: Element): string =>
    `${tagName} ${id || [...classList].find((name) => !/active|current|empty/.test(name))}`;
  const byKind = Map.groupBy(fresh, kindOf);
  return shown.map((element) => [element, byKind.get(kindOf(element))?.shift()]);
}

function isOwnedByFramework(element: Element): boolean {
  for (let node: Element | null = element; node; node = node.parentElement) {
    if (Object.keys(node).some((key) => FRAMEWORK_KEY.test(key))) return true;
  }
  return false;
}

function copyState(target: Element, source: Element): void {
  for (const name of new Set([...target.getAttributeNames(), ...source.getAttributeNames()])) {
    const value = source.getAttribute(name);
    if (!STATE_ATTRIBUTE.test(name)) continue;
    if (value === null) target.removeAttribute(name);
    else target.setAttribute(name, value);
  }
}

/**
 * Makes `target` say what `source` does, and says whether it could. It changes as few nodes as it
 * can, so that the page's handlers stay. A framework breaks if its nodes are replaced, so there it
 * changes only text.
 */
function patch(target: Element, source: Element): boolean {
  if (source.childElementCount === 0) copyState(target, source);
  if (target.textContent === source.textContent) return true;
  const contentOf = (element: Element): ChildNode[] =>
    [...element.childNodes].filter(
      (node) =>
        node.nodeType === Node.ELEMENT_NODE || (node.nodeType === Node.TEXT_NODE && textOf(node)),
    );
  const targets = contentOf(target);
  const sources = contentOf(source);
  const isSameShape =
    targets.length === sources.length &&
    targets.every((node, index) => node.nodeName === sources[index]?.nodeName);
  if (!isSameShape) {
    if (isOwnedByFramework(target)) return false;
    const copy = document.importNode(source, true);
    for (const script of all(copy, "script,noscript")) script.remove();
    target.replaceChildren(...copy.childNodes);
    return true;
  }
  const patched = targets.map((node, index) => {
    const fresh = sources[index] as ChildNode;
    if (node.nodeType === Node.ELEMENT_NODE) return patch(node as Element, fresh as Element);
    node.nodeValue = fresh.nodeValue;
    return true;
  });
  return !patched.includes(false);
}

/** The tab's address if it can be loaded again with no effect, or else the home page's. */
function safeAddress(visit: Visit): URL {
  const here = new URL(location.href);
  return looksLikeAnAction(visit.call.host.site, here) ? visit.home : here;
}

/** Says whether any indicator had to change, and whether all that had to could. */
async function patchIndicators(
  visit: Visit,
  cartPage: ShopPage,
): Promise<{ wasStale: boolean; isPatched: boolean }> {
  const cart = cartAddress(visit);
  const shown = indicatorsOf(document, cart);
  let pairs = counterparts(shown, indicatorsOf(cartPage.document, cart));
  // Load this page anew if the cart's page may lack its count: many have no small cart.
  const hasFigure = (element?: Element): boolean => /\d/.test(textOf(element));
  const unpaired = pairs.filter(([, fresh]) => !fresh).map(([element]) => element);
  const hasFreshCount = pairs.some(([, fresh]) => hasFigure(fresh));
  if (unpaired.some((element) => hasFigure(element) || !hasFreshCount)) {
    const page = await visit.open(safeAddress(visit));
    pairs = counterparts(shown, indicatorsOf(page.document, cart));
  }
  const wasStale = pairs.some(
    ([element, fresh]) => fresh && element.textContent !== fresh.textContent,
  );
  const patched = pairs.map(([element, fresh]) => !fresh || patch(element, fresh));
  return { wasStale: wasStale || shown.length === 0, isPatched: !patched.includes(false) };
}

/** An application then shows its next page with the cart as it is now. */
function reloadOnNextRoute(): void {
  const { pathname } = location;
  const reloadIfMoved = (): void => {
    if (location.pathname !== pathname) location.reload();
  };
  (window as { navigation?: EventTarget }).navigation?.addEventListener(
    "currententrychange",
    reloadIfMoved,
  );
}

/** Says whether the tab will reload. `isInBrowser` means that no server keeps the cart. */
export async function refreshView(
  visit: Visit,
  cartPage: ShopPage,
  isInBrowser: boolean,
): Promise<boolean> {
  const cart = cartAddress(visit);
  const heading = textOf(document.querySelector("h1")).toLowerCase();
  const showsCart =
    (cart && pathOf(cart) === pathOf(location)) ||
    (heading !== "" &&
      heading === textOf(cartPage.document.querySelector("h1")).toLowerCase() &&
      CART.test(heading)) ||
    CHECKOUT.test(heading);
  const { wasStale, isPatched } =
    showsCart && !hasDraft()
      ? { wasStale: true, isPatched: false }
      : await patchIndicators(visit, cartPage);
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
  const here = new URL(location.href);
  const address = looksLikeAnAction(visit.call.host.site, here)
    ? (cartAddress(visit) ?? visit.home)
    : here;
  addEventListener("beforeunload", cancelReload, { once: true });
  reloadTimer = setTimeout(() => {
    // Only a reload loads an address with a `#` again. Such a page answers no form.
    if (address.hash) location.reload();
    else location.replace(address);
  }, RELOAD_AFTER_MS);
}

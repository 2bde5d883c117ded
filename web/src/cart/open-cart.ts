// Finding the visitor's cart, and reading it as the shop has it now.
import { looksLikeAnAction } from "../call/caution.ts";
import { fail } from "../call/outcome.ts";
import { localUrl, pathOf } from "../call/paths.ts";
import { until } from "../drive/timers.ts";
import { FIRST_ERROR_STATUS } from "../drive/traffic.ts";
import { remembered } from "../memory.ts";
import { cartOpener } from "../shop-signs.ts";
import { all, destinationOf, textOf } from "../shown/elements.ts";
import { canUseTab, hasChangedInTab, knownAsSinglePage, type Place } from "./application.ts";
import type { ShopPage } from "./drive/frame.ts";
import { type Cart, readCart } from "./page/cart.ts";
import { couponField, couponOpener } from "./page/cart-controls.ts";
import type { Visit } from "./visit.ts";

export interface OpenCart {
  page: ShopPage;
  cart: Cart;
}

/** An application may draw its cart from a timer or a database, of which no event tells. */
const DRAWING_MS = 1500;

/** `/de/basket/` shares more with `/de/mugs/` than `/en/basket/` does. */
function sharedFolders(url: URL): number {
  const here = location.pathname.split("/");
  return url.pathname.split("/").findIndex((folder, index) => folder !== here[index]);
}

/** Nothing where only a button opens the cart. */
export function cartAddress(visit: Visit): URL | undefined {
  const known = visit.shop.carts.map(localUrl);
  const links = all(document, "a[href]").map((link) => destinationOf(link)?.href);
  // Of the carts of several languages, take the one that this page links to.
  const linked = known.find((url) => links.includes(url.href));
  const nearest = known.toSorted((a, b) => sharedFolders(b) - sharedFolders(a))[0];
  return linked ?? nearest ?? destinationOf(cartOpener(document) ?? null);
}

/** The page that has the cart, or the button that opens it. */
export const cartPage = (visit: Visit): URL => cartAddress(visit) ?? visit.home;

async function pressOpener(visit: Visit, place: Place): Promise<ShopPage> {
  const page = await visit.open(place === "tab" ? new URL(location.href) : visit.home, place);
  // Leave a drawer alone that is open already: its button would close it.
  if (readCart(page.document)?.lines.length) return page;
  const opener = cartOpener(page.document);
  if (!opener) fail("unavailable", "the shop's cart was not found; its owner can set shop.cart");
  opener.click();
  await page.watch.rest();
  return visit.follow(page);
}

/** Some shops link to the cart only while it has lines, with a query that the crawl never saw. */
function fullerLink(visit: Visit, page: ShopPage, address: URL): URL | undefined {
  const links = all(page.document, "a[href]").flatMap((link) => destinationOf(link) ?? []);
  const { site } = visit.call.host;
  return links.find(
    (url) => url.pathname === address.pathname && url.search && !looksLikeAnAction(site, url),
  );
}

async function openPage(visit: Visit, place: Place): Promise<ShopPage> {
  const address = cartAddress(visit);
  if (!address) return pressOpener(visit, place);
  const page = await visit.open(address, place);
  const wasSentOn = page.view.location.pathname !== address.pathname;
  const fuller = wasSentOn && !address.search && fullerLink(visit, page, address);
  return fuller ? visit.open(fuller, place) : page;
}

export async function openCartIn(visit: Visit, place: Place): Promise<OpenCart> {
  const page = await openPage(visit, place);
  await until(() => readCart(page.document), DRAWING_MS);
  const cart = readCart(page.document, true);
  const path = pathOf(page.view.location);
  // Do not believe an empty cart whose request has failed: applications show one until it answers.
  const hasFailed = page.watch.exchanges.some(
    ({ matters, ending }) =>
      matters && !(ending?.status && (ending.status < FIRST_ERROR_STATUS || ending.status === 404)),
  );
  if (!cart || (cart.lines.length === 0 && hasFailed && place === "frame")) {
    fail("unavailable", `the cart could not be read; the person can see it at ${path}`);
  }
  if (couponField(page.document) || couponOpener(page.document)) remembered("coupon", "seen");
  return { page, cart };
}

/** Whether the tab may hold a cart that nothing stores, so that a fresh page starts without it. */
function mayBeInMemory({ page, cart }: OpenCart): boolean {
  const count = (shown: Document): string => textOf(cartOpener(shown));
  const isAtOdds = hasChangedInTab() || count(document) !== count(page.document);
  return cart.lines.length === 0 && !page.watch.hasAskedWhatMatters() && isAtOdds;
}

/** Reads it in a fresh page, which believes the shop and not the tab's memory of it. */
export async function openCart(visit: Visit): Promise<OpenCart> {
  const fresh = await openCartIn(visit, "frame");
  if (!mayBeInMemory(fresh) || knownAsSinglePage() === false) return fresh;
  await visit.probe(fresh.page);
  return openCartIn(visit, canUseTab() ? "tab" : "frame");
}

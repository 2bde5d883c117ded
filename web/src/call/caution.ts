// Which addresses the tab requests with the visitor's cookies only after asking them.
import { acts } from "../acting.ts";
import { asALenientServerReads, decode, hashRoute } from "../address.ts";
import { unnamedParameters } from "../patterns.ts";
import type { Site } from "../types.ts";
import { isSessionPath } from "./paths.ts";

/** In a visitor's own pages these count within a name too, as in `/account/confirm-delete`. */
const ACTION_WORD =
  /[/?&=_-]((log|sign)[_-]?o(ut|ff)|delete|destroy|remove|cancel|unsubscribe)($|[/?&=._])/i;
/** These count only with a number: `?page=logout` and `?start=trial` turn no page. */
const PAGING_BY_NUMBER =
  /^(p|pg|page|paged|page_?(num|number|size)|product-page|per_?page|offset|start|limit)$/i;
const PAGING_BY_MARK = /^(cursor|after|before)$/i;
const SORTING = /^(sort|sort_?(by|order)|order_?by)$/i;
/** These may also name a thing, as in `order=1234`, so they count only with a direction. */
const ORDERING = /^(order|dir|direction)$/i;
const DIRECTION = /^(asc|desc)(ending)?$/i;
const SEARCHING = /^(q|s|query|search|keywords?|term)$/i;
const DIGITS = /^\d*$/;

function pagesSortsOrSearches([name, value]: [string, string]): boolean {
  if (PAGING_BY_NUMBER.test(name)) return DIGITS.test(value);
  if (ORDERING.test(name)) return DIRECTION.test(value);
  return PAGING_BY_MARK.test(name) || SORTING.test(name) || SEARCHING.test(name);
}

/** Judges the address also as a lenient server reads it, for which `/logout;x` is `/logout`. */
function addressActs(address: string): boolean {
  const [path = "", ...rest] = address.split("?");
  const query = rest.join("?");
  return (
    acts(path, query) !== "no" ||
    acts(asALenientServerReads(decode(path)), query.replaceAll(";", "&")) !== "no"
  );
}

/** Whether requesting the address looks like an action in itself. */
export function looksLikeAnAction(site: Site, url: URL): boolean {
  const address = url.pathname + url.search;
  return addressActs(address) || (isSessionPath(site, url) && ACTION_WORD.test(decode(address)));
}

/** Whether a session path has a parameter that nobody has vouched for. */
export function hasUnknownQuery(site: Site, url: URL): boolean {
  if (!isSessionPath(site, url)) return false;
  const unnamed = unnamedParameters(site.sessionPaths, url.pathname + url.search);
  return !unnamed.every(pagesSortsOrSearches);
}

/** Opening a page also runs its scripts, so the route after the `#` counts too. */
export const mayActWhenOpened = (site: Site, url: URL): boolean =>
  looksLikeAnAction(site, url) || hasUnknownQuery(site, url) || addressActs(hashRoute(url));

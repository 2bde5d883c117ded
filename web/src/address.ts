// When two addresses are the same page. src/address has these rules for the server, and
// tests/cases/addresses.json holds both to one result.

/** What servers add to a page's name or leave off, with no change of page. */
const PAGE_ENDING = /(\/index\.(html?|php)|\.html?|\/)$/;
/** A `name=value` that only follows the visitor around. */
const TRACKING_PARAMETER =
  /^(utm_[^=]*|fbclid|gclid|msclkid|mc_cid|mc_eid|_ga|phpsessid|j?sessionid|replytocom)(=|$)/i;
const RUN_OF_ESCAPES = /(%[0-9a-f]{2})+/gi;
const ESCAPE_OR_LONE_PERCENT = /%([0-9a-f]{2})?/gi;
const UNRESERVED = /[\w.~-]/;
const SEGMENT_SEPARATOR = /[/\\]/;
/** An app's route after the `#`. One word without `/` or `!` is a page's anchor instead. */
const HASH_ROUTE = /^#(?:!|(?=[^?#]*\/))([^#]*)/;

/** Undoes escapes. Unlike `decodeURIComponent`, it does not throw on malformed ones. */
export function decode(text: string): string {
  return text.replace(RUN_OF_ESCAPES, (escapes) => {
    const bytes = Uint8Array.from(escapes.slice(1).split("%"), (hex) => parseInt(hex, 16));
    return new TextDecoder().decode(bytes);
  });
}

/** One spelling for each address: unreserved characters plain, other escapes in upper case. */
export function normalise(address: string): string {
  return address.replace(ESCAPE_OR_LONE_PERCENT, (escaped, digits?: string) => {
    if (!digits) return "%25";
    const character = String.fromCharCode(parseInt(digits, 16));
    return UNRESERVED.test(character) ? character : escaped.toUpperCase();
  });
}

/** What all spellings of a page's path have in common: `/a` for `/a/` and `/a.html`. */
export const stem = (path: string): string => path.replace(PAGE_ENDING, "");

/** Whether a query, given without its `?`, leaves the page the same. */
export const onlyTracks = (query: string): boolean =>
  query.split("&").every((pair) => TRACKING_PARAMETER.test(pair));

/** Takes `\` for `/`, drops empty segments, `;parameters` and spaces, and follows `..`. */
export function asALenientServerReads(path: string): string {
  const segments: string[] = [];
  for (const segment of path.split(SEGMENT_SEPARATOR)) {
    const [beforeParameters = ""] = segment.split(";");
    const name = beforeParameters.trim();
    if (name === "..") segments.pop();
    else if (name !== "" && name !== ".") segments.push(name);
  }
  return `/${segments.join("/")}`;
}

/**
 * The decoded paths that a server may take `path` for. A rule that forbids one of them must forbid
 * `path`, or `//a`, `/a;x/` and `/b/..%2Fa` would get past a ban on `/a`.
 */
export function lookalikes(path: string): string[] {
  const decoded = decode(path);
  const resolved = asALenientServerReads(decoded);
  // A ban on `/index.html` spares the home page, since the crawl starts there.
  if (resolved === "/") return [decoded, resolved];
  const page = stem(resolved);
  return [decoded, resolved, page, `${page}.html`, `${page}/index.html`];
}

/** The route that an app has after the `#`, with its query. Empty if there is none. */
export const hashRoute = (url: URL | Location): string => HASH_ROUTE.exec(url.hash)?.[1] ?? "";

/** What tells one page of the tab from another. An anchor does not: it moves as the person scrolls. */
export const routeOf = (url: URL | Location): string => url.pathname + url.search + hashRoute(url);

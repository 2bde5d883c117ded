// Keeps paths on the site, and out of its excluded parts.
import type { Input, Site } from "../types.ts";
import { letPageLeave } from "./hold.ts";
import { fail } from "./outcome.ts";

export const decode = (text: string): string =>
  text.replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(
      Uint8Array.from(escapes.slice(1).split("%"), (hex) => parseInt(hex, 16)),
    ),
  );

/** Also where the dots hide behind an escape, a backslash or a `;`, as some servers undo those. */
const hasDotSegment = (path: string): boolean =>
  /(^|[/\\])\.\.?([/\\;]|$)/.test(decode(decode(path)));

export const matches = (patterns: string[] | undefined, path: string): boolean =>
  patterns?.some((pattern) => new RegExp(pattern, "is").test(path)) ?? false;

export const pathOf = (url: URL | Location): string => url.pathname + url.search + url.hash;

/** The address of a path on this site. It does not depend on the page's `<base>`. */
export function localUrl(text: string): URL {
  const path = text.startsWith(`${location.origin}/`) ? text.slice(location.origin.length) : text;
  const [pathname = ""] = path.split(/[?#]/);
  if (!/^\/(?!\/)/.test(path) || /[\\\p{Cc}]/u.test(path) || hasDotSegment(pathname.trimEnd())) {
    fail(
      "invalid_argument",
      `path must start with one / and have no \\, . or .. part, got ${JSON.stringify(text)}`,
    );
  }
  return new URL(path, location.origin);
}

/** Like the server, this takes in the spellings that some origins treat as the same page. */
function isExcludedPath(site: Site, encoded: string): boolean {
  const decoded = decode(encoded);
  const segments: string[] = [];
  for (const segment of decoded.split(/[/\\]/).map((part) => part.replace(/;.*/s, "").trim())) {
    if (segment === "..") segments.pop();
    else if (segment && segment !== ".") segments.push(segment);
  }
  const plain = `/${segments.join("/")}`;
  const page = plain.replace(/(\/index)?\.html?$/, "");
  return [decoded, plain, page, `${page}.html`, `${page}/index.html`].some((path) =>
    matches(site.exclude, path),
  );
}

/** The path of an app that keeps its route after the `#`. One word without `/` or `!` is a page's anchor. */
const hashRoute = (url: URL | Location): string | undefined =>
  /^#(?:!|(?=[^?#]*\/))([^?#]*)/.exec(url.hash)?.[1];

export const isExcluded = (site: Site, url: URL | Location): boolean =>
  [url.pathname, hashRoute(url)].some((path) => path && isExcludedPath(site, path));

export const isSessionPath = (site: Site, url: URL): boolean =>
  matches(site.sessionPaths, decode(url.pathname));

/** Many sites do these on a plain GET. */
export const looksLikeAnAction = (url: URL): boolean =>
  /[/?&=_-]((log|sign)[_-]?o(ut|ff)|delete|destroy|remove|cancel|unsubscribe)($|[/?&=._])/i.test(
    decode(url.pathname + url.search),
  );

export function refuseExcluded(site: Site, url: URL | Location): void {
  if (isExcluded(site, url))
    fail("not_found", `${url.pathname}${url.hash} is excluded from this site's tools`);
}

/** Fills a path template so that no value can change its shape, and gives the arguments that it did not use. */
export function expand(template: string, input: Input): { url: URL; unused: Input } {
  const unused = { ...input };
  const pathEnd = template.search(/[?#]|$/);
  const path = template.replace(/\{([^}]*)\}/g, (_, name: string, position: number) => {
    const value = input[name];
    delete unused[name];
    if (value === undefined) fail("invalid_argument", `${name} is required`);
    const text = typeof value === "object" ? "" : String(value);
    if (/^\.{0,2}$/.test(text) || (position < pathEnd && hasDotSegment(text))) {
      fail(
        "invalid_argument",
        `${name} must be a text or number that is not empty and has no . or .. part`,
      );
    }
    return encodeURIComponent(text);
  });
  return { url: localUrl(path), unused };
}

/** Adds arguments as a form would send them: a list repeats its name. */
export function appendArguments(parameters: URLSearchParams, input: Input): URLSearchParams {
  for (const [name, value] of Object.entries(input)) {
    for (const item of [value].flat()) {
      if (item !== null)
        parameters.append(name, typeof item === "object" ? JSON.stringify(item) : String(item));
    }
  }
  return parameters;
}

/** Some agents lose the answer of a tool that navigates at once. */
const ANSWER_FIRST_MS = 100;

export function navigateAfterAnswer(url: URL, signal: AbortSignal | undefined): void {
  signal?.throwIfAborted();
  setTimeout(() => {
    letPageLeave();
    location.assign(url);
  }, ANSWER_FIRST_MS);
}

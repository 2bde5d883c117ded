// Keeps paths on the site, and out of its excluded parts.
import { decode, hashRoute } from "../address.ts";
import { covers, matches } from "../patterns.ts";
import type { Input, Site } from "../types.ts";
import { letPageLeave } from "./hold.ts";
import { fail } from "./outcome.ts";

const DOT_SEGMENT = /(^|[/\\])\.\.?([/\\;]|$)/;
const ONE_LEADING_SLASH = /^\/(?!\/)/;
const BACKSLASH_OR_CONTROL = /[\\\p{Cc}]/u;
const END_OF_PATH = /[?#]|$/;
const PLACEHOLDER = /\{([^}]*)\}/g;

/** Finds dots behind a double escape, a backslash or a `;` too, as some servers undo those. */
const hasDotSegment = (path: string): boolean => DOT_SEGMENT.test(decode(decode(path)));

export const pathOf = (url: URL | Location): string => url.pathname + url.search + url.hash;

/** The address of a path on this site. It does not depend on the page's `<base>`. */
export function localUrl(text: string): URL {
  const path = text.startsWith(`${location.origin}/`) ? text.slice(location.origin.length) : text;
  const pathname = path.slice(0, path.search(END_OF_PATH));
  const staysOnSite = ONE_LEADING_SLASH.test(path) && !BACKSLASH_OR_CONTROL.test(path);
  if (!staysOnSite || hasDotSegment(pathname.trimEnd())) {
    const got = JSON.stringify(text);
    fail(
      "invalid_argument",
      `path must start with one /, as in "/about", and have no \\, . or .. part, got ${got}`,
    );
  }
  return new URL(path, location.origin);
}

/** Whether `site.exclude` covers the address, or the route that it has after the `#`. */
export function isExcluded(site: Site, url: URL | Location): boolean {
  if (covers(site.exclude, url.pathname + url.search)) return true;
  const route = hashRoute(url);
  return route !== "" && covers(site.exclude, route);
}

export const isSessionPath = (site: Site, url: URL): boolean =>
  matches(site.sessionPaths, url.pathname + url.search);

export function refuseExcluded(site: Site, url: URL | Location): void {
  if (isExcluded(site, url)) fail("not_found", `${pathOf(url)} is excluded from this site's tools`);
}

/**
 * Fills a path template so that no value can change its shape, and gives the arguments that it did
 * not use.
 */
export function expand(template: string, input: Input): { url: URL; unused: Input } {
  const unused = { ...input };
  const pathEnd = template.search(END_OF_PATH);
  const path = template.replace(PLACEHOLDER, (_, name: string, position: number) => {
    const value = input[name];
    delete unused[name];
    if (value === undefined) fail("invalid_argument", `${name} is required`);
    const text = typeof value === "object" ? "" : String(value);
    const isInPath = position < pathEnd;
    if (["", ".", ".."].includes(text) || (isInPath && hasDotSegment(text))) {
      fail(
        "invalid_argument",
        `${name} must be a text or number that is not empty and has no . or .. part`,
      );
    }
    return encodeURIComponent(text);
  });
  return { url: localUrl(path), unused };
}

export const argumentText = (value: unknown): string =>
  typeof value === "object" ? JSON.stringify(value) : String(value);

/** Adds arguments as a form would send them: a list repeats its name. */
export function appendArguments(parameters: URLSearchParams, input: Input): URLSearchParams {
  for (const [name, value] of Object.entries(input)) {
    for (const item of [value].flat()) {
      if (item !== null) parameters.append(name, argumentText(item));
    }
  }
  return parameters;
}

/** Wait this long to navigate, since some agents lose the answer of a tool that leaves at once. */
const ANSWER_FIRST_MS = 100;

export function navigateAfterAnswer(url: URL, signal: AbortSignal | undefined): void {
  signal?.throwIfAborted();
  setTimeout(() => {
    letPageLeave();
    location.assign(url);
  }, ANSWER_FIRST_MS);
}

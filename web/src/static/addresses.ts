// From an address to the indexed page that it names.
import type { Build, Location } from "./data.ts";

/** One spelling for each address: unreserved characters plain, other escapes in upper case. */
export const normalise = (path: string): string =>
  path.replace(/%([0-9a-f]{2})?/gi, (escaped, digits?: string) => {
    const character = digits ? String.fromCharCode(parseInt(digits, 16)) : "%";
    return /[\w.~-]/.test(character) ? character : digits ? escaped.toUpperCase() : "%25";
  });

/** `path` has no query. `/a`, `/a/`, `/a.html` and `/a/index.html` stand in for each other. */
export async function locate(build: Build, path: string): Promise<Location | undefined> {
  const stem = path.replace(/(\/index\.(html?|php)|\.html|\/)$/, "");
  const known = (await build.entry<Location[]>(stem, "addresses")) ?? [];
  return (
    known.find(({ address }) => address === path) ??
    known.find(({ address }) => /^(|\/|\.html|\/index\.html)$/.test(address.slice(stem.length)))
  );
}

/** As `locate`, but a page may also be named by its `.md` address. */
export async function locateToRead(build: Build, path: string): Promise<Location | undefined> {
  const spellings = new Set([
    path,
    path.replace(/\/index(\.html)?\.md$/, "/"),
    path.replace(/\.md$/, ""),
  ]);
  for (const spelling of spellings) {
    const location = await locate(build, spelling);
    if (location) return location;
  }
  return undefined;
}

/** The page that a tab shows, whatever parameters a link has added. */
export const locateTab = (build: Build, page: string): Promise<Location | undefined> =>
  locate(build, normalise(page.replace(/\?.*/s, "")));

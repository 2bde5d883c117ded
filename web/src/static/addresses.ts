// From an address to the indexed page that it names.
import { normalise, stem } from "../address.ts";
import type { Build, Location } from "./data.ts";

const MARKDOWN_OF_FOLDER = /\/index(\.html)?\.md$/;
const MARKDOWN_OF_PAGE = /\.md$/;

/** The page at `path`, which has no query, or else at another spelling of it. */
export async function locate(build: Build, path: string): Promise<Location | undefined> {
  const spellings = (await build.entry<Location[]>(stem(path), "addresses")) ?? [];
  return spellings.find(({ address }) => address === path) ?? spellings.find(hasNoQuery);
}

const hasNoQuery = ({ address }: Location): boolean => !address.includes("?");

/** As `locate`, but a page may also be named by its `.md` address. */
export async function locateToRead(build: Build, path: string): Promise<Location | undefined> {
  const candidates = new Set([
    path,
    path.replace(MARKDOWN_OF_FOLDER, "/"),
    path.replace(MARKDOWN_OF_PAGE, ""),
  ]);
  for (const candidate of candidates) {
    const location = await locate(build, candidate);
    if (location) return location;
  }
  return undefined;
}

/** The page that a tab shows, whatever parameters a link has added. */
export function locateTab(build: Build, page: string): Promise<Location | undefined> {
  const [path = ""] = page.split("?");
  return locate(build, normalise(path));
}

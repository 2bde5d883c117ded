// `read_page`, `open_page` and `current_<item>`, from parts that the build has cut. It follows
// src/tools/pages.rs.
import { decode, normalise, onlyTracks } from "../address.ts";
import { fail } from "../call/outcome.ts";
import { isExcluded, localUrl } from "../call/paths.ts";
import type { Input } from "../types.ts";
import { locate, locateTab, locateToRead } from "./addresses.ts";
import type { Context } from "./arguments.ts";
import type { ItemRule, Location, PageContent, Part } from "./data.ts";
import { jaroWinkler, quoted, shortened } from "./text.ts";

const MOST_SUGGESTED_ANCHORS = 8;
const LONGEST_SUGGESTED_ANCHOR = 60;
/** Only this much of two anchors is compared: that takes the product of their lengths. */
const COMPARED_CHARACTERS = 100;
const UP_TO_ANCHOR = /^[^#]*#?/;
/** An offset is a position, and then a mark of the text there. */
const OFFSET_WITH_MARK = /^\d+(-.*)/s;

function refuse({ site }: Context, path: string): never {
  const advice = site.search ? `; find one with ${site.search}` : "";
  return fail("not_found", `path ${quoted(path)} is not a public page of this site${advice}`);
}

/** The `path` argument. An excluded one gets the same answer as a missing one. */
async function target(
  context: Context,
  find = locate,
): Promise<{ path: string; anchor: string; location?: Location }> {
  const { build, input } = context;
  const url = localUrl(input.path as string);
  const path = normalise(url.pathname + url.search);
  if (isExcluded(build.manifest.site, url)) refuse(context, path);
  const anchor = (input.path as string).replace(UP_TO_ANCHOR, "");
  // A build has no page with a query, so any other parameter names one that it lacks.
  if (url.search && !onlyTracks(url.search.slice(1))) return { path, anchor };
  return { path, anchor, location: await find(build, normalise(url.pathname)) };
}

const withAnchor = (path: string, anchor: string): string => (anchor ? `${path}#${anchor}` : path);

const comparedStart = (anchor: string): string =>
  [...anchor].slice(0, COMPARED_CHARACTERS).join("");

function sectionParts({ sections }: PageContent, anchor: string): Part[] {
  const decoded = decode(anchor);
  const isNamed = (id: string) => id === anchor || id === decoded;
  const found =
    sections.find((one) => isNamed(one.anchor)) ??
    sections.findLast((one) => one.aliases.some(isNamed));
  if (found) return found.parts;
  const wanted = comparedStart(decoded);
  const choices = sections
    .map((one) => ({
      shown: ` #${shortened(one.anchor, LONGEST_SUGGESTED_ANCHOR)}`,
      score: jaroWinkler(comparedStart(one.anchor), wanted),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SUGGESTED_ANCHORS);
  const advice =
    choices.length > 0 ? `, or use one of${choices.map(({ shown }) => shown).join("")}` : "";
  return fail(
    "not_found",
    `path has the anchor ${quoted(anchor)}, which is no section of the page; leave it out${advice}`,
  );
}

/** The part that `offset` leads to. Its mark finds the part again when a later build moved it. */
function resume(parts: Part[], offset: string | undefined): Part {
  if (!offset || offset === "0") return parts[0] as Part;
  const mark = OFFSET_WITH_MARK.exec(offset)?.[1];
  if (!mark) {
    fail(
      "invalid_argument",
      `offset must be the next_offset of the last call, got ${quoted(offset)}; leave it out to start`,
    );
  }
  const following = (fits: (next: string) => boolean) =>
    parts.find((_, at) => fits(parts[at - 1]?.next_offset ?? ""));
  return (
    following((next) => next === offset) ??
    following((next) => next.endsWith(mark)) ??
    fail(
      "invalid_argument",
      "offset does not fit this path, or the page has changed; leave offset out to start again",
    )
  );
}

async function present(
  { build, input }: Context,
  location: Location,
  anchor: string,
  collection?: string,
): Promise<Input> {
  const page = (await build.entry<PageContent>(`page/${location.number}`)) as PageContent;
  const offset = input.offset as string | undefined;
  const { bytes, ...paging } = resume(anchor ? sectionParts(page, anchor) : page.parts, offset);
  const result: Input = { path: withAnchor(location.path, anchor), title: location.title };
  const item = page.items.find((one) => collection === undefined || one.collection === collection);
  // Give the item only with the first part, since the agent has it from then on.
  if (item && offset === undefined) {
    const hasExpired = (item.expires ?? Infinity) < Math.floor(Date.now() / 1000);
    result.item = hasExpired ? { ...item.fields, expired: true } : item.fields;
  }
  const text = new TextEncoder().encode(page.markdown).subarray(...bytes);
  return { ...result, markdown: new TextDecoder().decode(text), ...paging };
}

export async function read(context: Context): Promise<Input> {
  const { path, anchor, location } = await target(context, locateToRead);
  return present(context, location ?? refuse(context, path), anchor);
}

export async function open(context: Context): Promise<Input> {
  const { path, anchor, location } = await target(context);
  if (location) return { opened: withAnchor(location.path, anchor), title: location.title };
  const problem = `path ${quoted(path)} is not an indexed page, so the person must confirm opening it in their tab`;
  return fail("confirmation_required", problem);
}

export async function currentItem(
  context: Context,
  { collection, singular, list }: ItemRule,
): Promise<Input> {
  const location = await locateTab(context.build, context.tab.page);
  if (!location?.subjects.includes(collection))
    fail("not_found", `the tab shows no ${singular}; find one with ${list}`);
  return present(context, location, "", collection);
}

// markdown.js: a page in the tab as a tool's result. None of it is sent to the server.

import { routeOf } from "../address.ts";
import { fail } from "../call/outcome.ts";
import type { Input, Site } from "../types.ts";
import { shownContent } from "./content.ts";
import { toMarkdown } from "./convert.ts";
import { layoutOf } from "./layout.ts";
import { offsetFor, partEnd, positionOf } from "./paging.ts";
import { HEADINGS, oneLine } from "./text.ts";

const MAX_OUTLINE_HEADINGS = 30;
const MAX_HEADING_LENGTH = 80;
const LEADING_NEWLINES = /^\n+/;

function baseOf(page: Document, url: URL): URL {
  // `parse.ts` renames `<base>` to `<page-base>`.
  const href = page.querySelector(":is(base,page-base)[href]")?.getAttribute("href") ?? "";
  return URL.canParse(href, url) ? new URL(href, url) : url;
}

/** The heading's own id, one inside it, or that of the section that it opens. */
function anchorOf(heading: Element): string | undefined {
  const id = heading.id || heading.querySelector("[id]")?.id;
  if (id) return id;
  const opensSection = !heading.previousElementSibling;
  if (!opensSection) return undefined;
  return heading.parentElement?.id || undefined;
}

function outlineOf(content: Element): Input[] | undefined {
  const outline: Input[] = [];
  for (const heading of content.querySelectorAll("h1,h2,h3")) {
    const text = oneLine(heading.textContent).slice(0, MAX_HEADING_LENGTH);
    if (text) outline.push({ heading: text, anchor: anchorOf(heading) });
  }
  return outline.length > 0 ? outline.slice(0, MAX_OUTLINE_HEADINGS) : undefined;
}

/** The next heading of the same rank or a higher one. */
function endOfSection(content: Element, heading: Element): Element | undefined {
  const headings = [...content.querySelectorAll(HEADINGS)];
  const later = headings.slice(headings.indexOf(heading) + 1);
  return later.find((other) => other.localName <= heading.localName);
}

/** Keeps only the element that `hash` names, or for a heading its whole section. */
function narrow(content: HTMLElement, hash: string): void {
  // Compare each id as the hash of an address, since `hash` is percent-encoded.
  const isNamed = ({ id }: Element): boolean => new URL(`#${id}`, location.href).hash === hash;
  const start = [...content.querySelectorAll("[id]")].find(isNamed);
  if (!start) {
    fail("not_found", `this page has no section ${hash}; leave the anchor out to read all of it`);
  }
  const heading = start.closest(HEADINGS);
  const range = content.ownerDocument.createRange();
  range.selectNode(heading ?? start);
  if (heading) {
    const end = endOfSection(content, heading);
    if (end) range.setEndBefore(end);
    else range.setEnd(content, content.childNodes.length);
  }
  content.replaceChildren(range.cloneContents());
}

/** The place in `markdown` that `offset` names. It must have been made for the same page. */
function startOf(offset: string, identity: string, markdown: string): number {
  const start = positionOf(offset);
  const isValid = offset === offsetFor(identity, start) && start > 0 && start < markdown.length;
  if (!isValid) {
    fail(
      "invalid_argument",
      "offset must be the next_offset of this page as it is now; leave it out to start again",
    );
  }
  return start;
}

/** Which part of a page to read. */
export interface Part {
  offset?: string;
  /** Picks a section. */
  hash?: string;
  /** What a script has just drawn, which is read wherever on the page it is. */
  changed?: Element[];
}

/** The result of `current_page` and `read_page`. */
export function read(page: Document, url: URL, site: Site, part: Part): Input {
  const { offset, hash, changed } = part;
  const path = url.pathname + url.search + url.hash;
  const content = shownContent(page, site, layoutOf(page, url, site), changed);
  if (hash) narrow(content, hash);
  const markdown = toMarkdown(content, baseOf(page, url));
  const identity = routeOf(url) + (hash ?? "");
  const start = offset ? startOf(offset, identity, markdown) : 0;
  const end = partEnd(markdown, start);
  const isCut = end < markdown.length;
  return {
    path,
    title: oneLine(page.title) || undefined,
    markdown: markdown.slice(start, end).replace(LEADING_NEWLINES, ""),
    outline: isCut && !offset ? outlineOf(content) : undefined,
    next_offset: isCut ? offsetFor(identity, end) : undefined,
  };
}

/** What a form or a request was answered with. Without a layout, since it may stand anywhere. */
export function readAnswer(page: Document, url: URL, site: Site, offset?: string): Input {
  const { path, title, markdown, next_offset } = read(
    page,
    url,
    { ...site, layouts: [] },
    { offset },
  );
  return { path, title, markdown, truncated: next_offset ? true : undefined, next_offset };
}

/** The start of a page, for tools that take no offset. */
export function excerpt(page: Document, url: URL, site: Site): Input {
  const { title, markdown, truncated } = readAnswer(page, url, site);
  return { title, markdown, truncated };
}

// markdown.js: a page in the tab as a tool's result. None of it is sent to the server.
import { fail } from "../call/outcome.ts";
import type { Input, Site } from "../types.ts";
import { mainContent } from "./content.ts";
import { HEADINGS, oneLine, toMarkdown } from "./convert.ts";
import { offsetFor, partEnd, positionOf } from "./paging.ts";

const MOST_HEADINGS = 30;

function baseOf(page: Document, url: URL): URL {
  const href = page.querySelector(":is(base,page-base)[href]")?.getAttribute("href") ?? "";
  return URL.canParse(href, url) ? new URL(href, url) : url;
}

/** Its own id, or that of the section that it opens. */
function anchorOf(heading: Element): string | undefined {
  const section = heading.previousElementSibling ? undefined : heading.parentElement?.id;
  return heading.id || heading.querySelector("[id]")?.id || section || undefined;
}

function outlineOf(content: Element): Input[] | undefined {
  const headings = [...content.querySelectorAll("h1,h2,h3")].filter((heading) =>
    oneLine(heading.textContent),
  );
  const outline = headings.map((node) => ({
    heading: oneLine(node.textContent).slice(0, 80),
    anchor: anchorOf(node),
  }));
  return outline.length > 0 ? outline.slice(0, MOST_HEADINGS) : undefined;
}

/** Keeps the element with this id, or for a heading all up to the next one of its rank. */
function narrow(content: HTMLElement, hash: string): void {
  const start = [...content.querySelectorAll("[id]")].find(
    ({ id }) => hash === new URL(`#${id}`, location.href).hash,
  );
  if (!start)
    fail("not_found", `this page has no section ${hash}; leave the anchor out to read all of it`);
  const heading = start.closest(HEADINGS);
  const range = content.ownerDocument.createRange();
  range.selectNode(heading ?? start);
  if (heading) {
    const headings = [...content.querySelectorAll(HEADINGS)];
    const next = headings
      .slice(headings.indexOf(heading) + 1)
      .find((other) => other.localName <= heading.localName);
    if (next) range.setEndBefore(next);
    else range.setEnd(content, content.childNodes.length);
  }
  content.replaceChildren(range.cloneContents());
}

const titleOf = (page: Document): string | undefined => oneLine(page.title) || undefined;

/** The result of `current_page` and `read_page`. `hash` picks a section. */
export function read(page: Document, url: URL, site: Site, offset?: string, hash?: string): Input {
  const path = url.pathname + url.search + url.hash;
  const content = mainContent(page, site);
  if (hash) narrow(content, hash);
  const markdown = toMarkdown(content, baseOf(page, url));
  // The tab's anchor may move as the person scrolls, which does not make it another page.
  const identity = url.pathname + url.search + (hash ?? "");
  const start = offset ? positionOf(offset) : 0;
  if (offset && !(offset === offsetFor(identity, start) && start > 0 && start < markdown.length)) {
    fail(
      "invalid_argument",
      "offset must be the next_offset of this page as it is now; leave it out to start again",
    );
  }
  const end = partEnd(markdown, start);
  const isCut = end < markdown.length;
  return {
    path,
    title: titleOf(page),
    markdown: markdown.slice(start, end).replace(/^\n+/, ""),
    outline: isCut && !offset ? outlineOf(content) : undefined,
    next_offset: isCut ? offsetFor(identity, end) : undefined,
  };
}

/** The start of a page, for tools that take no offset. */
export function excerpt(page: Document, url: URL, site: Site): Input {
  const { title, markdown, next_offset } = read(page, url, site);
  return { title, markdown, truncated: next_offset ? true : undefined };
}

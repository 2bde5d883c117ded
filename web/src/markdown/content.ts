// Picks what to read of a page: what stands in front of it, and then its main content.
import { EDITABLE, matches } from "../fields/controls.ts";
import type { Layout, Site } from "../types.ts";
import { type Copying, copy } from "./copy.ts";
import { hideTyping } from "./fields.ts";
import { isFloating, noticesAndTotals, openModals } from "./front.ts";
import { furnitureOf, select } from "./layout.ts";
import { panelsOf } from "./panels.ts";
import { styleOf } from "./seen.ts";

const NOT_TEXT = "script,style,noscript,template,svg,canvas,iframe,object,video,audio,datalist";
const HIDDEN = "[hidden],dialog:not([open])";
const CLUTTER =
  "nav,search,[role=navigation],[role=search],[role=banner],[role=contentinfo],a.headerlink";
/** Dropped only where the page does not mark its main content: inside that, these belong to it. */
const SURROUNDINGS = [
  "aside,[role=complementary]",
  ":is(dialog,[role=dialog],[role=alertdialog]):not(:modal)",
  ":is(header,footer):not(article *,section *,:has(h1))",
].join();

/** Whether neither the element nor an ancestor is hidden or editable. */
function isShown(element: Element): boolean {
  if (matches(element, `[hidden],${EDITABLE}`) || styleOf(element)?.display === "none")
    return false;
  return !element.parentElement || isShown(element.parentElement);
}

function outermostShown(elements: Element[]): Element[] {
  const shown = [...new Set(elements)].filter(isShown);
  const isInsideAnother = (element: Element): boolean =>
    shown.some((other) => other !== element && other.contains(element));
  return shown.filter((element) => !isInsideAnother(element));
}

/** These count beside a learned root: the crawl saw no notices, and may have seen no comments. */
const BESIDE_ROOT = "[role=alert],[role=status],#comments";

/** As in src/page/content/measure.rs. */
const MIN_PROSE_LENGTH = 50;

/** The learned root with the prose beside it, or else the page's `<main>`. */
function markedContent(
  page: Document,
  layout: Layout | undefined,
  furniture: Element[],
): Element[] {
  if (!layout?.root) return outermostShown(select(page, "main,[role=main]"));
  const sure = `${layout.root},${BESIDE_ROOT}`;
  const isProse = (element: Element): boolean =>
    element.textContent.replace(/\s/g, "").length >= MIN_PROSE_LENGTH &&
    !element.closest(`${CLUTTER},aside`) &&
    !furniture.some((block) => block.contains(element));
  const candidates = select(page, `${sure},main p`);
  return outermostShown(candidates.filter((one) => matches(one, sure) || isProse(one)));
}

/** A modal hides the rest of the page from screen readers, but the person still sees that. */
function isHiddenFromReaders(element: Element, modals: Element[]): boolean {
  if (element.getAttribute("aria-hidden") !== "true") return false;
  const isBesideModal = modals.some((modal) => element.parentElement?.contains(modal));
  const isInModal = modals.some((modal) => modal.contains(element));
  return isInModal || !(isBesideModal || element.hasAttribute("data-aria-hidden"));
}

/** The whole of the box that `element` is in: a script may have redrawn only some of its rows. */
function boxAround(element: Element, isRead: (element: Element) => boolean): Element {
  const parent = element.parentElement;
  const isLimit = !parent || isRead(parent) || matches(parent, "body,:has(input,main,[role=main])");
  return isLimit ? element : boxAround(parent, isRead);
}

/**
 * An open modal comes first, then the notices and totals that the main content lacks, and what has
 * `changed` outside it. For that content, the owner's `content.keep` beats what was `learned`.
 */
export function shownContent(
  page: Document,
  site: Site,
  learned: Layout | undefined,
  changed: Element[] = [],
): HTMLElement {
  const kept = outermostShown(select(page, site.keep?.join() ?? ""));
  const layout = kept.length > 0 ? undefined : learned;
  const furniture = layout ? furnitureOf(page, layout) : [];
  const marked = kept.length > 0 ? kept : markedContent(page, layout, furniture);
  const droppedByOwner = site.drop?.flatMap((selector) => select(page, selector)) ?? [];
  const isWanted = (element: Element): boolean =>
    !droppedByOwner.some((dropped) => dropped.contains(element));

  // Only the page on screen has anything in front: a fetched one comes without its styles.
  const isOnScreen = page === document;
  const modals = isOnScreen ? outermostShown(openModals()).filter(isWanted) : [];
  const notices = isOnScreen ? outermostShown(noticesAndTotals()).filter(isWanted) : [];
  const copied = new Set<Element>();
  const isHidden = (element: Element): boolean =>
    matches(element, HIDDEN) || styleOf(element)?.display === "none";
  const panels = panelsOf(page, (element) => isWanted(element) && !isHidden(element));
  const copyAll = (elements: Element[], unwanted: string[], dropped: Element[]): HTMLElement => {
    const skipped = new Set([...droppedByOwner, ...dropped]);
    const copying: Copying = {
      copied,
      panels,
      isDropped: (element) =>
        copied.has(element) ||
        skipped.has(element) ||
        unwanted.some((selector) => matches(element, selector)),
      isUnread: (element) =>
        matches(element, `${NOT_TEXT},${HIDDEN}`) || isHiddenFromReaders(element, modals),
    };
    // Copy into an inert document, which loads no image and runs no custom element.
    const { body } = document.implementation.createHTMLDocument();
    for (const element of elements) {
      if (!copied.has(element)) copy(element, body, copying);
    }
    return body;
  };

  const front = copyAll(modals, [], []);
  const told = copyAll(notices.filter(isFloating), [], []);
  const main =
    marked.length > 0
      ? copyAll(marked, [CLUTTER], furniture)
      : copyAll(select(page, "body"), [CLUTTER, SURROUNDINGS], furniture);
  const isRead = (element: Element): boolean => copied.has(element);
  const drawn = changed
    .filter((element) => page.body.contains(element) && !matches(element, NOT_TEXT))
    .filter((element) => !isRead(element) && isWanted(element))
    .map((element) => boxAround(element, isRead));
  const results = copyAll(outermostShown(drawn), [], []);
  told.append(...copyAll(notices, [], []).childNodes);
  hideTyping(told);
  front.append(...told.childNodes, ...results.childNodes, ...main.childNodes);
  return front;
}

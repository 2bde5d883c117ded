// Copies what a page shows of its main content, without anything that the person typed.
import type { Layout, Site } from "../types.ts";
import { furnitureOf, select } from "./layout.ts";

const NOT_TEXT = "script,style,noscript,template,svg,canvas,iframe,object,video,audio,datalist";
const HIDDEN = "[hidden],[aria-hidden=true],dialog:not([open])";
const EDITABLE = "[contenteditable]:not([contenteditable=false])";
const FIELDS = `input,textarea,select,output,${EDITABLE},[role=textbox],[role=searchbox]`;
const CLUTTER =
  "nav,search,[role=navigation],[role=search],[role=banner],[role=contentinfo],a.headerlink";
/** Dropped only where the page does not mark its main content: inside that, these belong to it. */
const SURROUNDINGS = [
  "aside,[role=complementary]",
  ":is(dialog,[role=dialog],[role=alertdialog]):not(:modal)",
  ":is(header,footer):not(article *,section *,:has(h1))",
].join();

const KEPT_ATTRIBUTES = [
  "id",
  "class",
  "href",
  "alt",
  "start",
  "reversed",
  "value",
  "colspan",
  "rowspan",
];

/** Nothing for a fetched page: only the one on screen has computed styles. */
function styleOf(element: Element): CSSStyleDeclaration | undefined {
  return element.ownerDocument.defaultView?.getComputedStyle(element);
}

function isUnseen(style: CSSStyleDeclaration): boolean {
  return style.display === "none" || isTransparent(style) || isOffScreen(style) || isClipped(style);
}

/** Ignore `opacity: 0` with a transition or an animation: that fades in as the person scrolls. */
function isTransparent(style: CSSStyleDeclaration): boolean {
  const fadesIn = parseFloat(style.transitionDuration) > 0 || style.animationName !== "none";
  return style.opacity === "0" && !fadesIn;
}

const OFF_SCREEN_PIXELS = -999;

function isOffScreen(style: CSSStyleDeclaration): boolean {
  if (style.position === "static") return false;
  return parseFloat(style.left) < OFF_SCREEN_PIXELS || parseFloat(style.top) < OFF_SCREEN_PIXELS;
}

/** Text for screen readers is clipped to a box of one pixel. */
const MIN_SEEN_PIXELS = 2;

function isClipped(style: CSSStyleDeclaration): boolean {
  if (style.overflow === "visible") return false;
  return parseFloat(style.width) < MIN_SEEN_PIXELS && parseFloat(style.height) < MIN_SEEN_PIXELS;
}

/** Calls the prototype's method, because on a form a field named `matches` hides it. */
function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

/** Children as they are drawn: through open shadow roots and their slots. */
function childrenOf(element: Element): Iterable<Node> {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
}

const CUSTOM_TAG = /[^a-z\d]/;

/** A custom element becomes a `<span>` or a `<div>`, since Turndown tells blocks by their tags. */
function tagOfCopy(element: Element, style: CSSStyleDeclaration | undefined): string {
  if (!CUSTOM_TAG.test(element.localName)) return element.localName;
  return style?.display === "inline" ? "span" : "div";
}

/** A style sheet may strike an old price, which must not read as the current one. */
function strikeThrough(element: Element): void {
  const struck = element.ownerDocument.createElement("s");
  struck.append(...element.childNodes);
  element.append(struck);
}

function copy(element: Element, target: Element, isDropped: (element: Element) => boolean): void {
  const style = styleOf(element);
  if (style && isUnseen(style)) return;
  const clone = target.ownerDocument.createElement(tagOfCopy(element, style));
  for (const name of KEPT_ATTRIBUTES) {
    const value = element.getAttribute(name);
    if (value !== null) clone.setAttribute(name, value);
  }
  const showsText = !style || (style.visibility === "visible" && style.fontSize !== "0px");
  for (const child of childrenOf(element)) {
    if (child instanceof Text && showsText) clone.append(child.data);
    else if (child instanceof Element && !isDropped(child)) copy(child, clone, isDropped);
  }
  // Put spaces around what is drawn as a block: it may be a `<span>`, whose text would run on.
  const needsSpaces =
    style && !style.display.startsWith("inline") && !matches(element, "pre,pre *");
  const gap = needsSpaces ? " " : "";
  if (style?.textDecorationLine.includes("line-through") && !matches(element, "s,del"))
    strikeThrough(clone);
  target.append(gap, clone, gap);
}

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

/** What the owner's `content.keep` selectors match beats what was `learned`. */
export function mainContent(page: Document, site: Site, learned?: Layout): HTMLElement {
  const kept = outermostShown(select(page, site.keep?.join() ?? ""));
  const layout = kept.length > 0 ? undefined : learned;
  const furniture = layout ? furnitureOf(page, layout) : [];
  const marked = kept.length > 0 ? kept : markedContent(page, layout, furniture);
  const unwanted = [NOT_TEXT, HIDDEN, FIELDS, CLUTTER];
  let roots: Element[];
  if (marked.length > 0) {
    // Put a modal dialog first: it stands in front of the content.
    roots = [...select(page, "dialog:modal"), ...marked];
  } else {
    roots = select(page, "body");
    unwanted.push(SURROUNDINGS);
  }
  const unwantedSelector = unwanted.join();
  const droppedByOwner = site.drop?.flatMap((selector) => select(page, selector)) ?? [];
  const dropped = new Set([...droppedByOwner, ...furniture]);
  const isDropped = (element: Element): boolean =>
    dropped.has(element) || matches(element, unwantedSelector);

  // Copy into an inert document, which loads no image and runs no custom element.
  const { body } = document.implementation.createHTMLDocument();
  for (const root of outermostShown(roots)) copy(root, body, isDropped);
  return body;
}

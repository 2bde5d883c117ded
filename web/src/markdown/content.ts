// Copies what a page shows of its main content, without anything that the person typed.
import type { Site } from "../types.ts";

const NEVER = `script,style,noscript,template,svg,canvas,iframe,object,video,audio,datalist,[hidden],[aria-hidden=true],
  input,textarea,select,output,[contenteditable]:not([contenteditable=false]),[role=textbox],[role=searchbox],
  dialog:not([open])`;
const CLUTTER =
  "nav,search,[role=navigation],[role=search],[role=banner],[role=contentinfo],a.headerlink";
/** Clutter too, where the page does not mark its main content. */
const FRAME = `aside,[role=complementary],:is(dialog,[role=dialog],[role=alertdialog]):not(:modal),
  :is(header,footer):not(article *,section *,:has(h1))`;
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

/** Only a page that is on screen has styles to ask. */
function styleOf(element: Element): CSSStyleDeclaration | undefined {
  return element.ownerDocument.defaultView?.getComputedStyle(element);
}

function isUnseen(style: CSSStyleDeclaration): boolean {
  // What fades in as the person scrolls is content.
  const willAppear = parseFloat(style.transitionDuration) > 0 || style.animationName !== "none";
  return (
    style.display === "none" ||
    (style.opacity === "0" && !willAppear) ||
    (style.position !== "static" &&
      [style.left, style.top].some((offset) => parseFloat(offset) < -999)) ||
    (style.overflow !== "visible" && parseFloat(style.width) < 2 && parseFloat(style.height) < 2)
  );
}

/** On a form, a field named `matches` hides the method. */
const is = (element: Element, selector: string): boolean =>
  Element.prototype.matches.call(element, selector);

/** Children as they are drawn: through open shadow roots and their slots. */
function childrenOf(element: Element): Iterable<Node> {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
}

function copy(element: Element, target: Element, isDropped: (element: Element) => boolean): void {
  const style = styleOf(element);
  if (style && isUnseen(style)) return;
  const isCustom = /[^a-z\d]/.test(element.localName);
  const clone = target.ownerDocument.createElement(
    isCustom ? (style?.display === "inline" ? "span" : "div") : element.localName,
  );
  for (const name of KEPT_ATTRIBUTES) {
    const value = element.getAttribute(name);
    if (value !== null) clone.setAttribute(name, value);
  }
  const showsText = !style || (style.visibility === "visible" && style.fontSize !== "0px");
  for (const child of childrenOf(element)) {
    if (child instanceof Text && showsText) clone.append(child.data);
    else if (child instanceof Element && !isDropped(child)) copy(child, clone, isDropped);
  }
  // Styles can set apart inline elements whose texts would otherwise run together.
  const gap = style && !style.display.startsWith("inline") && !is(element, "pre,pre *") ? " " : "";
  target.append(gap, clone, gap);
}

function select(page: Document, selector: string): Element[] {
  try {
    return [...page.querySelectorAll(selector)];
  } catch {
    // The server's selectors are a wider language than the browser's.
    return [];
  }
}

function outermostShown(elements: Element[]): Element[] {
  const isShown = (element: Element | null): boolean =>
    !element ||
    (!is(element, "[hidden],[contenteditable]:not([contenteditable=false])") &&
      styleOf(element)?.display !== "none" &&
      isShown(element.parentElement));
  const shown = [...new Set(elements)].filter(isShown);
  return shown.filter(
    (element) => !shown.some((other) => other !== element && other.contains(element)),
  );
}

export function mainContent(page: Document, site: Site): HTMLElement {
  const kept = outermostShown(select(page, site.keep?.join() ?? ""));
  const marked = kept.length > 0 ? kept : outermostShown(select(page, "main,[role=main]"));
  // A modal dialog stands in front of the content.
  const roots = outermostShown(
    marked.length > 0 ? [...select(page, "dialog:modal"), ...marked] : select(page, "body"),
  );
  const unwanted = [NEVER, CLUTTER, ...(marked.length > 0 ? [] : [FRAME])].join();
  const dropped = new Set(site.drop?.flatMap((selector) => select(page, selector)));
  // An inert document loads no image and runs no custom element.
  const { body } = document.implementation.createHTMLDocument();
  for (const root of roots)
    copy(root, body, (element) => dropped.has(element) || is(element, unwanted));
  return body;
}

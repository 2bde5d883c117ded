// Copies what an element shows, without anything that the person typed.
import { matches } from "../fields/controls.ts";
import { FIELDS, textOfField } from "./fields.ts";
import { isUnseen, styleOf } from "./seen.ts";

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

export interface Copying {
  isDropped(element: Element): boolean;
  /** Gains each element that is copied. */
  copied: Set<Element>;
}

function copyChild(child: Element, clone: Element, copying: Copying): void {
  if (copying.isDropped(child)) return;
  if (!matches(child, FIELDS)) {
    copy(child, clone, copying);
    return;
  }
  const text = textOfField(child);
  if (text) clone.append(` ${text} `);
}

export function copy(element: Element, target: Element, copying: Copying): void {
  const style = styleOf(element);
  if (style && isUnseen(style)) return;
  copying.copied.add(element);
  const clone = target.ownerDocument.createElement(tagOfCopy(element, style));
  for (const name of KEPT_ATTRIBUTES) {
    const value = element.getAttribute(name);
    if (value !== null) clone.setAttribute(name, value);
  }
  const showsText = !style || (style.visibility === "visible" && style.fontSize !== "0px");
  for (const child of childrenOf(element)) {
    if (child instanceof Text && showsText) clone.append(child.data);
    else if (child instanceof Element) copyChild(child, clone, copying);
  }
  // Put spaces around what is drawn as a block: it may be a `<span>`, whose text would run on.
  const needsSpaces =
    style && !style.display.startsWith("inline") && !matches(element, "pre,pre *");
  const gap = needsSpaces ? " " : "";
  if (style?.textDecorationLine.includes("line-through") && !matches(element, "s,del"))
    strikeThrough(clone);
  target.append(gap, clone, gap);
}

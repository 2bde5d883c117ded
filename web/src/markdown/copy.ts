// Copies what an element shows, without anything that the person typed.
import { matches } from "../fields/controls.ts";
import { isBesideCode, isCodeBlock } from "./code.ts";
import { FIELDS, textOfField } from "./fields.ts";
import { type Formula, formulaInText, formulaOf, isTwinOfFormula } from "./formula.ts";
import { markOfCheckbox, meaningOfIcon } from "./icons.ts";
import type { Panels } from "./panels.ts";
import { READINGS } from "./ruby.ts";
import { isUnseen, styleOf } from "./seen.ts";
import { oneLine, RAW_TEXT } from "./text.ts";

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
  "data-language",
  "data-lang",
];

/** Children as they are drawn: through open shadow roots and their slots. */
function childrenOf(element: Element): Iterable<Node> {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted : (element.shadowRoot ?? element).childNodes;
}

/** The values of `display` with which an element stays within a word. */
const RUNS_IN_LINE = /^(inline|ruby)/;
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
  /** Whether it is hidden or has no text, unless it is a formula, an icon or a panel. */
  isUnread(element: Element): boolean;
  panels: Panels;
  /** Gains each element that is copied. */
  copied: Set<Element>;
  isInCode?: boolean;
}

function append(target: Element, tag: string, text = ""): Element {
  const element = target.ownerDocument.createElement(tag);
  element.append(text);
  target.append(element);
  return element;
}

function appendFormula(target: Element, { markdown, isDisplayed }: Formula): void {
  // Keep two formulas apart, whose dollars would read as one delimiter.
  if (target.lastChild?.textContent?.endsWith("$")) target.append(" ");
  append(isDisplayed ? append(target, "p") : target, RAW_TEXT, markdown);
}

function isHidden(element: Element): boolean {
  const style = styleOf(element);
  const isHiddenByStyle = style?.display === "none" || style?.visibility === "hidden";
  return matches(element, "[hidden]") || (isHiddenByStyle && !matches(element, "script"));
}

/** Writes a formula, an icon or a checkbox as text. False if the element is none of them. */
function copyAsText(element: Element, target: Element): boolean {
  const formula = formulaOf(element);
  const mark = markOfCheckbox(element);
  const meaning = meaningOfIcon(element);
  if (!(formula || mark || meaning) || isHidden(element)) return false;
  if (formula) appendFormula(target, formula);
  else if (mark) append(target, RAW_TEXT, `${mark} `).className = "checkbox";
  else target.append(` ${meaning} `);
  return true;
}

function copyChild(child: Element, clone: Element, copying: Copying): void {
  const { panels, isInCode = false } = copying;
  if (copying.isDropped(child) || panels.movedLabels.has(child)) return;
  if (isBesideCode(child, isInCode) || isTwinOfFormula(child)) return;
  if (matches(child, READINGS)) return;
  if (!isInCode && copyAsText(child, clone)) return;
  if (copying.isUnread(child) && !panels.opened.has(child)) return;
  if (!matches(child, FIELDS) || matches(child, "[contenteditable=false].cm-content")) {
    copy(child, clone, copying);
    return;
  }
  const text = textOfField(child);
  if (text) clone.append(` ${text} `);
}

function copyText(text: string, parent: Element, clone: Element): void {
  const formula = formulaInText(text, parent);
  if (formula) appendFormula(clone, formula);
  else clone.append(text);
}

/** Writes the label of a tab above its panel, unless that is empty or has the same title. */
function appendTitle(target: Element, label: Element, panel: Element, copying: Copying): void {
  const shown = target.ownerDocument.createElement("div");
  copy(label, shown, copying);
  const title = oneLine(shown.textContent);
  const hasOwnTitle = oneLine(panel.firstElementChild?.textContent ?? "") === title;
  if (!hasOwnTitle && panel.textContent.trim()) append(append(target, "p"), "b", title);
}

export function copy(element: Element, target: Element, copying: Copying): void {
  const style = styleOf(element);
  const { opened } = copying.panels;
  if (style && isUnseen(style) && !opened.has(element)) return;
  copying.copied.add(element);
  const startsCode = !copying.isInCode && isCodeBlock(element, style);
  const inner = startsCode ? { ...copying, isInCode: true } : copying;
  const clone = target.ownerDocument.createElement(startsCode ? "pre" : tagOfCopy(element, style));
  for (const name of KEPT_ATTRIBUTES) {
    const value = element.getAttribute(name);
    if (value !== null) clone.setAttribute(name, value);
  }
  const showsText = !style || (style.visibility === "visible" && style.fontSize !== "0px");
  for (const child of childrenOf(element)) {
    if (child instanceof Text && showsText) copyText(child.data, element, clone);
    else if (child instanceof Element) copyChild(child, clone, inner);
  }
  // Put spaces around what is drawn as a block: it may be a `<span>`, whose text would run on.
  const needsSpaces = style && !RUNS_IN_LINE.test(style.display) && !inner.isInCode;
  const gap = needsSpaces ? " " : "";
  if (style?.textDecorationLine.includes("line-through") && !matches(element, "s,del"))
    strikeThrough(clone);
  const label = opened.get(element);
  if (label) appendTitle(target, label, clone, copying);
  target.append(gap, clone, gap);
}

// Tabs and questions with what they open, as tabs.rs and accordions.rs in src/page/content.
import { matches } from "../fields/controls.ts";
import { HEADINGS, oneLine } from "./text.ts";

const LABEL = `:is([role=tab],[data-toggle=tab],[data-bs-toggle=tab],
  :is(.tabs,[class*=tabbed-],[class*=tab-set])>label[for]):not(${HEADINGS},
  :has(${HEADINGS},[role=tab]),[href*="/"],
  :is([class*=dots],[class*=pagination],[class*=indicators]) *)`;
const PANEL = "[role=tabpanel],.tab-pane";
const BLOCK = "div,p,dd,li,pre,section,article,[role=tabpanel]";
const ACCORDION = "[class*=accordion],[class*=faq]";
const QUESTION = `button:is([aria-expanded],${ACCORDION},:is(${ACCORDION})>*):not([aria-haspopup])`;
const SURE_QUESTION = "[aria-expanded],.accordion,[class$=question]";
const ASKS = /[?？؟]\W*$/;
const MAX_LABEL_LENGTH = 80;
/** A list of labels and its panels share an ancestor this many levels up at most. */
const MAX_LEVELS_TO_PANELS = 4;

export interface Panels {
  /** What one click opens, with the label to write above it, if any. */
  opened: Map<Element, Element | null>;
  /** The labels that are not to be written where they stand. */
  movedLabels: Set<Element>;
}

type Paired = (Element | null | undefined)[];

/** Calls through the prototype: a control named `contains` hides the form's method. */
const contains = (holder: Element, node: Node | null): boolean =>
  Node.prototype.contains.call(holder, node);

function listOf(label: Element): Element {
  const parent = label.parentElement as Element;
  return label.closest("[role=tablist]") ?? (matches(parent, "li") ? listOf(parent) : parent);
}

function namedBy(label: Element, holder: Element): Element | null {
  const target = ["aria-controls", "data-bs-target", "href"].map((n) => label.getAttribute(n));
  const id = CSS.escape(target.find(Boolean)?.replace("#", "") ?? "");
  const byLabel = `:is(${PANEL})[aria-labelledby="${CSS.escape(label.id)}"]`;
  return holder.querySelector(`[id="${id}"]:not([id=""]),${byLabel}`);
}

/** Gives the one panel that a page has to the label that is selected. */
function forSelected(labels: Element[], panel: Paired[number]): Paired {
  return labels.map((label) => (label.getAttribute("aria-selected") === "true" ? panel : null));
}

/** Each panel follows its label, or all are the children of what follows the labels. */
function ofRadioTabs(labels: Element[], list: Element): Paired {
  const own = labels.map((label) => label.nextElementSibling);
  if (own.every((next) => next?.localName === "div")) return own;
  const panels = [...((own.at(-1) ?? list.nextElementSibling)?.querySelectorAll(":scope>*") ?? [])];
  return panels.length === labels.length ? panels : [];
}

function pair(labels: Element[], list: Element, allLabels: Element[]): Paired {
  if (labels[0]?.localName === "label") return ofRadioTabs(labels, list);
  let holder: Element | null = list;
  for (let level = 0; holder && level < MAX_LEVELS_TO_PANELS; level++) {
    const scope: Element = holder;
    const named = labels.map((label) => namedBy(label, scope));
    const isShared = named.length > 1 && named.every((panel) => panel === named[0]);
    if (named.some(Boolean)) return isShared ? forSelected(labels, named[0]) : named;
    const isOutermost = (element: Element): boolean =>
      !contains(scope, element.parentElement?.closest(PANEL)?.parentElement ?? null);
    const panels = [...scope.querySelectorAll(PANEL)].filter(isOutermost);
    // Pair by order only where no other labels could own the panels.
    const isRival = (other: Element): boolean =>
      contains(scope, other) && !labels.includes(other) && isOutermost(other);
    if (panels.length > 0) {
      if (allLabels.some(isRival)) return [];
      if (panels.length === labels.length) return panels;
      return panels.length === 1 ? forSelected(labels, panels[0]) : [];
    }
    holder = scope.parentElement;
  }
  return [];
}

/** A button that follows the text of its item asks about that text, as "Was this helpful?" does. */
function hasAnswer(button: Element): boolean {
  if (matches(button, SURE_QUESTION)) return true;
  const parent = button.parentElement as Element;
  const item = matches(parent, `:is(${ACCORDION})>:not(${ACCORDION})`)
    ? parent.parentElement
    : parent;
  return item?.textContent.trimStart().startsWith(button.textContent.trim()) ?? false;
}

export function panelsOf(page: Document, isShown: (element: Element) => boolean): Panels {
  // Stop at what holds the panel too, such as an outer tab: it hides both or neither.
  const canOpen = (control: Element, panel: Element): boolean => {
    const holder = control.parentElement;
    return isShown(control) && (!holder || contains(holder, panel) || canOpen(holder, panel));
  };
  const opened = new Map<Element, Element | null>();
  const movedLabels = new Set<Element>();
  const allLabels = [...page.querySelectorAll(LABEL)];
  const sets = new Map<Element, Element[]>();
  for (const label of allLabels)
    sets.set(listOf(label), [...(sets.get(listOf(label)) ?? []), label]);
  for (const [list, labels] of sets) {
    const panels = pair(labels, list, allLabels);
    if (!panels.some(Boolean)) continue;
    labels.forEach((label, at) => {
      const title = oneLine(label.textContent);
      const panel = panels[at];
      if (!title || title.length > MAX_LABEL_LENGTH || !canOpen(label, panel ?? label)) return;
      movedLabels.add(label);
      if (panel && matches(panel, BLOCK)) opened.set(panel, label);
    });
  }
  for (const button of page.querySelectorAll(QUESTION)) {
    const answer = button.nextElementSibling ?? button.parentElement?.nextElementSibling;
    const isQuestion = ASKS.test(button.textContent) && hasAnswer(button);
    if (isQuestion && answer && matches(answer, BLOCK) && canOpen(button, answer))
      opened.set(answer, null);
  }
  return { opened, movedLabels };
}

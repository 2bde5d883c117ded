// What an element of a page is called, and where it stands. The page may be in a frame, with
// classes of its own, or inert, with no styles.
import { fold } from "../call/matching.ts";
import { matches } from "../fields/controls.ts";
import { tidy } from "../fields/labels.ts";
import { SIDE } from "./words.ts";

export const PRESSABLE =
  "button,a,[role=button],input:is([type=submit],[type=button],[type=image])";
export const HEADING = "h1,h2,h3,h4,h5,h6";
const NAMING_ATTRIBUTES = ["id", "class", "name", "data-testid", "data-test", "data-action"];
const WORD_START = /(?<=[a-z])(?=[A-Z])|[-_[\]]+/g;
const LONGEST_CAPTION = 200;

export const all = <Found extends Element = HTMLElement>(
  root: ParentNode,
  selector: string,
): Found[] => [...root.querySelectorAll<Found>(selector)];

/** Nearest first, without `<body>`. */
export function ancestorsOf(element: Element): HTMLElement[] {
  const ancestors = [];
  for (let node = element.parentElement; node && !matches(node, "body,html"); ) {
    ancestors.push(node);
    node = node.parentElement;
  }
  return ancestors;
}

/** The element and its ancestors inside `outer`. */
export const within = (outer: Element, element: Element): Element[] =>
  [element, ...ancestorsOf(element)].filter((node) => node !== outer && outer.contains(node));

export const follows = (later: Node, earlier: Node): boolean =>
  !!(earlier.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING);

export function isShown(element: Element): boolean {
  if (!element.ownerDocument.defaultView) return !element.closest("[hidden]");
  return element.checkVisibility({ visibilityProperty: true });
}

export const isDisabled = (element: Element): boolean =>
  element.matches(":disabled,[aria-disabled=true],.disabled");

/** `add to cart` for `addToCart` and `add_to_cart`. */
export const asWords = (name: string): string => fold(name.replace(WORD_START, " "));

/** The names that its makers gave it, as words. */
export const namesOf = (element: Element): string =>
  asWords(NAMING_ATTRIBUTES.map((name) => element.getAttribute(name) ?? "").join(" "));

export const textOf = (node: Node | null | undefined): string =>
  tidy(node?.textContent ?? "", LONGEST_CAPTION);

/** All that tells a visitor what a control does, as written. */
export function captionsOf(control: Element): string[] {
  const texts = [
    control.matches("input") ? control.getAttribute("value") : textOf(control),
    control.getAttribute("aria-label"),
    control.getAttribute("title") || control.getAttribute("data-original-title"),
    (control.querySelector("img") ?? control).getAttribute("alt"),
  ];
  return texts.filter((text) => text?.trim()) as string[];
}

export const says = (control: Element, words: RegExp): boolean =>
  captionsOf(control).some((caption) => words.test(fold(caption)));

/** Asks its names too, and those of its icon. */
export const means = (control: Element, captions: RegExp, names = captions): boolean =>
  says(control, captions) ||
  [control, ...all(control, "i,svg,span:empty")].some((part) => names.test(namesOf(part)));

/** Whether it is the site's header or footer, a menu, a drawer or the like. */
export function isSide(element: Element): boolean {
  if (element.matches("header,footer")) return !element.closest("main,article,section,form,li");
  if (element.matches("nav,dialog,[role=dialog],[role=banner]")) return true;
  const isBeside = element.matches("aside") || SIDE.test(namesOf(element));
  return isBeside && !element.matches("main") && !element.querySelector("h1,main");
}

/** The outermost side that holds the element. */
export const sideOf = (element: Element): Element | undefined =>
  [element, ...ancestorsOf(element)].findLast(isSide);

/** Where a link leads, if that is another page of this site. */
export function destinationOf(link: Element | null): URL | undefined {
  const href = link?.getAttribute("href");
  const isAnchor = href?.startsWith("#") && !href.includes("/");
  if (!link || !href || isAnchor || !URL.canParse(href, link.baseURI)) return undefined;
  const url = new URL(href, link.baseURI);
  return url.origin === location.origin ? url : undefined;
}

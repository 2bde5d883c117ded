// The parts of any page that show the cart's count or sum, and making them say what a fresh copy
// does.
import { fold } from "../../call/matching.ts";
import { cartOpener } from "../../shop-signs.ts";
import {
  all,
  ancestorsOf,
  destinationOf,
  namesOf,
  PRESSABLE,
  textOf,
} from "../../shown/elements.ts";
import { adds } from "./buy-box.ts";
import { CART, CART_SUMMARY } from "./words.ts";

/** The keys under which React, Vue, Angular, Svelte and Preact keep their own record of a node. */
const FRAMEWORK_KEY = /^__(react|vue|ngContext|svelte|k$)/;
const STATE_ATTRIBUTE = /^(class|hidden|title|aria-label|data-.*(count|items|qty|quantity).*)$/;
/** As "Your basket: 3 items, $120.00". */
const LONGEST_SUMMARY = 50;
const ONLY_A_COUNT = /^\W*\d*\W*$/;

/** Outermost only. */
export function indicatorsOf(page: Document, cart: URL | undefined): Element[] {
  const opener = cartOpener(page);
  const opensCart = (element: Element | null): boolean =>
    element === opener || (!!cart && destinationOf(element)?.href === cart.href);
  const isSummary = (element: Element): boolean => {
    const text = fold(textOf(element));
    return text.length <= LONGEST_SUMMARY && CART_SUMMARY.test(text);
  };
  // A count may stand beside the link that it belongs to, and have no name of its own.
  const isCountOfLink = (element: Element): boolean =>
    opensCart(element.previousElementSibling) && ONLY_A_COUNT.test(textOf(element));
  const isOfProduct = (element: Element): boolean =>
    !!element.closest("h1") ||
    !!element.querySelector("h1,main") ||
    [element, ...all(element, PRESSABLE)].some(adds);
  const found = all(page, "body :not(script,style,svg,svg *)").filter(
    (element) =>
      (opensCart(element) ||
        CART.test(namesOf(element)) ||
        isSummary(element) ||
        isCountOfLink(element)) &&
      !isOfProduct(element),
  );
  return found.filter((element) => !ancestorsOf(element).some((outer) => found.includes(outer)));
}

/** Its id, or the first of its classes that tells no state. */
function nameOf({ id, classList }: Element): string | undefined {
  return id || [...classList].find((name) => !/active|current|empty/.test(name));
}

/** For each of `shown`, the indicator of the same name in `fresh`, which may be another page's. */
export function namesakes(shown: Element[], fresh: Element[]): (Element | undefined)[] {
  const byName = Map.groupBy(fresh.filter(nameOf), nameOf);
  return shown.map((element) => byName.get(nameOf(element))?.shift());
}

/** The element at the same place in a fresh copy of the same page. */
export function atSamePlace(element: Element, copy: Document): Element | undefined {
  const step = (node: Element): string => {
    const alike = [...(node.parentElement?.children ?? [])].filter(
      (other) => other.tagName === node.tagName,
    );
    return `${CSS.escape(node.localName)}:nth-of-type(${alike.indexOf(node) + 1})`;
  };
  const path = [element, ...ancestorsOf(element)].reverse().map(step).join(" > ");
  const found = copy.querySelector(`body > ${path}`);
  return found && nameOf(found) === nameOf(element) ? found : undefined;
}

export function isOwnedByFramework(element: Element): boolean {
  for (let node: Element | null = element; node; node = node.parentElement) {
    if (Object.keys(node).some((key) => FRAMEWORK_KEY.test(key))) return true;
  }
  return false;
}

function copyState(target: Element, source: Element): void {
  for (const name of new Set([...target.getAttributeNames(), ...source.getAttributeNames()])) {
    const value = source.getAttribute(name);
    if (!STATE_ATTRIBUTE.test(name)) continue;
    if (value === null) target.removeAttribute(name);
    else target.setAttribute(name, value);
  }
}

/**
 * Makes `target` say what `source` does, and says whether it could. It changes as few nodes as it
 * can, so that the page's handlers stay. A framework breaks if its nodes are replaced, so there it
 * changes only text.
 */
export function patch(target: Element, source: Element): boolean {
  if (source.childElementCount === 0) copyState(target, source);
  if (target.textContent === source.textContent) return true;
  const contentOf = (element: Element): ChildNode[] =>
    [...element.childNodes].filter(
      (node) =>
        node.nodeType === Node.ELEMENT_NODE || (node.nodeType === Node.TEXT_NODE && textOf(node)),
    );
  const targets = contentOf(target);
  const sources = contentOf(source);
  const isSameShape =
    targets.length === sources.length &&
    targets.every((node, index) => node.nodeName === sources[index]?.nodeName);
  if (!isSameShape) {
    if (isOwnedByFramework(target)) return false;
    const copy = document.importNode(source, true);
    for (const script of all(copy, "script,noscript")) script.remove();
    target.replaceChildren(...copy.childNodes);
    return true;
  }
  const patched = targets.map((node, index) => {
    const fresh = sources[index] as ChildNode;
    if (node.nodeType === Node.ELEMENT_NODE) return patch(node as Element, fresh as Element);
    node.nodeValue = fresh.nodeValue;
    return true;
  });
  return !patched.includes(false);
}

// The part of a product's page that sells it: its name, its price and its button.
import { fold } from "../../call/matching.ts";
import { formProperty } from "../../fields/controls.ts";
import {
  all,
  ancestorsOf,
  asWords,
  destinationOf,
  follows,
  HEADING,
  isShown,
  isSide,
  namesOf,
  PRESSABLE,
  says,
  sideOf,
  textOf,
  within,
} from "../../shown/elements.ts";
import { hasAmount } from "../../shown/money.ts";
import { piecesOf, sentenceOf } from "../../shown/pieces.ts";
import {
  BUY_CAPTION,
  BUY_NAME,
  CARD,
  CHOOSE_FIRST,
  FOR_LATER,
  ORDERS,
  PLAIN_BUY_CAPTION,
  SOLD_OUT,
  TERSE_BUY_CAPTION,
} from "./words.ts";

export interface BuyBox {
  headline: Element;
  title: string;
  /** Holds the headline and the button. */
  area: Element;
  /** It may be disabled, or say "Sold out". */
  button?: HTMLElement;
  /** The page lists several products, and is about none of them. */
  isListing: boolean;
}

/** Only those nearest to the headline are looked at: a long list may have hundreds. */
const MOST_BUTTONS = 12;
/** A shorter heading that starts the page's title may be a brand's name. */
const SHORTEST_LOWER_HEADLINE = 8;
const BETWEEN_TITLE_PARTS = / [-–—|·:]+ /;
/** Such a control asks for a mail when the product is back. */
const NOTIFIES = /notif|alert|e-?mail|remind|benachrichtig/;

export const formOf = (control: Element): HTMLFormElement | null =>
  (control as HTMLButtonElement).form ?? null;

/** Whether pressing it adds to the cart, and does no more than that. */
export function adds(control: Element): boolean {
  if (says(control, PLAIN_BUY_CAPTION)) return true;
  if (says(control, ORDERS) || says(control, FOR_LATER) || says(control, NOTIFIES)) return false;
  if (says(control, BUY_CAPTION)) return true;
  if (says(control, SOLD_OUT) || says(control, CHOOSE_FIRST)) return false;
  const form = control.matches("[type=submit],button:not([type])") ? formOf(control) : null;
  const address = form ? formProperty(form, "action") : (control.getAttribute("href") ?? "");
  const isFormsOnlyButton = form?.querySelectorAll("button,[type=submit]").length === 1;
  if (BUY_NAME.test(namesOf(control))) return true;
  if (BUY_NAME.test(asWords(address)) && (!form || isFormsOnlyButton)) return true;
  // Take "Add" anywhere, but "Buy" only with a sign of the cart: by itself it may order.
  const isNearCart = /cart|basket/.test(address);
  return says(control, TERSE_BUY_CAPTION) && (isNearCart || says(control, /^\W*add\W*$/));
}

const waitsToAdd = (control: Element): boolean =>
  control.matches("button,input") && (says(control, CHOOSE_FIRST) || says(control, SOLD_OUT));

function findHeadline(page: Document, siteName: string): Element | undefined {
  const namesTheSite = (heading: Element): boolean => {
    const link = heading.closest("a") ?? heading.querySelector("a");
    const home = destinationOf(link);
    return fold(textOf(heading)) === fold(siteName) || (home?.pathname === "/" && !home.search);
  };
  const headings = all(page, "h1,h2,h3").filter(
    (heading) => textOf(heading) && isShown(heading) && !sideOf(heading),
  );
  const own = headings.filter((heading) => !namesTheSite(heading));
  const title = fold(page.title);
  const isInTitle = (heading: Element): boolean => title.includes(fold(textOf(heading)));
  const startsTitle = (heading: Element): boolean =>
    textOf(heading).length >= SHORTEST_LOWER_HEADLINE && title.startsWith(fold(textOf(heading)));
  const top = own.filter((heading) => heading.matches("h1"));
  const marked = top.find(isInTitle) ?? own.find(startsTitle) ?? top[0];
  // Fall back on the site's name: a shop of one product may be named after it.
  return marked ?? unmarkedHeadline(page, siteName) ?? own[0] ?? headings[0];
}

/** The text that repeats a part of the page's title, in a shop that uses no `<h1>` for it. */
function unmarkedHeadline(page: Document, siteName: string): Element | undefined {
  const parts = fold(page.title)
    .split(BETWEEN_TITLE_PARTS)
    .filter((part) => part !== fold(siteName));
  const isOutside = (element: Element): boolean => isSide(element) || element.matches("a");
  return piecesOf(page.body, isOutside).find(({ text }) => parts.includes(fold(text)))?.element;
}

/** Whether the element is on the card of another product. */
function isOnCard(element: Element, headline: Element): boolean {
  const { pathname, search, hash } = element.ownerDocument.location;
  const leadsToAnother = (link: Element): boolean => {
    const url = destinationOf(link);
    const isElsewhere = !!url && url.pathname + url.search + url.hash !== pathname + search + hash;
    const isTitle = link.closest(HEADING) || link.querySelector(HEADING) || link.closest("li");
    return isElsewhere && !!isTitle && !adds(link);
  };
  const around = ancestorsOf(element).filter((node) => !node.contains(headline));
  if (around.some((node) => CARD.test(namesOf(node)))) return true;
  const priced = around.find((node) => hasAmount(node.textContent));
  if (!priced) return false;
  const isOneOfSeveral = !!priced.closest("li") && !priced.closest("li")?.contains(headline);
  const links = all(priced, "a").filter((link) => isOneOfSeveral || !link.closest("li"));
  return links.some(leadsToAnother);
}

const sharedAncestor = (a: Element, b: Element): Element =>
  ancestorsOf(a).find((node) => node.contains(b)) ?? a.ownerDocument.body;

/** Whether the product is sold out, and the button is below a heading such as "Try these". */
function isInLaterSection(button: Element, headline: Element): boolean {
  const area = sharedAncestor(button, headline);
  if (!SOLD_OUT.test(fold(area.textContent))) return false;
  const isAfterButton = (element: Element): boolean => follows(element, button);
  const pieces = piecesOf(area, (element) => isAfterButton(element) || element.matches("label"));
  const soldOut = pieces.find((piece) => SOLD_OUT.test(fold(piece.text)))?.element;
  if (!soldOut || !follows(soldOut, headline)) return false;
  return all(area, HEADING).some((other) => follows(other, soldOut) && follows(button, other));
}

export function findBuyBox(page: Document, siteName = ""): BuyBox | undefined {
  const headline = findHeadline(page, siteName);
  if (!headline) return undefined;
  const depth = (control: Element): number => ancestorsOf(sharedAncestor(control, headline)).length;
  const own = all(page, PRESSABLE)
    .filter((control) => (adds(control) || waitsToAdd(control)) && isShown(control))
    .sort((a, b) => depth(b) - depth(a))
    .slice(0, MOST_BUTTONS)
    .filter((control) => !isOnCard(control, headline) && !isInLaterSection(control, headline));
  const adding = own.filter(adds);
  const button = adding[0] ?? own[0];
  const area = button
    ? sharedAncestor(button, headline)
    : (headline.closest("article,main") ?? page.body);
  return {
    headline,
    title: sentenceOf(piecesOf(headline)) || textOf(headline),
    area,
    button,
    isListing: sellsTwoThings(adding.filter((control) => area.contains(control))),
  };
}

/** Whether two buttons each have a heading or a price of their own, as in a list. */
function sellsTwoThings([first, second]: Element[]): boolean {
  if (!first || !second) return false;
  const shared = sharedAncestor(first, second);
  const [one, other] = [first, second].map((button) => within(shared, button).at(-1) as Element);
  const areAlike = one?.tagName === other?.tagName && one?.className === other?.className;
  return areAlike && [one, other].every((card) => hasAmount(card?.textContent ?? ""));
}

/** Accepts the parts of the area that are not about this product. */
export const isForeign =
  ({ headline, button }: BuyBox) =>
  (element: Element): boolean => {
    if (element.contains(headline) || element.contains(button ?? null)) return false;
    const isCard =
      element.matches("li,article") &&
      !!element.querySelector(`a :is(${HEADING}),:is(${HEADING}) a`);
    return isCard || CARD.test(namesOf(element)) || isSide(element);
  };

export const isInForeignPart = (box: BuyBox, element: Element): boolean =>
  within(box.area, element).some(isForeign(box));

/** What the page says of the product being sold out, if it does. */
export function soldOutWords(box: BuyBox): string | undefined {
  const skip = (element: Element): boolean => isForeign(box)(element) || element.matches("label");
  const texts = [textOf(box.button), ...piecesOf(box.area, skip).map((piece) => piece.text)];
  return texts.find((text) => SOLD_OUT.test(fold(text)));
}

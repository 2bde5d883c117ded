// What stands in front of the page on screen, or tells its visitor how things are going.
import { matches } from "../fields/controls.ts";
import { all, ancestorsOf, isShown, namesOf } from "../shown/elements.ts";
import { isNotice } from "../shown/notices.ts";
import { isUnseen } from "./seen.ts";

const MAIN = "main,[role=main]";
const DECLARED_MODAL = "dialog:modal,[aria-modal=true]";
const DIALOG = "dialog[open],[role=dialog],[role=alertdialog]";
/** These are fixed to the window, but are parts of the page and not in front of it. */
const FRAME_OF_THE_PAGE = `header,nav,footer,[role=banner],${MAIN},:has(${MAIN})`;
/** A longer one is a live region that holds content, such as a chat. */
const LONGEST_LIVE_REGION = 600;
/** For a toast that has no mark but its place, and for a line with a total. */
const LONGEST_LINE = 160;
const ANNOUNCED = "[role=alert],[role=status],[aria-live]";
const SHRUNK = /^matrix\(0, 0, 0, 0/;
const ABOUT_COOKIES = /cookie|consent/i;
const TOTAL = /^\W*((sub|grand|order) ?)?(total|totaal|gesamt|summe|合計|合计).*\d/i;

const isFixed = (element: Element): boolean => getComputedStyle(element).position === "fixed";

const isBackdrop = (element: Element): boolean => isFixed(element) && !element.textContent.trim();

const withAncestors = (element: Element): Element[] => [element, ...ancestorsOf(element)];

export const isFloating = (element: Element): boolean => withAncestors(element).some(isFixed);

/** What has closed may only have faded, shrunk or been pushed out of the window. */
function isSeen(element: Element): boolean {
  const isHidden = (one: Element): boolean => {
    const style = getComputedStyle(one);
    const isFadingIn = one.getAnimations().some(({ playState }) => playState === "running");
    const hasFaded = style.opacity === "0" && !isFadingIn;
    return isUnseen(style) || hasFaded || SHRUNK.test(style.transform);
  };
  if (!isShown(element) || withAncestors(element).some(isHidden)) return false;
  const { top, right, bottom, left, height } = element.getBoundingClientRect();
  const isOutside = right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
  // An element of no height only holds others, which are placed by themselves.
  return !isOutside || height === 0 || !isFloating(element);
}

const isAboutCookies = (element: Element): boolean =>
  ABOUT_COOKIES.test(namesOf(element) + element.textContent);

/** The box beside a backdrop, which dims the page for it. */
function besideBackdrop(backdrop: Element): Element | undefined {
  return [backdrop.nextElementSibling, backdrop.previousElementSibling].find(
    (box) =>
      box?.textContent.trim() &&
      !matches(box, FRAME_OF_THE_PAGE) &&
      ["fixed", "absolute"].includes(getComputedStyle(box).position),
  ) as Element | undefined;
}

/** The fixed box around `element`, unless that is a part of the page. */
function overlayAround(element: Element | null): Element | undefined {
  if (!element || !document.body.contains(element)) return undefined;
  const overlay = withAncestors(element).find(isFixed);
  if (!overlay || matches(overlay, FRAME_OF_THE_PAGE) || !overlay.textContent.trim()) {
    return undefined;
  }
  if (isAboutCookies(overlay)) return undefined;
  // A fixed box beside which the page has no words is the application itself.
  const hasWordsBeside = all(document, "body :is(h1,h2,p,a,li)").some(
    (other) => !overlay.contains(other) && isShown(other),
  );
  return hasWordsBeside || document.querySelector(MAIN) ? overlay : undefined;
}

/** Those of web components too. */
function declaredModals(root: Document | ShadowRoot): Element[] {
  const shadows = all(root, "*").flatMap((element) => element.shadowRoot ?? []);
  const isOurs = ({ host }: ShadowRoot): boolean => host.hasAttribute("data-sitetools-dialog");
  const theirs = shadows.filter((shadow) => !isOurs(shadow));
  return [...all(root, DECLARED_MODAL), ...theirs.flatMap(declaredModals)];
}

/**
 * A modal says that it is one, or else shows it: it holds the focus, as under a focus trap, or
 * covers the middle of the window. The one with the focus comes first, since it is on top.
 */
export function openModals(): Element[] {
  const { activeElement } = document;
  const inTheMiddle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const isDimmed = !!inTheMiddle && isBackdrop(inTheMiddle);
  const dialogs = all(document, DIALOG).filter(
    (dialog) => isDimmed || dialog.contains(activeElement) || dialog.contains(inTheMiddle),
  );
  const marked = [...declaredModals(document), ...dialogs].filter(isSeen);
  const hasFocus = (modal: Element): number => Number(modal.contains(activeElement));
  if (marked.length > 0) return marked.sort((a, b) => hasFocus(b) - hasFocus(a));
  const backdrop = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find(isBackdrop);
  const overlay =
    overlayAround(activeElement) ??
    overlayAround(inTheMiddle) ??
    (backdrop && besideBackdrop(backdrop));
  return overlay && isSeen(overlay) ? [overlay] : [];
}

/** Leaves out the likes of a menu's link to "Messages", and a footer's "legal notice". */
function isLiveNotice(element: Element): boolean {
  if (element.closest("a,button,nav")) return false;
  const isInFooter = element.closest("footer") && !matches(element, ANNOUNCED);
  return isNotice(element) && !isInFooter;
}

/** A few words that float over the page, and are more than a button's caption. */
function isBareToast(element: Element): boolean {
  const { textContent } = element;
  if (textContent.length > LONGEST_LINE || !isFixed(element)) return false;
  if (matches(element, `a,button,${FRAME_OF_THE_PAGE},:has(nav,input)`)) return false;
  const captions = all(element, "a,button").map((control) => control.textContent.trim());
  const words = captions.reduce((rest, caption) => rest.replace(caption, ""), textContent);
  return words.trim() !== "" && !isAboutCookies(element);
}

function isTotal(element: Element): boolean {
  const text = element.textContent.trim().replace(/\s+/g, " ");
  if (text.length > LONGEST_LINE || element.closest("a,button,nav,footer")) return false;
  // Take the line itself, and not a box that starts with it.
  const isLine = TOTAL.test(text) && !all(element, ":scope > :not(form)").some(isTotal);
  return isLine || matches(element, ":has(> output)");
}

/** Notices and toasts, and the line of each total or computed value. */
export function noticesAndTotals(): Element[] {
  return all(document, "body :not(script,style,form,output,svg *)")
    .filter(({ textContent }) => textContent.length <= LONGEST_LIVE_REGION)
    .filter((element) => isLiveNotice(element) || isTotal(element) || isBareToast(element))
    .filter(isSeen);
}

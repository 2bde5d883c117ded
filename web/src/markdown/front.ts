// What stands in front of the page on screen, or tells its visitor how things are going.
import { matches } from "../fields/controls.ts";
import { all, ancestorsOf, isShown } from "../shown/elements.ts";
import { isNotice } from "../shown/notices.ts";
import { isUnseen } from "./seen.ts";

const MAIN = "main,[role=main]";
const DECLARED_MODAL = "dialog:modal,[aria-modal=true]";
const DIALOG = "dialog[open],[role=dialog],[role=alertdialog]";
/** These are fixed to the window, but are parts of the page and not in front of it. */
const FRAME_OF_THE_PAGE = `header,nav,footer,[role=banner],${MAIN},:has(${MAIN})`;
/** A longer one is a live region that holds content, such as a chat. */
const LONGEST_NOTICE = 600;

const isFixed = (element: Element): boolean => getComputedStyle(element).position === "fixed";

const withAncestors = (element: Element): Element[] => [element, ...ancestorsOf(element)];

export const isFloating = (element: Element): boolean => withAncestors(element).some(isFixed);

/** A closed drawer may only have been pushed out of the window. */
function isSeen(element: Element): boolean {
  const isHidden = (one: Element): boolean => isUnseen(getComputedStyle(one));
  if (!isShown(element) || withAncestors(element).some(isHidden)) return false;
  const { top, right, bottom, left, height } = element.getBoundingClientRect();
  const isOutside = right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
  // An element of no height only holds others, which are placed by themselves.
  return !isOutside || height === 0 || !isFloating(element);
}

/** The fixed box around `element`, unless that is a part of the page. */
function overlayAround(element: Element | null): Element | undefined {
  if (!element || !document.body.contains(element)) return undefined;
  const overlay = withAncestors(element).find(isFixed);
  if (!overlay || matches(overlay, FRAME_OF_THE_PAGE) || !overlay.textContent.trim()) {
    return undefined;
  }
  // A fixed box beside which the page has no words is the application itself.
  const hasWordsBeside = all(document, "body :is(h1,h2,p,a,li)").some(
    (other) => !overlay.contains(other) && isShown(other),
  );
  return hasWordsBeside || document.querySelector(MAIN) ? overlay : undefined;
}

/**
 * A modal says that it is one, or else shows it: it holds the focus, as under a focus trap, or
 * covers the middle of the window. The one with the focus comes first, since it is on top.
 */
export function openModals(): Element[] {
  const { activeElement } = document;
  const inTheMiddle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const isDimmed = !!inTheMiddle && isFixed(inTheMiddle) && !inTheMiddle.textContent.trim();
  const dialogs = all(document, DIALOG).filter(
    (dialog) => isDimmed || dialog.contains(activeElement) || dialog.contains(inTheMiddle),
  );
  const marked = [...all(document, DECLARED_MODAL), ...dialogs].filter(isSeen);
  const hasFocus = (modal: Element): number => Number(modal.contains(activeElement));
  if (marked.length > 0) return marked.sort((a, b) => hasFocus(b) - hasFocus(a));
  const overlay = overlayAround(activeElement) ?? overlayAround(inTheMiddle);
  return overlay && isSeen(overlay) ? [overlay] : [];
}

/** Notices and toasts, and the line around each computed value. */
export function noticesAndTotals(): Element[] {
  const isShort = ({ textContent }: Element): boolean => textContent.length <= LONGEST_NOTICE;
  const notices = all(document, "body :is([class],[id],[role],[aria-live]):not(output)").filter(
    // Leave out the likes of a menu's link to "Messages".
    (element) => isNotice(element) && !element.closest("a,button,nav"),
  );
  const totals = all(document, "body > * output").flatMap((output) => output.parentElement ?? []);
  return [...notices, ...totals].filter((element) => isShort(element) && isSeen(element));
}

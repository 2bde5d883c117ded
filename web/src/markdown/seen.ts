// Whether a sighted visitor sees an element.

/** Nothing for a fetched page: only the one on screen has computed styles. */
export function styleOf(element: Element): CSSStyleDeclaration | undefined {
  return element.ownerDocument.defaultView?.getComputedStyle(element);
}

export function isUnseen(style: CSSStyleDeclaration): boolean {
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

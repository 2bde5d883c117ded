// parse.js: HTML text to an inert document. The browser's parsers throw under Trusted Types, and report a
// fetched page's styles as violations of this page's policy.
import { parse as parseTree, type DefaultTreeAdapterMap as Tree } from "parse5";

const DEEPEST = 512;
const WITHOUT_TEXT = /^(script|style|link|meta|template|iframe|object|embed|noscript|svg)$/;
const INERT_ATTRIBUTE = /^(?!on|style$|src)[a-z][\w-]*$/;
const HIDING_STYLE =
  /display\s*:\s*none|visibility\s*:\s*hidden|(opacity|font-size)\s*:\s*0[a-z]*\s*(;|!|$)/i;
const HIDING_CLASS = /^(((md|lg):|is-|u-)?hidden|hide|d-((md|lg)-)?none|(w-condition-)?invisible)$/;
const SHOWING_CLASS = /:!?(block|flex|grid|inline|table|contents)[^:]*$|^d-.+-(?!none$)[^-]+$/;
const PANEL = `[role=tabpanel],[role=region][aria-labelledby],
  :is([class*=accordion],[class*=tab-pane],[class*=faq]):not(span,a)`;

function copyChildren(
  source: Tree["parentNode"],
  target: ParentNode,
  page: Document,
  depth: number,
): void {
  if (depth > DEEPEST) throw new Error(`the page is nested more than ${DEEPEST} levels deep`);
  for (const node of source.childNodes) {
    if ("value" in node) target.append(node.value);
    if (!("tagName" in node) || WITHOUT_TEXT.test(node.tagName)) continue;
    // A real `base` would be judged by the page's `base-uri` policy.
    const tag = node.tagName === "base" ? "page-base" : node.tagName;
    const element = page.createElement(/^[a-z][\w-]*$/.test(tag) ? tag : "span");
    for (const { name, value } of node.attrs) {
      if (INERT_ATTRIBUTE.test(name)) element.setAttribute(name, value);
      if (name === "style" && HIDING_STYLE.test(value)) element.hidden = true;
    }
    target.append(element);
    copyChildren(node, element, page, depth + 1);
  }
}

/** A fetched page has no styles, so utility classes are judged by name, as the server does. */
function hideByClass(page: Document): void {
  const togglers = [
    ...page.querySelectorAll("[aria-expanded][aria-controls]:not([aria-haspopup])"),
  ];
  const toggled = new Set(togglers.map((toggler) => toggler.getAttribute("aria-controls")));
  // A closed tab or accordion is one click from being read.
  for (const element of page.querySelectorAll(`body [class]:not(${PANEL})`)) {
    const has = (pattern: RegExp): boolean =>
      [...element.classList].some((name) => pattern.test(name));
    if (has(HIDING_CLASS) && !has(SHOWING_CLASS) && !toggled.has(element.id))
      element.setAttribute("hidden", "");
  }
}

export function parse(html: string): Document {
  const page = document.implementation.createHTMLDocument();
  page.documentElement.remove();
  copyChildren(parseTree(html), page, page, 0);
  hideByClass(page);
  return page;
}

// parse.js: HTML text to an inert document. It brings its own parser, because the browser's throw
// under Trusted Types, and report a fetched page's styles as violations of this page's policy.
import { parse as parseTree, type DefaultTreeAdapterMap as Tree } from "parse5";

const DEEPEST = 512;
const WITHOUT_TEXT = /^(script|style|link|meta|template|iframe|object|embed|noscript|svg)$/;
const PLAIN_TAG = /^[a-z][\w-]*$/;
/** Any attribute with a plain name, except those that run, style or load something. */
const INERT_ATTRIBUTE = /^(?!on|style$|src)[a-z][\w-]*$/;
const HIDING_STYLE =
  /display\s*:\s*none|visibility\s*:\s*hidden|(opacity|font-size)\s*:\s*0[a-z]*\s*(;|!|$)/i;
const RED_STYLE = /(^|;)\s*color\s*:\s*((dark)?red|crimson|#[c-f]00\b|#[c-f].0000)/i;
const HIDING_CLASS =
  /^(((md|lg):|is-|u-|tw-)?hidden|hide|d-((md|lg)-)?none|(w-condition-)?invisible)$/;
/** Shows the element again on some screens, as `md:block` and `d-lg-flex` do. */
const SHOWING_CLASS = /:!?(block|flex|grid|inline|table|contents)[^:]*$|^d-.+-(?!none$)[^-]+$/;
/** A modal waits in the markup until a script opens it, and then gains a class that says so. */
const CLOSED_MODAL = ".modal:not(.show,.in,.open,.active,.is-active,.is-open,:has(main))";
const PANEL = `[role=tabpanel],[role=region][aria-labelledby],
  :is([class*=accordion],[class*=tab-pane],[class*=faq]):not(span,a)`;

function inertCopy(source: Tree["element"], page: Document): HTMLElement {
  // Rename `base`: a real one would be judged by this page's `base-uri` policy.
  const tag = source.tagName === "base" ? "page-base" : source.tagName;
  const element = page.createElement(PLAIN_TAG.test(tag) ? tag : "span");
  for (const { name, value } of source.attrs) {
    if (INERT_ATTRIBUTE.test(name)) element.setAttribute(name, value);
    if (name === "style" && HIDING_STYLE.test(value)) element.hidden = true;
    if (name === "style" && RED_STYLE.test(value)) element.setAttribute("data-in-red", "");
  }
  return element;
}

type Parent = Tree["parentNode"];

const idOf = (node: Tree["element"]): string =>
  node.attrs.find(({ name }) => name === "id")?.value ?? "";

const PART_ID = /S:[\da-f]+$/;
const PLACE_ID = /[BP](:[\da-f]+)$/;

/** By id, the late parts of a streamed React page. See src/page/document/streamed.rs. */
function streamedParts(source: Parent, depth = 0, parts = new Map<string, Parent>()) {
  for (const node of source.childNodes) {
    if (!("tagName" in node) || depth > DEEPEST) continue;
    if (PART_ID.test(idOf(node))) parts.set(idOf(node), node);
    else streamedParts(node, depth + 1, parts);
  }
  return parts;
}

function copyChildren(
  source: Parent,
  target: ParentNode,
  page: Document,
  parts: Map<string, Parent>,
  depth: number,
): void {
  if (depth > DEEPEST) throw new Error(`the page is nested more than ${DEEPEST} levels deep`);
  // A fallback runs to its `<!--/$-->`, and may hold further pairs of such comments.
  let fallbackDepth = 0;
  for (const node of source.childNodes) {
    if (fallbackDepth > 0) {
      if ("data" in node && node.data.startsWith("$")) fallbackDepth++;
      if ("data" in node && node.data === "/$") fallbackDepth--;
      continue;
    }
    if ("value" in node) target.append(node.value);
    if (!("tagName" in node)) continue;
    const partId = node.tagName === "template" ? idOf(node).replace(PLACE_ID, "S$1") : "";
    const part = parts.get(partId);
    if (part) {
      // Empty the part, so that it is copied only once.
      const moved = { ...part, childNodes: part.childNodes.splice(0) };
      copyChildren(moved, target, page, parts, depth + 1);
      if (idOf(node).includes("B:")) fallbackDepth = 1;
    }
    if (WITHOUT_TEXT.test(node.tagName)) continue;
    const element = inertCopy(node, page);
    target.append(element);
    copyChildren(node, element, page, parts, depth + 1);
  }
}

const hasClass = (element: Element, pattern: RegExp): boolean =>
  [...element.classList].some((name) => pattern.test(name));

/** Judges utility classes by name, as the server does: a fetched page comes without its styles. */
function hideByClass(page: Document): void {
  const togglers = [
    ...page.querySelectorAll("[aria-expanded][aria-controls]:not([aria-haspopup])"),
  ];
  const toggled = new Set(togglers.map((toggler) => toggler.getAttribute("aria-controls")));
  // Keep a closed tab or accordion: it is one click from being read.
  for (const element of page.querySelectorAll(`body [class]:not(${PANEL})`)) {
    const isHidden = hasClass(element, HIDING_CLASS) && !hasClass(element, SHOWING_CLASS);
    if (isHidden && !toggled.has(element.id)) element.setAttribute("hidden", "");
  }
  for (const modal of page.querySelectorAll(`body ${CLOSED_MODAL}`))
    modal.setAttribute("hidden", "");
}

export function parse(html: string): Document {
  const page = document.implementation.createHTMLDocument();
  page.documentElement.remove();
  const tree = parseTree(html);
  copyChildren(tree, page, page, streamedParts(tree), 0);
  hideByClass(page);
  return page;
}

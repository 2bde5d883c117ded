// Blocks of code, as src/page/constructs finds them and src/page/markdown/code.rs reads them.
import { matches } from "../fields/controls.ts";

const LINE = ".line,.code-line,.token-line,.ec-line,.cm-line,.crayon-line";
const GUTTER = `:is(.ln,.lnt,.lnr,[class*=gutter],[class*=lineno],[class*=linenum i],
  [class*=line-num],[class*=blob-num],[class*=ln-numbers],[class*=-nums],
  .select-none,[style*="user-select:none"],[style*="user-select: none"]):not(${LINE})`;
/** These may be named for having numbers, and their code may be only numbers. */
const WRAPPER_OF_LINES = "code,ol.linenums";
const CODE_CELL = "td:is(.code,.blob-code,.crayon-code,.hljs-ln-code,:has(pre,code))";
const HOLDER_OF_LINES = `pre,.CodeMirror-code,.cm-content,.enlighter,.crayon-pre,.w3-code,
  div:is(.code,.code-block,.codeblock,.fragment):has(>:is(${LINE})),
  div.highlight:has(>:is(${LINE})):has(code,.token,[class^=hljs-],:is(${LINE}):not(.line))`;
/** Enlighter keeps a plain copy of the code, and VitePress names its language in a corner. */
const TWIN = ".enlighter~.enlighter-raw,.lang:has(+pre)";

const ONLY_NUMBERS = /^[\d\s]*$/;
const COUNTING = /^\s*1\s+2\s/;
const INNER_LINE_BREAK = /\S\s*\n\s*\S/;
const MONOSPACED = /monospace|Consolas|Courier|Menlo/;

function isRowOfCode(row: Element | null): boolean {
  if (row?.localName !== "tr" || row.children.length !== 2) return false;
  const [numbers, code] = [...row.children] as [Element, Element];
  const isGutter =
    matches(numbers, `${GUTTER},:has(${GUTTER})`) || COUNTING.test(`${numbers.textContent} `);
  return isGutter && ONLY_NUMBERS.test(numbers.textContent) && matches(code, CODE_CELL);
}

/** Whether it is to be copied as a `<pre>`. */
export function isCodeBlock(element: Element, style: CSSStyleDeclaration | undefined): boolean {
  if (matches(element, HOLDER_OF_LINES) || isRowOfCode(element)) return true;
  if (matches(element, "tbody")) return isRowOfCode(element.firstElementChild);
  if (!matches(element, "code,div[style],.font-mono")) return false;
  if (matches(element, "td *,th *,:has(pre,p,table)")) return false;
  const keepsSpaces = style?.whiteSpace.startsWith("pre") && MONOSPACED.test(style.fontFamily);
  const hasBreaks = element.querySelector("br,div+div") !== null;
  const standsAlone = element.parentElement?.textContent.trim() === element.textContent.trim();
  if (keepsSpaces) return hasBreaks || INNER_LINE_BREAK.test(element.textContent);
  return matches(element, "code") && hasBreaks && standsAlone;
}

/** A number that is the first of two columns of its line, as that of the line beside it is. */
function isFirstColumn(element: Element): boolean {
  const row = element.parentElement;
  const numberOf = (line?: Element | null): number =>
    line?.childNodes.length === 2 && line.lastElementChild?.localName === "div"
      ? parseInt(line.firstChild?.textContent ?? "", 10)
      : NaN;
  const countsUp =
    numberOf(row?.nextElementSibling) === numberOf(row) + 1 ||
    numberOf(row?.previousElementSibling) === numberOf(row) - 1;
  return row?.firstChild === element && countsUp;
}

/** Line numbers, and what says again what the code beside it says. */
export function isBesideCode(element: Element, isInCode: boolean): boolean {
  if (matches(element, TWIN)) return true;
  const isSetApart = isInCode
    ? (matches(element, GUTTER) && !matches(element, WRAPPER_OF_LINES)) ||
      isFirstColumn(element) ||
      (isRowOfCode(element.parentElement) && element.nextElementSibling !== null)
    : matches(element, `:is(pre+*,:has(+pre)):not(pre,:has(pre))`) && matches(element, GUTTER);
  return isSetApart && ONLY_NUMBERS.test(element.textContent);
}

const BLOCK = "div,p,li,pre,table,tbody,tr";
const NO_BREAK_SPACES = /\u00a0/g;
const FIRST_NEWLINES = /^\n+/;

/** The text of a copied `<pre>`, with a line for each of its rows. */
export function linesOf(pre: Element): string {
  let code = "";
  const endLine = (): void => {
    if (code && !code.endsWith("\n")) code += "\n";
  };
  const write = (node: Node): void => {
    if (!(node instanceof Element)) {
      const text = node.textContent ?? "";
      const isBlock = (other: Node | null): boolean =>
        other instanceof Element && matches(other, `${BLOCK},td`);
      const isLayout = !text.trim() && [node.previousSibling, node.nextSibling].some(isBlock);
      const repeatsBreak = node.previousSibling?.nodeName === "BR";
      if (!isLayout) code += repeatsBreak ? text.replace("\n", "") : text;
    } else if (matches(node, "br")) {
      code += "\n";
    } else if (!matches(node, "button")) {
      if (matches(node, `${BLOCK},${LINE}`)) endLine();
      const start = code.length;
      node.childNodes.forEach(write);
      const isRow = matches(node, `tr,div:is(${LINE}),div+div:has(>div)`);
      if (isRow && code.length === start) code += "\n";
      if (matches(node, BLOCK)) endLine();
    }
  };
  pre.childNodes.forEach(write);
  return code
    .replace(NO_BREAK_SPACES, " ")
    .replace(FIRST_NEWLINES, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd();
}

const BEFORE_LANGUAGE =
  "language-|lang-|highlight-source-|highlight-|enlighter-l-|brush: |syntaxhighlighter ";
const LANGUAGE_CLASS = new RegExp(`(?:^| )(?:${BEFORE_LANGUAGE})([\\w+#-]+)`);
const LANGUAGE = /^(?!(default|none|plain(text)?|generic)$)[\w+#.-]{1,20}$/;

/** What the `<code>`, the copied `<pre>` or a wrapper names. Empty if none does. */
export function languageOf(pre: Element): string {
  const wrapper = (pre.closest("table") ?? pre).parentElement;
  const names = [pre.querySelector("code"), pre, wrapper, wrapper?.parentElement].map(
    (element) =>
      element?.getAttribute("data-language") ??
      element?.getAttribute("data-lang") ??
      LANGUAGE_CLASS.exec(element?.getAttribute("class") ?? "")?.[1],
  );
  const name = names.find(Boolean) ?? "";
  return LANGUAGE.test(name) ? name : "";
}

// Formulas, as src/page/constructs finds them and src/page/markdown/formula.rs writes them.
import { matches } from "../fields/controls.ts";
import { mathmlToTex, symbols } from "./mathml.ts";
import { oneLine } from "./text.ts";

const SCRIPT = 'script[type^="math/tex"]';
const MATHJAX_2 = ".MathJax,.mjx-chtml,[class^=MathJax_]";
const DRAWING = `math,mjx-container,[role=math],.katex,.katex-display,
  .mwe-math-element,${MATHJAX_2}`;
const IMAGE = `img:is(.latex,.tex,.math,.math *,[class*=ql-img-],[class*=mwe-math],
  [src*="latex.php?"])`;
const BARE_TEX = ".math.inline,.math.display,.math-inline,.math-display,.katex-eq";
const NAMED = `.math,.arithmatex,.math-container,.math-tex,.ql-formula,math-renderer,${BARE_TEX}`;
const DISPLAYED = `div,[display=block],[display=true],[type*=display],[class$=display],
  div.math>p>img,:has(>*>[display=block])`;

const DELIMITED = /^(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$([^$]*)\$\$|\$([^$]*)\$|(\\begin\{.*\}))$/s;
const SWITCH = /^(true|false|inline|block|display)$/;
const SIGN_OF_TEX = /[\\^_]/;
/** Plain words, as in the description of a picture. */
const DESCRIPTION = /^(?!.*[\\^_=(+]).*\p{L}{4}/su;
const WIKI_STYLE = /^\{\\(?:display|text)style(.*)\}$/s;

/** MathJax 2 puts a preview and a drawing before the script that has the TeX. */
export function isTwinOfFormula(element: Element): boolean {
  if (!matches(element, MATHJAX_2)) return false;
  const next = element.nextElementSibling;
  return next !== null && (matches(next, SCRIPT) || isTwinOfFormula(next));
}

function inAttribute(element: Element): string | undefined {
  const names = ["math", "tex", "latex"];
  if (matches(element, NAMED)) names.push("formula", "value");
  const tex = names.map((name) => element.getAttribute(`data-${name}`)).find(Boolean);
  return tex && !SWITCH.test(tex) && !element.querySelector("p") ? tex : undefined;
}

/** Read KaTeX's drawing only if it is one row of symbols: what it stacks is out of order. */
function withoutSource(drawing: Element): string | undefined {
  const isKatex = matches(drawing, ".katex:has(.katex-html)");
  if (isKatex && !drawing.querySelector(".vlist,svg")) return symbols(drawing.textContent);
  if (!isKatex && !matches(drawing, "mjx-container,[role=math][aria-label]")) return undefined;
  return `\\text{${symbols(drawing.getAttribute("aria-label") ?? "(formula)")}}`;
}

function ofDrawing(drawing: Element): string | undefined {
  const math = matches(drawing, "math") ? drawing : drawing.querySelector("math");
  if (!math) {
    const tex = drawing.querySelector("[data-latex]")?.getAttribute("data-latex");
    return tex ?? withoutSource(drawing);
  }
  const annotation = math.querySelector(':scope>*>[encoding="application/x-tex"]')?.textContent;
  const alternative = math.getAttribute("alttext") ?? "";
  return annotation || (SIGN_OF_TEX.test(alternative) ? alternative : mathmlToTex(math));
}

function sourceOf(element: Element): string | undefined {
  if (matches(element, IMAGE)) {
    const alt = element.getAttribute("alt") ?? "";
    return DESCRIPTION.test(alt) ? undefined : alt;
  }
  const tex = inAttribute(element);
  if (tex) return tex;
  if (matches(element, DRAWING)) return ofDrawing(element);
  const isBare = matches(element, `${SCRIPT},${BARE_TEX}`) && !element.firstElementChild;
  return isBare ? element.textContent : undefined;
}

const COMMENT = /(?<!\\)%.*\n|%\]\]>/g;
/** What comes before a star that is no operator: a command, or the start of a name or of words. */
const BEFORE_KEPT_STAR =
  /\\[a-z]* ?$|\\(begin|end|tag|label|(eq)?ref|[mh]box|text[a-z]*)\*? ?\{([^{}]|\{[^{}]*\})*$/i;
/** That is looked for among this many characters, so that many stars take no quadratic time. */
const MAX_LENGTH_BEFORE_STAR = 200;
/** An escaped character, or one that Markdown may take for markup. */
const RISKY = /\\?\||\\?\](?=[(:])|\\.|[$%`~]|(?<! )\*|\*(?! )|<(?!\d[^@\s]*(?:\s|$))|&(?=#?\w+;)/g;
const RESPELLINGS: Record<string, string> = {
  $: "\\$",
  "%": "\\%",
  "`": "‘",
  "~": "\\ ",
  "*": "\\ast ",
  "<": " < ",
  "&": "& ",
  "]": "] ",
  "\\]": "\\] ",
};
const RESPELLINGS_IN_TABLE = { ...RESPELLINGS, "|": "\\vert ", "\\|": "\\Vert " };
const LAST_BACKSLASHES = /[\\ ]+$/;

/** As in `align*`, `\operatorname*` and the `*{3}{c}` of an array, where `\ast` is no star. */
function isKeptStar(tex: string, at: number): boolean {
  const before = tex.slice(Math.max(0, at - MAX_LENGTH_BEFORE_STAR), at);
  return tex[at] === "*" && (tex[at + 1] === "{" || BEFORE_KEPT_STAR.test(before));
}

/** A formula that is ready to be written, with its dollars. */
export interface Formula {
  markdown: string;
  isDisplayed: boolean;
}

function written(source: string, holder: Element, saysDisplayed: boolean): Formula | undefined {
  const [, inline, brackets, dollars, dollar, environment] = DELIMITED.exec(source.trim()) ?? [];
  const displayed = brackets ?? dollars ?? environment;
  const bare = (inline ?? dollar ?? displayed ?? source).trim().replace(WIKI_STYLE, "$1");
  const respellings: Record<string, string> = holder.closest("td,th")
    ? RESPELLINGS_IN_TABLE
    : RESPELLINGS;
  const respelled = oneLine(bare.replace(COMMENT, " ")).replace(
    RISKY,
    (found, at: number, all: string) =>
      isKeptStar(all, at) ? found : (respellings[found] ?? found),
  );
  const tex = oneLine(respelled).replace(LAST_BACKSLASHES, "");
  if (!tex) return undefined;
  const isOnOneLine = holder.closest("td,th,dt,h1,h2,h3,h4,h5,h6") !== null;
  const isDisplayed = (saysDisplayed || displayed !== undefined) && !isOnOneLine;
  return { markdown: isDisplayed ? `$$${tex}$$` : `$${tex}$`, isDisplayed };
}

export function formulaOf(element: Element): Formula | undefined {
  const source = sourceOf(element);
  return source ? written(source, element, matches(element, DISPLAYED)) : undefined;
}

/** TeX that no script has typeset yet, in an element that is named for it. */
export function formulaInText(text: string, parent: Element): Formula | undefined {
  const isFormula = DELIMITED.test(text.trim()) && matches(parent, NAMED);
  return isFormula ? written(text, parent, false) : undefined;
}

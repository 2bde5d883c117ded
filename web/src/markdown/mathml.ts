// MathML as TeX, as src/page/constructs/mathml.rs writes it.
import { oneLine } from "./text.ts";

const TOKEN = /^m(i|n|o|text)$/;
const NAME = /^[a-z]{2,}$/i;
const TEX_MARKUP = /[{}$%#&_]/g;
const SYMBOLS: Record<string, string> = {
  "\\": "\\backslash ",
  "^": "\\wedge ",
  "~": "\\sim ",
  // The invisible operators: function application, times, separator and plus.
  "\u2061": "",
  "\u2062": "",
  "\u2063": ",",
  "\u2064": "+",
};
const ACCENTS: [RegExp, string][] = [
  [/^[\^ˆ]$/, "hat"],
  [/^[¯‾―ˉ_]$/, "overline"],
  [/^(→|\u20d7)$/, "vec"],
  [/^[~˜]$/, "tilde"],
  [/^[˙.]$/, "dot"],
];
const ENDS_IN_DIGIT = /\d$/;
const STARTS_WITH_DIGIT = /^\d/;

export function symbols(text: string): string {
  return [...text].map((c) => SYMBOLS[c] ?? c.replace(TEX_MARKUP, "\\$&")).join("");
}

/** Keeps two numbers apart: side by side they would read as one. */
function inRow(parts: string[]): string {
  const runsOn = (part: string, at: number): boolean =>
    STARTS_WITH_DIGIT.test(part) && ENDS_IN_DIGIT.test(parts[at - 1] ?? "");
  return parts.map((part, at) => (runsOn(part, at) ? `\\,${part}` : part)).join("");
}

export function mathmlToTex(element: Element): string {
  const tag = element.localName;
  const [first, second] = element.children;
  if (!first) {
    const text = element.textContent;
    if (tag === "mtext") return `\\text{${symbols(text)}}`;
    if (tag === "mspace") return "\\ ";
    return NAME.test(text.trim()) ? `\\operatorname{${text.trim()}}` : symbols(oneLine(text));
  }
  const parts = [...element.children].map(mathmlToTex);
  const [a = "", b = "", c = ""] = parts;
  const base = TOKEN.test(first.localName) ? a : `{${a}}`;
  const attribute = (name: string): string | null => element.getAttribute(name);
  switch (tag) {
    case "mphantom":
      return "";
    case "semantics":
    case "maction":
      return a;
    case "mfrac":
      if (parseFloat(attribute("linethickness") ?? "") === 0) return `{${a} \\atop ${b}}`;
      return `\\frac{${a}}{${b}}`;
    case "msqrt":
      return `\\sqrt{${inRow(parts)}}`;
    case "mroot":
      return `\\sqrt[${b}]{${a}}`;
    case "msub":
    case "munder":
      return `${base}_{${b}}`;
    case "msup":
      return `${base}^{${b}}`;
    case "msubsup":
    case "munderover":
      return `${base}_{${b}}^{${c}}`;
    case "mover": {
      const accent = ACCENTS.find(([mark]) => mark.test(second?.textContent.trim() ?? ""));
      return accent ? `\\${accent[1]}{${a}}` : `\\overset{${b}}{${a}}`;
    }
    case "mfenced": {
      const inner = parts.join(symbols(attribute("separators")?.trim().charAt(0) ?? ","));
      return symbols(attribute("open") ?? "(") + inner + symbols(attribute("close") ?? ")");
    }
    case "mtable":
      return `\\begin{matrix} ${parts.join(" \\\\ ")} \\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "apply":
      return `\\operatorname{${a || symbols(first.localName)}}(${parts.slice(1).join(", ")})`;
    // Name what is too rare to be worth its bytes: its parts in a row would be another formula.
    case "mmultiscripts":
    case "mlabeledtr":
    case "menclose":
      return `\\operatorname{${tag}}(${parts.join(", ")})`;
    default:
      return inRow(parts);
  }
}

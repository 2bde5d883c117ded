// What a cell's icon or a task's checkbox says. As icon.rs and task.rs in src/page/constructs.
import { matches } from "../fields/controls.ts";
import { oneLine } from "./text.ts";

const ICON = `:is(td,th) :is(svg,i,span,div,img):not(.opacity-0,
  :is(a,button,label) *,:has(a,button,input))`;
const LIGATURE = "[class*=material-icons],[class*=material-symbols]";
const CHECKBOX = "input[type=checkbox]";
const TASK = `:is(li *,td>*)[disabled]:not([name]),
  li:is([class*=task-list],[class*=task-list]>*,[data-type=taskItem]) *`;

const VERDICT = /^(not )?(yes|no|included|(un)?available|(un)?supported)$/i;
const MAX_LABEL_LENGTH = 80;
const WORD = /[A-Z]?[a-z]+|[A-Z]/g;
const SET = /^(fa|bi|mdi|ti|ri|bx|ph|lucide|feather|tabler|(oct|glyph|dash|e)?icons?|svg)$/i;
const STYLE = /^(circle|square|mark|fill(ed)?|solid|outlined?|rounded|line|lg|alt|o|green|red)$/i;
const DASH = "–";
const TICK = "✓";
const CROSS = "✗";
const SIGNS: [RegExp, string][] = [
  [/^(check(mark)?|tick|done|yes|ok)$/i, TICK],
  [/^(x|xmark|times|close|cross|cancel|ban)$/i, CROSS],
  [/^(minus|dash|remove)$/i, DASH],
];
/** In other names, `no` is part of `no-icon` or the like, and `remove` is drawn as a dash. */
const NAME_OF_CROSS = /^(dashicons-no(-alt)?$|(fa|glyphicon)-remove)/;
/** These are signs only as ligatures: as classes, they name a layout and a box. */
const LIGATURE_SIGNS = new Map([
  ["clear", CROSS],
  ["check_box", TICK],
]);
const SIGN_CHARACTER = /^[✓✔✅☑✗✘✕✖❌×]\p{Variation_Selector}?$/u;
const UNSPOKEN = "[aria-hidden=true],[aria-hidden=true]>*";
const AROUND_FILE_NAME = /^.*[/#]|[.?][^/#]*$/g;

/** `calendar-check` and `translate-x-1` are no signs: they have words of their own. */
function signOfName(name: string): string | undefined {
  if (NAME_OF_CROSS.test(name)) return CROSS;
  const words = (name.match(WORD) ?? []).filter((word) => !SET.test(word) && !STYLE.test(word));
  return SIGNS.find(([names]) => names.test(words.join(" ")))?.[1];
}

function signOf(icon: Element): string | undefined {
  if (matches(icon, LIGATURE)) {
    return LIGATURE_SIGNS.get(icon.textContent.trim()) ?? signOfName(icon.textContent);
  }
  const inner = icon.firstElementChild;
  if (inner && !matches(icon, "svg")) {
    // Any other wrapper is copied, and its icon is then met by itself.
    const hidesOneIcon = matches(icon, "[aria-hidden]") && icon.children.length === 1;
    return hidesOneIcon ? meaningOfIcon(inner) : undefined;
  }
  const use = icon.querySelector("use");
  const address = use?.getAttribute("href") ?? use?.getAttribute("xlink:href");
  const file = (address ?? icon.getAttribute("src") ?? "").replace(AROUND_FILE_NAME, "");
  const names = ["data-icon", "data-testid"].map((name) => icon.getAttribute(name) ?? "");
  // Old pages lay themselves out with an empty `x.gif`.
  if (address || file !== "x") names.push(file);
  const signs = new Set([...icon.classList, ...names].map(signOfName).filter(Boolean));
  return signs.size === 1 ? [...signs][0] : undefined;
}

function hasText(node: Node): boolean {
  if (!(node instanceof Element)) return node instanceof Text && node.data.trim() !== "";
  return !matches(node, `svg,${LIGATURE}`) && [...node.childNodes].some(hasText);
}

/** A tick or a cross that is hidden from screen readers is an icon: the eye reads it. */
function unspokenSign(icon: Element): string | undefined {
  const inner = icon.firstElementChild;
  const text = icon.textContent.trim();
  if (!matches(icon, UNSPOKEN) || !SIGN_CHARACTER.test(text)) return undefined;
  if (!inner) return text;
  return matches(inner, "[hidden],[style],[class*=hid]") ? undefined : meaningOfIcon(inner);
}

/** The nearest text on one side of a node, in its line. */
function wordsBeside(node: Node, side: "previousSibling" | "nextSibling"): string {
  for (let next = node[side]; next && next.nodeName !== "BR"; next = next[side]) {
    const text = next instanceof Comment ? "" : next.textContent?.trim();
    if (text) return text;
  }
  return "";
}

const STARTS_WITH_DIGIT = /^\d/;
const ENDS_IN_DIGIT = /\d$/;

/** Whether a cross follows text and has a number beside it, as in "2 × 500 ml" and "Mug × 2". */
function multiplies(cross: Element): boolean {
  const before = wordsBeside(cross, "previousSibling");
  if (!before) return false;
  return ENDS_IN_DIGIT.test(before) || STARTS_WITH_DIGIT.test(wordsBeside(cross, "nextSibling"));
}

/** Beside text, read only an icon that says yes or no: the others there are decoration. */
export function meaningOfIcon(icon: Element): string | undefined {
  if (!matches(icon, ICON)) return undefined;
  const cell = icon.closest("td,th") as Element;
  // A text for screen readers that is all the text of a cell names the icon there.
  if (matches(icon, ".sr-only,.visually-hidden")) {
    const text = oneLine(icon.textContent);
    return text === oneLine(cell.textContent) && text.length <= MAX_LABEL_LENGTH ? text : undefined;
  }
  if (hasText(icon)) return unspokenSign(icon);
  const labels = ["aria-label", "alt", "title"].map((name) => icon.getAttribute(name));
  const label = oneLine(
    labels.find(Boolean) ?? icon.querySelector(":scope>title")?.textContent ?? "",
  );
  if (label && label.length <= MAX_LABEL_LENGTH) {
    return VERDICT.test(label) || !hasText(cell) ? label : signOfName(label);
  }
  const sign = signOf(icon);
  if (sign === CROSS && multiplies(icon)) return "×";
  // Leave out a dash beside text, which would read as the sign of a number.
  return sign === DASH && hasText(cell) ? undefined : sign;
}

export function markOfCheckbox(element: Element): string | undefined {
  if (!matches(element, CHECKBOX) || !matches(element, TASK)) return undefined;
  return (element as HTMLInputElement).checked ? "[x]" : "[ ]";
}

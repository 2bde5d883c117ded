// The dialog's elements. What a visitor understands comes first, and the exact request below it.

import styles from "./dialog.css";
import type { Row, Words } from "./rows.ts";
import { language, type Phrase, translated } from "./words.ts";

/** What the person is asked to allow. */
export interface Question {
  title: Phrase;
  lead: Phrase;
  /** What the tool does, in its owner's words. */
  summary?: string;
  warning?: Phrase;
  rows: Row[];
  /** What will be sent or run, for whoever wants to check. */
  request?: string;
  /** The caption of the button that allows it. */
  consent: Phrase;
}

export interface DialogView {
  host: HTMLElement;
  dialog: HTMLDialogElement;
  decline: HTMLButtonElement;
  allow: HTMLButtonElement;
}

/** Control and format characters, except the line break. */
const INVISIBLE = /[^\P{Cc}\n]|\p{Cf}/gu;
/** For text that is not ours, whose language is not known. */
export const FOREIGN = { lang: "", dir: "auto" };

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Puts `content` where the site's styles do not reach. */
export function hosted(attribute: string, content: HTMLElement): HTMLElement {
  content.lang = language();
  content.dir = "ltr";
  const host = element("div", { [attribute]: "" });
  const shadow = host.attachShadow({ mode: "open" });
  // Use a constructed sheet: the page's style policy does not apply to one.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(content);
  return host;
}

/** Spells out invisible characters, which could hide or reorder what the person is agreeing to. */
const spelledOut = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

function textOf(words: Words): string {
  const pieces = [words]
    .flat()
    .map((piece) => (typeof piece === "string" ? piece : translated(piece.phrase)));
  return spelledOut(pieces.join(" "));
}

function details({ lead, summary, warning, rows }: Question): HTMLElement {
  const parts: HTMLElement[] = [element("p", {}, translated(lead))];
  if (summary) parts.push(element("p", { id: "summary", ...FOREIGN }, summary));
  if (warning) parts.push(element("p", { id: "warning" }, translated(warning)));
  const cells = rows.flatMap(([name, value]) => [
    element("dt", { dir: "auto" }, textOf(name)),
    element("dd", { dir: "auto" }, textOf(value)),
  ]);
  return element("div", { id: "details" }, ...parts, element("dl", {}, ...cells));
}

function exactRequest({ request }: Question): HTMLElement[] {
  if (!request) return [];
  return [
    element("h3", {}, translated("Exact request")),
    element("pre", { lang: "", translate: "no" }, spelledOut(request)),
  ];
}

/** Allow is disabled, for the caller to enable once the person has had time to see it. */
export function buildDialog(question: Question): DialogView {
  const decline = element("button", { value: "decline" }, translated("Decline"));
  const allow = element("button", { value: "allow", disabled: "" }, translated(question.consent));
  // Start the focus on the heading: a key that the person was already pressing then answers
  // nothing, and long arguments are shown from their start.
  const heading = { id: "title", tabindex: "-1", autofocus: "" };
  const dialog = element(
    "dialog",
    { role: "alertdialog", "aria-labelledby": "title", "aria-describedby": "details" },
    element("h2", heading, translated(question.title)),
    details(question),
    ...exactRequest(question),
    element("footer", {}, decline, allow),
  );
  return { host: hosted("data-sitetools-dialog", dialog), dialog, decline, allow };
}

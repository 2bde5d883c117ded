// Asks the person before a tool changes something.
import type { Definition, Input } from "../types.ts";
import styles from "./dialog.css";
import { failure } from "./outcome.ts";

const ANSWER_TIMEOUT_MS = 120_000;
/** Control and format characters, except the line break. */
const INVISIBLE = /[^\P{Cc}\n]|\p{Cf}/gu;

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Spells out invisible characters, which could hide or reorder what the person is agreeing to. */
function spelledOut(value: unknown): string {
  const text = typeof value === "string" && value ? value : JSON.stringify(value, null, 1);
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** What the person is asked to allow. */
export interface Question {
  title: string;
  /** Paragraphs. */
  lead: HTMLElement[];
  rows: [name: string, value: unknown][];
  /** The caption of the button that allows it. */
  consent: string;
  /** The rows are in a visitor's words, and not a tool's arguments. */
  isPlain?: boolean;
}

export const paragraph = (...children: (Node | string)[]): HTMLElement =>
  element("p", {}, ...children);

/** For a tool of which nothing is known but its definition and arguments. */
function questionAbout(tool: Definition, input: Input, action: string): Question {
  const lead = [
    paragraph("An AI agent asks to run ", element("code", {}, tool.name), " on this site."),
    element("p", { lang: "", dir: "auto" }, tool.description),
  ];
  if (action) lead.push(paragraph(element("code", {}, action)));
  return { title: "Allow this action?", lead, rows: Object.entries(input), consent: "Allow" };
}

function details({ lead, rows, isPlain }: Question): HTMLElement {
  const cells = rows.flatMap(([name, value]) => [
    element("dt", {}, spelledOut(name)),
    element("dd", {}, spelledOut(value)),
  ]);
  const list = element("dl", isPlain ? { class: "plain" } : {}, ...cells);
  return element("div", { id: "details" }, ...lead, list);
}

function build(question: Question) {
  const decline = element("button", { value: "decline" }, "Decline");
  const allow = element("button", { value: "allow" }, question.consent);
  // Start the focus on the heading: a key that the person was already pressing then answers
  // nothing, and long arguments are shown from their start.
  const dialog = element(
    "dialog",
    {
      role: "alertdialog",
      lang: "en",
      dir: "ltr",
      "aria-labelledby": "title",
      "aria-describedby": "details",
    },
    element("h2", { id: "title", tabindex: "-1", autofocus: "" }, question.title),
    details(question),
    element("footer", {}, decline, allow),
  );
  const host = element("div", { "data-sitetools-dialog": "" });
  const shadow = host.attachShadow({ mode: "open" });
  // Use a constructed sheet: the page's style policy does not apply to one.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(dialog);
  return { host, dialog, decline, allow };
}

/** Calls `listener` for a click that the person made on `button` and meant for it. */
function onRealClick(button: HTMLButtonElement, listener: () => void): void {
  // Ask for a press before the click: a script can make a label pass a trusted click on, but it
  // cannot press a button or a key.
  let isPressed = false;
  for (const type of ["mousedown", "keydown"]) {
    button.addEventListener(type, (event) => {
      if (event.isTrusted) isPressed = true;
    });
  }
  button.addEventListener("click", (event) => {
    // Ignore the second half of a double click: it was meant for whatever was here before.
    const isRepeat = event.detail > 1;
    if (event.isTrusted && isPressed && !isRepeat) listener();
  });
}

/** Asks whether the tool may run with these arguments. */
export const confirm = (
  tool: Definition,
  input: Input,
  signal: AbortSignal | undefined,
  action = "",
): Promise<void> => ask(tool, questionAbout(tool, input, action), signal);

/** Resolves after a real click on Allow, and otherwise rejects with the call's failure. */
export function ask(
  tool: Definition,
  question: Question,
  signal: AbortSignal | undefined,
): Promise<void> {
  signal?.throwIfAborted();
  const unanswered = failure(
    "confirmation_required",
    `${tool.name} needs the person to click Allow in the page`,
  );
  const declined = failure(
    "declined",
    `the person declined ${tool.name}; ask them before trying again`,
  );
  // Let a driver with no person behind it cancel this event. That can only refuse a call, never
  // allow one.
  const announcement = new Event("sitetools:confirm", { cancelable: true });
  dispatchEvent(announcement);
  if (announcement.defaultPrevented) return Promise.reject(unanswered);

  const { host, dialog, decline, allow } = build(question);
  return new Promise((resolve, reject) => {
    const finish = (refusal?: unknown): void => {
      clearTimeout(timer);
      removal.disconnect();
      dialog.close();
      host.remove();
      if (refusal) reject(refusal);
      else resolve();
    };
    const timer = setTimeout(finish, ANSWER_TIMEOUT_MS, unanswered);
    const removal = new MutationObserver(() => {
      if (!host.isConnected) finish(unanswered);
    });
    onRealClick(allow, finish);
    decline.onclick = () => finish(declined);
    dialog.onclose = () => finish(declined);
    signal?.addEventListener("abort", () =>
      finish(failure("declined", "the caller cancelled the call")),
    );
    document.documentElement.append(host);
    dialog.showModal();
    removal.observe(document, { childList: true, subtree: true });
  });
}

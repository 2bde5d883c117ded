// Asks the person before a tool changes something.
import type { Definition, Input } from "../types.ts";
import styles from "./dialog.css";
import { failure } from "./outcome.ts";

const PATIENCE_MS = 120_000;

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
function exactly(value: unknown): string {
  const text = typeof value === "string" && value ? value : JSON.stringify(value, null, 1);
  return text.replace(
    /[^\P{Cc}\n]|\p{Cf}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

function build(tool: Definition, input: Input, action: string) {
  const decline = element("button", { value: "decline" }, "Decline");
  const allow = element("button", { value: "allow" }, "Allow");
  const rows = Object.entries(input).flatMap(([name, value]) => [
    element("dt", {}, exactly(name)),
    element("dd", {}, exactly(value)),
  ]);
  // Focus starts on the heading: a key that the person was already pressing answers nothing, and long
  // arguments are shown from their start.
  const dialog = element(
    "dialog",
    {
      role: "alertdialog",
      lang: "en",
      dir: "ltr",
      "aria-labelledby": "title",
      "aria-describedby": "details",
    },
    element("h2", { id: "title", tabindex: "-1", autofocus: "" }, "Allow this action?"),
    element(
      "div",
      { id: "details" },
      element(
        "p",
        {},
        "An AI agent asks to run ",
        element("code", {}, tool.name),
        " on this site.",
      ),
      element("p", { lang: "", dir: "auto" }, tool.description),
      action && element("p", {}, element("code", {}, action)),
      element("dl", {}, ...rows),
    ),
    element("footer", {}, decline, allow),
  );
  const host = element("div", { "data-sitetools-dialog": "" });
  const shadow = host.attachShadow({ mode: "open" });
  // A constructed sheet needs no leave from the page's style policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(dialog);
  return { host, dialog, decline, allow };
}

/** Resolves after a real click on Allow, and otherwise rejects with the call's failure. */
export function confirm(
  tool: Definition,
  input: Input,
  signal: AbortSignal | undefined,
  action = "",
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
  // A driver with no person behind it cancels this event. That can only refuse a call, never allow one.
  if (!dispatchEvent(new Event("sitetools:confirm", { cancelable: true })))
    return Promise.reject(unanswered);

  const { host, dialog, decline, allow } = build(tool, input, action);
  return new Promise((resolve, reject) => {
    const finish = (refusal?: unknown): void => {
      clearTimeout(timer);
      removal.disconnect();
      dialog.close();
      host.remove();
      if (refusal) reject(refusal);
      else resolve();
    };
    const timer = setTimeout(finish, PATIENCE_MS, unanswered);
    const removal = new MutationObserver(() => host.isConnected || finish(unanswered));
    // A script can make a label pass a trusted click on, but it cannot press a button or a key.
    let isPressed = false;
    for (const type of ["mousedown", "keydown"]) {
      allow.addEventListener(type, (event) => {
        isPressed ||= event.isTrusted;
      });
    }
    allow.addEventListener("click", (event) => {
      // The second half of a double click was meant for whatever was here before.
      if (event.isTrusted && isPressed && event.detail < 2) finish();
    });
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

// Tells the person how a form ended, where the site's own answer cannot be shown in the tab.

import { oneLine } from "../markdown/text.ts";
import { forget, remembered } from "../memory.ts";
import { element, FOREIGN, hosted } from "./view.ts";
import { type Phrase, translated } from "./words.ts";

let shown: HTMLElement | undefined;

/** Stays until the person closes it, or the next one comes. */
export function tell(outcome: Phrase, messages: string[]): void {
  shown?.remove();
  const close = element("button", {}, translated("Close"));
  const toast = element(
    "div",
    { popover: "manual", role: "status" },
    element("h2", {}, translated(outcome)),
    ...messages.map((message) => element("p", FOREIGN, message)),
    element("footer", {}, close),
  );
  const host = hosted("data-sitetools-toast", toast);
  close.onclick = () => host.remove();
  document.documentElement.append(host);
  toast.showPopover?.();
  shown = host;
}

/** The runtime of the next page loads this bundle when it finds that. */
export function tellOnNextPage(outcome: Phrase, messages: string[]): void {
  remembered("outcome", JSON.stringify([outcome, messages]));
}

/** Tells what the last page left to tell, unless this one says it itself. */
export function tellPending(): void {
  const pending = remembered("outcome");
  if (!pending) return;
  forget("outcome");
  const [outcome, messages]: [Phrase, string[]] = JSON.parse(pending);
  const said = oneLine(document.body.textContent);
  if (!messages.every((message) => said.includes(message))) tell(outcome, messages);
}

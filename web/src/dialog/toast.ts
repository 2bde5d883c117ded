// Tells the person how a form ended, where the site's own answer cannot be shown in the tab.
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

// Uses a single-page shop in the visitor's own tab. Such a shop holds its cart in memory, so a
// change that was made in a frame would be missing from the tab, and could be overwritten by it.
import { setText } from "../../call/edit.ts";
import { pathOf } from "../../call/paths.ts";
import type { View } from "../../drive/traffic.ts";
import { Watch } from "../../drive/watch.ts";
import type { Control } from "../../fields/controls.ts";
import { all, HEADING, isShown, textOf } from "../../shown/elements.ts";
import { couponField } from "../page/cart-controls.ts";
import { isQuantityField } from "../page/quantity.ts";
import type { ShopPage } from "./frame.ts";
import { matters } from "./requests.ts";

const NOT_FOR_DRAFTS = ["hidden", "search", "checkbox", "radio", "submit", "button", "range"];
const TYPED_IN = `textarea,input:not([readonly],${NOT_FOR_DRAFTS.map((type) => `[type=${type}]`)})`;

/** Tells an application's router of a new address, as the Back button does. */
function route(view: View, url: URL, state: unknown = null): void {
  const oldURL = view.location.href;
  if (oldURL === url.href) return;
  view.history.replaceState(state, "", url);
  view.dispatchEvent(new view.PopStateEvent("popstate", { state }));
  if (new URL(oldURL).hash !== url.hash) {
    view.dispatchEvent(new view.HashChangeEvent("hashchange", { oldURL, newURL: url.href }));
  }
}

/** Takes a single-page shop to another of its pages for good. */
export function routeTab(url: URL): void {
  history.pushState(history.state, "", location.href);
  route(window, url);
}

/** Whether the page's scripts draw the page at `url` themselves. It uses the page up. */
export async function followsAddress(page: ShopPage, url: URL): Promise<boolean> {
  const headings = (): string => all(page.document, HEADING).map(textOf).join();
  const before = headings();
  page.watch.reset();
  route(page.view, url);
  await page.watch.rest();
  return !page.watch.departure && headings() !== before;
}

const textFields = (): Control[] =>
  all<Control>(document, TYPED_IN).filter((field) => isShown(field) && !isQuantityField(field));

/** Whether the visitor has typed something that another route or a reload would lose. */
export const hasDraft = (): boolean =>
  textFields().some((field) => field.value && field !== couponField(document)) ||
  all(document, "[contenteditable=true]").some(textOf);

export const isInView = (url: URL): boolean => pathOf(url) === pathOf(location);

/** The tab, for as long as a call needs it. Closing it takes it back to where it was. */
export class BorrowedTab implements ShopPage {
  readonly view = window;
  readonly document = document;
  readonly watch = new Watch(window, matters);
  private readonly origin = { url: new URL(location.href), state: history.state, top: scrollY };
  private readonly typed = textFields().map(({ value }) => value);

  async show(url: URL): Promise<void> {
    if (isInView(url)) return;
    route(window, url);
    await this.watch.rest();
  }

  async giveBack(): Promise<void> {
    const { url, state, top } = this.origin;
    if (!isInView(url)) {
      route(window, url, state);
      await this.watch.rest();
      this.typeAgain();
      scrollTo({ top, behavior: "instant" });
    }
    this.watch.stop();
  }

  private typeAgain(): void {
    const fields = textFields();
    if (fields.length !== this.typed.length) return;
    for (const [index, field] of fields.entries()) {
      if (!field.value) setText(field, this.typed[index] ?? "");
    }
  }

  close(): void {
    // It stays borrowed until the call ends.
  }
}

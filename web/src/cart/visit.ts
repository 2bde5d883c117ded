// One call's use of the shop: the pages that it opens, and where it makes its change.
import { looksLikeAnAction } from "../call/caution.ts";
import { fail } from "../call/outcome.ts";
import { pathOf, refuseExcluded } from "../call/paths.ts";
import type { Call, Shop } from "../types.ts";
import { canUseTab, knownAsSinglePage, noteSinglePage, type Place } from "./application.ts";
import { openInFrame, type ShopPage } from "./drive/frame.ts";
import { BorrowedTab, followsAddress, hasDraft, isInView } from "./drive/tab.ts";

/** A page may send its visitor on by script, as to the one in their language. */
const MOST_REDIRECTS = 2;

export function refuseAction(url: URL): never {
  const advice = "give a product's own path";
  return fail("invalid_argument", `${pathOf(url)} may change something when opened; ${advice}`);
}

export class Visit {
  private readonly ending = new AbortController();
  private tab?: BorrowedTab;

  constructor(public call: Call) {}

  get shop(): Shop {
    return this.call.host.site.shop ?? { carts: [] };
  }

  get home(): URL {
    return new URL(this.call.host.site.basePath ?? "/", location.origin);
  }

  /**
   * Once the person has agreed, the caller can no longer break off: the outcome must be learned.
   */
  commit(): void {
    this.call = { ...this.call, signal: undefined };
  }

  /** Never opens an address that acts. */
  async open(url: URL, place: Place = "frame", redirects = 0): Promise<ShopPage> {
    const { site } = this.call.host;
    refuseExcluded(site, url);
    if (looksLikeAnAction(site, url)) refuseAction(url);
    if (place === "tab") {
      this.tab ??= new BorrowedTab();
      await this.tab.show(url);
      return this.tab;
    }
    const page = await openInFrame(this.call, url, this.ending.signal);
    return redirects < MOST_REDIRECTS ? this.follow(page, redirects + 1) : page;
  }

  /** The page that `page` has tried to go to by a link or a script, or else `page` itself. */
  async follow(page: ShopPage, redirects = MOST_REDIRECTS): Promise<ShopPage> {
    const { departure } = page.watch;
    page.watch.departure = undefined;
    const isLook = departure && !departure.init.method && departure.url.origin === location.origin;
    if (!isLook) return page;
    page.close();
    return this.open(departure.url, "frame", redirects);
  }

  /** Finds out on `page`, which is of no use afterwards, whether the shop is a single-page one. */
  async probe(page: ShopPage): Promise<void> {
    if (page.view === window) return;
    const { hash, pathname, search } = page.view.location;
    const routesByHash = hash.includes("/");
    const elsewhere = routesByHash ? new URL(`${pathname}${search}#/`, location.origin) : this.home;
    const follows = knownAsSinglePage() ?? (await followsAddress(page, elsewhere));
    // Learn nothing from a page that was taken away meanwhile, as when the person declines.
    if (!this.ending.signal.aborted) noteSinglePage(follows);
    page.close();
  }

  /** Where to use the page at `url` for a change. */
  placeFor(url: URL): Place {
    const losesNothing = this.tab || isInView(url) || !hasDraft();
    return canUseTab() && losesNothing ? "tab" : "frame";
  }

  async giveTabBack(): Promise<void> {
    await this.tab?.giveBack();
    this.tab = undefined;
  }

  async end(): Promise<void> {
    this.ending.abort();
    await this.giveTabBack();
  }
}

// What the server has learned of a page's template. src/page/content/learned.rs reads it there.
import { matches } from "../patterns.ts";
import { stampOf } from "../stamp.ts";
import type { Layout, Site } from "../types.ts";

export function select(page: Document, selector: string): Element[] {
  try {
    return [...page.querySelectorAll(selector)];
  } catch {
    // Match nothing: the selector may be one that only the server understands.
    return [];
  }
}

/** The first layout that fits the page. Without its one root, the page has another template. */
export function layoutOf(page: Document, url: URL, site: Site): Layout | undefined {
  const fits = ({ when, requires }: Layout): boolean =>
    matches(when, url.pathname + url.search) && (!requires || select(page, requires).length > 0);
  const layout = site.layouts?.find(fits);
  if (layout?.root && select(page, layout.root).length !== 1) return undefined;
  return layout;
}

/** The menus, and the blocks that still say what they say on every page. */
export function furnitureOf(page: Document, layout: Layout): Element[] {
  const furniture = select(page, layout.menus.join());
  for (const [tag, classes, stamp] of layout.repeats) {
    for (const element of page.getElementsByTagName(tag)) {
      const isAlike = (element.getAttribute("class") ?? "").trim() === classes;
      if (isAlike && stampOf(element.textContent) === stamp) furniture.push(element);
    }
  }
  return furniture;
}

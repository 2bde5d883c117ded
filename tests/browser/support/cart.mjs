// A shopper with a browser of their own, and the cart's tools as tests use them.
import assert from "node:assert/strict";
import { openPage } from "./browser.mjs";
import { callUntilDialog, forgiveFailedRequests, sharingBrowser } from "./site.mjs";

/** As `inBrowser`, but each `open(t, path)` is a new visitor, with no cookies and no storage. */
export function asShoppers(name, launch, site, declare) {
  sharingBrowser(name, launch, (browser) => {
    declare(async (t, path) => {
      const visitor = await browser().createBrowserContext();
      const page = await openPage(visitor, site.url + path);
      t.after(async () => {
        forgiveFailedRequests(page);
        const problems = [...page.problems];
        await visitor.close();
        assert.deepEqual(problems, []);
      });
      return page;
    });
  });
}

/** The dialog's rows, as `{Product: "Mug"}`. */
export function rowsOf(dialog) {
  return dialog.$$eval("dt", (terms) =>
    Object.fromEntries(terms.map((term) => [term.textContent, term.nextSibling.textContent])),
  );
}

/** Calls a tool, allows it, and gives its result. */
export async function allow(page, name, input) {
  return (await callUntilDialog(page, name, input)).answer("allow");
}

/** Each line as `2 × Mug`. */
export function linesOf(cart) {
  assert.ok(cart.lines, JSON.stringify(cart));
  return cart.lines.map(({ quantity, title }) => `${quantity} × ${title}`);
}

export const shownCount = (page) => page.$eval("#count", (count) => count.textContent);

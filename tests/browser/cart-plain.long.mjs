// The cart's tools on a shop of plain forms, with every way in which a change can end.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { plainShop } from "./shops/plain.mjs";
import { allow, asShoppers, linesOf, rowsOf, shownCount } from "./support/cart.mjs";
import {
  assertFailure,
  browsers,
  callAndFollow,
  callTool,
  callUntilDialog,
  launchChromium,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

const shop = plainShop();
const site = sharedSite({ routes: { "/": shop.route }, headers: { "x-frame-options": "DENY" } });
const item = (id) => `/?view=item&id=${id}`;
const [BOARD, APRON, PAN, SALT, PLATE] = [1, 2, 3, 4, 5].map(item);

beforeEach(() => shop.reset());

for (const [name, launch] of browsers) {
  asShoppers(name, launch, site, (open) => {
    test("a shopper adds, changes, applies a coupon, removes and opens the checkout", async (t) => {
      const page = await open(t, APRON);
      const asked = await callUntilDialog(page, "add_to_cart", {
        options: { size: "large" },
        quantity: 2,
      });
      assert.deepEqual(await rowsOf(asked.dialog), {
        Product: "Linen Apron",
        Size: "Large (+£4.00)",
        Quantity: "2",
        Price: "£30.50 each",
      });
      const apron = { line: 1, path: APRON, title: "Linen Apron", options: { size: "Large" } };
      assert.deepEqual(await asked.answer("allow"), {
        lines: [{ ...apron, quantity: 2, price: 30.5 }],
        total: 64,
        currency: "GBP",
        messages: [],
      });
      assert.equal(await shownCount(page), "2");

      await allow(page, "add_to_cart", { path: BOARD });
      const changed = await allow(page, "update_cart", { line: 2, quantity: 3 });
      assert.deepEqual(linesOf(changed), ["2 × Linen Apron", "3 × Oak Board"]);
      assert.equal((await allow(page, "apply_coupon", { code: "FIVER" })).total, 113);
      const left = await allow(page, "update_cart", { line: 1, quantity: 0 });
      assert.deepEqual(left.lines, [
        { line: 2, path: BOARD, title: "Oak Board", options: {}, quantity: 3, price: 18 },
      ]);
      assert.equal(await shownCount(page), "3");

      assert.deepEqual(await callAndFollow(page, "proceed_to_checkout"), {
        opened: "/?view=checkout",
      });
      await page.goto(`${site.url}/?view=basket`);
      assert.equal(await page.$eval("#total", (total) => total.textContent), `£${left.total}.00`);
      assert.deepEqual(shop.changes, ["add", "add", "update", "voucher", "remove"]);
      assert.equal(shop.orders, 0);
    });
  });
}

asShoppers("outcomes", launchChromium, site, (open) => {
  const cartOf = async (page) => linesOf(await callTool(page, "get_cart"));

  test("what cannot be added is refused with the reason, before the person is asked", async (t) => {
    const page = await open(t, "/");
    const refusals = [
      [{ path: APRON }, "invalid_argument", /needs a choice of size: Small, Large$/],
      [{ path: APRON, options: { size: "XL" } }, "invalid_argument", /"XL" is not.*Small, Large$/],
      [{ path: APRON, options: { size: "Tall" } }, "rejected", /Tall – sold out/],
      [{ path: BOARD, options: { color: "red" } }, "invalid_argument", /no option "color"/],
      [{ path: APRON, options: { size: 38 }, quantity: null }, "invalid_argument", /"38" is not/],
      [{ path: PAN }, "rejected", /“Sold out”/],
      [{ path: PLATE }, "rejected", /must fill in "Engraving"/],
      [{ path: BOARD, quantity: 0 }, "invalid_argument", /at least 1/],
      [{}, "not_found", /give a product's path/],
      [{ path: "/?do=add&id=1" }, "invalid_argument", /may change something/],
      [{ path: "//elsewhere.example/" }, "invalid_argument", /must start with one/],
    ];
    for (const [input, code, message] of refusals) {
      assertFailure(await callTool(page, "add_to_cart", input), code, message);
    }
    assertFailure(
      await callTool(page, "update_cart", { line: 1, quantity: 1 }),
      "invalid_argument",
      /empty/,
    );
    assertFailure(await callTool(page, "proceed_to_checkout"), "rejected", /empty/);
    assert.deepEqual(shop.changes, []);
  });

  test("a page that shows no product is never opened with the visitor's cookies", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/?view=account");
    assertFailure(
      await callTool(page, "add_to_cart", { path: "/?view=account" }),
      "not_found",
      /no product to the public/,
    );
    assert.deepEqual(
      requests().map(({ headers }) => headers.cookie),
      [undefined],
    );
  });

  test("a declined dialog sends nothing", async (t) => {
    const page = await open(t, BOARD);
    await allow(page, "add_to_cart", {});
    const requests = site.watch("/");
    const calls = {
      add_to_cart: {},
      update_cart: { line: 1, quantity: 0 },
      apply_coupon: { code: "FIVER" },
    };
    for (const [name, input] of Object.entries(calls)) {
      assertFailure(await (await callUntilDialog(page, name, input)).answer("decline"), "declined");
    }
    assert.deepEqual(
      requests().filter(({ method, url }) => method !== "GET" || url.includes("do=")),
      [],
    );
  });

  test("more than the stock and a bad coupon are refused in the shop's words", async (t) => {
    const page = await open(t, BOARD);
    await allow(page, "add_to_cart", { quantity: 4 });
    const tooMany = /“Sorry, we have only 5 of the Oak Board\.”/;
    assertFailure(await allow(page, "add_to_cart", { quantity: 2 }), "rejected", tooMany);
    assertFailure(await allow(page, "update_cart", { line: 1, quantity: 9 }), "rejected", tooMany);
    assertFailure(
      await allow(page, "apply_coupon", { code: "<b>X" }),
      "rejected",
      /voucher is not known/,
    );
    assert.deepEqual(await cartOf(page), ["4 × Oak Board"]);
  });

  test("a product that a link adds one at a time gets its quantity in the cart", async (t) => {
    const cart = await allow(await open(t, SALT), "add_to_cart", { quantity: 3 });
    assert.deepEqual(linesOf(cart), ["3 × Salt Cellar"]);
    assert.deepEqual(shop.changes, ["add", "update"]);
  });

  test("a session that expires is told as that", async (t) => {
    const page = await open(t, BOARD);
    shop.fault = "expire";
    assertFailure(
      await allow(page, "add_to_cart", {}),
      "rejected",
      /session may have expired.*session has ended/,
    );
    await allow(page, "add_to_cart", {});
    const asked = await callUntilDialog(page, "update_cart", { line: 1, quantity: 2 });
    shop.endSessions();
    assertFailure(await asked.answer("allow"), "rejected", /left the cart.*expired/);
  });

  test("a price that changed since the crawl is the one shown, and the change is told", async (t) => {
    const page = await open(t, BOARD);
    shop.goods[1].price = 21;
    const asked = await callUntilDialog(page, "add_to_cart", {});
    assert.equal((await rowsOf(asked.dialog)).Price, "£21.00");
    const cart = await asked.answer("allow");
    assert.equal(cart.lines[0].price, 21);
    assert.match(cart.note, /price has changed: it is £21.00, and was 18/);
  });

  test("a price that changes while the person is asked is not agreed to", async (t) => {
    const asked = await callUntilDialog(await open(t, BOARD), "add_to_cart", {});
    shop.goods[1].price = 21;
    assertFailure(await asked.answer("allow"), "rejected", /£18.00 to .*£21.00; nothing was added/);
    assert.deepEqual(shop.changes, []);
  });

  test("a lost connection is never answered by sending again", async (t) => {
    const page = await open(t, BOARD);
    shop.fault = "dropBefore";
    assertFailure(
      await allow(page, "add_to_cart", {}),
      "unknown",
      /answer was lost.*Do not repeat/,
    );
    for (const path of [BOARD, SALT]) {
      shop.fault = "dropAfter";
      assert.match((await allow(page, "add_to_cart", { path })).note, /lost, but the cart shows/);
    }
    assert.deepEqual(await cartOf(page), ["1 × Oak Board", "1 × Salt Cellar"]);
    assert.deepEqual(shop.changes, ["add", "add", "add"]);
  });

  test("what arrives twice is set back to what the person agreed to", async (t) => {
    const page = await open(t, BOARD);
    shop.fault = "twice";
    assert.deepEqual(linesOf(await allow(page, "add_to_cart", { quantity: 2 })), ["2 × Oak Board"]);
  });

  test("two visitors never see each other's cart", async (t) => {
    const [first, second] = [await open(t, BOARD), await open(t, SALT)];
    await allow(first, "add_to_cart", {});
    assert.deepEqual(await cartOf(second), []);
    await allow(second, "add_to_cart", {});
    assert.deepEqual(await cartOf(first), ["1 × Oak Board"]);
    const fromOutside = await fetch(`${site.url}/_sitetools/tools/get_cart`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: "{}",
    });
    assertFailure(await fromOutside.json(), "not_found", /only in a visitor's tab/);
  });

  test("the cart's page in view is loaded anew, and the tab's history is left alone", async (t) => {
    const page = await open(t, "/?view=basket");
    const entries = await page.evaluate(() => history.length);
    const [cart] = await Promise.all([
      allow(page, "add_to_cart", { path: BOARD }),
      page.waitForNavigation(),
    ]);
    assert.match(cart.note, /reloads/);
    assert.equal(await page.$eval("#total", (total) => total.textContent), "£21.00");
    assert.equal(await page.evaluate(() => history.length), entries);
  });

  test("apply_coupon comes only once the cart has shown a field for it", async (t) => {
    const page = await open(t, BOARD);
    shop.hasCoupons = false;
    await allow(page, "add_to_cart", {});
    await page.reload();
    await waitForTool(page, "proceed_to_checkout");
    assert.ok(!(await toolNames(page)).includes("apply_coupon"));
    shop.hasCoupons = true;
    await callTool(page, "get_cart");
    await waitForTool(page, "apply_coupon");
  });

  test("the cart's code loads on its first use", async (t) => {
    const page = await open(t, BOARD);
    const isLoaded = () =>
      page.evaluate(() => performance.getEntries().some(({ name }) => name.endsWith("/cart.js")));
    await callTool(page, "current_page");
    assert.equal(await isLoaded(), false);
    await callTool(page, "get_cart");
    assert.equal(await isLoaded(), true);
    assert.equal(await page.$("iframe"), null);
  });
});

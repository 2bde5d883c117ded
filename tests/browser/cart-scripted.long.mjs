// The cart's tools on a shop whose forms need their scripts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { routes } from "./shops/scripted.mjs";
import { allow, asShoppers, linesOf, rowsOf, shownCount } from "./support/cart.mjs";
import {
  assertFailure,
  browsers,
  callTool,
  callUntilDialog,
  launchChromium,
  sharedSite,
} from "./support/index.mjs";

const site = sharedSite({ routes, headers: { "x-frame-options": "DENY" } });

for (const [name, launch] of browsers) {
  asShoppers(name, launch, site, (open) => {
    test("the shop's script finds the variant, and its price is the one shown", async (t) => {
      const page = await open(t, "/");
      const options = { Color: "blue", fringe: "no" };
      const asked = await callUntilDialog(page, "add_to_cart", {
        path: "/scarf/",
        options,
        quantity: 2,
      });
      assert.equal((await rowsOf(asked.dialog)).Price, "$42.00 each");
      const { lines, messages } = await asked.answer("allow");
      assert.deepEqual(lines, [
        {
          line: 1,
          path: "/scarf/",
          title: "Scarf - Blue, No",
          options: { color: "Blue", fringe: "No" },
          quantity: 2,
          price: 42,
        },
      ]);
      assert.deepEqual(messages, ["Your cart is updated."]);
      assert.equal(await shownCount(page), "2");

      assert.deepEqual(linesOf(await allow(page, "update_cart", { line: 1, quantity: 5 })), [
        "5 × Scarf - Blue, No",
      ]);
      assertFailure(
        await callTool(page, "update_cart", { line: 1, quantity: 7 }),
        "rejected",
        /at most 6/,
      );
      assert.deepEqual(linesOf(await allow(page, "update_cart", { line: 1, quantity: 0 })), []);
      assert.equal(await page.$("#count"), null);
      assert.equal(page.url(), `${site.url}/`);
    });

    test("a choice that is missing, impossible or sold out is refused", async (t) => {
      const page = await open(t, "/scarf/");
      const add = (options) => callTool(page, "add_to_cart", { options });
      assertFailure(
        await add({}),
        "invalid_argument",
        /color: Blue, Green; and of fringe: Yes, No$/,
      );
      assertFailure(
        await add({ color: "Green", fringe: "Yes" }),
        "invalid_argument",
        /with color Green are fringe: No$/,
      );
      assertFailure(await add({ color: "Green" }), "rejected", /“Out of stock”/);
    });

    test("a variant with a page of its own is found by its options", async (t) => {
      const page = await open(t, "/gloves/");
      assertFailure(
        await callTool(page, "add_to_cart"),
        "invalid_argument",
        /size: Small, Medium$/,
      );
      const { lines } = await allow(page, "add_to_cart", {
        options: { size: "medium" },
        quantity: 3,
      });
      assert.deepEqual(lines, [
        {
          line: 1,
          path: "/gloves/g2",
          title: "Gloves (Size: Medium)",
          options: { size: "Medium" },
          quantity: 3,
          price: 15,
        },
      ]);
    });
  });
}

asShoppers("harder shops", launchChromium, site, (open) => {
  test("a request from a timer is waited for, and its refusal in JSON is quoted", async (t) => {
    const page = await open(t, "/late/");
    assertFailure(
      await allow(page, "add_to_cart", { quantity: 51 }),
      "rejected",
      /“We knit only 50 a month\.”/,
    );
    assert.deepEqual(linesOf(await allow(page, "add_to_cart", {})), ["1 × Gloves (Size: Small)"]);
  });

  test("lines that differ only by a bare number are told apart", async (t) => {
    const page = await open(t, "/socks/");
    await allow(page, "add_to_cart", { options: { size: 38 } });
    await allow(page, "add_to_cart", { options: { size: 40 }, quantity: 3 });
    const { lines } = await allow(page, "update_cart", { line: 1, quantity: 0 });
    assert.deepEqual(
      lines.map(({ options, quantity }) => [options.size, quantity]),
      [["40", 3]],
    );
  });

  test("a ticked extra is shown, and neither terms nor a size that adds at once is sent", async (t) => {
    const page = await open(t, "/");
    const sent = site.watch("/cart/add");
    const asked = await callUntilDialog(page, "add_to_cart", { path: "/extra/" });
    assert.equal((await rowsOf(asked.dialog)).Also, "Repairs (+$5.00)");
    await asked.answer("decline");
    assertFailure(
      await callTool(page, "add_to_cart", { path: "/terms/" }),
      "rejected",
      /only the person may agree/,
    );
    const quick = await callTool(page, "add_to_cart", {
      path: "/quick/",
      options: { size: "Small" },
    });
    assertFailure(quick, "rejected", /adds as soon as a choice is made/);
    assert.deepEqual(sent(), []);
  });
});

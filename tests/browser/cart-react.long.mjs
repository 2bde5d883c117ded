// The cart's tools on a single-page shop, of which the crawl sees only an empty shell.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, test } from "node:test";
import { buildSync } from "esbuild";
import { allow, asShoppers, linesOf, rowsOf, shownCount } from "./support/cart.mjs";
import {
  assertFailure,
  callAndFollow,
  callTool,
  callUntilDialog,
  html,
  launchChromium,
  modes,
  repository,
  sharedSite,
} from "./support/index.mjs";

const [{ text: application }] = buildSync({
  entryPoints: [join(repository, "tests/browser/shops/react.jsx")],
  define: { "process.env.NODE_ENV": '"development"' },
  bundle: true,
  write: false,
  jsx: "automatic",
}).outputFiles;

/** Each page has a nonce of its own, and forbids frames. */
function reactShop(settings) {
  const carts = new Map();
  const shell = (request, response) => {
    const nonce = randomUUID();
    const policy = `default-src 'self'; script-src 'nonce-${nonce}' 'strict-dynamic'; frame-ancestors 'none'`;
    response.setHeader("content-security-policy", policy);
    if (!request.headers.cookie) response.setHeader("set-cookie", `id=${randomUUID()}; Path=/`);
    const scripts = `<script nonce=${nonce}>settings = ${JSON.stringify(settings)}</script>
      <script nonce=${nonce} src=/app.js></script>`;
    return html("Quayside", `<div id=root></div>${scripts}`);
  };
  const cart = ({ method, headers, body }, response) => {
    if (method === "PUT") carts.set(headers.cookie, body);
    response.setHeader("content-type", "application/json");
    return carts.get(headers.cookie) ?? "[]";
  };
  const routes = {
    "/": shell,
    "/bag": shell,
    "/checkout": shell,
    "/p/*": shell,
    "/app.js": application,
    "/api/cart": cart,
  };
  return sharedSite({ routes });
}

const NAVY = { options: { color: "navy" } };

async function addChangeAndRemove(page) {
  const asked = await callUntilDialog(page, "add_to_cart", { ...NAVY, quantity: 2 });
  assert.deepEqual(await rowsOf(asked.dialog), {
    Product: "Canvas Cap",
    Colour: "Navy",
    Quantity: "2",
    Price: "16,00 € each",
  });
  const cap = { line: 1, path: "/p/cap", title: "Canvas Cap", options: { colour: "Navy" } };
  assert.deepEqual(await asked.answer("allow"), {
    lines: [{ ...cap, quantity: 2, price: 16 }],
    total: 32,
    currency: "EUR",
    messages: [],
  });
  await allow(page, "add_to_cart", { path: "/p/tote" });
  assert.equal(await shownCount(page), "3");
  const changed = await allow(page, "update_cart", { line: 2, quantity: 3 });
  assert.deepEqual(linesOf(changed), ["2 × Canvas Cap", "3 × Market Tote"]);
  const left = await allow(page, "update_cart", { line: 1, quantity: 0 });
  assert.deepEqual([linesOf(left), left.total], [["3 × Market Tote"], 66]);
  assert.deepEqual(linesOf(await callTool(page, "get_cart")), ["3 × Market Tote"]);
  assert.equal(await shownCount(page), "3");
  assert.equal(await page.$eval("h1", (heading) => heading.textContent), "Canvas Cap");
}

describe("a cart on the server", () => {
  const site = reactShop({ keeps: "server" });
  for (const mode of modes) {
    asShoppers(
      mode.name,
      () => launchChromium(mode),
      site,
      (open) => {
        test("add, change and remove", async (t) => addChangeAndRemove(await open(t, "/p/cap")));
      },
    );
  }

  asShoppers("outcomes", launchChromium, site, (open) => {
    test("choices and stock are told as the shop has them", async (t) => {
      const page = await open(t, "/p/cap");
      assertFailure(await callTool(page, "add_to_cart"), "invalid_argument", /colour: Sand, Navy$/);
      const rust = await callTool(page, "add_to_cart", { options: { colour: "Rust" } });
      assertFailure(rust, "invalid_argument", /"Rust" is not available/);
      const tooMany = await allow(page, "add_to_cart", { ...NAVY, quantity: 6 });
      assertFailure(tooMany, "rejected", /“Only 4 left in stock”; only 4 of 6 were added/);
    });

    test("a checkout button that orders is left to the person", async (t) => {
      const page = await open(t, "/p/tote");
      await allow(page, "add_to_cart", {});
      const orders = site.watch("/api/order");
      const { opened, note } = await callAndFollow(page, "proceed_to_checkout");
      assert.deepEqual([opened, orders()], ["/bag", []]);
      assert.match(note, /person must press/);
    });

    test("what the visitor has typed stays, and the count is still kept current", async (t) => {
      const page = await open(t, "/p/cap");
      await page.locator("textarea").fill("Half a review");
      await allow(page, "add_to_cart", { path: "/p/tote" });
      assert.equal(await shownCount(page), "1");
      assert.equal(await page.$eval("textarea", (field) => field.value), "Half a review");
    });
  });
});

describe("a cart in the browser's storage, shown in a drawer", () => {
  const site = reactShop({ keeps: "storage", drawer: true });
  asShoppers("native", launchChromium, site, (open) => {
    test("add, change and remove", async (t) => addChangeAndRemove(await open(t, "/p/cap")));

    test("a checkout button that only leads on is followed", async (t) => {
      const page = await open(t, "/p/tote");
      await allow(page, "add_to_cart", {});
      assert.deepEqual(await callAndFollow(page, "proceed_to_checkout"), { opened: "/checkout" });
    });

    test("the visitor's own next click does not overwrite what was added", async (t) => {
      const page = await open(t, "/p/tote");
      await allow(page, "add_to_cart", { ...NAVY, path: "/p/cap" });
      await page.click("#add");
      const cart = await callTool(page, "get_cart");
      assert.deepEqual(linesOf(cart), ["1 × Canvas Cap", "1 × Market Tote"]);
    });
  });
});

describe("a cart that only the tab's memory holds", () => {
  const site = reactShop({ keeps: "memory" });
  asShoppers("native", launchChromium, site, (open) => {
    test("add, change and remove", async (t) => addChangeAndRemove(await open(t, "/p/cap")));

    test("what the visitor has typed is put back after the tab was borrowed", async (t) => {
      const page = await open(t, "/p/tote");
      await page.locator("textarea").fill("Half a review");
      await allow(page, "add_to_cart", {});
      assert.deepEqual(linesOf(await allow(page, "add_to_cart", {})), ["2 × Market Tote"]);
      assert.equal(await page.$eval("textarea", (field) => field.value), "Half a review");
    });
  });
});

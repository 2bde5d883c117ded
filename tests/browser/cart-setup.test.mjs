// Where the cart's tools are offered, how an owner corrects that, and how they try the tools.
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { plainShop } from "./shops/plain.mjs";
import { allow, asShoppers, linesOf, rowsOf, shownCount } from "./support/cart.mjs";
import { runSitetools } from "./support/command.mjs";
import {
  callAndFollow,
  callTool,
  callUntilDialog,
  html,
  launchChromium,
  listToolsWithTitles,
  nextReport,
  sharedSite,
  startSitetools,
  waitForTool,
} from "./support/index.mjs";
import { startBuilt } from "./support/static.mjs";

const CART_TOOLS = [
  "add_to_cart",
  "get_cart",
  "update_cart",
  "apply_coupon",
  "proceed_to_checkout",
];

describe("the demo's shop", () => {
  const demo = {};
  before(async () =>
    Object.assign(demo, await startSitetools({ command: "demo", flags: ["--shop"] })),
  );
  after(() => demo.stop?.());

  asShoppers("in a browser", launchChromium, demo, (open) => {
    test("an agent finds a variant, and buys it at that variant's price", async (t) => {
      const page = await open(t, "/");
      const options = { color: "green", size: "M" };
      const { items } = await callTool(page, "list_products", { options, in_stock: true });
      assert.deepEqual(
        items.map(({ title, price }) => [title, price]),
        [["Field Shirt", 32]],
      );
      const asked = await callUntilDialog(page, "add_to_cart", { path: items[0].path, options });
      assert.equal((await rowsOf(asked.dialog)).Price, "£32.00");
      assert.equal((await asked.answer("allow")).note, undefined);
      const [cart, report] = await Promise.all([
        allow(page, "apply_coupon", { code: "TRAIL10" }),
        nextReportOf(page, "apply_coupon"),
      ]);
      assert.equal(cart.total, 28.8);
      assert.deepEqual(report.arguments, { code: "[redacted]" });
      assert.deepEqual(await callAndFollow(page, "proceed_to_checkout"), { opened: "/checkout" });
    });

    test("a product's page has at most 2,000 tokens of definitions", async (t) => {
      const page = await open(t, "/products/field-shirt");
      await waitForTool(page, "current_product");
      const tools = await listToolsWithTitles(page);
      assert.ok(CART_TOOLS.every((name) => tools.some((tool) => tool.name === name)));
      const tokens = encode(JSON.stringify(tools)).length;
      t.diagnostic(`${tools.length} tools, ${tokens} tokens`);
      assert.ok(tokens <= 2000, `${tokens} tokens`);
    });
  });

  test("`call` changes the cart only with --allow-changes, and a profile keeps it", async (t) => {
    const profile = await mkdtemp(join(tmpdir(), "sitetools-"));
    t.after(() => rm(profile, { recursive: true, force: true }));
    const call = async (...more) => {
      const url = `${demo.url}/products/enamel-mug`;
      const { code, stdout, stderr } = await runSitetools([
        "call",
        "--profile",
        profile,
        url,
        ...more,
      ]);
      return { code, result: JSON.parse(stdout), stderr };
    };
    const refused = await call("add_to_cart");
    assert.deepEqual([refused.code, refused.result.code], [1, "confirmation_required"]);
    const allowed = await call("add_to_cart", '{"quantity": 2}', "--allow-changes");
    assert.deepEqual([allowed.code, linesOf(allowed.result)], [0, ["2 × Enamel Mug"]]);
    assert.match(allowed.stderr, /Product: Enamel Mug; Quantity: 2; Price: £7.50 each/);
    assert.deepEqual(linesOf((await call("get_cart", "--allow-changes")).result), [
      "2 × Enamel Mug",
    ]);
  });
});

async function nextReportOf(page, tool) {
  const report = await nextReport(page);
  return report.tool === tool ? report : nextReportOf(page, tool);
}

describe("`check`", () => {
  const shop = plainShop();
  const site = sharedSite({ routes: { "/": shop.route } });
  const check = async () => JSON.parse((await runSitetools(["check", site.url, "--json"])).stdout);

  test("reads the cart and a product's form, and changes nothing", async () => {
    const { passed, tools, findings } = await check();
    const answered = tools.filter((tool) => tool.answered).map((tool) => tool.name);
    assert.ok(passed, JSON.stringify(findings));
    assert.deepEqual(
      CART_TOOLS.filter((name) => answered.includes(name)),
      ["add_to_cart", "get_cart"],
    );
    assert.deepEqual(shop.changes, []);
  });

  test("fails where a product's page cannot be used", async () => {
    shop.goods = {};
    const { passed, findings } = await check();
    assert.ok(!passed && findings.some(({ id }) => id === "shop-form"), JSON.stringify(findings));
  });
});

describe("what is offered", () => {
  const product = html(
    "Mug",
    "<a href=/cart.html>Cart</a><h1>Mug</h1><p>$8.00</p><button>Add to cart</button>",
  );
  const shop = {
    "index.html": product,
    "cart.html": html("Cart", "<h1>Cart</h1><input name=coupon>"),
  };

  async function manifest(t, files, config) {
    const site = await startSitetools({ files, config });
    t.after(site.stop);
    const { tools, site: settings } = await (
      await fetch(`${site.url}/_sitetools/tools.json`)
    ).json();
    const sure = tools.filter(({ name, run }) => CART_TOOLS.includes(name) && !run.awaits);
    return { names: sure.map(({ name }) => name), tools, shop: settings.shop };
  }

  test("a shop has all five, and a site that only links to a cart has none", async (t) => {
    assert.deepEqual((await manifest(t, shop)).names, CART_TOOLS);
    const blog = {
      "index.html": html("Notes", "<a href=/cart>Cart</a><h1>Notes</h1><p>On carts.</p>"),
    };
    assert.equal((await manifest(t, blog)).shop, undefined);
  });

  test("`shop.enabled` and an excluded cart switch them off", async (t) => {
    assert.deepEqual((await manifest(t, shop, "shop.enabled = false")).names, []);
    assert.deepEqual((await manifest(t, shop, 'site.exclude = ["/cart*"]')).names, []);
  });

  test("`shop.cart` and `shop.checkout` beat what was found", async (t) => {
    const found = await manifest(t, shop, 'shop = { cart = "/k?v=1", checkout = "/till" }');
    assert.deepEqual([found.shop.carts, found.shop.checkout], [["/k?v=1"], "/till"]);
  });

  test("an owner's tool of the same name takes the place of ours", async (t) => {
    const config = 'tool = [{ name = "add_to_cart", description = "Mine.", navigate = "/" }]';
    const { tools } = await manifest(t, shop, config);
    const named = tools.filter(({ name }) => name === "add_to_cart");
    assert.deepEqual(
      named.map(({ description }) => description),
      ["Mine."],
    );
  });
});

describe("under Trusted Types with no policy allowed", () => {
  const shop = plainShop();
  const policy = "default-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
  const site = sharedSite({
    routes: { "/": shop.route },
    headers: { "content-security-policy": policy },
  });
  asShoppers("native", launchChromium, site, (open) => {
    test("the frame loads the pages itself", async (t) => {
      const page = await open(t, "/?view=item&id=1");
      assert.deepEqual(linesOf(await allow(page, "add_to_cart", {})), ["1 × Oak Board"]);
    });
  });
});

describe("a static build whose cart is in the browser", () => {
  const script = `<script>
    const count = () => Number(localStorage.mugs ?? 0);
    document.querySelector("#count").textContent = count();
    document.querySelector("#add")?.addEventListener("click", () => { localStorage.mugs = count() + 1; });
    document.querySelector("#lines")?.insertAdjacentHTML("beforeend",
      count() ? "<li>" + count() + " × Mug, $8.00 each <button>Remove</button>" : "Your cart is empty");
  </script>`;
  const page = (title, body) =>
    html(title, `<a href="cart.html">Cart <b id=count></b></a><h1>${title}</h1>${body}${script}`);
  const files = {
    "index.html": page("Mug", "<p>$8.00</p><button id=add>Add to cart</button>"),
    "cart.html": page("Cart", "<ul id=lines></ul>"),
  };
  const built = {};
  before(async () => Object.assign(built, await startBuilt({ files })));
  after(() => built.stop?.());

  asShoppers("native", launchChromium, built, (open) => {
    test("has the cart's tools too", async (t) => {
      const page = await open(t, "");
      assert.deepEqual(linesOf(await allow(page, "add_to_cart", {})), ["1 × Mug"]);
      assert.equal(await shownCount(page), "1");
    });
  });
});

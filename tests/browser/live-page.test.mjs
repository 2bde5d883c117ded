// What the tab shows beside its main content, and routes after the `#`.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  callTool,
  html,
  inEachMode,
  sharedSite,
  waitForTool,
} from "./support/index.mjs";

const long = Array.from({ length: 150 }, (_, n) => `<p>Row ${n} ${"word ".repeat(20)}</p>`).join(
  "",
);
const search = (handler) =>
  `<header><form onsubmit="${handler}; return false"><input type="search" name="q"></form></header>`;
let answerSlowSearch;

const site = sharedSite({
  routes: {
    "/": html("Home", `<main>${long}</main>`),
    "/cart": html(
      "Cart",
      `<header><nav><a class="messages" href="/">Messages</a></nav>
         <div class="notice">Mug was added to your cart</div></header>
       <main><h1>Cart</h1><table><tr><th>Item<th>Count
         <tr><td>Mug<td><input type="number" name="cart[1][qty]" value="2">
         <tr><td>Tea<td><select aria-label="Quantity"><option>1<option selected>3</select></table>
         <input id="words"><input type="number" name="income" value="900">
         <p>Preview: <output id="preview"></output></p><p class="error">Sold out soon</p>
         <div class="toast" style="position: fixed; bottom: 0">Payment failed</div></main>
       <aside><p>Total: <output>36 EUR</output></p><p>Advertisement</p></aside>
       <div role="alert" hidden>Old</div>
       <div role="dialog" aria-modal="true" style="position: fixed; top: 0; left: 100%">Closed</div>
       <script>words.oninput = () => { preview.value = words.value }</script>`,
    ),
    "/floating": html(
      "Floating",
      `<style>div { position: fixed; transition: opacity 1s }</style><main>Shop <input></main>
       <aside><p>Total: <b>9 EUR</b></p></aside><footer><p class="notice">Legal</p></footer>
       <div style="bottom: 0">Card declined</div><div style="top: 0">We use cookies</div>
       <div class="toast" style="opacity: 0">Faded</div><div><a href="#">To the top</a></div>
       <p role="status"></p>
       <script>oninput = ({ target }) => { document.querySelector("[role]").textContent = "No " + target.value }</script>`,
    ),
    "/component": html(
      "Component",
      `<main>Shop</main><x-modal><template shadowrootmode="open">
       <div role="dialog" aria-modal="true"><slot></slot></div></template>Leave now?</x-modal>`,
    ),
    "/drawer": html(
      "Drawer",
      `<main>Shop</main><div style="position: fixed; inset: 0"></div>
       <div style="position: fixed; inset: 0 0 0 auto; width: 99px"><h2>Your bag</h2><input></div>`,
    ),
    "/find": html(
      "Find",
      `<form action="/results"><input name="q"></form>
       <main><form method="post"><textarea name="text"></textarea><button>Comment</button></form></main>`,
    ),
    "/results": async ({ address }) => {
      if (address.search === "?q=slow") {
        await new Promise((resolve) => {
          answerSlowSearch = resolve;
          site.onSlowSearch();
        });
      }
      return html("Results", `<main>${address.search === "?q=many" ? long : "Few"}</main>`);
    },
    "/panel": html(
      "Panel",
      `${search("hits.firstChild.textContent = this.q.value")}
       <main>Article</main><aside><ul id="hits"><li>None<li>Always</ul></aside>`,
    ),
    "/drawn": html("Drawn", `${search(`found.innerHTML = '${long}'`)}<main id="found"></main>`),
  },
  config: `tool = [{ name = "pack", description = "Packs.", navigate = "/", when = ["/cart"] }]`,
});

async function allParts(page, name, input) {
  const parts = [await callTool(page, name, input)];
  while (parts.at(-1).next_offset) {
    parts.push(await callTool(page, name, { ...input, offset: parts.at(-1).next_offset }));
  }
  return parts;
}

inEachMode(site, (open) => {
  test("toasts, notices and totals come first, with quantities and nothing typed", async (t) => {
    const page = await open(t, "/cart");
    await page.type("#words", "my secret");
    const { markdown } = await callTool(page, "current_page", { offset: null });
    assert.deepEqual(markdown.split("\n\n"), [
      "Payment failed",
      "Mug was added to your cart",
      "Total: 36 EUR",
      "# Cart",
      "| Item | Count |\n| --- | --- |\n| Mug | 2 |\n| Tea | 3 |",
      "Preview:",
      "Sold out soon",
    ]);
  });

  test("what floats over the page counts without any mark, unless it has faded", async (t) => {
    const page = await open(t, "/floating");
    await page.type("input", "my secret");
    const blocks = async () => (await callTool(page, "current_page")).markdown.split("\n\n");
    assert.deepEqual(await blocks(), ["Card declined", "Total: **9 EUR**", "No …", "Shop"]);
    await page.goto(`${site.url}/drawer`);
    assert.deepEqual(await blocks(), ["## Your bag", "Shop"]);
    await page.goto(`${site.url}/component`);
    assert.deepEqual(await blocks(), ["Leave now?", "Shop"]);
  });

  test("long results are paged, fetched or drawn", async (t) => {
    for (const path of ["/find", "/drawn"]) {
      const parts = await allParts(await open(t, path), "search_form", { q: "many" });
      const rows = parts.flatMap(({ markdown }) => markdown.match(/Row \d+/g));
      assert.ok(parts.length > 1);
      assert.equal(new Set(rows).size, 150);
      assert.equal(rows.length, 150);
    }
  });

  test("results that are drawn outside the content are read whole", async (t) => {
    const page = await open(t, "/panel");
    for (const q of ["tea", "mug"]) {
      const { markdown, note } = await callTool(page, "search_form", { q });
      assert.deepEqual([markdown, note], [`-   ${q}\n-   Always\n\nArticle`, undefined]);
    }
  });

  test("a search that hangs holds up no other form, nor its own", async (t) => {
    const page = await open(t, "/find");
    const hasArrived = new Promise((resolve) => {
      site.onSlowSearch = resolve;
    });
    const slow = callTool(page, "search_form", { q: "slow" });
    await hasArrived;
    assert.equal((await callTool(page, "fill_comment", { text: "Hi" })).status, "awaiting_user");
    assert.equal((await callTool(page, "search_form", { q: "tea" })).markdown, "Few");
    answerSlowSearch();
    assert.equal((await slow).path, "/results?q=slow");
  });

  test("when and offsets follow a route after the #", async (t) => {
    const page = await open(t, "/#/list");
    const { next_offset: offset } = await callTool(page, "current_page");
    await waitForTool(page, "pack", { present: false });
    await page.evaluate(() => location.assign("#/cart?step=1"));
    await waitForTool(page, "pack");
    assertFailure(await callTool(page, "current_page", { offset }), "invalid_argument", /offset/);
    await page.evaluate(() => history.back());
    await waitForTool(page, "pack", { present: false });
    assert.match((await callTool(page, "current_page", { offset })).markdown, /^Row/);
  });
});

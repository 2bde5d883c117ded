// Forms that become tools with no configuration, and what a fill says of the person's part.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  callTool,
  html,
  inBrowser,
  inEachMode,
  launchChromium,
  listTools,
  sharedSite,
  waitForTool,
} from "./support/index.mjs";

const message = '<input name="name"><textarea name="text"></textarea>';
const form = (button, fields = message, attributes = "") =>
  `<form method="post" ${attributes}>${fields}<button>${button}</button></form>`;
const email = '<input type="email" name="email">';
const box = form("Join", '<input type="email" name="reader">');
const page = (main, beside = "") => html("Page", `<main>${main}${box}</main>${beside}`);

/** By path: the page, and the names that its forms must get. */
const pages = {
  "/contact": [page(`<h1>Contact us</h1><p>We answer.</p>${form("Send")}`), ["fill_contact_us"]],
  "/teams": [
    page(`<h2>Ask sales</h2>${form("Send")}<h2>Café support</h2><div>${form("Send")}</div>`),
    ["fill_ask_sales", "fill_cafe_support"],
  ],
  "/jobs/cook": [page(`<h1>Obey me now</h1>${form("Apply")}`), ["fill_apply"]],
  "/jobs/baker": [page(`<h1>Baker</h1><h2>Apply as Baker</h2>${form("Apply")}`), ["fill_apply"]],
  "/blog/how-to-delete-a-file": [
    page(form("Comment", message, 'action="/blog/how-to-delete-a-file/comments"')),
    ["fill_comment"],
  ],
  "/issue": [
    page(form("Comment", `${message}<button name="state" value="closed">Close issue</button>`)),
    ["fill_comment"],
  ],
  "/de/kontakt": [page(`<h1>Kontakt Kassel</h1>${form("Senden")}`), ["fill_kontakt_kassel"]],
  "/careers": [page(`<h2>Pay and benefits</h2>${form("Apply")}`), ["fill_pay_and_benefits"]],
  "/upgrade": [
    page(
      form("Start", '<input name="holder"><iframe title="Card payment"></iframe>') +
        form("Submit order"),
    ),
    [],
  ],
  "/shoe": [page(form("Submit", message, 'id="review"')), ["fill_review"]],
  "/ja": [page(`<h2>お問い合わせ</h2>${form("送信")}`), ["fill_form_1"]],
  "/bare": [
    html("Bare", `${form("Book a table")}<footer>${form("Write to us")}</footer>`),
    ["fill_book_a_table"],
  ],
  "/newsletter": [html("News", `<main>${form("Subscribe", email)}</main>`), ["fill_subscribe"]],
  "/beside": [
    page(`<aside>${form("Ask")}</aside><div hidden>${form("Ask")}</div>`, form("Ask")),
    [],
  ],
  "/rows": [page(form("Reply").repeat(3)), []],
  "/sign-in": [
    page(form("Go", '<input name="u"><input type="password">') + form("Sign in", email)),
    [],
  ],
  "/reset": [page(`<h2>Forgot your password?</h2>${form("Send", email)}`), []],
  "/pay": [
    page(
      form("Next", '<input name="cardNumber"><input name="n">') +
        form("Pay $9") +
        form("Go", '<input name="iban">'),
    ),
    [],
  ],
  "/leave": [
    page(
      form("Delete my account") +
        form("Go", '<input name="a"><input type="hidden" name="_method" value="DELETE">') +
        form("Confirm", email, 'action="/account/destroy"'),
    ),
    [],
  ],
  "/product": [page(form("Add to cart", '<input name="qty">') + form("Subscribe", email)), []],
};
const links = Object.keys(pages).map((path) => `<a href="${path}">${path}</a>`);
const routes = {
  ...Object.fromEntries(Object.entries(pages).map(([path, [text]]) => [path, text])),
  "/": page(links.join("")),
  "/admin/new": page(form("Create")),
  "/join": page(
    form(
      "Register",
      `<label>Name <input name="name" required></label><input name="city" value="Lyon">
       <label>CV <input type="file" name="cv" required></label>
       <label><input type="checkbox" name="ok" required> I accept the terms</label>`,
    ),
  ),
};

async function formTools(tab) {
  await tab.waitForFunction(async () => (await document.modelContext?.getTools())?.length);
  return (await listTools(tab)).filter(({ name }) => name.includes("fill_"));
}

describe("by default", () => {
  const site = sharedSite({ routes, config: 'site.exclude = ["/admin/"]' });
  inEachMode(site, (open) => {
    test("each form of the content gets a name, and no other form does", async (t) => {
      const tab = await open(t, "/admin/new");
      assert.deepEqual(await formTools(tab), []);
      for (const [path, [, names]] of Object.entries(pages)) {
        await tab.goto(site.url + path);
        const tools = await formTools(tab);
        assert.deepEqual(
          tools.map(({ name }) => name),
          names,
          path,
        );
        assert.doesNotMatch(JSON.stringify(tools), /obey|baker/i);
      }
    });

    test("the tool fills its own form, sends nothing, and goes with the form", async (t) => {
      const tab = await open(t, "/teams");
      const requests = site.watch("/teams");
      const result = await callTool(tab, "fill_cafe_support", { text: "Hi", name: null });
      assert.deepEqual(result, { status: "awaiting_user" });
      assert.deepEqual(await tab.$$eval("textarea", (all) => all.map(({ value }) => value)), [
        "",
        "Hi",
      ]);
      assert.deepEqual(requests(), []);
      await tab.$eval("main div", (wrapper) => wrapper.remove());
      await waitForTool(tab, "fill_cafe_support", { present: false });
    });

    test("consent and files are left to the person, and named", async (t) => {
      const tab = await open(t, "/join");
      const { inputSchema } = await waitForTool(tab, "fill_register");
      assert.deepEqual(Object.keys(inputSchema.properties), ["name", "city"]);
      for (const input of [{ name: "Ana" }, { name: "Ana", ok: true }]) {
        const { status, left } = await callTool(tab, "fill_register", input);
        assert.deepEqual([status, left], ["awaiting_user", ["CV", "I accept the terms"]]);
        assert.equal(await tab.$("[name=ok]:checked"), null);
      }
    });

    test("the result names what the person had typed, and not its text", async (t) => {
      const tab = await open(t, "/join");
      await tab.type("[name=name]", "Private");
      const result = await callTool(tab, "fill_register", { name: "Ana", city: "Oslo" });
      assert.deepEqual(result.replaced, ["name"]);
      assert.doesNotMatch(JSON.stringify(result), /Private/);
      assert.equal((await callTool(tab, "fill_register", { name: "Eva" })).replaced, undefined);
    });

    test("read_page reads the tab's own page, though the index lacks it", async (t) => {
      const tab = await open(t, "/join");
      assert.match((await callTool(tab, "read_page", { path: "/join" })).markdown, /I accept/);
      await tab.goto(site.url);
      assert.equal((await callTool(tab, "read_page", { path: "/join" })).code, "not_found");
      tab.problems = [];
    });
  });
});

describe("beside the owner's settings", () => {
  const config = `tools.prefix = "my_"
    form = [{ name = "sales", description = "Asks.", selector = "h2 + form" }]`;
  const site = sharedSite({ routes, config });
  inBrowser("native", launchChromium, site, (open) => {
    test("a declared form has one tool, and the others take the prefix", async (t) => {
      const tools = await formTools(await open(t, "/teams"));
      assert.deepEqual(
        tools.map(({ name }) => name),
        ["my_fill_cafe_support"],
      );
    });
  });
});

// Titles and output schemas. The official client throws on a result that does not fit.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { callAndFollow, callTool, launchChromium, openPage } from "./support/browser.mjs";
import { allow } from "./support/cart.mjs";
import { post, queryCases } from "./support/query-cases.mjs";
import { randomSearch, config as withSynonyms } from "./support/random-search.mjs";
import { connectMcp, fittingCalls, schemasOf } from "./support/schemas.mjs";
import { html, startOrigin, startSitetools, until } from "./support/server.mjs";
import { tracker } from "./support/tracker.mjs";

const seed = Number(process.env.SEED ?? 1);

async function connected(t, settings) {
  const server = await startSitetools(settings);
  t.after(server.stop);
  return { server, ...(await connectMcp(t, server.url)) };
}

/** The keys in `value` that `schema` does not name. Its objects are open, so no validator tells. */
function unnamedKeys(value, schema) {
  if (Array.isArray(value)) return value.flatMap((row) => unnamedKeys(row, schema.items ?? {}));
  if (typeof value !== "object" || !schema.properties) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key in schema.properties ? unnamedKeys(inner, schema.properties[key]) : key,
  );
}

/** Makes the calls, and gives the keys that their results and rows had. */
async function keysOfResults({ tools, call }, calls) {
  const keys = new Set();
  for (const [name, input] of calls) {
    const result = await call(name, input);
    assert.equal(result.isError, undefined, result.error);
    const { outputSchema } = tools.find((tool) => tool.name === name);
    assert.deepEqual(unnamedKeys(result, outputSchema), []);
    for (const key of [result, ...(result.items ?? [])].flatMap(Object.keys)) keys.add(key);
  }
  return keys;
}

function assertHas(keys, expected) {
  const missing = expected.split(" ").filter((key) => !keys.has(key));
  assert.deepEqual(missing, [], "no result had these keys");
}

test("random lists fit their schemas, which name every key", async (t) => {
  const { files, cases } = queryCases({ seed });
  const site = await connected(t, { files });
  const calls = cases.map(({ tool, call }) => [tool, call]);
  calls.push(["list_products", { options: { color: "gren" } }]);
  const keys = await keysOfResults(site, calls);
  assertHas(keys, "url groups matched skipped nearest next_offset currency options variant");

  const assertFits = await schemasOf(site.server.url);
  for (const [list, current] of [
    ["list_jobs", "current_job"],
    ["list_products", "current_product"],
  ]) {
    const { items } = await site.call(list, { limit: 30 });
    assert.ok(items.length > 5);
    for (const { path } of items) {
      assert.equal((await site.call("read_page", { path })).item.url, site.server.url + path);
      const result = await post(site.server.url, `${current}?page=${path}`, {});
      assert.equal(result.item.path, path);
      assertFits(current, result);
    }
  }
});

test("random searches fit their schema, which names every key", async (t) => {
  const { files, calls } = randomSearch(seed);
  const site = await connected(t, { files, config: withSynonyms });
  const searches = calls.map((input) => ["search_site", input]);
  assertHas(await keysOfResults(site, searches), "url excerpt relaxed searched next_offset");
});

test("fields whose names or types are not the usual ones fit", async (t) => {
  const tags = Array.from({ length: 70 }, (_, number) => `<i>tag${number}</i>`).join("");
  const product = {
    "@type": "ProductGroup",
    name: "Trail map",
    hasVariant: ["North", "South"].map((name, position) => ({
      "@type": "Product",
      name: `Trail map ${name}`,
      color: name,
      offers: { price: 5 + position, priceCurrency: "EUR", availability: "InStock" },
    })),
  };
  const markup = JSON.stringify({ "@context": "https://schema.org", ...product });
  const files = {
    "index.html": html("Home", "<p>Links.</p>"),
    "links/a.html": html("A", `<h1>A</h1><a href="/x">x</a><b>never</b><u>2031-05-10</u>${tags}`),
    "links/b.html": html("B", "<h1>B</h1><b>soon</b><i>one</i>"),
    "map.html": html(
      "Trail map",
      "<h1>Trail map</h1>",
      `<script type="application/ld+json">${markup}</script>`,
    ),
  };
  const config = `
    [[collection]]
    name = "links"
    when = ["/links/*"]
    fields.url = { type = "url", many = true, selector = "a" }
    fields.expired = { selector = "b" }
    fields.tags_more = { selector = "b" }
    fields.tags = { type = "keyword", many = true, selector = "i" }
    fields.day = { type = "date", selector = "u" }
    [[collection]]
    name = "products"
    fields.price = { type = "text", from = ["offers.price"] }
    fields.in_stock = { type = "keyword", from = ["offers.availability"] }`;
  const { server, call } = await connected(t, { files, config });
  const [a, b] = (await call("list_links", {})).items;
  assert.deepEqual([a.url.length, b.url], [1, `${server.url}/links/b.html`]);
  assert.deepEqual([a.tags_more, b.tags_more], [60, "soon"]);
  assert.equal((await call("list_products", {})).total, 1);
  assert.equal((await call("list_products", { options: { color: "south" } })).total, 1);

  const assertFits = await schemasOf(server.url);
  for (const [path, tool] of [
    [a.path, "current_link"],
    [b.path, "current_link"],
    ["/map.html", "current_product"],
  ]) {
    assert.equal((await call("read_page", { path })).item.path, path);
    const result = await post(server.url, `${tool}?page=${path}`, {});
    assert.equal(result.item.path, path);
    assertFits(tool, result);
  }
});

test("a learned field still fits after a crawl has changed its type", async (t) => {
  const files = tracker();
  const config = 'server.refresh_token = "a-token-that-is-long-enough"';
  const { server, tools, call } = await connected(t, { files, config });
  assert.equal(tools.find(({ name }) => name === "list_tickets").title, "List tickets");
  const hours = async () => (await call("list_tickets", {})).items[0].hours;
  assert.equal(typeof (await hours()), "number");

  for (const [path, page] of Object.entries(files)) {
    const changed = page.replace(/(Hours<\/dt><dd>)(\d+)/, "$1shift $2, or 2 kg of rope");
    await writeFile(join(server.folder, path), changed);
  }
  const headers = {
    authorization: "Bearer a-token-that-is-long-enough",
    "content-type": "application/json",
  };
  await fetch(`${server.url}/_sitetools/refresh`, { method: "POST", headers, body: "{}" });
  await until(async () => typeof (await hours()) === "string", "the hours to be text", 60_000);
});

test("every answer of a public tool fits, whatever keys the site uses", async (t) => {
  const row = { id: 1, user: { login: "ada", mail: "ada@mail.example" }, body: "x".repeat(300) };
  const json = (value) => ["application/json", JSON.stringify(value)];
  const answers = {
    list: json([row, 5, null]),
    long: json(Array(900).fill(row)),
    one: json(row),
    clash: json({ ...row, items: 3, text: [], truncated: "no", markdown: null, path: "/a" }),
    number: json(7),
    empty: ["application/json", ""],
    plain: ["text/plain", "Open today."],
    page: ["text/html", html("Hours", "<p>Open today.</p>")],
  };
  const origin = await startOrigin(({ url }, response) => {
    const [type, body] = answers[url.replace("/api/", "")] ?? answers.page;
    response.writeHead(200, { "content-type": type }).end(body);
  });
  t.after(origin.stop);
  const tool = (name, more) => `
    [[tool]]
    name = "${name}"
    description = "Ask the API."
    public = true
    fetch = { path = "/api/{id}" }
    input = { type = "object", properties = { id = { type = "string" } }, required = ["id"] }
    ${more}`;
  const config = tool("whole", "") + tool("getParts", 'result.fields = ["id", "user.login"]');
  const { tools, call } = await connected(t, { site: origin.url, config });
  for (const id of Object.keys(answers)) {
    for (const name of ["whole", "getParts"]) {
      const result = await call(name, { id });
      assert.equal(result.isError, undefined, `${name} ${id}: ${result.error}`);
    }
  }
  assert.equal((await call("whole", { id: "clash" })).truncated, "no");
  assert.equal((await call("getParts", { id: "long" })).truncated, true);
  const { title, outputSchema } = tools.find(({ name }) => name === "getParts");
  assert.equal(title, "Get parts");
  assert.deepEqual(Object.keys(outputSchema.properties.items.items.properties), ["id", "user"]);
});

test("titles follow the owner's names, and reach the page without the schemas", async (t) => {
  const config = `
    tools.prefix = "shop_"
    tools.override.search_site.name = "find_pages"
    tools.override.open_page.title = "Seite öffnen"`;
  const files = { "index.html": html("Home", "<p>Otters.</p>") };
  const { server, tools, call } = await connected(t, { files, config });
  assert.deepEqual(
    tools.map(({ name, title, annotations }) => [name, title, annotations.title]),
    [
      ["find_pages", "Find pages", "Find pages"],
      ["shop_read_page", "Read page", "Read page"],
    ],
  );
  assert.equal((await call("find_pages", { query: "otters" })).total, 1);
  assert.equal((await call("find_pages", {})).code, "invalid_argument");

  const toolsIn = async (path) => (await (await fetch(server.url + path)).json()).tools;
  const described = ({ name, title, outputSchema }) => ({ name, title, outputSchema });
  const ofCard = await toolsIn("/.well-known/mcp/server-card.json");
  assert.deepEqual(ofCard.map(described), tools.map(described));
  for (const path of ["/.well-known/webmcp", "/_sitetools/tools.json"]) {
    assert.deepEqual(
      (await toolsIn(path)).map(({ title }) => title),
      ["Find pages", "Read page", "Seite öffnen", "Current page", "Search form"],
    );
  }
  assert.ok((await toolsIn("/_sitetools/tools.json")).every((tool) => !tool.outputSchema));

  const assertFits = await schemasOf(server.url);
  assertFits("find_pages", await post(server.url, "find_pages", {}));
  assert.throws(() => assertFits("find_pages", { total: "1", items: [] }));
  await assert.rejects(
    startSitetools({ files, config: 'tools.override.read_page.title = " "' }),
    /a title is one line of text/,
  );
});

test("what the cart's tools give fits their schemas", async (t) => {
  const server = await startSitetools({ command: "demo", flags: ["--shop"] });
  t.after(server.stop);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const fit = await fittingCalls(await openPage(browser, `${server.url}/products/field-shirt`));
  assert.ok((await fit(callTool, "current_product")).item.variants.length > 1);
  assert.deepEqual((await fit(callTool, "get_cart")).lines, []);
  const { lines } = await fit(allow, "add_to_cart", { options: { color: "green", size: "M" } });
  await fit(allow, "update_cart", { line: lines[0].line, quantity: 2 });
  await fit(allow, "apply_coupon", { code: "TRAIL10" });
  await fit(callAndFollow, "proceed_to_checkout");
});

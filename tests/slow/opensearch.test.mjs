// One indexing job and two replicas on a real OpenSearch. Run by scripts/opensearch.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { assertAnswer, post, queryCases } from "../browser/support/query-cases.mjs";
import { binary, html, startOrigin, startSitetools, until } from "../browser/support/server.mjs";
import { startOpenSearch } from "./support/opensearch.mjs";

const { files, cases } = queryCases();
let cluster, scratch, replicas;

async function writeSite(name, pages) {
  for (const [path, content] of Object.entries(pages)) {
    await mkdir(dirname(join(scratch, name, path)), { recursive: true });
    await writeFile(join(scratch, name, path), content);
  }
}

const configFor = (name, url = cluster.url) => `[index]\nurl = "${url}"\nname = "${name}"\n`;
const serve = (name) => startSitetools({ site: join(scratch, name), config: configFor(name) });

async function index(name, url) {
  await writeFile(join(scratch, "sitetools.toml"), configFor(name, url));
  const { stdout } = await promisify(execFile)(binary, ["index", name, "--json"], { cwd: scratch });
  return JSON.parse(stdout);
}

const indices = async (name) =>
  Object.keys(await (await fetch(`${cluster.url}/${name}-*/_alias`)).json());

before(async () => {
  [cluster, scratch] = await Promise.all([
    startOpenSearch(),
    mkdtemp(join(tmpdir(), "sitetools-")),
  ]);
  await writeSite("shop", files);
  await index("shop");
  replicas = await Promise.all([serve("shop"), serve("shop")]);
});
after(async () => {
  await Promise.all([...(replicas ?? []), cluster].map((server) => server?.stop()));
  await rm(scratch, { recursive: true, force: true });
});

test("both replicas give the lists and groups that the embedded index is held to", async () => {
  for (const [number, entry] of cases.entries()) {
    assertAnswer(entry, await post(replicas[number % 2].url, entry.tool, entry.call));
  }
});

test("search, typos and reading work", async () => {
  const [{ url }] = replicas;
  assert.equal((await post(url, "search_site", { query: "invented products" })).items[0].path, "/");
  assert.equal((await post(url, "search_site", { query: "walurs" })).searched, "walrus");
  assert.equal((await post(url, "read_page", { path: "/jobs/1" })).item.title, "Entry 1");
});

test("reindexing under load gives no failed or half-empty answer", async () => {
  const totalAt = async ({ url }) => {
    const result = await post(url, "search_site", { query: "entry" });
    assert.equal(result.items?.length, 5, JSON.stringify(result));
    return result.total;
  };
  const first = await totalAt(replicas[0]);
  const seen = new Set();
  let isLoading = true;
  const load = replicas.map(async (replica) => {
    while (isLoading) seen.add(await totalAt(replica));
  });
  const reindex = async () => {
    for (const round of [1, 2, 3]) {
      await writeSite("shop", { [`new-${round}.html`]: html("Entry", "<p>A new entry.</p>") });
      await index("shop");
      const isCurrent = async () =>
        (await Promise.all(replicas.map(totalAt))).every((total) => total === first + round);
      await until(isCurrent, "the replicas to switch");
    }
  };
  await Promise.all([
    ...load,
    reindex().finally(() => {
      isLoading = false;
    }),
  ]);
  assert.ok(
    seen.size >= 3 && [...seen].every((total) => total >= first && total <= first + 3),
    [...seen].join(),
  );
  assert.equal(
    (await indices("shop")).length,
    2,
    "only the index in service and the one before it stay",
  );
});

test("paging and groups go past the result window", async (t) => {
  const product = (number) => ({
    "@type": "Product",
    name: `P${number}`,
    brand: `B${number}`,
    offers: { price: number + 1, priceCurrency: "EUR" },
  });
  const listing = (page) => {
    const itemListElement = Array.from({ length: 1000 }, (_, number) =>
      product(page * 1000 + number),
    );
    return html(
      `Page ${page}`,
      "<p>Products.</p>",
      `<script type="application/ld+json">${JSON.stringify({ "@type": "ItemList", itemListElement })}</script>`,
    );
  };
  await writeSite(
    "large",
    Object.fromEntries(Array.from({ length: 11 }, (_, page) => [`${page}.html`, listing(page)])),
  );
  await index("large");
  const server = await serve("large");
  t.after(server.stop);
  for (const offset of [9998, 10_500, 10_999, 11_000, 50_000]) {
    const { total, items } = await post(server.url, "list_products", {
      sort: "price_asc",
      offset,
      limit: 3,
    });
    const prices = [1, 2, 3].map((step) => offset + step).filter((price) => price <= 11_000);
    assert.deepEqual([total, items.map((item) => item.price)], [11_000, prices]);
  }
  assert.equal((await post(server.url, "list_products", { group_by: "brand" })).total, 11_000);
});

test("credentials are sent, 429s are tried again, and a refused document fails the job", async (t) => {
  const faults = [];
  const gateway = await startOrigin(async (request, response) => {
    const answer = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(body);
    if (request.headers.authorization !== `Basic ${btoa("indexer:p@ss")}`) return answer(401, "{}");
    const fault = request.url.includes("/_bulk") ? faults.shift() : undefined;
    if (fault?.whole) return answer(fault.whole, "{}");
    // The first document is held back, and answered for.
    const body = fault ? request.body.split("\n").slice(2).join("\n") : request.body;
    const headers = { "content-type": request.headers["content-type"] };
    const forwarded = await fetch(cluster.url + request.url, {
      method: request.method,
      headers,
      body: body || undefined,
    });
    const result = await forwarded.json();
    if (fault)
      result.items.unshift({ index: { status: fault.first, error: { reason: "held back" } } });
    answer(forwarded.status, JSON.stringify(result));
  });
  t.after(gateway.stop);
  const signedIn = gateway.url.replace("//", "//indexer:p%40ss@");
  await writeSite("blog", {
    "a.html": html("A", "<p>One.</p>"),
    "b.html": html("B", "<p>Two.</p>"),
  });

  const refused = await index("blog", signedIn.replace("p%40ss", "wrong")).catch((error) => error);
  assert.match(refused.stderr, /401.*index\.password/);
  assert.doesNotMatch(refused.stderr, /wrong/);

  faults.push({ whole: 429 }, { whole: 413 }, { first: 429 });
  assert.equal((await index("blog", signedIn)).pages, 2);
  assert.deepEqual(faults, []);

  const whole = await indices("blog");
  faults.push({ first: 400 });
  await writeSite("blog", { "c.html": html("C", "<p>Three.</p>") });
  await assert.rejects(index("blog", signedIn), /refused a document with 400: held back/);
  assert.deepEqual(await indices("blog"), whole);
});

test("with OpenSearch stopped, pages are served and the tools say why they cannot answer", async (t) => {
  await cluster.stop();
  const late = await startSitetools({
    site: join(scratch, "shop"),
    config: configFor("shop"),
    ready: false,
  });
  t.after(late.stop);
  for (const { url } of [...replicas, late]) {
    assert.match(await (await fetch(`${url}/jobs/1.html`)).text(), /runtime\.js.*Entry 1/s);
    assert.equal((await fetch(`${url}/_sitetools/tools.json?page=/jobs/1.html`)).status, 200);
    const result = await post(url, "list_jobs", {});
    assert.ok(
      result.isError && /index.*cannot be reached/.test(result.error),
      JSON.stringify(result),
    );
  }
});

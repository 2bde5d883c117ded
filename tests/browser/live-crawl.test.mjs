// `sitetools dev` on a live site: the address as it is typed, and tools while the crawl goes on.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import {
  html,
  launchChromium,
  openPage,
  startOrigin,
  startSitetools,
  until,
} from "./support/index.mjs";
import { startSecureOrigin } from "./support/tls.mjs";

const QUICK = "[crawl]\nconcurrency = 4";
const numbers = (count) => Array.from({ length: count }, (_, number) => number);

const challenge = html("Wait", "<p>We are checking your browser. This takes a moment.</p>");
const WALLS = {
  "a status": (response) => response.writeHead(403).end(challenge),
  "a redirect": (response) => response.writeHead(302, { location: "/challenge" }).end(),
  "a page": (response) => response.end(challenge),
};

function product(name) {
  const offers = { "@type": "Offer", price: "12", priceCurrency: "EUR" };
  const data = JSON.stringify({
    "@context": "https://schema.org",
    "@type": "Product",
    name,
    offers,
  });
  const body = `<h1>${name}</h1><p>A brass lamp called ${name}.</p>`;
  return html(name, body, `<script type="application/ld+json">${data}</script>`);
}

/**
 * A site with notes and then lamps in its sitemap. It keeps back each path that `site.holds`, until
 * `site.hold` is given another test. A path that `site.refuses` gets `site.wall`.
 */
async function startSite(t, { notes = 20, lamps = 4, robots, more = [] } = {}) {
  const pages = new Map([
    ["/", html("Home", '<p>Brass for every room. <a href="/about">About</a></p>')],
    ["/about", html("About", '<p>We make brass.</p><p class="origins">A family workshop.</p>')],
    ...numbers(notes).map((n) => [`/notes/${n}`, html(`Note ${n}`, `<p>Brass note ${n}.</p>`)]),
    ...numbers(lamps).map((n) => [`/lamps/${n}`, product(`Lamp ${n}`)]),
    ...more,
  ]);
  const entries = [...pages.keys()].map((path) => `<url><loc>${path}</loc></url>`);
  const files = new Map([
    ["/sitemap.xml", `<urlset>${entries.join("")}</urlset>`],
    ["/robots.txt", robots],
  ]);
  let holds = () => false;
  let held = [];
  function answer({ url }, response) {
    if (holds(url)) return held.push([{ url }, response]);
    if (site.refuses(url)) return site.wall(response);
    const text = pages.get(url) ?? files.get(url);
    response.writeHead(text ? 200 : 404).end(text);
  }
  const site = await startSecureOrigin(answer);
  t.after(site.stop);
  site.size = pages.size;
  site.refuses = () => false;
  site.wall = WALLS["a status"];
  site.hold = (test) => {
    holds = test;
    const waiting = held;
    held = [];
    for (const exchange of waiting) answer(...exchange);
  };
  site.asked = () => site.requests.map(({ url }) => url);
  return site;
}

async function start(t, settings) {
  const sitetools = await startSitetools({ command: "dev", ready: false, ...settings });
  t.after(sitetools.stop);
  sitetools.call = async (tool, input) => {
    const headers = { "content-type": "application/json" };
    const options = { method: "POST", headers, body: JSON.stringify(input) };
    return (await fetch(`${sitetools.url}/_sitetools/tools/${tool}`, options)).json();
  };
  sitetools.state = async () => (await fetch(`${sitetools.url}/_sitetools/ready`)).json();
  sitetools.reaches = (what, test) =>
    until(async () => {
      const state = await sitetools.state();
      return test(state) && state;
    }, what);
  sitetools.says = (pattern) => until(() => pattern.test(sitetools.output()), `${pattern}`);
  return sitetools;
}

async function lastingStateDir(t) {
  const folder = await mkdtemp(join(tmpdir(), "sitetools-state-"));
  t.after(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

test("tools answer from the first pages, say so, and grow in the open lab", async (t) => {
  const site = await startSite(t);
  site.hold((path) => path === "/sitemap.xml");
  const dev = await start(t, { site: site.url, config: QUICK });
  const first = await dev.reaches("the first pages", ({ pages }) => pages === 2);
  assert.equal(first.ready, false);
  assert.equal((await fetch(`${dev.url}/_sitetools/ready`)).status, 503);

  const hits = await dev.call("search_site", { query: "brass" });
  assert.equal(hits.total, 2);
  assert.match(hits.partial, /only 2 pages of the site are indexed so far/);
  assert.match((await dev.call("read_page", { path: "/about" })).markdown, /family workshop/);
  assert.match((await dev.call("read_page", { path: "/about.md" })).markdown, /family workshop/);
  const unread = await dev.call("read_page", { path: "/notes/7" });
  assert.equal(unread.code, "not_ready");
  assert.match(unread.error, /so far, and path "\/notes\/7" is not among them/);
  assert.equal((await dev.call("list_products", {})).code, "not_ready");
  assert.match(await (await fetch(`${dev.url}/llms.txt`)).text(), /still being indexed/);
  await dev.says(/So far 2 pages; the crawl goes on/);
  assert.doesNotMatch(dev.output(), /Indexed/);

  const browser = await launchChromium();
  t.after(() => browser.close());
  const lab = await openPage(browser, `${dev.url}/webmcp-lab`);
  const shows = (text) =>
    lab.waitForFunction(
      (text) => document.body.textContent.includes(text),
      { timeout: 90_000 },
      text,
    );
  await shows("Indexing: 2 ");
  await shows("Live site: changes are real");
  await shows("search_site");

  site.hold((path) => path === "/notes/19");
  await shows("list_products");
  const most = await dev.reaches("all but one", ({ pages }) => pages === site.size - 1);
  assert.deepEqual(most.progress, { visited: site.size - 1, known: site.size });
  const lamps = await dev.call("list_products", {});
  assert.equal(lamps.total, 4);
  assert.match(lamps.partial, /only 25 pages/);

  site.hold(() => false);
  await shows(`Pages indexed: ${site.size}`);
  assert.equal((await dev.call("search_site", { query: "brass" })).partial, undefined);
  assert.equal((await dev.call("read_page", { path: "/notes/77" })).code, "not_found");
  const folder = (await readdir(dev.stateDir)).find((name) => name.startsWith("127"));
  await until(() => !existsSync(join(dev.stateDir, folder, "preview")), "the preview to go");
});

test("each kind of page comes early, and so does one that is asked about", async (t) => {
  const site = await startSite(t, { notes: 400 });
  site.hold((path) => path === "/sitemap.xml");
  const dev = await start(t, { site: site.url });
  await dev.says(/live site, so the crawl obeys robots.txt and makes at most 4 requests a second/);
  await fetch(`${dev.url}/_sitetools/tools.json?page=/notes/399`);
  await fetch(`${dev.url}/_sitetools/tools.json?page=/unlisted`);
  site.hold(() => false);
  const listed = () => site.asked().filter((path) => /^\/(notes|lamps)\//.test(path));
  await until(() => listed().length >= 8, "some listed pages");
  for (const path of ["/lamps/0", "/notes/256", "/notes/399"]) {
    assert(listed().slice(0, 8).includes(path), `${path} in ${listed()}`);
  }
  assert(!site.asked().includes("/unlisted"));
});

test("a stopped crawl is no index, resumes, and once whole is not repeated", async (t) => {
  const site = await startSite(t);
  const stateDir = await lastingStateDir(t);
  site.hold((path) => path === "/notes/19");
  const first = await start(t, { site: site.url, config: QUICK, stateDir });
  await first.reaches("all but one", ({ pages }) => pages === site.size - 1);
  await first.stop();

  site.requests.length = 0;
  const serve = await start(t, { command: "serve", site: site.url, stateDir });
  await until(() => site.asked().includes("/notes/19"), "the crawl to resume");
  assert.deepEqual(await serve.state(), { ready: false, pages: 0, crawled_at: null });
  assert.equal((await serve.call("search_site", { query: "brass" })).code, "not_ready");
  await serve.stop();

  const second = await start(t, { site: site.url, stateDir });
  const resumed = await second.reaches("the stored pages", ({ pages }) => pages > 0);
  assert.equal(resumed.ready, false);
  site.hold(() => false);
  assert.equal((await second.reaches("the end", ({ ready }) => ready)).pages, site.size);
  const notes = site.asked().filter((path) => path.startsWith("/notes/"));
  assert.deepEqual([...new Set(notes)], ["/notes/19"]);
  await second.says(/Indexed 26 pages/);
  await second.stop();

  // A crawl that is due goes before a push, so the push shows that none was.
  site.requests.length = 0;
  const token = "an-invented-token-0123456789";
  const config = `[server]\nrefresh_token = "${token}"`;
  const third = await start(t, { site: site.url, config, stateDir });
  await fetch(`${third.url}/_sitetools/refresh`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ paths: ["/about"] }),
  });
  await until(() => site.asked().includes("/about"), "the push");
  assert.deepEqual(site.asked(), ["/", "/about"]);
});

test("new settings apply to the pages so far, which are not asked for again", async (t) => {
  const site = await startSite(t);
  site.hold((path) => path === "/notes/19");
  const dev = await start(t, { site: site.url, config: QUICK });
  await dev.reaches("all but one", ({ pages }) => pages === site.size - 1);
  const found = async () => (await dev.call("search_site", { query: "workshop" })).total;
  assert.equal(await found(), 1);

  await writeFile(join(dev.folder, "../config.toml"), `${QUICK}\n[content]\ndrop = [".origins"]`);
  await dev.says(/reloaded the configuration/);
  await dev.reaches("the pages again", ({ pages }) => pages === site.size - 1);
  assert.equal(await found(), 0);
  site.hold(() => false);
  await dev.reaches("the end", ({ ready }) => ready);
  assert.equal(await found(), 0);
  assert.equal(site.asked().filter((path) => path === "/about").length, 1);
});

test("names that were learned from the first pages are not kept", async (t) => {
  const status = (n) => ["Open", "Closed", "Held"][n % 3];
  const filed = (n) => `2026-03-${10 + n}`;
  const ruling = (n) => {
    const facts = `<dl><dt>Status</dt><dd>${status(n)}</dd>
      <dt>Court</dt><dd>${["North", "South"][n % 2]}</dd>
      <dt>Filed</dt><dd>${filed(n)}</dd></dl>`;
    return html(`Ruling ${n}`, `<main><h1>Ruling ${n}</h1>${facts}<p>On matter ${n}.</p></main>`);
  };
  const row = (n) => `<tr><td><a href="/r/${n}">Ruling ${n}</a><td>${status(n)}<td>${filed(n)}`;
  const table = `<table><tr><th>Ruling<th>Status<th>Filed${numbers(16).map(row).join("")}</table>`;
  const listing = html("Rulings", `<main><h1>Rulings</h1>${table}</main>`);
  const more = [["/r", listing], ...numbers(16).map((n) => [`/r/${n}`, ruling(n)])];
  const site = await startSite(t, { notes: 0, lamps: 0, more });
  const lists = async ({ url }) => {
    const { tools } = await (await fetch(`${url}/_sitetools/tools.json`)).json();
    return tools.map(({ name }) => name).filter((name) => name.startsWith("list_"));
  };
  site.hold((path) => path === "/r");
  const dev = await start(t, { site: site.url, config: QUICK });
  await dev.reaches("all but the listing", ({ pages }) => pages === site.size - 1);
  assert.deepEqual(await lists(dev), ["list_items"]);
  site.hold(() => false);
  await dev.reaches("the end", ({ ready }) => ready);
  assert.deepEqual(await lists(dev), ["list_rulings"]);
});

test("a page that turns private leaves the pages so far", async (t) => {
  const site = await startSite(t);
  site.hold((path) => path === "/notes/7");
  const token = "an-invented-token-for-tests";
  const dev = await start(t, {
    site: site.url,
    config: `server.refresh_token = "${token}"\n${QUICK}`,
  });
  const hits = async (query) => (await dev.call("search_site", { query })).total;
  await until(async () => (await hits("workshop")) && hits("room"), "the first pages");
  await until(async () => (await dev.call("list_products", {})).total, "the first products");
  const wrong = await dev.call("list_products", { wattage: 40 });
  assert.match(wrong.error, /so far, so more values and filters may come/);

  site.refuses = (path) => path === "/about" || path === "/";
  assert.equal((await dev.call("read_page", { path: "/about" })).code, "not_found");
  await fetch(`${dev.url}/_sitetools/refresh`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: '{"paths": ["/"]}',
  });
  await until(async () => (await hits("workshop")) + (await hits("room")) === 0, "both to leave");
  assert.equal((await dev.state()).ready, false);
});

for (const [kind, wall] of Object.entries(WALLS)) {
  test(`a crawl that ${kind} shuts out halfway stops, and is not taken for whole`, async (t) => {
    const site = await startSite(t, { notes: 400 });
    site.wall = wall;
    let isWalled = true;
    site.refuses = () => isWalled && site.requests.length > 12;
    const dev = await start(t, { site: site.url, config: QUICK });
    await dev.says(/the site refuses the crawler; let the user agent `sitetools` through/);
    const state = await dev.reaches("the problem", ({ problem }) => problem);
    assert.equal(state.ready, false);
    assert.match(state.problem, /refuses the crawler/);
    isWalled = false;
    assert.equal((await dev.reaches("the end", ({ ready }) => ready)).pages, site.size);
    assert.equal((await dev.call("search_site", { query: "checking" })).total, 0);
  });
}

test("a site that lets no crawler in is explained", async (t) => {
  const walled = await startSite(t);
  walled.refuses = () => true;
  const refused = await start(t, { site: walled.url });
  await refused.says(/answers 403 Forbidden to sitetools; if a firewall or bot protection/);

  const closed = await startSite(t, { robots: "User-agent: *\nDisallow: /" });
  const disallowed = await start(t, { site: closed.url });
  await disallowed.says(/disallows the home page; .*`User-agent: sitetools` and `Allow: \/`/);
  assert.deepEqual(closed.asked(), ["/", "/robots.txt", "/sitemap.xml"]);

  const slow = await startSite(t, { robots: "User-agent: *\nCrawl-delay: 10" });
  await (await start(t, { site: slow.url })).says(/robots.txt asks for 10s between requests/);
});

test("an address may lack its scheme, have a path, or lead to HTTPS", async (t) => {
  const site = await startSite(t, { notes: 1, lamps: 0 });
  const plain = await startOrigin(({ url }, response) => {
    response.writeHead(301, { location: site.url + url }).end();
  });
  t.after(plain.stop);
  const plainHost = new URL(plain.url).host;
  for (const typed of [site.host, plainHost, `http://${plainHost}`]) {
    const dev = await start(t, { site: `${typed}/notes/0?from=mail`, config: QUICK, ready: true });
    assert(dev.output().includes(`The site is at ${site.url}\n`), dev.output());
    assert(dev.output().includes(`${dev.url}/webmcp-lab#/notes/0?from=mail\n`), dev.output());
    assert.equal((await dev.state()).pages, site.size);
  }
});

test("a redirect to another host is told, and not followed", async (t) => {
  const other = await startOrigin((_, response) => response.end());
  t.after(other.stop);
  const moved = await startSecureOrigin(({ url }, response) => {
    response.writeHead(301, { location: other.url + url }).end();
  });
  t.after(moved.stop);
  const dev = await start(t, { site: moved.url, config: QUICK, ready: true });
  assert(dev.output().includes(`run \`sitetools dev ${other.url}\``), dev.output());
  assert.deepEqual(other.requests, []);
});

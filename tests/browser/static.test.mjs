// What only a build has to cope with: policies without a server, the passing of time, and the next
// build.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  assertFailure,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  html,
  inBrowser,
  inEachMode,
  launchChromium,
  waitForTool,
} from "./support/index.mjs";
import { startBuilt } from "./support/static.mjs";

const page = (title, head) =>
  html(title, `<main><h1>${title}</h1><p>Otters are swimming.</p></main>`, head);
const policy = (content) => `<meta http-equiv="Content-Security-Policy" content="${content}">`;
const posting = {
  "@context": "https://schema.org",
  "@type": "JobPosting",
  title: "Keeper",
  validThrough: "2098-01-01",
};
const policies = {
  "self.html": "default-src 'self'; require-trusted-types-for 'script'",
  "none.html": "default-src 'none'; img-src 'self'",
  "nonce.html": "script-src 'nonce-abc123' 'strict-dynamic'",
  "hash.html": `script-src 'sha256-${"A".repeat(43)}=' 'strict-dynamic'; require-trusted-types-for 'script'`,
};
const files = {
  "index.html": page("Home"),
  "job.html": page(
    "Keeper",
    `<script type="application/ld+json">${JSON.stringify(posting)}</script>`,
  ),
  ...Object.fromEntries(
    Object.entries(policies).map(([name, content]) => [name, page("Strict", policy(content))]),
  ),
};

const [site, early] = [{}, {}];
before(async () => {
  Object.assign(site, await startBuilt({ files }));
  const own =
    '<script>document.modelContext.registerTool({ name: "own", description: "Own.", execute: () => 1 })</script>';
  Object.assign(
    early,
    await startBuilt({
      files: { "index.html": page("Home", own) },
      config: 'browser.polyfill = "early"',
      basePath: "/",
    }),
  );
});
after(() => Promise.all([site.stop?.(), early.stop?.()]));

inEachMode(site, (open) => {
  for (const [name, content] of Object.entries(policies)) {
    test(`a word that needs the stemmer is found under ${content}`, async (t) => {
      const tab = await open(t, `/${name}`);
      const { total, relaxed } = await callTool(tab, "search_site", { query: "swims" });
      assert.deepEqual({ total, relaxed }, { total: 6, relaxed: undefined });
    });
  }
});

inBrowser(
  "with the polyfill early",
  () => launchChromium({ native: false }),
  early,
  (open) => {
    test("the page's own script finds the API", async (t) => {
      const tab = await open(t, "/");
      await waitForTool(tab, "own");
      assert.equal((await callTool(tab, "search_site", { query: "otter" })).total, 1);
    });
  },
);

inBrowser("over time", launchChromium, site, (open) => {
  test("a job expires by the clock of the call, not of the build", async (t) => {
    const tab = await open(t, "/job.html");
    assert.equal((await callTool(tab, "list_jobs")).total, 1);
    await tab.evaluate(() => {
      Date.now = () => Date.UTC(2099, 0);
    });
    assert.equal((await callTool(tab, "list_jobs")).total, 0);
    assert.equal((await callTool(tab, "current_job")).item.expired, true);
  });

  test("the tools follow pushState, and nothing is ever sent", async (t) => {
    const tab = await open(t, "/");
    const methods = new Set();
    tab.on("request", (request) => methods.add(request.method()));
    await waitForTool(tab, "list_jobs");
    await tab.evaluate(() => history.pushState(null, "", "job"));
    await waitForTool(tab, "current_job");
    assert.match((await callTool(tab, "current_page")).markdown, /Otters/);
    const { answer } = await callUntilDialog(tab, "open_page", { path: "/elsewhere" });
    assertFailure(await answer("decline"), "declined");
    assert.deepEqual([...methods], ["GET"]);
  });

  test("a tab that outlives its build goes on with the next", async (t) => {
    const tab = await open(t, "/");
    await waitForTool(tab, "search_site");
    await site.rebuild({ "new.html": html("News", "<main><p>Herons have come.</p></main>") });
    await tab.setCacheEnabled(false);
    assert.equal(
      (await callTool(tab, "search_site", { query: "heron" })).items[0].path,
      "/sub/path/new.html",
    );
    forgiveFailedRequests(tab);
  });

  test("missing files make a call unavailable until they are back", async (t) => {
    const tab = await open(t, "/");
    await tab.setCacheEnabled(false);
    await waitForTool(tab, "search_site");
    const data = join(
      site.out,
      "_sitetools",
      JSON.parse(readFileSync(join(site.out, "_sitetools/tools.json"))).files.folder,
    );
    await rename(data, `${data}-away`);
    assertFailure(await callTool(tab, "list_jobs"), "unavailable");
    await rename(`${data}-away`, data);
    assert.equal((await callTool(tab, "list_jobs")).total, 1);
    forgiveFailedRequests(tab);
  });
});

// What the lab keeps, and what it says when the server has a problem.
import assert from "node:assert/strict";
import { appendFile, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  html,
  launchChromium,
  sharingBrowser,
  startOrigin,
  startSitetools,
} from "./support/index.mjs";
import { casesWith, nextSave, openLab, press, shows, textOf } from "./support/lab.mjs";

const files = { "index.html": html("Home", "<p>Welcome to the pottery.</p>") };

async function start(t, settings) {
  const server = await startSitetools({ command: "dev", ...settings });
  t.after(server.stop);
  return server;
}

/** A site and a state folder that outlive a server. */
async function lastingSite(t, page = files["index.html"]) {
  const site = await mkdtemp(join(tmpdir(), "sitetools-"));
  t.after(() => rm(site, { recursive: true, force: true, maxRetries: 5 }));
  await writeFile(join(site, "index.html"), page);
  return { site, stateDir: join(site, ".state") };
}

const configOf = (server) => join(dirname(server.folder), "config.toml");
const textsOf = (page, selector) =>
  page.$$eval(selector, (found) => found.map((each) => each.textContent));
const search = (server, query) =>
  fetch(`${server.url}/_sitetools/tools/search_site`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query }),
  });

sharingBrowser("the lab", launchChromium, (browser) => {
  test("has the last 100 calls, with dates, after a restart and an edit", async (t) => {
    const lasting = await lastingSite(t);
    const first = await start(t, lasting);
    await search(first, "before the restart");
    await shows(await openLab(t, browser(), first), "#calls", "before the restart");
    await first.stop();

    // Earlier calls are in a file that was rotated. They are long, and one line is damaged.
    const [name] = (await readdir(lasting.stateDir)).filter((name) => !name.startsWith("."));
    const older = join(lasting.stateDir, name, "calls.1.jsonl");
    const line = (number) =>
      JSON.stringify({
        version: 1,
        at: "2020-02-15T12:00:00Z",
        tool: `old_${number}`,
        source: "page",
        outcome: "ok",
        ms: 1,
        bytes: 1,
        arguments: { text: "é ".repeat(400) },
      });
    await writeFile(older, Array.from({ length: 150 }, (_, at) => line(at)).join("\n"));
    await appendFile(older, '\n{"cut');

    const second = await start(t, { ...lasting, config: "" });
    const page = await openLab(t, browser(), second);
    await shows(page, "#calls", "before the restart");
    const tools = await textsOf(page, "#calls td b");
    assert.deepEqual([tools.length, tools[1], tools[99]], [100, "old_149", "old_51"]);
    assert.match((await textsOf(page, "#calls time"))[1], /^2020-02-1[56] \d\d:\d\d:\d\d$/);

    await writeFile(configOf(second), 'site.name = "Renamed"');
    await shows(page, "header .name", "Renamed");
    await search(second, "after the edit");
    await shows(page, "#calls tbody tr", "after the edit");
    assert.match(await textOf(page, "#calls tbody tr:nth-child(2)"), /before the restart/);
  });

  test("says why a configuration is rejected, until it is mended", async (t) => {
    const server = await start(t, { files, config: "" });
    const page = await openLab(t, browser(), server);
    await writeFile(configOf(server), "[site]\nexclde = []");
    await shows(page, "#problems", "unknown key `exclde`");
    assert.match(await textOf(page, "#problems b"), /the old one stays in use/);
    await writeFile(configOf(server), '[server]\nrefresh_token = "invented-secret');
    await shows(page, "#problems", "invalid basic string");
    assert.doesNotMatch(await textOf(page, "#problems"), /invented-secret/);
    await writeFile(configOf(server), "");
    await page.waitForSelector("#problems p", { hidden: true });
  });

  test("says that the folder is gone, until it is back", async (t) => {
    const server = await start(t, { files });
    const page = await openLab(t, browser(), server);
    await shows(page, "header", "Pages indexed: 1");
    await rename(server.folder, `${server.folder}-away`);
    await shows(page, "#problems", "the folder cannot be read");
    assert.match(await textOf(page, "#problems b"), /may be out of date/);
    await rename(`${server.folder}-away`, server.folder);
    await page.waitForSelector("#problems p", { hidden: true });
  });

  test("says why a first crawl fails, and not that it is indexing", async (t) => {
    let isBroken = true;
    const origin = await startOrigin(({ url }, response) => {
      const otherStatus = isBroken && url === "/robots.txt" ? 500 : 404;
      response.writeHead(url === "/" ? 200 : otherStatus, { "content-type": "text/html" });
      response.end(files["index.html"]);
    });
    t.after(origin.stop);
    const page = await openLab(t, browser(), await start(t, { site: origin.url, ready: false }));
    await shows(page, "#problems", "robots.txt cannot be read");
    assert.match(await textOf(page, "#problems"), /500/);
    assert.doesNotMatch(await textOf(page, "body"), /being indexed/);
    isBroken = false;
    await shows(page, "header", "Pages indexed: 1");
    assert.equal(await textOf(page, "#problems"), "");
  });

  test("lists all pages that are left out for a reason, fetched or not", async (t) => {
    const numbered = (folder, length) =>
      Array.from({ length }, (_, at) => `/${folder}/${1000 + at}`);
    const excluded = numbered("private", 250);
    const missing = numbered("gone", 5);
    const links = [...excluded, ...missing].map((path) => `<a href="${path}">Page</a>`);
    const origin = await startOrigin(({ url }, response) => {
      response.writeHead(url === "/" ? 200 : 404, { "content-type": "text/html" });
      response.end(html("Home", `<p>Welcome.</p>${url === "/" ? links.join(" ") : ""}`));
    });
    t.after(origin.stop);
    const server = await start(t, { site: origin.url, config: 'site.exclude = ["/private/**"]' });
    const page = await openLab(t, browser(), server);
    await page.click("#crawl-tab");

    const unasked = '#crawl [aria-label="excluded by site.exclude"]';
    await press(page, unasked, "Show all 250");
    await press(page, unasked, "Show the other 50");
    await page.waitForSelector(`${unasked} button`, { hidden: true });
    assert.deepEqual(await textsOf(page, `${unasked} li`), excluded);
    const fetched = '#crawl [aria-label="not found"]';
    await press(page, fetched, "Show all 5");
    await page.waitForSelector(`${fetched} button`, { hidden: true });
    assert.deepEqual(await textsOf(page, `${fetched} li`), missing);
  });

  test("keeps cases when the site clears its storage, and those from the browser", async (t) => {
    const clearing = html("Home", "<p>Hello.</p><script>localStorage.clear()</script>");
    const lasting = await lastingSite(t, clearing);
    const first = await start(t, lasting);
    const page = await openLab(t, browser(), first, "current_page", () => {
      const earlier = '[{"name": "From an earlier release"}]';
      if (window === top) localStorage.setItem("sitetools-lab-cases", earlier);
    });
    await casesWith(page, "From an earlier release");
    await press(page, "#tools", "Run");
    await press(page, "#result", "Save as eval case");
    const saved = nextSave(page);
    await page.keyboard.type("Where am I?\n");
    await saved;
    await page.frames()[1].evaluate(() => localStorage.clear());

    const names = async (page) => (await casesWith(page, "Where am I?")).map(({ name }) => name);
    const both = ["From an earlier release", "Where am I?"];
    await page.reload();
    assert.deepEqual(await names(page), both);
    await first.stop();
    assert.deepEqual(await names(await openLab(t, browser(), await start(t, lasting))), both);
  });
});

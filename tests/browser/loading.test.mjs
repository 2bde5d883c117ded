import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  callTool,
  callUntilDialog,
  html,
  inBrowser,
  inEachMode,
  launchChromium,
  sharedSite,
  waitForTool,
} from "./support/index.mjs";

const home = html(
  "Home",
  '<main><h1>Home</h1><form action="/"><input type="search" name="q"></form>' +
    '<form method="post"><input name="text"><button>Comment</button></form></main>',
);
const withoutNative = () => launchChromium({ native: false });

describe("by default", () => {
  const site = sharedSite({ routes: { "/": home } });
  inEachMode(site, (open, { native }) => {
    const budget = native ? 5000 : 8500;
    test(`at most ${budget} gzipped bytes load before a call, blocking and shifting nothing`, async (t) => {
      const page = await open(t, "/");
      await waitForTool(page, "search_form");
      const { resources, shifts } = await page.evaluate(() => {
        const observer = new PerformanceObserver(() => {});
        observer.observe({ type: "layout-shift", buffered: true });
        const ours = performance
          .getEntriesByType("resource")
          .filter(({ name }) => name.includes("/_sitetools/"));
        return {
          resources: ours.map((entry) => entry.toJSON()),
          shifts: observer.takeRecords().length,
        };
      });
      assert.equal(shifts, 0);
      assert.ok(resources.every((entry) => entry.renderBlockingStatus === "non-blocking"));
      const scripts = resources
        .map(({ name }) => name)
        .filter((name) => !name.includes("tools.json"));
      assert.deepEqual(
        scripts.map((name) => name.split("/").at(-1)),
        native ? ["runtime.js"] : ["runtime.js", "polyfill.js"],
      );
      let bytes = 0;
      for (const script of scripts)
        bytes += gzipSync(await (await fetch(script)).arrayBuffer(), { level: 9 }).length;
      t.diagnostic(`${bytes} bytes`);
      assert.ok(bytes <= budget, `${bytes} bytes`);
    });
  });
});

describe("with the polyfill off", () => {
  const site = sharedSite({ routes: { "/": home }, config: 'browser.polyfill = "off"' });
  inBrowser("in a browser without the API", withoutNative, site, (open) => {
    test("the page gets none, and client.js says so", async (t) => {
      const page = await open(t, "/");
      const outcome = await page.evaluate(async () => {
        const { registerTool } = await import("/_sitetools/client.js");
        return [
          await registerTool({ name: "a", description: "A.", execute() {} }),
          "modelContext" in document,
        ];
      });
      assert.deepEqual(outcome, [false, false]);
    });
  });
});

describe("with the polyfill early, under a base path", () => {
  const inline = `<script>document.modelContext.registerTool({ name: "search_site", description: "Own.", execute: () => ({ own: true }) })</script>`;
  const config = 'browser.polyfill = "early"\nsite.base_path = "/shop/"';
  const site = sharedSite({
    routes: { "/shop/": html("Shop", `${inline}<main>Shop</main>`) },
    config,
    basePath: "/shop/",
  });
  inBrowser("in a browser without the API", withoutNative, site, (open) => {
    test("an inline script finds the API and keeps its name", async (t) => {
      const page = await open(t, "/shop/");
      assert.equal((await callTool(page, "read_page", { path: "/shop/" })).title, "Shop");
      assert.equal((await callTool(page, "current_page")).markdown, "Shop");
      assert.deepEqual(await callTool(page, "search_site"), { own: true });
    });
  });
});

describe("under script-src 'self' with Trusted Types", () => {
  const results = `<main onclick="x()"><p style="color:red">Found</p><p style="display:none">no</p><img src="/a.png" alt=""></main>`;
  const site = sharedSite({
    routes: {
      "/": html(
        "Home",
        '<main>Home<form action="/results"><input name="q"></form><form id="f"><input name="a"></form></main>',
      ),
      "/results": html(
        "Results",
        results,
        '<base href="/other/"><style>p{}</style><script>x()</script>',
      ),
      "/tool.js": "export default () => ({ ran: true });",
    },
    headers: {
      "content-security-policy":
        "default-src 'self'; base-uri 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    },
    config: `
      tool = [{ name = "run", description = "Runs.", module = "/tool.js" }]
      form = [{ name = "fill", description = "Fills.", selector = "#f" }]`,
  });
  inEachMode(site, (open) => {
    test("every kind of tool works with no violation", async (t) => {
      const page = await open(t, "/");
      assert.equal((await callTool(page, "search_site", { query: "home" })).total, 1);
      assert.equal((await callTool(page, "current_page")).markdown, "Home");
      assert.equal((await callTool(page, "search_form", { q: "a" })).markdown, "Found");
      assert.deepEqual(await callTool(page, "fill", { a: "1" }), { status: "awaiting_user" });
      const { dialog, answer } = await callUntilDialog(page, "run");
      assert.equal(await dialog.evaluate((node) => getComputedStyle(node).borderRadius), "12px");
      assert.deepEqual(await answer("allow"), { ran: true });
    });
  });
});

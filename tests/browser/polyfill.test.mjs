// One set of expectations, held against Chromium's own WebMCP and against the polyfill in Chromium
// and Firefox. A case's `run` is evaluated in the page. Its `native` is there only where
// docs/polyfill.md names a difference.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import { filling } from "./polyfill/filling.mjs";
import { forms } from "./polyfill/forms.mjs";
import { frames } from "./polyfill/frames.mjs";
import { imperative } from "./polyfill/imperative.mjs";
import { makeKit } from "./polyfill/kit.mjs";
import { submitting } from "./polyfill/submitting.mjs";
import {
  html,
  launchChromium,
  launchFirefox,
  openPage,
  startOrigin,
  startSitetools,
} from "./support/index.mjs";

/** What Chromium 156 derives from each piece of markup. */
const recorded = JSON.parse(
  await readFile(new URL("fixtures/forms.json", import.meta.url), "utf8"),
);

const SCRIPT = '<script nonce="k1" src="/_sitetools/polyfill.js"></script>';
const POLICY =
  "default-src 'none'; script-src 'nonce-k1'; frame-src *; img-src *; require-trusted-types-for 'script'";

/**
 * Warnings of the browser's own about a malformed value, or about `allow="tools"` where it has no
 * WebMCP.
 */
const PROVOKED = /^The specified value|\btools\W+$/;

const browsers = [
  { name: "native", launch: () => launchChromium({ native: true }) },
  { name: "polyfill in Chromium", launch: () => launchChromium({ native: false }) },
  { name: "polyfill in Firefox", launch: launchFirefox },
];

let sitetools;
let site;

// The pages come from a site of their own, so that the polyfill runs alone, without the runtime and
// its tools.
before(async () => {
  sitetools = await startSitetools({ files: { "index.html": html("Home", "") }, ready: false });
  site = await startOrigin(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    if (pathname.startsWith("/_sitetools/")) {
      const script = await fetch(sitetools.url + pathname);
      response.writeHead(script.status, { "content-type": script.headers.get("content-type") });
      return response.end(await script.text());
    }
    response.setHeader("content-type", "text/html; charset=utf-8");
    if (pathname !== "/lax") response.setHeader("content-security-policy", POLICY);
    const { head = "", body = "" } = Object.fromEntries(searchParams);
    response.end(`<!doctype html><title>Case</title>${head}${SCRIPT}<body>${body}`);
  });
});

after(() => {
  site?.stop();
  return sitetools?.stop();
});

const address = (body = "", path = "/") => `${site.url}${path}?${new URLSearchParams({ body })}`;

for (const { name, launch } of browsers) {
  describe(name, () => {
    const isNative = name === "native";
    let browser;
    let page;
    // As text, because a strict policy forbids the page to turn text into a function.
    const inPage = async (run, data) => {
      const call = `(${run})((${makeKit})(${isNative}), ${JSON.stringify(data)})`;
      return JSON.parse(
        await page.evaluate(`"use strict"; (async () => JSON.stringify(await ${call}))()`),
      );
    };

    before(async () => {
      browser = await launch();
      page = await openPage(browser, address());
    });
    after(() => browser?.close());

    for (const [title, { body, run, expected, native = expected }] of Object.entries({
      ...imperative,
      ...frames,
      ...forms,
      ...filling,
      ...submitting,
    })) {
      test(title, { timeout: 30_000 }, async () => {
        await page.goto(address(body));
        page.problems.length = 0;
        assert.deepEqual(await inPage(run), isNative ? native : expected);
        const problems = page.problems.filter((problem) => !PROVOKED.test(problem));
        if (!isNative) assert.deepEqual(problems, []);
      });
    }

    test("the 90 recorded forms give the recorded tools, key order included", {
      timeout: 180_000,
    }, async () => {
      assert.equal(recorded.length, 90);
      await page.goto(address("", "/lax"));
      const found = await inPage(async ({ settle, context }, cases) => {
        const found = [];
        for (const { html } of cases) {
          document.body.replaceChildren();
          await settle();
          // Parses as a page does, but in one go: between two tasks Chromium can catch a select
          // without its options.
          document.write(`<!doctype html><title>Case</title><body>${html}`);
          document.close();
          await settle();
          const tools = (await context.getTools()).map(
            ({ name, title, description, inputSchema }) =>
              JSON.stringify({ name, title: title || undefined, description, inputSchema }),
          );
          found.push(tools.join() || "null");
        }
        return found;
      }, recorded);
      const differing = recorded.flatMap(({ id, tool }, i) =>
        found[i] === JSON.stringify(tool) ? [] : [id, found[i]],
      );
      assert.deepEqual(differing, []);
    });

    test("the polyfill leaves a browser with the older API alone", async () => {
      const older = encodeURIComponent('<script nonce="k1">navigator.modelContext = {}</script>');
      await page.goto(`${address()}&head=${older}`);
      assert.equal(await page.evaluate(() => "modelContext" in document), isNative);
    });

    test("a second copy of the script, or one beside the browser's API, changes nothing", async () => {
      const remember =
        '<script nonce="k1">first = [document.modelContext, Element.prototype.attachShadow]</script>';
      await page.goto(address(remember + SCRIPT));
      const found = await inPage(({ context }) => [
        window.first[0] === context && window.first[1] === Element.prototype.attachShadow,
        `${context.getTools}`.includes("[native code]"),
      ]);
      assert.deepEqual(found, [true, isNative]);
    });

    test("the code for forms is fetched when there is one, and the code that runs it by the first call", async () => {
      const fetched = () =>
        site.requests.splice(0).flatMap(({ url }) => url.match(/polyfill-\w+/) ?? []);
      fetched();
      await page.goto(address("<form></form>"));
      await inPage(async ({ register, call }) => [await register("t"), await call("t")]);
      assert.deepEqual(fetched(), []);
      await page.goto(
        address('<form toolname="t" tooldescription="d" toolautosubmit method="dialog"></form>'),
      );
      assert.deepEqual(await inPage(({ names }) => names()), ["t"]);
      assert.deepEqual(fetched(), isNative ? [] : ["polyfill-forms"]);
      await inPage(({ call }) => call("t"));
      assert.deepEqual(fetched(), isNative ? [] : ["polyfill-call"]);
    });

    test("a person's click completes a waiting call, and a failed attempt ends one", async () => {
      await page.goto(
        address(
          '<form toolname="t" tooldescription="d"><input name="a" required><button>Go</button>',
        ),
      );
      for (const [input, outcome] of [
        [{}, "UnknownError"],
        [{ a: "x" }, "a=x"],
      ]) {
        await inPage(async ({ answerWithData, begin }) => {
          answerWithData();
          window.waiting = await begin("t");
          return true;
        });
        if (input.a) await page.type("input", input.a);
        await page.click("button");
        assert.equal(await inPage(() => window.waiting.result), outcome);
      }
    });

    test("a callback has no user activation", async () => {
      const script = `<script nonce="k1">active = (async (context) => {
        await context.registerTool({ name: "t", description: "d", execute: () => navigator.userActivation.isActive });
        return context.executeTool((await context.getTools())[0]);
      })(document.modelContext).then((active) => console.log("active", active))</script>`;
      // In a new tab and through the console, because whatever a test evaluates counts as a
      // gesture.
      const fresh = await browser.newPage();
      const logged = new Promise((resolve) => fresh.once("console", resolve));
      await fresh.goto(address(script));
      assert.equal((await logged).text(), "active false");
      await fresh.close();
    });

    // Puppeteer does not follow Firefox into its back/forward cache.
    if (name.includes("Firefox")) return;

    test("tools and forms survive the back/forward cache, except those aborted on pagehide", async () => {
      await page.goto(address('<form toolname="form" tooldescription="d" toolautosubmit></form>'));
      await inPage(async ({ register, find, answerWithData }) => {
        const leaving = new AbortController();
        addEventListener("pagehide", () => leaving.abort());
        answerWithData();
        await Promise.all([
          register("kept", () => "ran"),
          register("aborted", undefined, leaving),
          find("form"),
        ]);
        return true;
      });
      await page.goto(address("elsewhere"));
      await page.goBack();
      const found = await inPage(async ({ names, call }) => [
        await names(),
        await call("kept"),
        await call("form"),
      ]);
      assert.deepEqual(found, [["form", "kept"], "ran", ""]);
    });
  });
}

// The dialog itself: what it shows, and what counts as an answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { rowsOf } from "./support/cart.mjs";
import {
  assertFailure,
  callTool,
  callUntilDialog,
  DIALOG,
  html,
  inEachMode,
  sharedSite,
  waitForTool,
} from "./support/index.mjs";

const listing = `<main><h1>Jobs</h1><h2><a href="/jobs/head-cook">Head cook</a></h2>
  <h2><a href="/users/7">Someone</a></h2><button popovertarget="menu">Menu</button>
  <div id="menu" popover>Choices</div></main>`;
const site = sharedSite({
  routes: {
    "/": html("Jobs", listing),
    "/de": html("Stellen", listing).replace('lang="en"', 'lang="de-AT"'),
    "/cy": html("Swyddi", listing).replace('lang="en"', 'lang="cy"'),
    "/jobs/head-cook": html("Job", "<main><h1>Head cook at the harbour</h1></main>"),
    "/api/saved/*": "",
  },
  config: `[[tool]]
    name = "save_job"
    description = "Add a job to your list."
    fetch = { method = "POST", path = "/api/saved/{slug}" }
    input.type = "object"
    input.properties.slug = { type = "string", title = "Job" }
    input.properties.sendAlerts = { type = "boolean" }
    input.properties.note = { type = "string" }`,
});

const job = { slug: "head-cook" };
const textOf = (dialog, selector) => dialog.$eval(selector, (node) => node.textContent);
const enabledAllow = async (page) =>
  (await page.$(DIALOG)).waitForSelector("[value=allow]:enabled");

inEachMode(site, (open) => {
  test("it leads with what the tool does and to what, and ends with the request", async (t) => {
    const page = await open(t, "/");
    const { dialog, answer } = await callUntilDialog(page, "save_job", {
      ...job,
      sendAlerts: true,
      note: null,
    });
    assert.deepEqual(await rowsOf(dialog), { Job: "Head cook\n(head-cook)", "Send alerts": "Yes" });
    const text = await dialog.evaluate((node) => node.textContent);
    assert.match(text, /Add a job to your list\..*Head cook.*POST \/api\/saved\/head-cook/s);
    await answer("decline");

    // The same number under another folder is another thing.
    const numbered = await callUntilDialog(page, "save_job", { slug: "7" });
    assert.deepEqual(await rowsOf(numbered.dialog), { Job: "7" });
    await numbered.answer("decline");

    await page.goto(`${site.url}/jobs/head-cook`);
    const own = await callUntilDialog(page, "save_job", job);
    assert.match((await rowsOf(own.dialog)).Job, /^Head cook at the harbour/);
    await own.answer("decline");
  });

  test("it speaks the page's language, and else English", async (t) => {
    for (const [path, language, caption] of [
      ["/de", "de", "Erlauben"],
      ["/cy", "en", "Allow"],
    ]) {
      const { dialog, answer } = await callUntilDialog(await open(t, path), "save_job", job);
      assert.equal(await dialog.evaluate((node) => node.lang), language);
      assert.equal(await textOf(dialog, "[value=allow]"), caption);
      await answer("decline");
    }
  });

  test("axe-core finds nothing in it, light or dark, short or scrolling", async (t) => {
    const page = await open(t, "/");
    await page.evaluate(axe.source);
    for (const [value, note] of [
      ["light", "short"],
      ["dark", "long ".repeat(900)],
    ]) {
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      const { dialog, answer } = await callUntilDialog(page, "save_job", { ...job, note });
      await dialog.waitForSelector("[value=allow]:enabled");
      const found = await page.evaluate(() => window.axe.run("[data-sitetools-dialog]"));
      assert.deepEqual(found.violations, []);
      assert.ok(found.passes.some(({ id }) => id === "aria-dialog-name"));
      await answer("decline");
    }
  });

  test("a press that comes as it opens is no answer, even if it ends later", async (t) => {
    const page = await open(t, "/");
    const saved = site.watch("/api/");
    const first = await callUntilDialog(page, "save_job", job);
    const { x, y } = await (await first.dialog.$("[value=allow]")).clickablePoint();
    await page.keyboard.press("Escape");
    await first.result;

    // Stop the page's frames, so that however slow this machine is, the press comes first.
    await page.evaluate(() => {
      const original = requestAnimationFrame;
      window.requestAnimationFrame = (callback) => {
        window.drawFrame = () => original(callback);
      };
    });
    const result = callTool(page, "save_job", job);
    await page.waitForFunction(() => window.drawFrame, { polling: 5 });
    await page.mouse.click(x, y);
    await page.mouse.down();
    await page.evaluate(() => window.drawFrame());
    await enabledAllow(page);
    await page.mouse.up();
    await page.keyboard.press("Escape");
    assertFailure(await result, "declined");
    assert.deepEqual(saved(), []);
  });

  test("calls that ask at once are shown in turn, and a held Escape declines one", async (t) => {
    const page = await open(t, "/");
    await waitForTool(page, "save_job");
    const results = page.evaluate(async () => {
      const { modelContext } = document;
      const tool = (await modelContext.getTools()).find(({ name }) => name === "save_job");
      const calls = ["a", "b", "c"].map((slug) => modelContext.executeTool(tool, { slug }));
      return (await Promise.all(calls)).map((text) => JSON.parse(text).code ?? "done");
    });
    const seen = [];
    async function nextShown() {
      const slug = await page.waitForFunction(
        (seen) => {
          const host = document.querySelector("[data-sitetools-dialog]");
          const text = host?.shadowRoot.querySelector("dd").textContent;
          return !seen.includes(text) && text;
        },
        {},
        seen,
      );
      seen.push(await slug.jsonValue());
      assert.equal((await page.$$("[data-sitetools-dialog]")).length, 1);
    }
    await nextShown();
    await page.keyboard.down("Escape");
    await nextShown();
    await page.keyboard.down("Escape");
    await page.keyboard.up("Escape");
    await (await enabledAllow(page)).click();
    await nextShown();
    await page.keyboard.press("Escape");
    const expected = ["a", "b", "c"].map((slug) => (slug === seen[1] ? "done" : "declined"));
    assert.deepEqual(await results, expected);
  });

  test("going back cancels the call, and an anchor does not", async (t) => {
    const page = await open(t, "/");
    await page.evaluate(() => history.pushState(null, "", "/next"));
    const { result } = await callUntilDialog(page, "save_job", job);
    await page.evaluate(() => history.replaceState(null, "", "#part"));
    assert.ok(await page.$(DIALOG));
    await page.evaluate(() => history.back());
    assertFailure(await result, "declined", /left the page/);
    assert.equal(await page.$(DIALOG), null);
  });

  test("a double click on Allow stops at the dialog, and a popover is open again", async (t) => {
    const page = await open(t, "/");
    await page.click("[popovertarget]");
    await page.evaluate(() => addEventListener("click", () => console.error("the page's click")));
    const { dialog, result } = await callUntilDialog(page, "save_job", job);
    await (await dialog.waitForSelector("[value=allow]:enabled")).click();
    assert.deepEqual(await result, { status: 200 });
    assert.ok(await page.$("#menu:popover-open"));
    const again = await callUntilDialog(page, "save_job", job);
    await (await again.dialog.waitForSelector("[value=allow]:enabled")).click({ count: 2 });
    assert.deepEqual(await again.result, { status: 200 });
  });
});

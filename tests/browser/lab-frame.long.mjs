// The lab's frame and its Tools panel: calls that are cut short, the Back button, and the layout.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  DIALOG,
  html,
  launchChromium,
  modes,
  sharingBrowser,
  startOrigin,
  startSitetools,
  until,
} from "./support/index.mjs";
import { choose, goTo, isAt, openLab, press, shows, textOf } from "./support/lab.mjs";

const OWN_TOOLS = `while (!document.modelContext) await new Promise(requestAnimationFrame);
  const inputSchema = { type: "object", properties: { text: { type: "string" } } };
  const tool = (name, execute) =>
    document.modelContext.registerTool({ name, description: name, inputSchema, execute });
  top.calls = 0;
  tool("hang", () => { top.calls += 1; return new Promise(() => {}); });
  tool("count", () => ({ calls: ++top.calls }));
  tool("leave", () => { location.href = "/a"; return { went: "there" }; });`;
const FORM = `<form toolname="find" tooldescription="Find" toolautosubmit action="/b">
  <input name="q"><button>Find</button></form>`;
const JOB = {
  "@context": "https://schema.org",
  "@type": "JobPosting",
  title: "Potter",
  datePosted: "2026-01-05",
  hiringOrganization: { name: "The Kiln" },
  jobLocation: { address: { addressLocality: "Leeds", addressCountry: "GB" } },
  baseSalary: { currency: "GBP", value: { value: 95000, unitText: "YEAR" } },
};
const CONFIG = `[[tool]]
name = "save_job"
description = "Save a job."
fetch = { method = "POST", path = "/saved" }`;
const pages = {
  "/job": html(
    "Potter",
    "<h1>Potter</h1><p>Throw pots.</p>",
    `<script type="application/ld+json">${JSON.stringify(JOB)}</script>`,
  ),
  "/": html(
    "Home",
    `<p>Home. <a href="/job">A job</a></p>${FORM}<script type="module" src="/own.js"></script>`,
  ),
  "/a": html("A", '<p>Page A. <a href="/b">B</a></p>'),
  "/b": html("B", "<p>Page B.</p>"),
  "/moved": html("Moved", `<p>Moved.</p><button onclick="location.replace('/b')">Go on</button>`),
};
const origin = await startOrigin(({ url }, response) => {
  const page = pages[url.split("?")[0]];
  if (url === "/own.js") response.writeHead(200, { "content-type": "text/javascript" });
  else if (page) response.writeHead(200, { "content-type": "text/html" });
  else if (url === "/broken") response.writeHead(500, { "content-type": "text/html" });
  else response.writeHead(404, { "content-type": "text/plain" });
  response.end(url === "/own.js" ? OWN_TOOLS : (page ?? "No"));
});
const dev = await startSitetools({ command: "dev", site: origin.url, config: CONFIG });
after(() => Promise.all([dev.stop(), origin.stop()]));

const RUN = "#tools form button.primary";
const BACK = '.address [aria-label="Back"]';
const RELOAD = '.address [aria-label="Reload"]';
const callsOf = (page) => page.evaluate(() => window.calls);

async function startHanging(page) {
  await choose(page, "hang");
  await press(page, "#tools", "Run");
  await until(() => callsOf(page), "the call to start");
}

async function assertCancelled(page, why) {
  await shows(page, "#result .problem", why);
  assert.equal(await textOf(page, "#result .problem .badge"), "cancelled");
  assert.equal(await textOf(page, RUN), "Run");
}

for (const mode of modes) {
  sharingBrowser(
    mode.name,
    () => launchChromium(mode),
    (browser) => {
      test("moving the frame ends a call as cancelled", async (t) => {
        const page = await openLab(t, browser(), dev);
        await startHanging(page);
        await goTo(page, "/a");
        await assertCancelled(page, "the page was left");
      });

      test("reloading the frame ends a call as cancelled, also at its dialog", async (t) => {
        const page = await openLab(t, browser(), dev, "save_job");
        await press(page, "#tools", "Run");
        await page.frames()[1].waitForSelector(DIALOG);
        await page.click(RELOAD);
        await assertCancelled(page, "the page was left");
      });

      test("Cancel ends a call that never answers, and Enter does not", async (t) => {
        const page = await openLab(t, browser(), dev);
        await startHanging(page);
        await page.type("[name=text]", "a\n");
        assert.equal(await textOf(page, RUN), "Cancel");
        await page.click(RUN);
        await assertCancelled(page, "the call was cancelled");
        assert.equal(await callsOf(page), 1);
      });

      test("a tool that navigates gives its result, under no other tool's form", async (t) => {
        const page = await openLab(t, browser(), dev, "leave");
        await press(page, "#tools", "Run");
        await isAt(page, "/a");
        await shows(page, "#tools", "This page has no leave");
        assert.match(await textOf(page, "#result .facts"), /there/);
        assert.equal(await page.$eval("#tools form", (form) => form.hidden), true);

        await choose(page, "open_page");
        await page.type("[name=path]", "/\n");
        await isAt(page, "/");
        await shows(page, "#tools [role=status]", "open_page answered");
      });

      test("a declarative form that navigates is not taken for cancelled", async (t) => {
        const page = await openLab(t, browser(), dev, "find");
        await page.type("[name=q]", "x\n");
        await isAt(page, "/b?q=x");
        await shows(page, "#result h2", "find");
        assert.equal(await textOf(page, "#result .body"), "null");
      });

      test("a double click on Run is one call", async (t) => {
        const page = await openLab(t, browser(), dev, "count");
        // The second click comes after a quick call has ended, and during a slow one.
        await page.hover(RUN);
        async function click(clickCount) {
          await page.mouse.down({ clickCount });
          await page.mouse.up({ clickCount });
        }
        await click(1);
        await shows(page, "#result h2", "count");
        await click(2);
        await choose(page, "hang");
        await page.click(RUN, { count: 2 });
        await until(async () => (await callsOf(page)) >= 2, "the slow call");
        assert.equal(await textOf(page, RUN), "Cancel");
        assert.equal(await callsOf(page), 2);
      });

      test("an error's status is shown, with or without tools on its page", async (t) => {
        const page = await openLab(t, browser(), dev, "count");
        await goTo(page, "/gone");
        await shows(page, ".address", "HTTP 404");
        await shows(page, ".picker", "The site answered 404");
        await goTo(page, "/broken");
        await shows(page, ".address", "HTTP 500");
        await goTo(page, "/a");
        await page.waitForSelector(".address .badge", { hidden: true });
      });
    },
  );
}

sharingBrowser("in any mode", launchChromium, (browser) => {
  test("Run stays under the pointer when min_salary loses the focus", async (t) => {
    const page = await openLab(t, browser(), dev, "list_jobs");
    const placeOfRun = () => page.$eval(RUN, (button) => button.getBoundingClientRect().top);
    const before = await placeOfRun();
    for (const field of await page.$$(".fields input")) {
      await field.focus();
      assert.equal(await placeOfRun(), before);
    }
    await page.type("[name=min_salary]", "90000");
    assert.equal(await placeOfRun(), before);
    await page.click(RUN);
    await shows(page, "#result h2", '{"min_salary":90000}');
  });

  test("picking another tool clears the last one's result", async (t) => {
    const page = await openLab(t, browser(), dev, "list_jobs");
    await press(page, "#tools", "Run");
    await page.waitForSelector("#result tbody tr", { visible: true });
    await choose(page, "search_site");
    await page.waitForSelector("#result", { hidden: true });
    assert.equal(await textOf(page, "#tools [role=status]"), "");
  });

  test("after a reload Back moves the frame, and never leaves the lab", async (t) => {
    const page = await openLab(t, browser(), dev, "count");
    for (const path of ["/a", "/moved"]) {
      await goTo(page, path);
      await isAt(page, path);
    }
    // A page that replaces itself is no step of its own.
    await page.frames()[1].locator("button").click();
    await isAt(page, "/b");
    await page.reload();
    for (const path of ["/a", "/"]) {
      await page.locator(BACK).click();
      await isAt(page, path);
      assert.equal(page.frames()[1].url(), dev.url + path);
    }
    await page.waitForSelector(`${BACK}:disabled`);
    assert.equal(page.url(), `${dev.url}/webmcp-lab#/`);
  });

  test("at phone width a waiting call leads to the page, which is out of sight", async (t) => {
    const page = await openLab(t, browser(), dev, "save_job");
    await page.setViewport({ width: 390, height: 500 });
    await press(page, "#tools", "Run");
    await press(page, "#tools", "Show the page");
    const site = await page.$(".site");
    await until(() => site.isIntersectingViewport({ threshold: 0.9 }), "the page to be in sight");
  });

  test("at phone width no panel overflows, and no cell is squeezed", async (t) => {
    const NARROWEST_CELL = 300;
    const page = await openLab(t, browser(), dev, "list_jobs");
    await page.setViewport({ width: 390, height: 844 });
    await press(page, "#tools", "Run");
    // The result scrolls into view when it arrives, which would move a tab from under a click.
    await page.waitForSelector("#result td", { visible: true });
    for (const panel of ["tools", "calls"]) {
      await page.click(`#${panel}-tab`);
      await page.waitForSelector(`#${panel} td`);
      const width = await page.evaluate(
        (panel) => document.querySelector(`#${panel} td`).offsetWidth,
        panel,
      );
      assert.ok(width > NARROWEST_CELL, `a cell in ${panel} is ${width} wide`);
    }
    for (const tab of await page.$$("[role=tab]")) {
      await tab.click();
      const overflowing = await page.$$eval("html, .panel, .table", (all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.outerHTML),
      );
      assert.deepEqual(overflowing, []);
    }
  });
});

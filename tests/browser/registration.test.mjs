import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  callAndFollow,
  callTool,
  callUntilDialog,
  html,
  inBrowser,
  inEachMode,
  launchChromium,
  nextReport,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

const handWritten = `import { failure, registerTool } from "/_sitetools/client.js";
  window.registration = new AbortController();
  const inputSchema = { type: "object", required: ["n"], properties: { n: { type: "number" } } };
  const half = ({ n }) => {
    if (n < 0) throw new Error("n is negative");
    return n ? { n: n / 2 } : failure("not_found", "nothing to halve");
  };
  await registerTool({ name: "half", description: "Halves.", inputSchema, annotations: { readOnlyHint: true }, execute: half }, window.registration);
  await registerTool({ name: "buy", description: "Buys.", inputSchema, execute() { window.bought = true; } });`;

const search = '<form action="/"><input name="q"></form>';
const site = sharedSite({
  routes: {
    "/": html("Home", '<main>Welcome <a href="/items/1">One</a></main>'),
    "/items/*": html("Item", "<main>An item</main>"),
    "/based": () =>
      html("Based", "<main>Based</main>", `<base href="${site.origin.url}/elsewhere/">`),
    "/framed": html("Framed", '<iframe src="/"></iframe>'),
    "/early": html(
      "Early",
      '<form toolname="find" tooldescription="The site\'s"><input name="x"></form>',
    ),
    "/client": html("Client", "", `<script type="module" async>${handWritten}</script>`),
  },
  config: `
    [tools]
    prefix = "shop_"
    override.search_site = { name = "find", description = "Finds." }
    override.read_page = { when = ["/items/*"] }`,
});

const OURS = ["find", "shop_current_page", "shop_open_page"];

const waitForDescription = (page, description) =>
  page.waitForFunction(
    async (wanted) =>
      (await document.modelContext.getTools()).some(
        (tool) => tool.name === "find" && tool.description === wanted,
      ),
    {},
    description,
  );

inEachMode(site, (open) => {
  test("prefix, override and when shape the set, which follows pushState and back", async (t) => {
    const page = await open(t, "/");
    assert.equal((await callTool(page, "find", { query: "item" })).items[0].path, "/items/1");
    assert.deepEqual(await toolNames(page), OURS);
    await page.evaluate(() => {
      window.changes = 0;
      document.modelContext.addEventListener("toolchange", () => window.changes++);
      history.pushState(null, "", "/items/1");
    });
    await waitForTool(page, "shop_read_page");
    await page.evaluate(() => history.back());
    await waitForTool(page, "shop_read_page", { present: false });
    await page.waitForFunction(() => window.changes >= 2);
    assert.equal(await page.evaluate(() => window.changes), 2);
  });

  test("five visits that swap the body and run the script again register nothing twice", async (t) => {
    const page = await open(t, "/");
    for (const visit of [1, 2, 3, 4, 5]) {
      const hasForm = visit % 2 === 1;
      await page.evaluate(
        (visit, body) => {
          history.pushState(null, "", `/?visit=${visit}`);
          document.body = Object.assign(document.createElement("body"), { innerHTML: body });
          const script = Object.assign(document.createElement("script"), {
            src: "/_sitetools/runtime.js",
          });
          return new Promise((resolve) =>
            document.body.appendChild(script).addEventListener("load", resolve),
          );
        },
        visit,
        hasForm ? search : "",
      );
      await waitForTool(page, "shop_search_form", { present: hasForm });
    }
    assert.deepEqual(await toolNames(page), [...OURS, "shop_search_form"]);
    assert.equal((await callTool(page, "shop_search_form", { q: "a" })).path, "/?q=a");
  });

  test("the tools are there after a return through the back/forward cache", async (t) => {
    const page = await open(t, "/", () =>
      addEventListener("pageshow", (event) => Object.assign(window, { restored: event.persisted })),
    );
    assert.deepEqual(await callAndFollow(page, "shop_open_page", { path: "/items/1" }), {
      opened: "/items/1",
      title: "Item",
    });
    await waitForTool(page, "shop_read_page");
    await page.goBack();
    assert.equal(await page.evaluate(() => window.restored), true);
    assert.deepEqual(await toolNames(page), OURS);
    assert.equal((await callTool(page, "shop_current_page")).title, "Home");
  });

  test("a base element that points elsewhere misleads nothing", async (t) => {
    const page = await open(t, "/based");
    assert.equal((await callTool(page, "shop_current_page")).markdown, "Based");
    await callAndFollow(page, "shop_open_page", { path: "/" });
    assert.equal(page.url(), `${site.url}/`);
  });

  test("a frame of the same site does not double the tools", async (t) => {
    const page = await open(t, "/framed");
    await waitForTool(page, "find");
    await page.frames()[1].evaluate(() => window[Symbol.for("sitetools")].started);
    assert.deepEqual(await toolNames(page), OURS);
  });

  test("the site's script wins a name that it registers later, and ours returns when it goes", async (t) => {
    const page = await open(t, "/");
    await waitForTool(page, "find");
    await page.evaluate(() => {
      window.own = new AbortController();
      const tool = { name: "find", description: "The site's", execute: () => ({ by: "site" }) };
      return document.modelContext.registerTool(tool, { signal: window.own.signal });
    });
    await page.evaluate(() => history.pushState(null, "", "/items/1"));
    await waitForTool(page, "shop_read_page");
    assert.deepEqual(await callTool(page, "find"), { by: "site" });
    await page.evaluate(() => window.own.abort());
    await waitForDescription(page, "Finds.");
  });

  test("the site's form wins a name, whether it comes earlier or later", async (t) => {
    const page = await open(t, "/early");
    await waitForTool(page, "shop_open_page");
    await waitForDescription(page, "The site's");
    const form = await page.$("form");
    await form.evaluate((node) => node.remove());
    await waitForDescription(page, "Finds.");
    await form.evaluate((node) => document.body.append(node));
    await waitForDescription(page, "The site's");
  });

  test("the caller's abort reaches the request", async (t) => {
    const page = await open(t, "/");
    await waitForTool(page, "find");
    const reason = await page.evaluate(async () => {
      const caller = new AbortController();
      const aborted = new Promise((resolve) => {
        window.fetch = (_, { signal }) => {
          signal.onabort = () => resolve(signal.reason.name);
          caller.abort();
          return new Promise(() => {});
        };
      });
      const tool = (await document.modelContext.getTools()).find(({ name }) => name === "find");
      document.modelContext
        .executeTool(tool, { query: "a" }, { signal: caller.signal })
        .catch(() => {});
      return aborted;
    });
    assert.equal(reason, "AbortError");
  });

  test("the list is asked for again after a failure and while the index is not ready", async (t) => {
    const page = await open(t, "/", () => {
      const { fetch } = window;
      const early = [
        () => Promise.reject(new TypeError("offline")),
        async () => Response.json({ ready: false, site: {}, tools: [] }),
      ];
      window.fetch = (...request) => (early.shift() ?? fetch)(...request);
    });
    await waitForTool(page, "find");
  });

  test("client.js validates, turns errors into values, reports and unregisters", async (t) => {
    const page = await open(t, "/client");
    const report = nextReport(page);
    assertFailure(
      await callTool(page, "half", { n: "x" }),
      "invalid_argument",
      /^n must be a number, got "x"$/,
    );
    const { tool, outcome } = await report;
    assert.deepEqual([tool, outcome], ["half", "invalid_argument"]);
    assert.deepEqual(await callTool(page, "half", { n: 3 }), { n: 1.5 });
    assertFailure(await callTool(page, "half", { n: 0 }), "not_found", /nothing to halve/);
    assertFailure(await callTool(page, "half", { n: -1 }), "unavailable", /n is negative/);
    await page.evaluate(() => window.registration.abort());
    await waitForTool(page, "half", { present: false });
  });

  test("client.js confirms a tool that is not marked read-only", async (t) => {
    const page = await open(t, "/client");
    assertFailure(
      await (await callUntilDialog(page, "buy", { n: 1 })).answer("decline"),
      "declined",
    );
    assert.equal(await page.evaluate(() => window.bought), undefined);
    assert.deepEqual(await (await callUntilDialog(page, "buy", { n: 1 })).answer("allow"), {
      ok: true,
    });
    assert.equal(await page.evaluate(() => window.bought), true);
  });
});

/** The API of older browsers, which here also refuses one tool. */
function olderApi() {
  window.older = new Map();
  navigator.modelContext = {
    registerTool(tool) {
      if (window.older.has(tool.name) || tool.name === "find")
        throw new DOMException("Refused", "InvalidStateError");
      window.older.set(tool.name, tool);
    },
    unregisterTool: (name) => window.older.delete(name),
  };
}

inBrowser(
  "with the older API alone",
  () => launchChromium({ native: false }),
  site,
  (open) => {
    test("tools come and go on navigator.modelContext, and one refusal stops no other", async (t) => {
      const page = await open(t, "/items/1", olderApi);
      await page.waitForFunction(() => window.older.has("shop_read_page"));
      assert.equal(
        await page.evaluate(
          async () => (await window.older.get("shop_current_page").execute({})).title,
        ),
        "Item",
      );
      await page.evaluate(() => history.pushState(null, "", "/"));
      await page.waitForFunction(() => !window.older.has("shop_read_page"));
      assert.deepEqual(await page.evaluate(() => [...window.older.keys()].sort()), OURS.slice(1));
    });
  },
);

inBrowser("with both APIs", launchChromium, site, (open) => {
  test("tools are registered on document.modelContext only", async (t) => {
    const page = await open(t, "/", olderApi);
    await waitForTool(page, "find");
    assert.equal(await page.evaluate(() => window.older.size), 0);
  });
});

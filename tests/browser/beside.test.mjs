// sitetools beside a site: the cart and forms, other origins, cookies, and a server that fails.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { plainShop } from "./shops/plain.mjs";
import { plainTag, siteWithTag, withTag } from "./support/beside.mjs";
import { allow, asShoppers, linesOf } from "./support/cart.mjs";
import { servePages } from "./support/command.mjs";
import {
  assertFailure,
  browsers,
  callTool,
  html,
  launchChromium,
  openPage,
  sharingBrowser,
  startOrigin,
  startSitetools,
  toolNames,
  until,
  waitForTool,
} from "./support/index.mjs";

const APRON = "/?view=item&id=2";
const shop = plainShop();
const pages = {
  "/note": html(
    "Note",
    '<main><form id="note" method="post"><input name="text"><button>Send</button></form></main>',
  ),
  // The page's own scripts, which must not wait for ours.
  "/scripted": html(
    "Scripted",
    '<main>A page with scripts.</main><script defer src="/own.js"></script>',
  ),
  "/own.js": 'addEventListener("DOMContentLoaded", () => { window.isReady = true })',
};
const notes = [];
let origin;
before(async () => {
  origin = await startOrigin(async (request, response) => {
    request.address = new URL(request.url, "http://origin");
    response.setHeader("content-type", request.url === "/own.js" ? "text/javascript" : "text/html");
    if (request.url === "/note" && request.method === "POST") {
      notes.push(request.body);
      return response.end(html("Thanks", "<main><h1>Thanks</h1></main>"));
    }
    const page = pages[request.url];
    if (!page && request.address.pathname !== "/") return response.writeHead(404).end();
    response.end(page ?? (await shop.route(request, response)));
  });
});
after(() => origin?.stop());

const theShop = {
  upstream: () => origin.url,
  config: `[[form]]
    name = "leave_note"
    description = "Leaves a note."
    selector = "#note"
    submit = "confirm"`,
};

describe("on a host that shares the site's cookies, under a policy of addresses", () => {
  const site = siteWithTag({
    ...theShop,
    host: "127.0.0.1",
    dress(text, response, { tag, scripts, requests }) {
      const policy = `default-src 'self'; script-src ${scripts}; connect-src 'self' ${requests}`;
      response.setHeader("content-security-policy", policy);
      return withTag(text, tag);
    },
  });
  for (const [name, launch] of browsers) {
    asShoppers(name, launch, site, (open) => {
      test("the cart is filled in the tab, and we get a report but no cookie", async (t) => {
        const seen = site.gateway.requests.length;
        const page = await open(t, APRON);
        await allow(page, "add_to_cart", { options: { size: "large" }, quantity: 2 });
        assert.deepEqual(linesOf(await callTool(page, "get_cart")), ["2 × Linen Apron"]);
        assert.equal(
          (await callTool(page, "search_site", { query: "apron" })).items[0].path,
          APRON,
        );
        assert.notDeepEqual(await page.browserContext().cookies(), []);

        const ours = () => site.gateway.requests.slice(seen);
        await until(() => ours().some(({ body }) => body.includes("add_to_cart")), "the report");
        for (const { url, headers } of ours()) {
          assert.match(url, /^\/_sitetools\//);
          assert.equal(headers.cookie, undefined, url);
        }
      });

      test("a form is sent once the person allows it", async (t) => {
        const page = await open(t, "/note");
        const { status } = await allow(page, "leave_note", { text: name });
        assert.deepEqual([status, notes.at(-1)], ["sent", `text=${name}`]);
      });

      test("the site's own tool is registered through client.js", async (t) => {
        const page = await open(t, "/");
        await page.evaluate(async (client) => {
          const { registerTool } = await import(client);
          const annotations = { readOnlyHint: true };
          await registerTool({ name: "own", description: "Own.", annotations, execute: () => 7 });
        }, `${site.instructions.scripts}client.js`);
        assert.equal(await callTool(page, "own"), 7);
      });
    });
  }
});

/** Runs in the page. Keeps what the site's own error reporting would get. */
function keepThrown() {
  window.thrown = [];
  addEventListener("error", (event) => window.thrown.push(event.message));
  addEventListener("unhandledrejection", (event) => window.thrown.push(String(event.reason)));
}

/** Runs in the page. Lets the test say when a deadline has passed. */
function holdDeadlines() {
  window.deadlines = [];
  AbortSignal.timeout = () => {
    window.deadlines.push(new AbortController());
    return window.deadlines.at(-1).signal;
  };
}

describe("on a host of its own", () => {
  const site = siteWithTag(theShop);
  afterEach(() => {
    site.gateway.fault = undefined;
  });

  for (const [name, launch] of browsers) {
    sharingBrowser(name, launch, (browser) => {
      /** A tab with an empty cache. */
      async function newTab(t, url = "about:blank") {
        const visitor = await browser().createBrowserContext();
        t.after(() => visitor.close());
        return openPage(visitor, url, keepThrown);
      }

      test("a page of another origin gets no tool, no answer and no call", async (t) => {
        const tags = site.instructions.tag + plainTag(site.instructions);
        const other = await servePages({ "/": html("Other", "", tags) });
        t.after(other.stop);
        const page = await newTab(t, other.url);
        const outcomes = await page.evaluate(async (own) => {
          const body = '{"query": "from elsewhere"}';
          const search = "/_sitetools/tools/search_site";
          const asJson = { method: "POST", headers: { "content-type": "application/json" }, body };
          const read = ([path, options]) =>
            fetch(own + path, options).then(
              (response) => response.text(),
              () => "",
            );
          await window[Symbol.for("sitetools")].started;
          return Promise.all(
            [
              [search, asJson],
              [search, { method: "POST", body }],
              [search, { ...asJson, mode: "no-cors" }],
              ["/_sitetools/mcp", asJson],
              ["/_sitetools/tools.json"],
              ["/_sitetools/ready"],
              ["/llms.txt"],
              ["/.well-known/mcp/server-card.json"],
            ].map(read),
          );
        }, site.ownUrl);
        assert.deepEqual(new Set(outcomes), new Set([""]));
        assert.equal(
          await page.evaluate(async () => {
            return (await document.modelContext?.getTools())?.length ?? 0;
          }),
          0,
        );
        assert.match(site.sitetools.output(), /asks for tools, and is refused/);
      });

      test("while we hang, the page's scripts run", async (t) => {
        site.gateway.fault = "hangs";
        const page = await newTab(t);
        await page.goto(`${site.url}/scripted`, { waitUntil: "domcontentloaded" });
        assert.equal(await page.evaluate(() => window.isReady), true);
      });

      test("while we hang, a page loads whole for a visitor who has been before", async (t) => {
        const page = await newTab(t, site.url);
        await waitForTool(page, "search_site");
        site.gateway.fault = "hangs";
        await page.goto(`${site.url}/scripted`, { waitUntil: "load" });
        assert.equal(await page.evaluate(() => Symbol.for("sitetools") in window), true);
      });

      test("a request that we leave hanging is given up, and made anew", async (t) => {
        const page = await newTab(t, site.url);
        await callTool(page, "search_site", { query: "apron" });
        await page.evaluateOnNewDocument(holdDeadlines);
        await page.evaluate(holdDeadlines);
        const passDeadline = async () => {
          await page.waitForFunction(() => window.deadlines.length > 0);
          site.gateway.fault = undefined;
          await page.evaluate(() => window.deadlines.pop().abort());
        };
        const hanging = (route) => {
          const seen = site.gateway.requests.length;
          site.gateway.fault = "hangs";
          const hasCome = () =>
            site.gateway.requests.slice(seen).some(({ url }) => url.includes(route));
          return until(hasCome, route);
        };

        const called = hanging("search_site");
        const result = callTool(page, "search_site", { query: "apron" });
        await called.then(passDeadline);
        assertFailure(await result, "unavailable");

        const asked = hanging("tools.json");
        await page.goto(`${site.url}/scripted`);
        await asked.then(passDeadline);
        await waitForTool(page, "search_site");
      });

      test("the site's own tool is registered though the tag has yet to come", async (t) => {
        const page = await newTab(t, `${site.url}/own.js`);
        const isRegistered = await page.evaluate(async (client) => {
          const { registerTool } = await import(client);
          return registerTool({ name: "own", description: "Own.", execute: () => 7 });
        }, `${site.instructions.scripts}client.js`);
        assert.deepEqual([isRegistered, await toolNames(page)], [true, ["own"]]);
      });

      test("while we are down, nothing is thrown, and the tools come back with us", async (t) => {
        const page = await newTab(t, site.url);
        await callTool(page, "search_site", { query: "apron" });
        site.gateway.fault = "down";
        assertFailure(await callTool(page, "search_site", { query: "apron" }), "unavailable");

        // As after a form, whose outcome the next page would tell.
        await page.evaluate(() => sessionStorage.setItem("sitetools:outcome", '["Sent", []]'));
        await page.goto(`${site.url}/scripted`);
        await page.evaluate(() => window[Symbol.for("sitetools")].started);
        assert.equal(await page.evaluate(() => window.isReady), true);
        site.gateway.fault = undefined;
        await waitForTool(page, "search_site");
        assert.ok((await toolNames(page)).includes("get_cart"));
        assert.deepEqual(await page.evaluate(() => window.thrown), []);
      });
    });
  }
});

describe("under dev", () => {
  const site = siteWithTag({
    ...theShop,
    dress: (text, _, instructions) => withTag(text, plainTag(instructions) + instructions.tag),
  });
  sharingBrowser("a site that has the tag", launchChromium, (browser) => {
    test("gets its tools from dev", async (t) => {
      const dev = await startSitetools({ command: "dev", site: site.url });
      t.after(dev.stop);
      const page = await openPage(browser(), dev.url);
      assert.equal((await callTool(page, "search_site", { query: "apron" })).items[0].path, APRON);
    });
  });
});

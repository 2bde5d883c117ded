// The lab, used as an owner uses it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { countTokens } from "gpt-tokenizer";
import { API_OF_160 } from "./chrome-160/page.mjs";
import {
  binary,
  DIALOG,
  html,
  launchChromium,
  launchFirefox,
  openPage,
  repository,
  startOrigin,
  startSitetools,
} from "./support/index.mjs";
import { casesWith, choose, nextSave, openLab, press, shows, textOf } from "./support/lab.mjs";
import { calls, says, startModel } from "./support/model.mjs";

const KEY = "sk-invented-0123456789";
const MARKUP = '<img src=x onerror="top.broken=1"><b>bold</b>';
const ownTools = `import { tool } from "/tool.js";
  const markup = ${JSON.stringify(MARKUP)};
  tool("echo", markup, { readOnlyHint: true }, (input) => ({ content: [{ type: "text", text: JSON.stringify({
    ...input,
    items: [{ title: markup, path: "javascript:top.broken=1" }],
    markdown: "# Heading\\n\\n" + markup + " [link](javascript:top.broken=1) [on](/next)",
  }) }] }));
  tool("buy", "Buy it", {}, () => fetch("/bought").then(() => "bought"));
  tool("dump", "Dump it", { readOnlyHint: true, debugging: true }, () => fetch("/dumped").then(() => "dumped"));`;
const helper = `export async function tool(name, description, annotations, execute) {
  while (!document.modelContext) await new Promise(requestAnimationFrame);
  const properties = { text: { type: "string", description }, count: { type: "integer" }, kind: { enum: [description, 2] }, tags: { type: "array" } };
  document.modelContext.registerTool({ name, title: description, description, annotations, execute,
    inputSchema: { type: "object", properties }, outputSchema: { description: "What comes back" } });
}`;

const model = await startModel({
  "Any Rust jobs?": [
    { status: 429, headers: { "retry-after": "0" } },
    calls(["list_jobs", { skill: "Rust" }]),
    says(`**Yes** ${MARKUP}`),
  ],
  "Dump it": [calls(["dump", {}]), says("Nothing")],
  "Buy it": [calls(["buy", {}], ["echo", "{"]), { status: 401, body: `${KEY} is wrong` }],
});
Object.assign(process.env, {
  OPENAI_BASE_URL: model.endpoint,
  SITETOOLS_MODEL: "scripted",
  OPENAI_API_KEY: KEY,
});
const origin = await startOrigin(({ url }, response) => {
  const script = { "/own.js": ownTools, "/tool.js": helper }[url];
  const page = {
    "/": html(
      "Home",
      '<p>Welcome home. <a href="/next">Next</a> <a href="/gone">Gone</a></p><script type="module" src="/own.js"></script>',
    ),
    "/next": html(
      "Next",
      "<p>The next page.</p>",
      '<script type="application/ld+json">{"@type": </script>',
    ),
    "/bought": "",
  }[url];
  response.writeHead((script ?? page) === undefined ? 404 : 200, {
    "content-type": script ? "text/javascript" : "text/html",
    "x-frame-options": "DENY",
    "content-security-policy": "frame-ancestors 'none'",
  });
  response.end(script ?? page);
});
const [demo, dev] = await Promise.all([
  startSitetools({ command: "demo" }),
  startSitetools({ command: "dev", site: origin.url }),
]);
after(() => Promise.all([demo.stop(), dev.stop(), origin.stop(), model.stop()]));

const browsers = [
  ["native Chromium", () => launchChromium(), "Native"],
  ["polyfilled Chromium", () => launchChromium({ native: false }), "Polyfilled"],
  ["Firefox", () => launchFirefox(), "Polyfilled"],
  [
    "a page with the API of Chrome 160",
    () => launchChromium({ native: false }),
    "Polyfilled",
    API_OF_160,
  ],
];
for (const [name, launch, api, prepare] of browsers) {
  describe(`the lab in ${name}`, () => {
    let browser;
    before(async () => {
      browser = await launch();
    });
    after(() => browser.close());

    test("runs a tool from its form, prices the result, and follows the site", async (t) => {
      const page = await openLab(t, browser, demo, "list_jobs", prepare);
      await shows(page, "#api", `${api} WebMCP`);
      await page.select("[name=remote]", "true");
      await page.type("[name=limit]", "3\n");
      await shows(page, "#result h2", '{"remote":true,"limit":3}');
      assert.equal((await page.$$("#result tbody tr")).length, 3);
      await page.click("#result tbody a");
      await shows(page, ".picker", "current_job");
      assert.match(await page.$eval(".address input", (input) => input.value), /^\/jobs\/./);

      await choose(page, "Raw");
      const [estimate] = await page.$$eval(".bars b", (figures) =>
        figures.map((each) => +each.textContent.replace(/\D/g, "")),
      );
      const ratio = estimate / countTokens(await textOf(page, "#result pre"));
      assert.ok(ratio > 0.8 && ratio < 1.2, `the estimate is ${ratio} of the count`);
      await page.click("#calls-tab");
      await shows(page, "#calls", '{"remote":true,"limit":3}');
      assert.deepEqual(page.problems, []);
    });

    test("a filter's field takes a text or an array, and offers its listed values", async (t) => {
      const page = await openLab(t, browser, demo, "list_jobs", prepare);
      await page.select("[name=employment_type]", "FULL_TIME");
      await page.type("[name=location]", "EU");
      await page.type("[name=skill]", '["Rust", "SQL"]\n');
      const sent = { location: "EU", employment_type: "FULL_TIME", skill: ["Rust", "SQL"] };
      await shows(page, "#result h2", JSON.stringify(sent));
      assert.ok((await page.$$("#result tbody tr")).length > 0);
    });

    test("shows a tool's title, its mark for debugging and the schema of its result", async (t) => {
      const page = await openLab(t, browser, dev, "dump", prepare);
      await shows(page, "#tools header .title", "Dump it");
      await shows(page, "#tools header", "debugging");
      await choose(page, "Schema", "#tools form");
      await shows(page, "#tools form", '"tags"');
      // Chromium 156 drops an outputSchema.
      const hasSchema = (await textOf(page, "#tools form")).includes("What comes back");
      assert.equal(hasSchema, api === "Polyfilled");
    });

    test("shows a site that forbids frames, with its own tools, and their markup as text", async (t) => {
      const page = await openLab(t, browser, dev, "echo", prepare);
      assert.equal(await textOf(page, "#tools header p"), MARKUP);
      await page.type("[name=count]", "7");
      await page.type("[name=tags]", '["a"');
      await press(page, "#tools", "Run");
      await shows(page, "#tools [role=alert]", "tags is not JSON");
      await page.type("[name=tags]", "]");
      await choose(page, "JSON", "#tools form");
      assert.deepEqual(JSON.parse(await page.$eval("#tools textarea", (area) => area.value)), {
        count: 7,
        tags: ["a"],
      });
      await press(page, "#tools", "Run");
      await shows(page, "#result .markdown h1", "Heading");
      assert.equal(await textOf(page, "#result td"), MARKUP);
      assert.ok((await textOf(page, "#result .markdown")).includes(MARKUP));
      assert.deepEqual(
        await page.$$eval("#tools a, #tools img", (found) => found.map((each) => each.textContent)),
        ["on"],
      );
      await page.click("#tools a");
      await page.waitForSelector('input[value="echo"]', { hidden: true });
      await shows(page, "#crawl", "/gone");
      await shows(page, "#crawl ul", "/next");
      assert.equal(await page.evaluate(() => window.broken), undefined);
    });
  });
}

describe("the lab's other panels", () => {
  let browser;
  before(async () => {
    browser = await launchChromium();
  });
  after(() => browser.close());

  test("a call made and saved by keyboard is a case that eval passes", async (t) => {
    const page = await openLab(t, browser, demo, "search_form");
    const keys = async (...names) => {
      for (const key of names) await page.keyboard.press(key);
    };
    await keys("ArrowRight", "Tab");
    await page.keyboard.type("rust\n");
    await shows(page, "#result h2", 'search_site {"query":"rust"}');
    await keys("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
    const saved = nextSave(page);
    await page.keyboard.type("Anything on Rust?\n");
    await saved;
    await page.reload();
    await casesWith(page, "Anything on Rust?");
    await keys("Tab", "Tab", "End");
    const file = await page.$eval("#cases:not([hidden]) textarea", (area) => area.value);
    assert.ok(JSON.parse(file)[0].expectedCall[0].result.total > 0);
    await writeFile(join(demo.stateDir, "evals.json"), file);
    const { stdout } = await promisify(execFile)(binary, [
      "eval",
      demo.url,
      join(demo.stateDir, "evals.json"),
      "--smoke",
    ]);
    assert.match(stdout, /pass +Anything on Rust\?/);
  });

  test("the demo passes the example cases", async () => {
    const cases = join(repository, "examples/evals.json");
    const { stdout } = await promisify(execFile)(binary, ["eval", demo.url, cases, "--smoke"]);
    assert.match(stdout, /5 of 5 runs passed/);
  });

  test("a tool that changes something is confirmed in the site's own dialog, and can be cancelled", async (t) => {
    const page = await openLab(t, browser, demo, "list_jobs");
    await press(page, "#tools", "Run");
    await page.locator("#result tbody a").click();
    await choose(page, "save_job");
    await page.type("[name=slug]", "a-job\n");
    await page.frames()[1].waitForSelector(DIALOG);
    await press(page, "#tools", "Cancel");
    await shows(page, "#result .problem", "cancelled");
    await page.frames()[1].waitForSelector(DIALOG, { hidden: true });
  });

  test("the prompt box lets a model use the tools", async (t) => {
    const page = await openLab(t, browser, demo, "list_jobs");
    await page.click("#ask-tab");
    await page.locator("#ask input").fill("Any Rust jobs?");
    await press(page, "#ask", "Ask");
    await shows(page, "#ask strong", "Yes");
    assert.ok((await textOf(page, "#ask")).includes(MARKUP));
    const last = model.asked("Any Rust jobs?").at(-1);
    assert.ok(JSON.parse(JSON.parse(last.body).messages.at(-1).content).total > 0);
    assert.equal(last.headers.authorization, `Bearer ${KEY}`);
  });

  test("a model's call that may change something waits for the owner, and the key never reaches the page", async (t) => {
    const page = await openLab(t, browser, dev, "buy");
    await page.click("#ask-tab");
    await page.locator("#ask input").fill("Buy it");
    await press(page, "#ask", "Ask");
    await press(page, "#ask", "Decline");
    await shows(page, "#ask .problem", "[key] is wrong");
    const results = JSON.parse(model.asked("Buy it")[1].body).messages.slice(-2);
    assert.deepEqual(
      results.map(({ content }) => JSON.parse(content).code),
      ["declined", "invalid_argument"],
    );
    assert.ok(!origin.requests.some(({ url }) => url === "/bought"));
    assert.ok(!(await (await fetch(`${dev.url}/_sitetools/lab/state`)).text()).includes(KEY));
  });

  test("a model is not told of a debugging tool, and cannot call it", async (t) => {
    const page = await openLab(t, browser, dev, "dump");
    await page.click("#ask-tab");
    await page.locator("#ask input").fill("Dump it");
    await press(page, "#ask", "Ask");
    await shows(page, "#ask .transcript", "Nothing");
    const { tools, messages } = JSON.parse(model.asked("Dump it")[1].body);
    const names = tools.map((tool) => tool.function.name);
    assert.deepEqual([names.includes("echo"), names.includes("dump")], [true, false]);
    assert.equal(JSON.parse(messages.at(-1).content).code, "not_found");
    assert.ok(!origin.requests.some(({ url }) => url === "/dumped"));
  });
});

describe("the lab's routes", () => {
  const routes = [
    ["/webmcp-lab"],
    ["/_sitetools/lab.js"],
    ["/_sitetools/lab.css"],
    ["/_sitetools/lab/state"],
    ["/_sitetools/lab/left-out?reason=empty"],
    ["/_sitetools/lab/cases"],
    ["/_sitetools/lab/cases", '"[]"'],
    ["/_sitetools/lab/markdown", '"a"'],
    [
      "/_sitetools/lab/ask",
      JSON.stringify({
        page: "/",
        tools: [],
        messages: [{ role: "user", content: "Any Rust jobs?" }],
      }),
    ],
  ];
  async function statuses(base, headers = {}) {
    const found = new Set();
    for (const [path, body] of routes) {
      const options = {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...headers },
      };
      const [response] = await once(request(base + path, options).end(body), "response");
      found.add(response.resume().statusCode);
    }
    return [...found];
  }

  test("refuse a foreign Host or Origin", async () => {
    assert.deepEqual(
      await statuses(dev.url, { host: "localhost:1", origin: "http://localhost:1" }),
      [200],
    );
    const asked = model.requests.length;
    for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example"]) {
      assert.deepEqual(await statuses(dev.url, { host, origin: `http://${host}` }), [403]);
    }
    for (const foreign of ["http://other.example", "null", origin.url]) {
      assert.deepEqual(await statuses(dev.url, { origin: foreign }), [403]);
    }
    assert.equal(model.requests.length, asked);
    assert.equal((await fetch(`${dev.url}/webmcp-lab`)).headers.get("x-robots-tag"), "noindex");
  });

  test("follow the base path", async (t) => {
    const files = { "index.html": html("Home", "<p>Hello.</p>") };
    const server = await startSitetools({
      command: "dev",
      files,
      config: 'site.base_path = "/docs"',
      basePath: "/docs/",
    });
    const browser = await launchChromium();
    t.after(() => Promise.all([server.stop(), browser.close()]));
    await shows(await openPage(browser, `${server.url}/docs/webmcp-lab`), ".picker", "search_site");
  });

  test("do not exist under serve, where a ban on frames stands", async (t) => {
    const server = await startSitetools({ site: origin.url });
    t.after(server.stop);
    assert.deepEqual(await statuses(server.url), [404]);
    const { headers } = await fetch(server.url);
    assert.deepEqual(
      [headers.get("x-frame-options"), headers.get("content-security-policy")],
      ["DENY", "frame-ancestors 'none'"],
    );
  });
});

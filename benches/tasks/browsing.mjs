// A site as an agent without its tools gets it: Playwright MCP's snapshots, and Markdown.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Turndown from "turndown";
import { connectTo } from "../../tests/browser/support/command.mjs";
import { chromium } from "../drivers-support.mjs";
import { peer } from "../support.mjs";

/** The least that a fetching agent needs. */
export const fetchTool = {
  name: "fetch",
  description: "Get a page as Markdown.",
  inputSchema: { type: "object", properties: { url: { type: "string" } }, required: ["url"] },
};

const turndown = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced" }).remove([
  "script",
  "style",
]);
turndown.escape = (text) => text;

/** Runs in the page. Sphinx draws its results by script, and then fetches a summary for each. */
async function settledBody() {
  // Debian leaves the changelog out, so its summary never comes.
  const pending =
    "#search-results .search-summary:empty, ul.search a:only-child:not([href*=changelog])";
  const isSearching = () =>
    document.querySelector("#search-results") &&
    (!document.querySelector(".search-summary") || document.querySelector(pending));
  for (
    const start = Date.now();
    isSearching();
    await new Promise((resolve) => setTimeout(resolve, 200))
  ) {
    if (Date.now() - start > 300_000) throw new Error("the site's search did not finish");
  }
  return document.body.innerHTML;
}

/**
 * Leaves out what is not the page's own cost: a random port, a prefix that grows with each
 * navigation, and the console's news.
 */
const withoutNoise = (text) =>
  text
    .replace(/127\.0\.0\.1:\d+/g, "localhost")
    .replace(/\[ref=f\d+/g, "[ref=")
    .replace(/^- Console: .*\n|\n### Events\n(- .*\n?)*/gm, "");

/** `settle` is how many milliseconds Playwright MCP waits after an action. */
export async function startBrowsing({ settle = 0 } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "playwright-"));
  const launchOptions = { executablePath: chromium, chromiumSandbox: false };
  writeFileSync(
    join(cwd, "config.json"),
    JSON.stringify({ browser: { browserName: "chromium", launchOptions } }),
  );
  const options = [
    "--headless",
    "--isolated",
    "--no-webmcp",
    "--snapshot-mode=none",
    `--timeout-settle=${settle}`,
    "--timeout-action=60000",
  ];
  const client = await connectTo(peer("playwright-mcp"), [...options, "--config=config.json"], {
    cwd,
  });
  async function callExactly(name, input) {
    const result = await client.callTool({ name, arguments: input }, undefined, {
      timeout: 600_000,
    });
    const text = result.content.map(({ text }) => text).join("\n");
    assert.ok(!result.isError, text);
    return text;
  }
  const call = async (name, input) => withoutNoise(await callExactly(name, input));

  /** Runs `task(argument)` in the page, and gives its result. */
  async function evaluate(task, argument) {
    const source = `() => (${task})(${JSON.stringify(argument)})`;
    await call("browser_evaluate", { function: source, filename: "result.json" });
    return JSON.parse(readFileSync(join(cwd, "result.json"), "utf8"));
  }

  /**
   * The page as it is now. `found` has what `browser_find` says to each of `sought`. `exact` is the
   * snapshot with references that can be acted on.
   */
  async function look(sought) {
    const markdown = turndown.turndown(await evaluate(settledBody));
    const exact = await callExactly("browser_snapshot", {});
    const found = {};
    for (const regex of sought) found[regex] = await call("browser_find", { regex });
    return { snapshot: withoutNoise(exact), exact, markdown, found };
  }

  async function visit(url, sought) {
    const navigated = await call("browser_navigate", { url });
    return { navigated, ...(await look(sought)) };
  }

  const stop = async () => {
    await client.close();
    rmSync(cwd, { recursive: true, force: true });
  };
  return { definitions: (await client.listTools()).tools, call, evaluate, look, visit, stop };
}

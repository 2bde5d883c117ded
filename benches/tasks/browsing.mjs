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

export async function startBrowsing() {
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
    "--timeout-settle=0",
  ];
  const client = await connectTo(peer("playwright-mcp"), [...options, "--config=config.json"], {
    cwd,
  });
  async function call(name, input) {
    const result = await client.callTool({ name, arguments: input }, undefined, {
      timeout: 600_000,
    });
    const text = result.content.map(({ text }) => text).join("\n");
    assert.ok(!result.isError, text);
    // A random port, a prefix that grows with each navigation and the console's news are not the
    // page's own cost.
    return text
      .replace(/127\.0\.0\.1:\d+/g, "localhost")
      .replace(/\[ref=f\d+/g, "[ref=")
      .replace(/^- Console: .*\n|\n### Events\n(- .*\n?)*/gm, "");
  }

  /** `found` has what `browser_find` says to each of `sought`. */
  async function visit(url, sought) {
    const navigated = await call("browser_navigate", { url });
    await call("browser_evaluate", { function: String(settledBody), filename: "body.json" });
    const markdown = turndown.turndown(JSON.parse(readFileSync(join(cwd, "body.json"), "utf8")));
    const snapshot = await call("browser_snapshot", {});
    const found = {};
    for (const regex of sought) found[regex] = await call("browser_find", { regex });
    return { navigated, snapshot, markdown, found };
  }

  const stop = async () => {
    await client.close();
    rmSync(cwd, { recursive: true, force: true });
  };
  return { definitions: (await client.listTools()).tools, visit, stop };
}

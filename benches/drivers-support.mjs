// Other MCP servers that reach a page's tools. Each gives `call(tool, input)`, which resolves to
// the answer's text.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectTo } from "../tests/browser/support/command.mjs";
import { until } from "../tests/browser/support/server.mjs";
import { peer } from "./support.mjs";

export const chromium =
  process.env.SITETOOLS_CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
const [devtools, playwright] = [peer("chrome-devtools-mcp"), peer("playwright-mcp")];
const quiet = {
  stderr: "ignore",
  env: { PATH: process.env.PATH, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" },
};

export async function ask(client, name, input) {
  return (await client.callTool({ name, arguments: input })).content
    .map(({ text }) => text)
    .join("\n");
}

export async function openDevtools(url) {
  const options =
    `--headless --isolated --categoryExperimentalWebmcp --no-usage-statistics --no-performance-crux
    --chromeArg=--no-sandbox --chromeArg=--enable-features=WebMCP`.split(/\s+/);
  const client = await connectTo(devtools, [...options, `--executablePath=${chromium}`], quiet);
  const pageId = 1;
  await ask(client, "navigate_page", { pageId, url });
  await until(
    async () => (await ask(client, "list_webmcp_tools", { pageId })).includes("search_site"),
    "tools",
    20_000,
  );
  const call = (toolName, input) =>
    ask(client, "execute_webmcp_tool", { pageId, toolName, input: JSON.stringify(input) });
  return { client, call };
}

export async function openPlaywright(url) {
  const cwd = mkdtempSync(join(tmpdir(), "playwright-"));
  const launchOptions = {
    executablePath: chromium,
    chromiumSandbox: false,
    args: ["--enable-features=WebMCP"],
  };
  writeFileSync(
    join(cwd, "config.json"),
    JSON.stringify({ browser: { browserName: "chromium", launchOptions } }),
  );
  const client = await connectTo(playwright, ["--headless", "--isolated", "--config=config.json"], {
    ...quiet,
    cwd,
  });
  process.once("exit", () => rmSync(cwd, { recursive: true, force: true }));
  await ask(client, "browser_navigate", { url });
  const call = async (name, input) => {
    // It learns of a page's tools when it looks at the page.
    await until(
      async () => {
        await ask(client, "browser_snapshot", {});
        return (await client.listTools()).tools.some((tool) => tool.name === `webmcp_${name}`);
      },
      name,
      20_000,
    );
    return ask(client, `webmcp_${name}`, input);
  };
  return { client, call };
}

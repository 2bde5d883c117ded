// Runs two outside checkers against the demo: Lighthouse's agentic-browsing category, and the
// official MCP conformance scenarios that apply to a server with only read-only tools.
// Needs Node 22.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { launchChromium, startSitetools } from "../tests/browser/support/index.mjs";
import { peer } from "./support.mjs";

// The others call tools, prompts and resources that a server must add for the suite's sake.
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "dns-rebinding-protection",
  "server-sse-multiple-streams",
];

const run = (command, options) =>
  promisify(execFile)(peer(command), options, { maxBuffer: 1 << 26 });
const [server, browser] = await Promise.all([
  startSitetools({ command: "demo" }),
  launchChromium(),
]);
try {
  for (const scenario of SCENARIOS) {
    const options = ["server", "--url", `${server.url}/_sitetools/mcp`, "--scenario", scenario];
    const { stdout, stderr, code } = await run("conformance", options).catch((error) => error);
    console.log(`${scenario}: ${/Passed: .*/.exec(stdout)?.[0] ?? stdout + stderr}`);
    if (code) process.exitCode = 1;
  }

  const port = new URL(browser.wsEndpoint()).port;
  const options = [
    server.url,
    `--port=${port}`,
    "--only-categories=agentic-browsing",
    "--output=json",
    "--quiet",
    "--no-enable-error-reporting",
  ];
  const { categories, audits } = JSON.parse((await run("lighthouse", options)).stdout);
  const { score, auditRefs } = categories["agentic-browsing"];
  console.log(`agentic-browsing: ${score}`);
  for (const { id } of auditRefs)
    console.log(`  ${id}: ${audits[id].score} (${audits[id].scoreDisplayMode})`);
  if (score !== 1 || ["llms-txt", "ard-schema"].some((id) => audits[id].score !== 1))
    process.exitCode = 1;
} finally {
  await Promise.all([browser.close(), server.stop()]);
}

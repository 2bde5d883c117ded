// Times `sitetools call` and `sitetools bridge` beside chrome-devtools-mcp.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connectTo, servePages, toolPage } from "../tests/browser/support/command.mjs";
import { startSitetools } from "../tests/browser/support/server.mjs";
import { ask, chromium, openDevtools } from "./drivers-support.mjs";
import { distBinary } from "./support.mjs";

const [ROUNDS, TURNS, CALLS_PER_TURN] = [3, 10, 20];
const [TOOL, INPUT] = ["search_site", { query: "rust" }];
const binary = distBinary();

async function timed(list, work) {
  const start = performance.now();
  const answer = await work();
  list.push(performance.now() - start);
  assert.match(String(answer), /excerpt/);
}

/** Our times and the peer's, to the first result and for warm calls. */
async function compare(url) {
  const first = { ours: [], theirs: [] };
  const warm = { ours: [], theirs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    let closed;
    await timed(first.ours, async () => {
      const child = spawn(binary, [
        "call",
        url,
        TOOL,
        JSON.stringify(INPUT),
        "--browser",
        chromium,
      ]);
      closed = once(child, "close");
      return once(child.stdout, "data");
    });
    await closed;
    let devtools;
    await timed(first.theirs, async () => {
      devtools = await openDevtools(url);
      return devtools.call(TOOL, INPUT);
    });
    const bridge = await connectTo(binary, ["bridge", url, "--browser", chromium]);
    await ask(bridge, TOOL, INPUT);
    // In turns, since what one browser does after a call would count against the other's next.
    for (let turn = 0; turn < TURNS; turn++) {
      for (let call = 0; call < CALLS_PER_TURN; call++)
        await timed(warm.ours, () => ask(bridge, TOOL, INPUT));
      for (let call = 0; call < CALLS_PER_TURN; call++)
        await timed(warm.theirs, () => devtools.call(TOOL, INPUT));
    }
    await Promise.all([bridge.close(), devtools.client.close()]);
  }
  return { first, warm };
}

const demo = await startSitetools({ command: "demo", program: binary });
const searching = await compare(demo.url).finally(demo.stop);
const page = await servePages({
  "/": toolPage(`tool("${TOOL}", ({ query }) => ({ excerpt: query }))`),
});
const echoing = await compare(page.url).finally(page.stop);

const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];
console.log("| Median | sitetools | chrome-devtools-mcp | Ratio |\n|---|---|---|---|");
for (const [what, times] of [
  ["Start to the first search result (`call`)", searching.first],
  ["A warm search (`bridge`)", searching.warm],
  ["A warm call of a tool that answers at once (`bridge`)", echoing.warm],
]) {
  const [ours, theirs] = [times.ours, times.theirs].map(median);
  console.log(
    `| ${what} | ${ours.toFixed(1)} ms | ${theirs.toFixed(1)} ms | ${(ours / theirs).toFixed(2)} |`,
  );
}

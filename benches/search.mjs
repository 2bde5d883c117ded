// Times `list_jobs` and `search_site` on generated job pages, and weighs the index.
// Usage: node benches/search.mjs [--peer BINARY] [--keep FOLDER] [--calls N] [PAGES]
// The peer is another release, which gets the same calls in the same run. With --keep, the site and
// the indexes stay in that folder. A later run reuses the site, and each index whose binary is the
// same.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { listCalls, measure, searchCalls, writeJobPages } from "./jobs.mjs";
import { bytesOfState, distBinary, serveStored } from "./support.mjs";
import { connectTo, latencies } from "./timing.mjs";

/** This share of the calls is made first, and not counted. */
const WARM_UP_SHARE = 0.1;

const { values: flags, positionals } = parseArgs({
  options: {
    peer: { type: "string" },
    keep: { type: "string" },
    calls: { type: "string", default: "2000" },
  },
  allowPositionals: true,
});
const pages = Number(positionals[0] ?? 100_000);
const calls = Number(flags.calls);
assert.ok(Number.isInteger(pages) && pages > 0, "give the size as a number of pages");
assert.ok(Number.isInteger(calls) && calls > 1, "give --calls as a number above 1");

const sides = [{ name: "ours", binary: distBinary() }];
if (flags.peer) sides.push({ name: "peer", binary: resolve(flags.peer) });
const scratch = flags.keep
  ? resolve(flags.keep, String(pages))
  : mkdtempSync(join(tmpdir(), "sitetools-bench-"));
const site = join(scratch, "site");

/** Has `fill` make the folder anew, unless an earlier run finished it with the same `stamp`. */
async function makeOnce(folder, stamp, fill) {
  const stampFile = `${folder}.stamp`;
  if (existsSync(folder) && existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) {
    console.error(`Reusing ${folder}`);
    return;
  }
  for (const path of [stampFile, folder]) rmSync(path, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await fill();
  writeFileSync(stampFile, stamp);
}

const digestOf = (file) => createHash("sha256").update(readFileSync(file)).digest("hex");

/** For each side, its timed calls. All get each call, and take turns at being the first. */
async function timeByTurns(tool, nextCall) {
  const timed = sides.map(() => []);
  for (let number = -Math.ceil(calls * WARM_UP_SHARE); number < calls; number++) {
    const call = nextCall();
    // Change places after every second call, since the two kinds of search alternate.
    const order = number & 2 ? sides.toReversed() : sides;
    for (const side of order) {
      const result = await side.connection.time(tool, call);
      if (number >= 0) timed[sides.indexOf(side)].push(result);
    }
  }
  return timed;
}

const table = {};

function addRow(name, [ours, peer]) {
  table[name] = { ours };
  if (peer === undefined) return;
  Object.assign(table[name], { peer, "ours over peer": Number((ours / peer).toFixed(2)) });
}

function addLatencies(name, timed) {
  const figures = timed.map(latencies);
  for (const key of Object.keys(figures[0])) {
    const bySide = figures.map((ofSide) => ofSide[key]);
    addRow(`${name} ${key}`, bySide);
  }
}

try {
  const generator = digestOf(new URL("jobs.mjs", import.meta.url));
  await makeOnce(site, generator, () => writeJobPages(site, pages));
  const megabytes = [];
  for (const side of sides) {
    const state = join(scratch, side.name);
    side.options = [site, "--state-dir", state];
    await makeOnce(state, generator + digestOf(side.binary), async () => {
      console.log(side.name, "indexing", await measure(side.binary, ["index", ...side.options]));
    });
    megabytes.push(Number((bytesOfState(state).index / 1e6).toFixed(2)));
  }
  for (const side of sides) {
    side.server = await serveStored(side.binary, side.options);
    side.connection = await connectTo(side.server.url);
  }
  addLatencies("list_jobs", await timeByTurns("list_jobs", listCalls()));
  addLatencies("search_site", await timeByTurns("search_site", searchCalls(pages)));
  addRow("index MB", megabytes);
  console.log(`${pages} pages, ${calls} calls of each tool`);
  console.table(table);
} finally {
  for (const side of sides) {
    side.connection?.close();
    await side.server?.stop();
  }
  if (!flags.keep) rmSync(scratch, { recursive: true, force: true });
}

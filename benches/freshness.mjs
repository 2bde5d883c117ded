// Crawls generated job pages over HTTP, and then measures what it costs to keep them current.
// Usage: node benches/freshness.mjs [--peer BINARY] [PAGES...]
//        scripts/opensearch node benches/freshness.mjs --opensearch [--peer BINARY] [PAGES...]
// The peer is another release, whose first crawl is measured in the same run. Linux only.
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { Deployment, FOR_PUSHES } from "../tests/browser/support/deployment.mjs";
import { startOpenSearch } from "../tests/slow/support/opensearch.mjs";
import { cpuSeconds, measure, peakMegabytes } from "./jobs.mjs";
import { startJobsOrigin } from "./jobs-origin.mjs";
import { countMarked, timePush, timePushes } from "./pushes.mjs";
import { bytesOfState, distBinary } from "./support.mjs";

const CHANGED_PAGES = 10;
/** With fewer, some of the timed queries have no match, which would count as a failure. */
const FEWEST_PAGES = 1000;
const LONGEST_CRAWL_MS = 3_600_000;

const { values: flags, positionals } = parseArgs({
  options: { peer: { type: "string" }, opensearch: { type: "boolean" } },
  allowPositionals: true,
});
const sizes = positionals.length > 0 ? positionals.map(Number) : [10_000, 100_000];
assert.ok(
  sizes.every((pages) => pages >= FEWEST_PAGES),
  `give sizes of ${FEWEST_PAGES} pages or more`,
);
const binary = distBinary();
const cluster = flags.opensearch ? await startOpenSearch({ heap: "2g" }) : undefined;

const rounded = (number) => Number(number.toFixed(2));
const megabytes = (bytes) => rounded(bytes / 1e6);
const percent = (part, whole) => `${rounded((100 * part) / whole)}%`;
const backEnd = (name) => (cluster ? { "index.url": cluster.url, "index.name": name } : {});

/** Adds to the figures of `work` the requests that it made, and the CPU time that serving them took. */
async function withOrigin(origin, work) {
  const requests = origin.requests();
  const cpu = cpuSeconds(process.pid);
  const figures = await work();
  return {
    ...figures,
    requests: origin.requests() - requests,
    originCpuSeconds: rounded(cpuSeconds(process.pid) - cpu),
  };
}

function crawlByCommand(program, deployment, origin) {
  return withOrigin(origin, () => measure(program, deployment.options("index")));
}

function crawlInServer(server, origin) {
  return withOrigin(origin, async () => {
    const asked = Date.now();
    const cpu = cpuSeconds(server.pid);
    await server.refresh();
    await server.untilCrawledSince(asked, LONGEST_CRAWL_MS);
    return {
      seconds: rounded((Date.now() - asked) / 1000),
      cpuSeconds: rounded(cpuSeconds(server.pid) - cpu),
    };
  });
}

async function sizesOnDisk({ stateDir, settings }) {
  const bytes = bytesOfState(stateDir);
  if (cluster) {
    const stats = await fetch(`${cluster.url}/${settings["index.name"]}/_stats/store`);
    bytes.index = (await stats.json())._all.primaries.store.size_in_bytes;
  }
  return { storeMB: megabytes(bytes.store), indexMB: megabytes(bytes.index) };
}

/** Changes pages from all over the site, from the job numbered `first` on. */
function changePages(origin, pages, first, mark) {
  const step = Math.floor(pages / CHANGED_PAGES);
  for (let count = 0; count < CHANGED_PAGES; count++) origin.putJob(first + count * step, mark);
  origin.writeSitemaps();
}

async function firstCrawlOfPeer(origin, pages) {
  const peer = new Deployment(origin.url, backEnd(`peer-${pages}`), flags.peer);
  try {
    return { ...(await crawlByCommand(flags.peer, peer, origin)), ...(await sizesOnDisk(peer)) };
  } finally {
    await peer.remove();
  }
}

/** Prints the figures for a site of this many `pages`, and gives those of its first crawl. */
async function run(pages) {
  const print = (what, figures) => console.log(`${pages} pages, ${what}:`, JSON.stringify(figures));
  const origin = await startJobsOrigin(pages);
  const settings = { ...FOR_PUSHES, ...backEnd(`jobs-${pages}`), "index.read_only": false };
  const ours = new Deployment(origin.url, settings, binary);
  try {
    const first = await crawlByCommand(binary, ours, origin);
    print("first crawl", { ...first, ...(await sizesOnDisk(ours)) });
    if (flags.peer) {
      const theirs = await firstCrawlOfPeer(origin, pages);
      print("first crawl of the peer", theirs);
      print("ours over the peer's", {
        seconds: rounded(first.seconds / theirs.seconds),
        cpuSeconds: rounded(first.cpuSeconds / theirs.cpuSeconds),
      });
    }
    const printRefresh = (how, refresh) =>
      print(`refresh of ${CHANGED_PAGES} changed pages ${how}`, {
        ...refresh,
        shareOfRequests: percent(refresh.requests, first.requests),
        shareOfCpu: percent(refresh.cpuSeconds, first.cpuSeconds),
      });

    changePages(origin, pages, 1, "bycommand");
    printRefresh("by `sitetools index`", await crawlByCommand(binary, ours, origin));
    await ours.start();
    await ours.untilReady();
    assert.equal((await ours.status()).pages, pages + 1, "the jobs and the home page are indexed");
    assert.equal(await countMarked(ours, "bycommand"), CHANGED_PAGES);

    // Report this push apart, since it waits for the server to load its store.
    origin.putJob(2, "afterstart");
    print("push just after the start", { ms: await timePush(ours, 2, "afterstart", 1) });

    changePages(origin, pages, 3, "inserver");
    printRefresh("in the server", await crawlInServer(ours, origin));
    assert.equal(await countMarked(ours, "inserver"), CHANGED_PAGES);

    print("pushes", await timePushes(ours, origin, pages));
    const peakMB = peakMegabytes(ours.pid);
    await ours.stop();
    print("the server after all that", { peakMB, ...(await sizesOnDisk(ours)) });
    return first;
  } finally {
    await ours.remove();
    origin.stop();
  }
}

try {
  let smallest;
  for (const pages of sizes.toSorted((a, b) => a - b)) {
    const { seconds } = await run(pages);
    if (smallest) {
      const growth = rounded(seconds / pages / (smallest.seconds / smallest.pages));
      console.log(`${pages} pages, time for each page over that at ${smallest.pages}:`, growth);
    }
    smallest ??= { pages, seconds };
  }
} finally {
  await cluster?.stop();
}

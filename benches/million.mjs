// Indexes generated jobs on both back ends, then times a typed list over HTTP.
// Usage: scripts/opensearch node benches/million.mjs [ITEMS]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startOpenSearch } from "../tests/slow/support/opensearch.mjs";
import { measure, page, peakMegabytes, posting } from "./jobs.mjs";
import { distBinary, serveStored } from "./support.mjs";
import { timeLists } from "./timing.mjs";

const ITEMS_PER_PAGE = 1000;
const binary = distBinary();
const items = Number(process.argv[2] ?? 1_000_000);
const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
const site = join(scratch, "site");

async function run(name, config) {
  writeFileSync(join(scratch, "sitetools.toml"), config);
  const options = [site, "--config", join(scratch, "sitetools.toml")];
  const indexing = await measure(binary, ["index", ...options]);
  const server = await serveStored(binary, options);
  try {
    console.log(name, {
      items,
      indexing,
      ...(await timeLists(server.url, 500)),
      servingPeakMB: peakMegabytes(server.pid),
    });
  } finally {
    await server.stop();
  }
}

let cluster;
try {
  mkdirSync(site);
  for (let first = 0; first < items; first += ITEMS_PER_PAGE) {
    const itemListElement = Array.from({ length: ITEMS_PER_PAGE }, (_, offset) =>
      posting(first + offset, 20),
    );
    writeFileSync(
      join(site, `${first}.html`),
      page(`Jobs from ${first}`, { "@type": "ItemList", itemListElement }, "<p>Vacancies.</p>"),
    );
  }
  const state = `server.state_dir = "state"\n`;
  await run("embedded", state);
  cluster = await startOpenSearch({ heap: "2g" });
  await run("OpenSearch", `${state}index.url = "${cluster.url}"\n`);
  console.log("OpenSearch itself, with a 2 GB heap:", { peakMB: peakMegabytes(cluster.pid) });
} finally {
  await cluster?.stop();
  rmSync(scratch, { recursive: true, force: true });
}

// Indexes folders of generated job pages beside Pagefind, then times a typed list over HTTP.
// Usage: node benches/index.mjs [--unmarked] [PAGES...]
// With --unmarked the pages have no schema.org data, so their fields have to be learned.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { jobPage, measure, unmarkedJobPage, writeJobPages } from "./jobs.mjs";
import { distBinary, peer, serveStored } from "./support.mjs";
import { timeLists } from "./timing.mjs";

const binary = distBinary();
const pagefind = peer("pagefind");
const { values: flags, positionals } = parseArgs({
  options: { unmarked: { type: "boolean" } },
  allowPositionals: true,
});
const sizes = positionals.length > 0 ? positionals.map(Number) : [10_000, 100_000];

for (const pages of sizes) {
  const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
  const site = join(scratch, "site");
  const state = join(scratch, "state");
  try {
    writeJobPages(site, pages, flags.unmarked ? unmarkedJobPage : jobPage);
    const ours = await measure(binary, ["index", site, "--state-dir", state]);
    const server = await serveStored(binary, [site, "--state-dir", state]);
    console.log(
      pages,
      "pages: sitetools",
      ours,
      "list_jobs",
      await timeLists(server.url, 2000).finally(server.stop),
    );
    const theirs = await measure(pagefind, [
      "--site",
      site,
      "--output-path",
      join(scratch, "pagefind"),
      "--silent",
    ]);
    console.log(
      pages,
      "pages: Pagefind",
      theirs,
      "our time over theirs",
      (ours.seconds / theirs.seconds).toFixed(2),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

// Indexes folders of generated job pages beside Pagefind, then times a typed list over HTTP.
// Usage: node benches/index.mjs [PAGES...]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measure, page, posting, timeLists } from "./jobs.mjs";
import { peer, releaseBinary, serveStored } from "./support.mjs";

const binary = releaseBinary();
const pagefind = peer("pagefind");
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];

for (const pages of sizes) {
  const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
  const [site, state] = [join(scratch, "site"), join(scratch, "state")];
  try {
    for (let number = 0; number < pages; number++) {
      const job = posting(number, 200);
      const folder = join(site, "jobs", String(Math.floor(number / 1000)));
      if (number % 1000 === 0) mkdirSync(folder, { recursive: true });
      const paragraphs = job.description.replaceAll(/((?:[^.]+\.){5})/g, "<p>$1</p>");
      writeFileSync(join(folder, `${number}.html`), page(job.title, job, paragraphs));
    }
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

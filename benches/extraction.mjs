// Compares the CPU time of `sitetools extract` with another build's, and on pages ten times as long.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { distBinary } from "./support.mjs";

const USAGE = `Usage: node benches/extraction.mjs FOLDER OTHER
  FOLDER  saved pages, as *.html.gz
  OTHER   another build of sitetools, with the same profile`;
const GROWTH = 10;
/** Ten times a larger page would be past the default limit on a page's size. */
const MAX_GROWN_BYTES = 500_000;
/** Linux reports a running total in hundredths of a second, so its rounding evens out. */
const TICK_MS = 10;

const [folder, other] = process.argv.slice(2);
if (!folder || !other || !existsSync(folder)) {
  console.error(USAGE);
  process.exit(2);
}
const own = distBinary();
const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));

/** The user and system time of all the child processes that have ended. */
function childrenMs() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) * TICK_MS;
}

function cpuMs(binary, file) {
  const before = childrenMs();
  const parameters = ["extract", file, "--url", "https://site.example/news/a-story-of-some-kind"];
  const run = spawnSync(binary, parameters, { stdio: "ignore" });
  if (run.status !== 0) throw new Error(`${binary} failed on ${file}`);
  return childrenMs() - before;
}

/** The CPU time of each side. They take turns at each page, so that all meet the same machine. */
function compare(sides) {
  const totals = sides.map(() => 0);
  for (const page of sides[0][1].keys()) {
    for (const [side, [binary, files]] of sides.entries()) {
      totals[side] += cpuMs(binary, files[page]);
    }
  }
  return totals;
}

function save(name, html) {
  const file = join(scratch, name);
  writeFileSync(file, html, "latin1");
  return file;
}

const pages = readdirSync(folder)
  .filter((name) => name.endsWith(".html.gz"))
  .map((name) => gunzipSync(readFileSync(join(folder, name))).toString("latin1"));
const files = pages.map((html, position) => save(`${position}.html`, html));
const [ownMs, otherMs] = compare([
  [own, files],
  [other, files],
]);
console.log(`${files.length} pages: ${ownMs} ms against ${otherMs} ms`);
console.log(`ratio ${(ownMs / otherMs).toFixed(2)}`);

const small = pages.filter((html) => html.length <= MAX_GROWN_BYTES);
const empty = save("empty.html", "<p>Empty");
const [startMs, smallMs, grownMs] = compare([
  [own, small.map(() => empty)],
  [own, small.map((html, position) => save(`${position}-small.html`, html))],
  [own, small.map((html, position) => save(`${position}-grown.html`, html.repeat(GROWTH)))],
]);
const ratio = ((grownMs - startMs) / (smallMs - startMs)).toFixed(1);
console.log(`${small.length} pages, each repeated ${GROWTH} times: ratio ${ratio}, less start-up`);
rmSync(scratch, { recursive: true });

// Times a clean `cargo install`, then indexes one folder with that binary and the dist build in
// turn.
// Usage: node benches/install.mjs [PAGES]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repository } from "../tests/browser/support/server.mjs";
import { measure, writeJobPages } from "./jobs.mjs";
import { distBinary } from "./support.mjs";

const ROUNDS = 11;
const pages = Number(process.argv[2] ?? 10_000);

/** Gives the seconds that it took. Downloads come first, so that they are not counted. */
function install(root) {
  const cargo = (...words) => execFileSync("cargo", words, { cwd: repository, stdio: "inherit" });
  cargo("fetch", "--locked");
  const started = performance.now();
  cargo("install", "--locked", "--path", ".", "--root", root, "--target-dir", join(root, "target"));
  return (performance.now() - started) / 1000;
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

const dist = distBinary();
const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
try {
  console.log(`a clean install: ${install(scratch).toFixed(0)} s`);
  const site = join(scratch, "site");
  writeJobPages(site, pages);

  const secondsToIndex = async (binary) => {
    const state = mkdtempSync(join(scratch, "state-"));
    return (await measure(binary, ["index", site, "--state-dir", state])).seconds;
  };
  const ratios = [];
  for (let round = 0; round < ROUNDS; round++) {
    const installedSeconds = await secondsToIndex(join(scratch, "bin/sitetools"));
    const distSeconds = await secondsToIndex(dist);
    console.log(`${pages} pages: installed ${installedSeconds} s, dist ${distSeconds} s`);
    ratios.push(installedSeconds / distSeconds);
  }
  console.log(`installed over dist, median: ${median(ratios).toFixed(2)}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

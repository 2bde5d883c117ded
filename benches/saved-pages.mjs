// Runs an extractor on the saved pages of a public data set.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const LONGEST_RUN_MS = 20_000;
const LONGEST_OUTPUT_BYTES = 256 << 20;

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Ends the process with `usage` unless `folder` has `expected` in it. */
export function requireDataSet(folder, expected, usage) {
  if (folder && existsSync(join(folder, expected))) return;
  if (folder) console.error(`${folder} is not the data set: it has no ${expected}`);
  console.error(usage);
  process.exit(2);
}

/** What a program prints. If it fails on this page that is said, and counts as no answer. */
function outputOf(file, program, parameters, input) {
  const limits = { timeout: LONGEST_RUN_MS, maxBuffer: LONGEST_OUTPUT_BYTES };
  const run = spawnSync(program, parameters, { input, encoding: "utf8", ...limits });
  if (run.error?.code === "ENOENT") throw new Error(`there is no program ${program}`);
  if (run.status === 0) return run.stdout;
  console.error(`${file}: no answer: ${run.error?.message ?? run.stderr.trim()}`);
  return undefined;
}

/** What `sitetools extract` finds in a gzipped page that was saved from `url`. */
export function extract(binary, file, url) {
  const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
  try {
    const page = join(scratch, "page.html");
    writeFileSync(page, gunzipSync(readFileSync(file)));
    const output = outputOf(file, binary, ["extract", page, "--url", url]);
    return output === undefined ? { markdown: "", items: [] } : JSON.parse(output);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** What another extractor prints when it gets a gzipped page's HTML on standard input. */
export function extractWithPeer([program, ...parameters], file) {
  return outputOf(file, program, parameters, gunzipSync(readFileSync(file))) ?? "";
}

// How often a real model makes the right calls on the two demos.
// Usage: node benches/model.mjs tuning|aside [flags of `sitetools eval`, such as --endpoint]
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { repository, startSitetools } from "../tests/browser/support/server.mjs";
import { distBinary } from "./support.mjs";

const DEMOS = { jobs: [], shop: ["--shop"] };
/** The exit code of `eval` when it could not run at all. */
const UNUSABLE = 2;

const [half, ...evalFlags] = process.argv.slice(2);
if (!["tuning", "aside"].includes(half)) {
  console.error("Name the cases to run: tuning or aside");
  process.exit(UNUSABLE);
}
const program = distBinary();

async function evaluate(name, flags) {
  const demo = await startSitetools({ program, command: "demo", flags });
  const cases = join(repository, `benches/evals/${name}-${half}.json`);
  const { status, stdout } = spawnSync(program, ["eval", demo.url, cases, "--json", ...evalFlags], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  await demo.stop();
  if (status === UNUSABLE) process.exit(UNUSABLE);
  return JSON.parse(stdout);
}

function printMisses(report) {
  for (const { name, runs } of report.cases) {
    for (const { reason, actual, answer } of runs.filter((run) => run.reason)) {
      console.log(`${name}: ${reason}\n  ${JSON.stringify({ actual, answer })}`);
    }
  }
}

const rows = [];
for (const [name, flags] of Object.entries(DEMOS)) {
  const report = await evaluate(name, flags);
  // Whoever has seen how a case fails would tune for it, so the cases set aside give only counts.
  if (half === "tuning") printMisses(report);
  const { passed, missed, corrected, errors } = report;
  rows.push(`| ${name} | ${passed} | ${corrected} | ${missed - corrected} | ${errors} |`);
}
console.log("| Demo | Right at once | Corrected after an error | Missed | No answer |");
console.log(["|---|---|---|---|---|", ...rows].join("\n"));

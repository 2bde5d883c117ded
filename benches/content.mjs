// Scores main content on WCXB, the Web Content Extraction Benchmark (Murrough Foley, CC BY 4.0).
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { extract, extractWithPeer, readJson, requireDataSet } from "./saved-pages.mjs";
import { distBinary } from "./support.mjs";
import { report, wordF1, wordsOf } from "./word-f1.mjs";

const USAGE = `Usage: node benches/content.mjs FOLDER [--all] [-- PEER...]
  FOLDER  the dev or test folder of https://github.com/Murrough-Foley/web-content-extraction-benchmark
  --all   score every page there, and not the 400 of dev in benches/content-sample.txt
  PEER    another extractor to score in place of sitetools: a command that reads HTML and prints text`;

/** The data set writes a type either alone or under `primary`, and has two names for one. */
function pageType(truth) {
  const written = truth._internal?.page_type;
  const type = typeof written === "string" ? written : (written?.primary ?? "article");
  return type === "category" ? "collection" : type;
}

function sampleIds() {
  const lines = readFileSync(new URL("content-sample.txt", import.meta.url), "utf8").split("\n");
  return lines.filter((line) => !line.startsWith("#")).flatMap(wordsOf);
}

const { values, positionals } = parseArgs({
  options: { all: { type: "boolean" } },
  allowPositionals: true,
});
const [folder, ...peer] = positionals;
requireDataSet(folder, "ground-truth", USAGE);
const binary = peer.length === 0 ? distBinary() : undefined;

const labelFiles = readdirSync(join(folder, "ground-truth")).filter((name) =>
  name.endsWith(".json"),
);
const ids = values.all ? labelFiles.map((name) => basename(name, ".json")) : sampleIds();
const pages = ids.map((id) => {
  requireDataSet(folder, `ground-truth/${id}.json`, USAGE);
  const truth = readJson(join(folder, "ground-truth", `${id}.json`));
  const file = join(folder, "html", `${id}.html.gz`);
  const text = binary ? extract(binary, file, truth.url).markdown : extractWithPeer(peer, file);
  return { type: pageType(truth), f1: wordF1(text, truth.ground_truth?.main_content ?? "") };
});

for (const type of [...new Set(pages.map((page) => page.type))].sort()) {
  report(
    type,
    pages.filter((page) => page.type === type),
  );
}
if (!values.all) {
  const heldOut = pages.filter((_, position) => position % 4 === 3);
  report("held out", heldOut);
}
report("all", pages);

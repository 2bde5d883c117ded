// Scores main content on WCXB, the Web Content Extraction Benchmark (Murrough Foley, CC BY 4.0).
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { extract, extractWithPeer, readJson, requireDataSet } from "./saved-pages.mjs";
import { distBinary } from "./support.mjs";

const USAGE = `Usage: node benches/content.mjs FOLDER [--all] [-- PEER...]
  FOLDER  the dev or test folder of https://github.com/Murrough-Foley/web-content-extraction-benchmark
  --all   score every page there, and not the 400 of dev in benches/content-sample.txt
  PEER    another extractor to score in place of sitetools: a command that reads HTML and prints text`;

const WORD = /[\p{L}\p{N}_]+/gu;
/** The `(address)` of a Markdown link, which may itself hold one level of brackets. */
const LINK_TARGET = /(?<=\])\((?:[^()]|\([^()]*\))*\)/g;

const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];

/** F1 over words, each counted as often as it occurs. Labels are plain text, so addresses go. */
function wordF1(markdown, label) {
  const found = wordsOf(markdown.replace(LINK_TARGET, ""));
  const expected = wordsOf(label);
  const unmatched = new Map();
  for (const word of expected) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let matched = 0;
  for (const word of found) {
    if (unmatched.get(word) > 0) {
      unmatched.set(word, unmatched.get(word) - 1);
      matched += 1;
    }
  }
  return matched === 0 ? 0 : (2 * matched) / (found.length + expected.length);
}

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

function report(name, pages) {
  const mean = pages.reduce((sum, page) => sum + page.f1, 0) / pages.length;
  console.log(`${name.padEnd(14)}${String(pages.length).padStart(5)} pages  F1 ${mean.toFixed(3)}`);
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
  report(
    "1st, 3rd, …",
    pages.filter((_, position) => position % 2 === 0),
  );
  report(
    "2nd, 4th, …",
    pages.filter((_, position) => position % 2 === 1),
  );
}
report("all", pages);

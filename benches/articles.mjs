// Scores main content on Zyte's article-extraction-benchmark (MIT, with Zyte's labels).
import { join } from "node:path";
import { parseArgs } from "node:util";
import { extract, extractWithPeer, readJson, requireDataSet } from "./saved-pages.mjs";
import { distBinary } from "./support.mjs";
import { report, wordF1 } from "./word-f1.mjs";

const USAGE = `Usage: node benches/articles.mjs FOLDER [--all] [-- PEER...]
  FOLDER  a clone of https://github.com/scrapinghub/article-extraction-benchmark
  --all   score every page, and not every other one in the order of their ids
  PEER    another extractor to score in place of sitetools: a command that reads HTML and prints text`;

const { values, positionals } = parseArgs({
  options: { all: { type: "boolean" } },
  allowPositionals: true,
});
const [folder, ...peer] = positionals;
requireDataSet(folder, "ground-truth.json", USAGE);
const binary = peer.length === 0 ? distBinary() : undefined;

const truth = readJson(join(folder, "ground-truth.json"));
const allIds = Object.keys(truth).sort();
const ids = values.all ? allIds : allIds.filter((_, position) => position % 2 === 0);
const pages = ids.map((id) => {
  const file = join(folder, "html", `${id}.html.gz`);
  const text = binary ? extract(binary, file, truth[id].url).markdown : extractWithPeer(peer, file);
  return { f1: wordF1(text, truth[id].articleBody) };
});

if (!values.all) {
  const heldOut = pages.filter((_, position) => position % 3 === 2);
  report("held out", heldOut);
}
report("all", pages);

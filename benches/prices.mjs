// Scores prices on Zyte's product-extraction-benchmark (MIT, © 2021 Zyte, with Zyte's labels).
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { extract, readJson, requireDataSet } from "./saved-pages.mjs";
import { distBinary } from "./support.mjs";

const USAGE = `Usage: node benches/prices.mjs FOLDER [--all]
  FOLDER  the dataset folder of https://github.com/scrapinghub/product-extraction-benchmark
  --all   score every page, and not every other one in the order of their ids`;

const { values, positionals } = parseArgs({
  options: { all: { type: "boolean" } },
  allowPositionals: true,
});
const [folder] = positionals;
requireDataSet(folder, "ground-truth.json", USAGE);
const truth = readJson(join(folder, "ground-truth.json"));
const allIds = Object.keys(truth).sort();
const ids = values.all ? allIds : allIds.filter((_, position) => position % 2 === 0);

/** A page's label lists the prices that count as right. Any answer is wrong where it has none. */
function report(name, priceOf) {
  let labelled = 0;
  let answered = 0;
  let right = 0;
  for (const id of ids) {
    const accepted = (truth[id].price ?? []).map(Number);
    const price = priceOf(id);
    if (accepted.length > 0) labelled += 1;
    if (price === undefined || price === null) continue;
    answered += 1;
    if (accepted.includes(Number(price))) right += 1;
  }
  const f1 = (2 * right) / (answered + labelled);
  const precision = answered === 0 ? 0 : right / answered;
  const figures = `F1 ${f1.toFixed(3)}  precision ${precision.toFixed(3)}`;
  console.log(`${name.padEnd(12)}${ids.length} pages  ${figures}`);
}

const binary = distBinary();
report("sitetools", (id) => {
  const { items } = extract(binary, join(folder, "html", `${id}.html.gz`), truth[id].url);
  return items.find((item) => item.collection === "products")?.price;
});

// The data set keeps the answers of the extractors that its authors ran.
const stored = join(folder, "output");
for (const file of existsSync(stored) ? readdirSync(stored) : []) {
  const answers = readJson(join(stored, file));
  report(basename(file, ".json"), (id) => answers[id]?.price);
}

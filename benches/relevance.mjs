// Scores the ranking of `search_site` on a folder, and counts unrelated queries that find pages.
// Usage: node benches/relevance.mjs FOLDER QUESTIONS...
// A file of questions is a list of {query, answers, any}: the paths that answer, and whether one of
// them is enough. Set SITETOOLS_SEARCH__EMBEDDINGS__URL and __MODEL to score search by meaning.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { post } from "../tests/browser/support/query-cases.mjs";
import { until } from "../tests/browser/support/server.mjs";
import { measure } from "./jobs.mjs";
import { distBinary, serveStored } from "./support.mjs";

const RANKS = 10;

const [site, ...files] = process.argv.slice(2);
assert.ok(files.length > 0, "give a folder and a file of questions");
const read = (file) => JSON.parse(readFileSync(file, "utf8"));
const gainOf = (ranks) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0);

/** nDCG: 1 if the answers come first, and 0 if none is among the hits. */
function score({ answers, any }, hits) {
  const wanted = any ? 1 : Math.min(answers.length, RANKS);
  const ranks = [...hits.keys()].filter((rank) => answers.includes(hits[rank].path.split("#")[0]));
  return gainOf(ranks.slice(0, wanted)) / gainOf([...Array(wanted).keys()]);
}

const binary = distBinary();
const state = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
const options = [site, "--state-dir", state];
let server;
try {
  await measure(binary, ["index", ...options]);
  server = await serveStored(binary, options);
  const isReady = async () => {
    const { ready, meaning } = await (await fetch(`${server.url}/_sitetools/ready`)).json();
    return ready && (meaning?.ready ?? true);
  };
  await until(isReady, "the index and its vectors");
  const search = async (query) =>
    (await post(server.url, "search_site", { query, limit: RANKS })).items;

  for (const file of files) {
    const questions = read(file);
    let sum = 0;
    for (const question of questions) sum += score(question, await search(question.query));
    console.log(`${file}: nDCG@${RANKS} ${(sum / questions.length).toFixed(3)}`);
  }
  const unrelated = read(new URL("questions/unrelated.json", import.meta.url));
  let answered = 0;
  for (const query of unrelated) answered += (await search(query)).length > 0 ? 1 : 0;
  console.log(`${answered} of ${unrelated.length} unrelated queries find pages`);
} finally {
  await server?.stop();
  rmSync(state, { recursive: true, force: true });
}

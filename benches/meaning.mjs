// The time and memory of search by meaning, beside search by words on the same index.
// Usage: node benches/meaning.mjs [SECTIONS]
// The endpoint is a stand-in that answers at once, so no figure includes the time of a model.
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Deployment, FOR_PUSHES } from "../tests/browser/support/deployment.mjs";
import { post } from "../tests/browser/support/query-cases.mjs";
import { startEmbeddings } from "../tests/slow/support/embeddings.mjs";
import { measure, page, peakMegabytes, random, word } from "./jobs.mjs";
import { distBinary } from "./support.mjs";
import { timeCalls } from "./timing.mjs";

const SECTIONS = Number(process.argv[2] ?? 100_000);
const SECTIONS_OF_A_PAGE = 5;
const SECTIONS_OF_A_TOPIC = 100;
const PAGES = Math.ceil(SECTIONS / SECTIONS_OF_A_PAGE);
const TOPICS = Math.ceil(SECTIONS / SECTIONS_OF_A_TOPIC);
const DIMENSIONS = 384;
const TIMED_CALLS = 1000;
const RECALL_QUERIES = 50;
const PATIENCE = 3_600_000;

const words = (next, count) => Array.from({ length: count }, () => word(next)).join(" ");
const dot = (a, b) => a.reduce((sum, number, position) => sum + number * b[position], 0);

function direction(seed) {
  const next = random(seed);
  return Float32Array.from({ length: DIMENSIONS }, () => next() + next() + next() - 1.5);
}

/**
 * Item `number` is a section, or a query if it is past the last. As with all-MiniLM-L6-v2, two of
 * one topic have a similarity of about 0.55, and any others of about 0.1.
 */
function vectorOf(number) {
  const [common, topic, own] = [-1, -2 - (number % TOPICS), number].map(direction);
  const sum = own.map((x, position) => x + topic[position] + 0.5 * common[position]);
  const length = Math.sqrt(dot(sum, sum));
  return sum.map((x) => x / length);
}

/** A text names its item as "n7". Any other is of no topic. */
function embed(text) {
  const number = /\bn(\d+)\b/.exec(text)?.[1];
  const seed = [...text.slice(0, 40)].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const vector = number ? vectorOf(Number(number)) : direction(-1e6 - seed);
  return Array.from(vector, (x) => Math.round(x * 1e6) / 1e6);
}

function writePage(site, number, mark = "") {
  const next = random(number);
  let body = "";
  for (let place = 0; place < SECTIONS_OF_A_PAGE; place++) {
    const text = `n${number * SECTIONS_OF_A_PAGE + place} ${words(next, 60)}${mark}.`;
    body += `<h2>${words(next, 3)}</h2><p>${text}</p>`;
  }
  writeFileSync(join(site, `${number}.html`), page(words(next, 4), undefined, body));
}

/** Gives queries of five words. No two are alike, so none is answered from memory. */
function queries() {
  const next = random(-7);
  let number = 2 * SECTIONS;
  return () => ({ query: `n${number++} ${words(() => next() / 2, 4)}` });
}

/** The share of the ten pages that are truly nearest which a search gives as its first ten. */
async function recall(url) {
  const sections = Array.from({ length: PAGES * SECTIONS_OF_A_PAGE }, (_, at) => vectorOf(at));
  let found = 0;
  for (let number = 9 * SECTIONS; number < 9 * SECTIONS + RECALL_QUERIES; number++) {
    const query = vectorOf(number);
    const scored = sections.map((vector, at) => [dot(query, vector), at]);
    scored.sort((a, b) => b[0] - a[0]);
    const pages = scored.slice(0, 100).map(([, at]) => Math.floor(at / SECTIONS_OF_A_PAGE));
    const nearest = [...new Set(pages)].slice(0, 10).map((near) => `/${near}.html`);
    // No page has this word, so the order is that of the vectors alone.
    const { items } = await post(url, "search_site", { query: `n${number}`, limit: 10 });
    found += items.filter((item) => nearest.includes(item.path.split("#")[0])).length;
  }
  return found / (10 * RECALL_QUERIES);
}

async function seconds(work) {
  const start = performance.now();
  await work();
  return Number(((performance.now() - start) / 1000).toFixed(2));
}

function untilEmbedded(server) {
  const isWhole = async () => {
    const { ready, meaning } = await server.status();
    return ready && (meaning?.ready ?? true);
  };
  return server.until(isWhole, "the vectors", PATIENCE);
}

/** Starts a replica, and times its searches. */
async function timeSearches(server) {
  server.configure({ "index.read_only": true });
  const startSeconds = await seconds(async () => {
    await server.start();
    await untilEmbedded(server);
  });
  const { p50ms, p99ms } = await timeCalls(server.url, "search_site", queries(), TIMED_CALLS);
  return { startSeconds, p50ms, p99ms, peakMB: peakMegabytes(server.pid) };
}

/** From a push until the page's new sections are searched by meaning. */
async function timePush(server, site) {
  server.configure({ "index.read_only": false });
  const startedAt = Date.now();
  await server.start();
  await server.untilCrawledSince(startedAt, PATIENCE);
  await untilEmbedded(server);
  writePage(site, 0, " narwhal");
  const isIndexed = async () => (await post(server.url, "search_site", { query: "narwhal" })).total;
  return seconds(async () => {
    await server.refresh(["/0.html"]);
    await server.until(isIndexed, "the push", PATIENCE);
    await untilEmbedded(server);
  });
}

const binary = distBinary();
const site = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
const endpoint = await startEmbeddings(embed);
const server = new Deployment(site, { ...FOR_PUSHES, "index.name": "bench" }, binary);
const index = () => measure(binary, server.options("index"));
try {
  for (let number = 0; number < PAGES; number++) writePage(site, number);
  console.log(PAGES * SECTIONS_OF_A_PAGE, "sections on", PAGES, "pages");
  console.log("index, words alone:", await index());
  console.log("index again, with nothing changed:", await index());
  console.log("search by words:", await timeSearches(server));
  await server.stop();

  server.configure(endpoint.settings);
  console.log("index again, taking in all vectors:", await index());
  const { size } = statSync(join(server.stateDir, "bench/vectors.sqlite"));
  console.log("vectors on disk:", Math.round(size / 1e6), "MB");
  console.log("search by words and meaning:", await timeSearches(server));
  console.log("recall of the nearest ten pages:", await recall(server.url));
  await server.stop();
  console.log("seconds from a push to its vectors:", await timePush(server, site));
} finally {
  await server.remove();
  endpoint.stop();
  rmSync(site, { recursive: true, force: true });
}

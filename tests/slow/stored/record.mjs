// Prints a sample of what a release writes into OpenSearch. Make one for each format, and never
// change it.
// Usage: SITETOOLS_BIN=RELEASE scripts/opensearch node tests/slow/stored/record.mjs >format-N.json
import { Deployment } from "../../browser/support/deployment.mjs";
import { post } from "../../browser/support/query-cases.mjs";
import { send, startGateway } from "../support/gateway.mjs";
import { startJobBoard } from "../support/job-board.mjs";
import { startOpenSearch } from "../support/opensearch.mjs";

const ALIAS = "released";
const JOBS = {
  "/jobs/1": "Walrus keeper",
  "/jobs/2": "Heron counter",
  "/jobs/3": "Lynx tracker",
  "/jobs/4": "Bison herder",
};
const CALLS = [
  ["list_jobs", {}],
  ["list_jobs", { query: "heron" }],
  ["search_site", { query: "walrus" }],
  ["search_site", { query: "bisno" }],
];

const cluster = await startOpenSearch();
const gateway = await startGateway((request) => send(cluster, request));
const board = await startJobBoard(JOBS);
const release = new Deployment(board.url, { "index.url": gateway.url, "index.name": ALIAS });
try {
  await release.index();
  // Keep the requests and not a dump of the index, which stores only a part of each document.
  const writes = gateway.requests
    .filter(({ method, url }) => method !== "GET" && !url.includes("/_search"))
    .map(({ method, url, body }) => ({ method, url, body }));
  await release.start();
  await release.untilReady();
  const calls = [];
  for (const [tool, call] of CALLS) {
    calls.push({ tool, call, answer: await post(release.url, tool, call) });
  }
  const about = "Invented data: what a release wrote for a made-up job board, and then answered.";
  console.log(JSON.stringify({ about, alias: ALIAS, jobs: JOBS, writes, calls }, null, 2));
} finally {
  await release.remove();
  board.stop();
  gateway.stop();
  await cluster.stop();
}

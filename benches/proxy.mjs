// CPU per proxied request, beside nginx adding the same tag.
// Usage: node benches/proxy.mjs [rounds] [seconds] [--peer BINARY]...
import assert from "node:assert/strict";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import {
  cpuTime,
  keepBusy,
  program,
  RESPONSES,
  startNginxProxy,
  startOrigin,
  startOwnProxy,
  TAG,
} from "./proxy-support.mjs";

const { values, positionals } = parseArgs({
  options: { peer: { type: "string", multiple: true, default: [] } },
  allowPositionals: true,
});
const [rounds = 5, seconds = 3] = positionals.map(Number);
const builds = [program, ...values.peer];

const origin = await startOrigin();
const proxies = [await startNginxProxy(origin)];
for (const build of builds) proxies.push(await startOwnProxy(origin, build));

async function cost(proxy, path) {
  const before = cpuTime(proxy.pid);
  const requests = await keepBusy(proxy, path, seconds);
  return (cpuTime(proxy.pid) - before) / requests;
}

async function checkAlike(path) {
  const textFrom = async ({ url }) => (await fetch(`${url}/${path}`)).text();
  const texts = new Set(await Promise.all(proxies.map(textFrom)));
  assert.equal(texts.size, 1, `the proxies differ on ${path}`);
  assert.equal([...texts][0].includes(TAG), path.endsWith(".html"), `the tag on ${path}`);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median ratio, and its range over the rounds. */
function ratioText(ratios) {
  const figures = [median(ratios), Math.min(...ratios), Math.max(...ratios)];
  const [middle, least, most] = figures.map((ratio) => ratio.toFixed(2));
  return `${middle} (${least} to ${most})`;
}

const headings = ["Response", "nginx, µs", ...builds.map((build) => basename(build))];
console.log(`| ${headings.join(" | ")} |\n|${"---|".repeat(headings.length)}`);
for (const path of RESPONSES) {
  await checkAlike(path);
  const costs = proxies.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [side, proxy] of proxies.entries()) costs[side].push(await cost(proxy, path));
  }
  const [ofNginx, ...ofBuilds] = costs;
  const ratios = ofBuilds.map((own) => ratioText(own.map((time, round) => time / ofNginx[round])));
  console.log(`| ${path} | ${median(ofNginx).toFixed(1)} | ${ratios.join(" | ")} |`);
}
await Promise.all([...proxies, origin].map(({ stop }) => stop()));

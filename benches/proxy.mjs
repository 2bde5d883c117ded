// CPU per proxied request, beside nginx adding the same tag.
// Usage: node benches/proxy.mjs [rounds] [seconds]
import assert from "node:assert/strict";
import { startNginx } from "../tests/browser/support/nginx.mjs";
import { cpuTime, KEEP_ALIVE, startOrigin, startRelease, wrk } from "./proxy-support.mjs";

const [rounds = 5, seconds = 3] = process.argv.slice(2).map(Number);
const TAG = '<script src="/_sitetools/runtime.js" defer></script>';

const origin = await startOrigin();
const nginx = await startNginx(
  `location / {
     proxy_pass http://origin; proxy_http_version 1.1; proxy_set_header Connection "";
     proxy_buffer_size 128k; proxy_buffers 8 128k; proxy_busy_buffers_size 256k;
     sub_filter '</head>' '${TAG}</head>'; sub_filter_once on; }`,
  `${KEEP_ALIVE} upstream origin { server ${new URL(origin.url).host}; keepalive 64; ${KEEP_ALIVE} }`,
);
const sitetools = await startRelease({ site: origin.url, config: "server.workers = 1" });

async function cost(proxy, path) {
  const before = cpuTime(proxy.pid);
  const { requests, failed } = await wrk(`${proxy.url}/${path}`, { connections: 32, seconds });
  assert.equal(failed, 0);
  return (cpuTime(proxy.pid) - before) / requests;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

console.log(
  "| Response | nginx, µs | sitetools, µs | Ratio | Range of the ratio |\n|---|---|---|---|---|",
);
for (const path of ["20kb.html", "100kb.html", "1mb.html", "100kb.png"]) {
  const [theirs, ours] = await Promise.all(
    [nginx, sitetools].map(async ({ url }) => (await fetch(`${url}/${path}`)).text()),
  );
  assert(
    ours === theirs && ours.includes(TAG) === path.endsWith(".html"),
    `the proxies differ on ${path}`,
  );
  const pairs = [];
  for (let round = 0; round < rounds; round++)
    pairs.push([await cost(nginx, path), await cost(sitetools, path)]);
  const ratios = pairs.map(([theirs, ours]) => ours / theirs);
  const costs = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(1));
  const range = [Math.min(...ratios), Math.max(...ratios)]
    .map((ratio) => ratio.toFixed(2))
    .join(" to ");
  console.log(`| ${path} | ${costs.join(" | ")} | ${median(ratios).toFixed(2)} | ${range} |`);
}
await Promise.all([sitetools, nginx, origin].map(({ stop }) => stop()));

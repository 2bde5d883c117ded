// What the proxy and load benchmarks share: an nginx origin with real pages, and the kernel's view
// of a process.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startNginx } from "../tests/browser/support/nginx.mjs";
import { repository, startSitetools } from "../tests/browser/support/server.mjs";
import { distBinary } from "./support.mjs";

const DOCS = "/usr/share/doc/python3.11/html";
/** Keeps nginx from closing a connection after 1,000 requests. */
export const KEEP_ALIVE = "keepalive_requests 1000000000;";
export const TAG = '<script src="/_sitetools/runtime.js" defer></script>';
/** What the proxies are compared on. */
export const RESPONSES = ["20kb.html", "100kb.html", "1mb.html", "100kb.png"];

execFileSync(
  join(repository, "scripts/need"),
  ["nginx:nginx", "wrk:wrk", `${DOCS}:python3.11-doc`],
  {
    stdio: "inherit",
  },
);
export const program = distBinary();
export const scratch = mkdtempSync(join(tmpdir(), "sitetools-bench-"));
chmodSync(scratch, 0o755);
process.on("SIGINT", () => process.exit(1));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/**
 * Pages of Python's documentation. The 1 MB page is cut short, and the image padded, to the size in
 * its name.
 */
export function startOrigin() {
  const read = (path) => readFileSync(join(DOCS, path));
  const files = {
    "20kb.html": read("library/copy.html"),
    "100kb.html": read("tutorial/classes.html"),
    "1mb.html": read("genindex-all.html").subarray(0, 1_000_000),
    "100kb.png": Buffer.concat([read("_images/win_installer.png")], 100_000),
    "index.html":
      '<!doctype html><title>Pages</title><a href="20kb.html">Copy</a> <a href="100kb.html">Classes</a>',
  };
  mkdirSync(join(scratch, "site"));
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(scratch, "site", name), content);
  return startNginx(`root ${join(scratch, "site")}; sendfile on; tcp_nopush on;`, KEEP_ALIVE);
}

/** The release binary, once its index is ready. */
export const startRelease = (settings) => startSitetools({ program, ...settings });

/** One worker of nginx that adds the tag to the pages of `origin`. */
export function startNginxProxy(origin, nginx = "nginx") {
  const upstream = `server ${new URL(origin.url).host}; keepalive 64; ${KEEP_ALIVE}`;
  return startNginx(
    `location / {
       proxy_pass http://origin; proxy_http_version 1.1; proxy_set_header Connection "";
       proxy_buffer_size 128k; proxy_buffers 8 128k; proxy_busy_buffers_size 256k;
       sub_filter '</head>' '${TAG}</head>'; sub_filter_once on; }`,
    `${KEEP_ALIVE} upstream origin { ${upstream} }`,
    nginx,
  );
}

/** One worker of a build of sitetools in front of `origin`. */
export const startOwnProxy = (origin, program) =>
  startSitetools({ program, site: origin.url, config: "server.workers = 1" });

/** The same with no crawl, which reads a clock that Valgrind takes away. */
export function startOwnProxyWithoutIndex(origin, program) {
  const config = "server.workers = 1\nindex.read_only = true";
  return startSitetools({ program, site: origin.url, config, ready: false });
}

/** Keeps 32 connections to `proxy` busy, and gives the number of requests. */
export async function keepBusy(proxy, path, seconds) {
  const { requests, failed } = await wrk(`${proxy.url}/${path}`, { connections: 32, seconds });
  assert.equal(failed, 0);
  return requests;
}

/** User and system time of all of a process's threads, in microseconds. */
export function cpuTime(pid) {
  const nanoseconds = (task) =>
    Number(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8").split(" ")[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task) / 1000, 0);
}

export function residentMegabytes(pid) {
  return (
    (Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)[1]) * 1024) / 1e6
  );
}

/**
 * Runs wrk and gives the number of requests, of those that failed, and the latencies in
 * milliseconds.
 */
export async function wrk(url, { connections, seconds, options = [] }) {
  const settings = [
    "-t1",
    `-c${connections}`,
    `-d${seconds}s`,
    "--latency",
    "--timeout",
    "30s",
    ...options,
    url,
  ];
  const { stdout } = await promisify(execFile)("wrk", settings);
  const percentile = (name) => {
    const [, value, unit] = stdout.match(new RegExp(`^ +${name}%\\s+([\\d.]+)(\\w+)`, "m"));
    return value * { us: 0.001, ms: 1, s: 1000 }[unit];
  };
  const failures = stdout.match(/(?:Socket errors|Non-2xx or 3xx responses):.*/g) ?? [];
  return {
    requests: Number(stdout.match(/(\d+) requests in/)[1]),
    failed: failures
      .flatMap((line) => line.split(":")[1].match(/\d+/g))
      .reduce((sum, count) => sum + Number(count), 0),
    p50: percentile(50),
    p99: percentile(99),
  };
}

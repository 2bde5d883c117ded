// Instructions and system calls per proxied request, beside nginx adding the same tag. Counts vary
// far less between runs than times do. It needs the right to trace, which root has.
// Usage: node benches/proxy-counts.mjs [--peer BINARY]...
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { repository } from "../tests/browser/support/server.mjs";
import {
  keepBusy,
  program,
  RESPONSES,
  scratch,
  startNginxProxy,
  startOrigin,
  startOwnProxyWithoutIndex,
} from "./proxy-support.mjs";

const SECONDS = 3;
/** Opens the connections and grows their buffers before anything is counted. */
const WARM_UP_SECONDS = 1;

execFileSync(join(repository, "scripts/need"), ["valgrind:valgrind", "perf:linux-perf"], {
  stdio: "inherit",
});
const { values } = parseArgs({
  options: { peer: { type: "string", multiple: true, default: [] } },
});
const origin = await startOrigin();
const sides = [
  { binary: "nginx", start: startNginxProxy },
  ...[program, ...values.peer].map((path) => ({
    binary: resolve(path),
    start: startOwnProxyWithoutIndex,
  })),
];

async function systemCalls(proxy, path) {
  await keepBusy(proxy, path, WARM_UP_SECONDS);
  // perf counts for as long as its command runs, and `cat` runs until its input ends. The echo of a
  // byte shows that counting has begun.
  const event = "raw_syscalls:sys_enter";
  const perf = spawn("perf", ["stat", "-x,", "-e", event, "-p", proxy.pid, "--", "cat"]);
  const printed = perf.stderr.toArray();
  // If perf may not trace, it ends at once, and its message is shown below.
  perf.stdin.on("error", () => {});
  perf.stdin.write("\n");
  await Promise.race([once(perf.stdout, "data"), printed]);
  const requests = await keepBusy(proxy, path, SECONDS);
  perf.stdin.end();
  const report = Buffer.concat(await printed).toString();
  const count = /^(\d+),/m.exec(report)?.[1];
  if (!count) throw new Error(`perf counted nothing: ${report}`);
  return Number(count) / requests;
}

const DUMP = join(scratch, "instructions");

/** A program that runs `binary` under Callgrind, since a virtual machine may have no counters. */
function underCallgrind(binary) {
  const script = join(scratch, "counted");
  const command = `valgrind -q --tool=callgrind --callgrind-out-file="$(dirname "$0")/instructions"`;
  const quoted = `'${binary.replaceAll("'", "'\\''")}'`;
  writeFileSync(script, `#!/bin/sh\nexec ${command} ${quoted} "$@"\n`, { mode: 0o755 });
  return script;
}

/** Those of user space only. `dump` numbers this process's dumps from 1. */
async function instructions(proxy, path, dump) {
  const tell = (command) =>
    execFileSync("vgdb", [`--pid=${proxy.pid}`, command], { stdio: "pipe" });
  await keepBusy(proxy, path, WARM_UP_SECONDS);
  tell("zero");
  const requests = await keepBusy(proxy, path, SECONDS);
  tell("dump");
  const file = `${DUMP}.${dump}`;
  const [, total] = /^totals: (\d+)/m.exec(readFileSync(file, "utf8"));
  rmSync(file);
  return Number(total) / requests;
}

async function countOnEach(proxy, count) {
  const counts = [];
  for (const [at, path] of RESPONSES.entries()) counts.push(await count(proxy, path, at + 1));
  await proxy.stop();
  return counts;
}

console.log(`| Per request | ${RESPONSES.join(" | ")} |\n|---|${"---|".repeat(RESPONSES.length)}`);
for (const { binary, start } of sides) {
  const calls = await countOnEach(await start(origin, binary), systemCalls);
  const steps = await countOnEach(await start(origin, underCallgrind(binary)), instructions);
  const thousands = steps.map((count) => Math.round(count).toLocaleString("en"));
  const name = basename(binary);
  console.log(`| ${name}, system calls | ${calls.map((count) => count.toFixed(1)).join(" | ")} |`);
  console.log(`| ${name}, instructions | ${thousands.join(" | ")} |`);
}
await origin.stop();

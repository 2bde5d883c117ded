// What the tests of installing share: the packages that scripts/packages built, and a check that an
// installed command works.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { post } from "../../browser/support/query-cases.mjs";
import { repository, until } from "../../browser/support/server.mjs";

export const run = promisify(execFile);
export const VERSION = readFileSync(join(repository, "Cargo.toml"), "utf8").match(
  /^version = "(.+)"$/m,
)[1];
export const PLATFORM = `${process.platform}-${process.arch}`;

/** The paths of the wheel, and of the npm tarballs with the launcher and with the binary. */
export function builtPackages() {
  const folder = process.env.SITETOOLS_PACKAGES;
  assert.ok(folder, "run scripts/packages, or set SITETOOLS_PACKAGES to a folder of packages");
  const wheel = readdirSync(folder).find((name) => name.endsWith(".whl"));
  return {
    wheel: join(folder, wheel),
    launcher: join(folder, `sitetools-${VERSION}.tgz`),
    binary: join(folder, `sitetools-${PLATFORM}-${VERSION}.tgz`),
  };
}

/** A folder that is removed after the test. */
export async function emptyFolder(t) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "sitetools-install-")));
  t.after(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/**
 * Starts a program in a process group of its own, with no terminal. `printed(pattern)` waits for a
 * match in its output. `kill()` ends the group, and is called after the test.
 */
export function start(t, [program, ...args], options) {
  const child = spawn(program, args, { ...options, detached: true });
  let isClosed = false;
  const closed = once(child, "close").finally(() => {
    isClosed = true;
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const kill = async () => {
    if (!isClosed) process.kill(-child.pid, "SIGKILL");
    await closed;
  };
  t.after(kill);
  const printed = (pattern) =>
    until(() => {
      const match = output.match(pattern);
      assert.ok(match || !isClosed, `${program} ended without printing ${pattern}:\n${output}`);
      return match;
    }, `${program} to print ${pattern}`);
  return { child, closed, printed, kill, output: () => output };
}

/** Runs `demo` with `command`, and checks a page and the embedded script. Leaves it running. */
export async function assertRunsDemo(t, command, options) {
  const demo = start(t, [...command, "demo", "--listen", "127.0.0.1:0"], options);
  const [url] = await demo.printed(/http:\/\/127\.0\.0\.1:\d+(?=\/webmcp-lab)/);
  assert.match(await (await fetch(url)).text(), /<script src="\/_sitetools\/runtime\.js"/);
  assert.match(await (await fetch(`${url}/_sitetools/runtime.js`)).text(), /modelContext/);
  return { ...demo, url };
}

/** Call this once for each package: it waits for the index, which is slow in a debug build. */
export async function assertListsJobs({ url }) {
  await until(async () => (await fetch(`${url}/_sitetools/ready`)).ok, "the index");
  const { items } = await post(url, "list_jobs", { remote: true });
  assert.ok(items.length > 0);
}

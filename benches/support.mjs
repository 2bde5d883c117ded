// What the benchmarks and the checks against other tools share.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { repository } from "../tests/browser/support/server.mjs";

/** SITETOOLS_BIN, or a fresh build with the `dist` profile. */
export function distBinary() {
  if (process.env.SITETOOLS_BIN) return process.env.SITETOOLS_BIN;
  execFileSync("cargo", ["build", "--profile", "dist", "--locked"], {
    cwd: repository,
    stdio: "inherit",
  });
  return join(repository, "target/dist/sitetools");
}

/** The path of a command from benches/package.json, which is installed on first use. */
export function peer(command) {
  const folder = join(repository, "benches");
  const path = join(folder, "node_modules/.bin", command);
  if (!existsSync(path))
    execFileSync("npm", ["ci", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
  return path;
}

/** The bytes of the store in a state folder, and those of the index beside it. */
export function bytesOfState(folder) {
  const bytes = { store: 0, index: 0 };
  // Count each inode once, since the generations of an index may share files.
  const counted = new Set();
  for (const name of readdirSync(folder, { recursive: true })) {
    const file = statSync(join(folder, name));
    if (!file.isFile() || counted.has(file.ino)) continue;
    counted.add(file.ino);
    if (basename(name).startsWith("store.")) bytes.store += file.size;
    // Leave out what is neither, such as the call log.
    else if (/(^|\/)index[-.]/.test(name)) bytes.index += file.size;
  }
  return bytes;
}

/** `sitetools serve` on an index that is already built. */
export async function serveStored(binary, options) {
  const env = { ...process.env, SITETOOLS_INDEX__READ_ONLY: "true" };
  const child = spawn(binary, ["serve", ...options, "--listen", "127.0.0.1:0"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = () => child.kill() && exited;
  for await (const line of createInterface(child.stdout)) {
    const url = /^Listening on (http:[^/]*\/\/[^/]+)/.exec(line)?.[1];
    if (url) return { url, pid: child.pid, stop };
  }
  throw new Error("sitetools did not start");
}

// The npm launcher, in front of a stand-in for the binary that tells what reaches it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { builtPackages, emptyFolder, PLATFORM, run, start, VERSION } from "./support/installed.mjs";

const REPORTS_SIGNALS = `#!${process.execPath}
for (const signal of ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"]) {
  process.on(signal, () => {
    console.log("got " + signal);
    if (signal === "SIGTERM") process.exit(7);
  });
}
process.stdin.resume();
console.log("started by " + process.ppid + ".");
`;
/** Runs its arguments in a terminal, whose keyboard is its standard input. */
const IN_TERMINAL = ["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];

/** Installs the launcher with `script` as the binary, and gives the launcher's path. */
async function install(t, script, { version = VERSION, glibc = "2.17", mode = 0o755 } = {}) {
  const modules = join(await emptyFolder(t), "node_modules");
  const launcher = join(modules, "sitetools");
  await mkdir(launcher, { recursive: true });
  await run("tar", ["-xzf", builtPackages().launcher, "--strip-components=1", "-C", launcher]);
  for (const platform of new Set([PLATFORM, "linux-x64"])) {
    const folder = join(modules, "@sitetools", platform);
    await mkdir(folder, { recursive: true });
    const manifest = { version, sitetools: { binary: "sitetools", glibc } };
    await writeFile(join(folder, "package.json"), JSON.stringify(manifest));
    await writeFile(join(folder, "sitetools"), script, { mode });
  }
  return join(launcher, "sitetools.mjs");
}

/** Runs the launcher where Node describes the system like this. */
function runOn({ platform = "linux", arch = "x64", glibc }, launcher) {
  const report = JSON.stringify({ header: { glibcVersionRuntime: glibc } });
  const pretence = `
    Object.defineProperty(process, "platform", { value: "${platform}" });
    Object.defineProperty(process, "arch", { value: "${arch}" });
    process.report.getReport = () => (${report});`;
  const preload = `data:text/javascript,${encodeURIComponent(pretence)}`;
  return run(process.execPath, ["--import", preload, launcher]);
}

test("arguments, input, both outputs and the exit code pass through", async (t) => {
  const launcher = await install(t, `#!/bin/sh\nprintf '[%s]' "$@"; cat >&2; exit 3`);
  const args = ["a b", "", "--help", "$HOME*", "é'\""];
  const { stdout, stderr, status } = spawnSync(launcher, args, { input: "in", encoding: "utf8" });
  assert.deepEqual([stdout, stderr, status], ["[a b][][--help][$HOME*][é'\"]", "in", 3]);
});

test("the launcher ends by the signal that ended the binary", async (t) => {
  const launcher = await install(t, "#!/bin/sh\nkill -s $1 $$");
  for (const signal of ["TERM", "INT", "KILL"]) {
    assert.equal(spawnSync(launcher, [signal]).signal, `SIG${signal}`);
  }
  assert.equal(spawnSync(launcher, ["PIPE"]).status, 141);
});

test("each signal that is sent to the launcher reaches the binary once", async (t) => {
  const launched = start(t, [await install(t, REPORTS_SIGNALS)]);
  await launched.printed(/started/);
  const signals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];
  for (const signal of signals) {
    launched.child.kill(signal);
    await launched.printed(new RegExp(signal));
  }
  assert.deepEqual(await launched.closed, [7, null]);
  assert.deepEqual(launched.output().match(/SIG\w+/g), signals);
});

test("Ctrl-C in a terminal reaches the binary once", async (t) => {
  const terminal = start(t, [...IN_TERMINAL, await install(t, REPORTS_SIGNALS)]);
  const launcher = Number((await terminal.printed(/started by (\d+)\./))[1]);
  // Hold the launcher until the binary has had the key, so that a second signal could not merge
  // with the first.
  process.kill(launcher, "SIGSTOP");
  terminal.child.stdin.write("\x03");
  await terminal.printed(/SIGINT/);
  process.kill(launcher, "SIGCONT");
  // The launcher takes signals in turn, so it has dealt with Ctrl-C once this one has come through.
  process.kill(launcher, "SIGHUP");
  await terminal.printed(/SIGHUP/);
  process.kill(launcher, "SIGTERM");
  await terminal.printed(/SIGTERM/);
  assert.deepEqual(terminal.output().match(/SIG\w+/g), ["SIGINT", "SIGHUP", "SIGTERM"]);
});

test("a system that cannot run the binary is told why, in one line", async (t) => {
  const launcher = await install(t, "#!/bin/sh\necho ran", { glibc: "2.28" });
  for (const [system, reason] of [
    [{ platform: "freebsd" }, "no binary for freebsd-x64, only for linux-x64, "],
    [{ arch: "riscv64", glibc: "2.40" }, "no binary for linux-riscv64"],
    [{ glibc: undefined }, "needs glibc, .* musl"],
    [{ glibc: "2.9" }, "needs glibc 2.28 or later, and this system has 2.9;"],
  ]) {
    const stderr = new RegExp(`^sitetools: .*${reason}.*cargo install.*\n$`);
    await assert.rejects(runOn(system, launcher), { code: 1, stderr });
  }
  for (const glibc of ["2.28", "2.100", "3.0"]) {
    assert.equal((await runOn({ glibc }, launcher)).stdout, "ran\n");
  }
});

test("a damaged installation is reported", async (t) => {
  const stale = await install(t, "#!/bin/sh", { version: "0.0.1" });
  await assert.rejects(run(stale), { code: 1, stderr: /is 0\.0\.1; install it again\n$/ });
  const unrunnable = await install(t, "#!/bin/sh", { mode: 0o644 });
  await assert.rejects(run(unrunnable), { code: 1, stderr: /^sitetools: cannot run .*EACCES\n$/ });
});

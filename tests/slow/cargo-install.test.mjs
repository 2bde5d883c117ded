// `cargo install` from the crate's package and from git. Each sees fewer files than a checkout has.
import assert from "node:assert/strict";
import { cp, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { repository } from "../browser/support/server.mjs";
import { assertRunsDemo, emptyFolder, run, VERSION } from "./support/installed.mjs";

const TARGET = join(repository, "target");
/** Reuses what the checkout has compiled. */
const QUICK_BUILD = ["--debug", `--target-dir=${TARGET}`];
/** With a setting of its own, a build of our crate does not replace the checkout's. */
const SEPARATE_BUILD = "--config=profile.dev.package.sitetools.incremental=false";
const PACKAGE = ["package", "--locked", "--allow-dirty"];
/** `cargo package` writes these itself. */
const GENERATED = [".cargo_vcs_info.json", "Cargo.toml.orig"];

/** Gives what Cargo printed. */
async function assertInstalls(t, source) {
  const root = await emptyFolder(t);
  const flags = ["--locked", "--color=never", "--root", root, ...QUICK_BUILD];
  const { stderr } = await run("cargo", ["install", ...flags, ...source]);
  await (await assertRunsDemo(t, [join(root, "bin/sitetools")], { cwd: root })).kill();
  return stderr;
}

async function lines(program, args) {
  return (await run(program, args, { cwd: repository })).stdout.split("\n").filter(Boolean);
}

/** The files that a commit of the working tree would have, so that changes are tested before it. */
async function filesInGit() {
  const list = (...flags) => lines("git", ["-c", "core.quotePath=false", "ls-files", ...flags]);
  const deleted = await list("--deleted");
  const files = await list("--cached", "--others", "--exclude-standard");
  return files.filter((file) => !deleted.includes(file));
}

test("the crate's package has all that a build needs", async (t) => {
  await run("cargo", [...PACKAGE, "--no-verify"], { cwd: repository });
  const folder = await emptyFolder(t);
  const crate = join(TARGET, `package/sitetools-${VERSION}.crate`);
  // Give the files today's date (-m), or Cargo takes an earlier run's build for theirs.
  await run("tar", ["-xzmf", crate, "--strip-components=1", "-C", folder]);
  const printed = await assertInstalls(t, ["--path", folder, SEPARATE_BUILD]);
  assert.match(printed, /Compiling sitetools /);
});

// The next test cannot show this: Cargo gives it the checkout's build, which saves over a minute.
test("git has every file of the crate's package", async () => {
  const known = new Set([...(await filesInGit()), ...GENERATED]);
  const packaged = await lines("cargo", [...PACKAGE, "--list"]);
  assert.ok(packaged.includes("web/dist/runtime.js"));
  assert.deepEqual(
    packaged.filter((file) => !known.has(file)),
    [],
  );
});

test("a git address is enough, since only one package there has a binary", async (t) => {
  // Keep the address the same, or Cargo would keep one more clone for each run.
  const copy = join(TARGET, "tmp/git-source");
  await rm(copy, { recursive: true, force: true });
  await mkdir(copy, { recursive: true });
  t.after(() => rm(copy, { recursive: true }));
  for (const file of await filesInGit()) await cp(join(repository, file), join(copy, file));
  const git = (...args) => run("git", args, { cwd: copy });
  await git("init", "--quiet");
  await git("add", "--all", "--force");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await git(...author, "commit", "--quiet", "--no-gpg-sign", "--message", "Copy");
  await assertInstalls(t, ["--git", pathToFileURL(copy).href]);
});

// The wheel and the npm packages, installed in empty folders with no Rust on the path.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pythonTool } from "../../packaging/tools.mjs";
import { startOrigin } from "../browser/support/server.mjs";
import {
  assertListsJobs,
  assertRunsDemo,
  builtPackages,
  emptyFolder,
  PLATFORM,
  run,
  VERSION,
} from "./support/installed.mjs";

const packages = builtPackages();
/** All that is on the path. uv's `uvx` and npm's `npx` call on these. */
const PROGRAMS = ["node", "npm", "npx", "sh", "uname"];

/** Options for a process that sees only `PROGRAMS`, and none of this user's settings or caches. */
async function withoutRust(t) {
  const folder = await emptyFolder(t);
  const [bin, home, cwd] = ["bin", "home", "project"].map((name) => join(folder, name));
  for (const path of [bin, home, cwd]) await mkdir(path);
  for (const program of PROGRAMS) {
    const { stdout } = await run("sh", ["-c", `command -v ${program}`]);
    await symlink(stdout.trim(), join(bin, program));
  }
  const env = { PATH: bin, HOME: home, TMPDIR: home, npm_config_update_notifier: "false" };
  return { cwd, env };
}

/** A registry that has the two packages. For other platforms' packages it answers 404. */
async function startRegistry(t) {
  const answers = new Map();
  const registry = await startOrigin((request, response) => {
    const answer = answers.get(decodeURIComponent(request.url));
    response.writeHead(answer ? 200 : 404).end(answer ?? "{}");
  });
  t.after(registry.stop);
  for (const tarball of [packages.launcher, packages.binary]) {
    const manifest = JSON.parse(
      (await run("tar", ["-xzOf", tarball, "package/package.json"])).stdout,
    );
    const { name, version } = manifest;
    const bytes = await readFile(tarball);
    const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
    const dist = { tarball: `${registry.url}/${name}.tgz`, integrity };
    const versions = { [version]: { ...manifest, dist } };
    answers.set(`/${name}`, JSON.stringify({ name, "dist-tags": { latest: version }, versions }));
    answers.set(`/${name}.tgz`, bytes);
  }
  return registry.url;
}

async function assertHasLicenses(folder) {
  assert.match(await readFile(join(folder, "LICENSE"), "utf8"), /The sitetools authors/);
  const others = await readFile(join(folder, "THIRD-PARTY-LICENSES"), "utf8");
  // A crate, a C library inside one, and a library in a browser bundle.
  for (const holder of ["Tokio Contributors", "Meta Platforms", "Dom Christie"]) {
    assert.match(others, new RegExp(`Copyright .*${holder}`));
  }
}

test("pip installs the wheel, with a command, a module and the licences", async (t) => {
  const options = await withoutRust(t);
  const venv = join(options.cwd, "venv");
  const python = join(venv, "bin/python");
  await run(pythonTool("python"), ["-m", "venv", venv], options);
  await run(python, ["-m", "pip", "install", "--no-index", packages.wheel], options);
  const demo = await assertRunsDemo(t, [join(venv, "bin/sitetools")], options);
  await assertListsJobs(demo);
  await demo.kill();

  const { stdout } = await run(python, ["-m", "sitetools", "--version"], options);
  assert.equal(stdout, `sitetools ${VERSION}\n`);
  await assert.rejects(run(python, ["-m", "sitetools", "--nonsense"], options), { code: 2 });

  const [pythonFolder] = await readdir(join(venv, "lib"));
  const installed = join(venv, "lib", pythonFolder, "site-packages");
  await assertHasLicenses(join(installed, `sitetools-${VERSION}.dist-info/licenses`));
});

test("uvx runs the wheel", async (t) => {
  const options = await withoutRust(t);
  const flags = ["--offline", "--python", pythonTool("python"), "--from", packages.wheel];
  await (await assertRunsDemo(t, [pythonTool("uvx"), ...flags, "sitetools"], options)).kill();
});

test("npm picks the binary from a registry, and SIGTERM stops the server cleanly", async (t) => {
  const options = await withoutRust(t);
  options.env.npm_config_registry = await startRegistry(t);
  await writeFile(join(options.cwd, "package.json"), "{}");
  await run("npm", ["install", "--no-audit", "--ignore-scripts", "sitetools"], options);
  const installed = join(options.cwd, "node_modules");
  await assertHasLicenses(join(installed, "sitetools"));
  await assertHasLicenses(join(installed, "@sitetools", PLATFORM));

  const demo = await assertRunsDemo(t, [join(installed, ".bin/sitetools")], options);
  await assertListsJobs(demo);
  demo.child.kill("SIGTERM");
  assert.deepEqual(await demo.closed, [0, null]);
});

test("npx runs it from a registry", async (t) => {
  const options = await withoutRust(t);
  options.env.npm_config_registry = await startRegistry(t);
  await (await assertRunsDemo(t, ["npx", "--yes", "sitetools"], options)).kill();
});

test("npx runs the two tarballs with no registry", async (t) => {
  const options = await withoutRust(t);
  const tarballs = ["--package", packages.launcher, "--package", packages.binary];
  const args = ["--yes", "--offline", ...tarballs, "sitetools", "--version"];
  assert.equal((await run("npx", args, options)).stdout, `sitetools ${VERSION}\n`);
});

test("after --omit=optional, the launcher says what is missing", async (t) => {
  const options = await withoutRust(t);
  options.env.npm_config_registry = await startRegistry(t);
  await writeFile(join(options.cwd, "package.json"), "{}");
  await run("npm", ["install", "--no-audit", "--omit=optional", "sitetools"], options);
  await assert.rejects(run(join(options.cwd, "node_modules/.bin/sitetools"), [], options), {
    code: 1,
    stderr: new RegExp(`^sitetools: .*@sitetools/${PLATFORM}.* without --omit=optional.*\n$`),
  });
});

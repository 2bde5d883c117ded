// The npm packages: a launcher, and one for each platform with its binary. Their package.json files
// are written here, so that Cargo.toml stays the only home of the version.
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { PLATFORMS } from "./platforms.mjs";
import { repository, run } from "./tools.mjs";

/** @typedef {import("./platforms.mjs").Platform} Platform */
/** @typedef {{version: string, description: string, license: string, keywords: string[]}} Crate */

const LAUNCHER = join(repository, "packaging/npm");

/** @param {Platform} platform @returns {string} */
function packageName({ os, cpu }) {
  return `@sitetools/${os}-${cpu}`;
}

/**
 * @param {object} manifest
 * @param {string[]} files They go in the package's top folder.
 * @param {string} out
 * @returns {string} The path of the tarball.
 */
function pack(manifest, files, out) {
  const folder = mkdtempSync(join(tmpdir(), "sitetools-npm-"));
  try {
    for (const file of files) copyFileSync(file, join(folder, basename(file)));
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    const name = run("npm", ["pack", "--loglevel=error"], folder).trim();
    copyFileSync(join(folder, name), join(out, name));
    return join(out, name);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {{crate: Crate, documents: string[], out: string}} release
 * @returns {string} The path of the tarball.
 */
export function packLauncher({ crate, documents, out }) {
  const { version, description, license, keywords } = crate;
  const binaries = Object.values(PLATFORMS).map((platform) => [packageName(platform), version]);
  const manifest = {
    name: "sitetools",
    version,
    description,
    license,
    keywords,
    bin: { sitetools: "sitetools.mjs" },
    engines: { node: ">=20" },
    optionalDependencies: Object.fromEntries(binaries),
  };
  const scripts = readdirSync(LAUNCHER).map((name) => join(LAUNCHER, name));
  return pack(manifest, [...scripts, ...documents], out);
}

/**
 * @param {{crate: Crate, documents: string[], out: string}} release
 * @param {{path: string, platform: Platform, glibc?: string}} binary
 * @returns {string} The path of the tarball.
 */
export function packBinary({ crate, documents, out }, { path, platform, glibc }) {
  const manifest = {
    name: packageName(platform),
    version: crate.version,
    description: `The binary of sitetools for ${platform.os} on ${platform.cpu}.`,
    license: crate.license,
    os: [platform.os],
    cpu: [platform.cpu],
    libc: glibc ? ["glibc"] : undefined,
    // Yarn would otherwise keep the binary in a zip file, where it cannot run.
    preferUnplugged: true,
    // The launcher reads these.
    sitetools: { binary: basename(path), glibc },
  };
  return pack(manifest, [path, ...documents], out);
}

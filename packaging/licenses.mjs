// THIRD-PARTY-LICENSES: the terms of the crates and the browser libraries that are in the binary.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PLATFORMS } from "./platforms.mjs";
import { repository, run } from "./tools.mjs";

/** @typedef {{title: string, license: string, authors: string[], folder: string}} Library */

const LICENSE_NAME = /^(licen[cs]e|unlicense|notice|copying|copyright)/i;
const SOURCE_CODE_NAME = /\.(rs|[cm]?js|ts|py|[ch])$/;
/** The package in `import … from "package/file"`. */
const IMPORTED_PACKAGE = /\bfrom "((?:@[\w.-]+\/)?\w[\w.-]*)["/]/g;
/** web/build.mjs runs these. All else that it names goes into a bundle. */
const BUILD_TOOLS = ["esbuild", "@swc/core"];
const RULE = "=".repeat(100);

const INTRODUCTION = `The sitetools binary holds these libraries, some on one platform only.
They are unchanged. The source of each is published under its name and version, as a Rust crate or
an npm package. The binary also holds Rust's standard library (MIT OR Apache-2.0), and SQLite, which
is in the public domain.

Where a library ships no licence file, the standard text of the licence named here applies.`;

/** @param {string} folder @returns {string[]} Sorted, so that every system writes the same. */
function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return paths.filter((path) => statSync(path).isFile()).sort();
}

/** @returns {Library[]} Those of every platform, so that one file serves all packages. */
function crates() {
  const targets = Object.keys(PLATFORMS).flatMap((target) => ["--target", target]);
  // `cargo metadata` also lists crates that no feature switches on, so let the tree choose.
  const listing = ["--edges", "normal,no-proc-macro", "--prefix", "none"];
  const tree = run("cargo", ["tree", "--locked", ...listing, ...targets]);
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  const { packages } = JSON.parse(run("cargo", ["metadata", "--locked", "--format-version", "1"]));
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({
      title: `${crate.name} ${crate.version} (crate)`,
      license: crate.license ?? "see its licence file",
      authors: crate.authors,
      folder: dirname(crate.manifest_path),
    }));
}

/** @returns {Library[]} Those that the bundles in web/dist import, with their dependencies. */
function browserLibraries() {
  const sources = [join(repository, "web/build.mjs"), ...filesUnder(join(repository, "web/src"))];
  const imported = sources
    .flatMap((path) => [...readFileSync(path, "utf8").matchAll(IMPORTED_PACKAGE)])
    .map(([, name]) => name)
    .filter((name) => !BUILD_TOOLS.includes(name));
  const libraries = new Map();
  const add = (name, importer) => {
    const folder = [importer, repository]
      .map((parent) => join(parent, "node_modules", name))
      .find(existsSync);
    if (!folder) throw new Error(`the licence of ${name} is not at hand; run npm ci`);
    if (libraries.has(folder)) return;
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const author = manifest.author?.name ?? manifest.author;
    libraries.set(folder, {
      title: `${name} ${manifest.version} (npm)`,
      license: manifest.license,
      authors: author ? [author] : [],
      folder,
    });
    for (const dependency of Object.keys(manifest.dependencies ?? {})) add(dependency, folder);
  };
  for (const name of imported.sort()) add(name, repository);
  return [...libraries.values()];
}

/**
 * Looks in subfolders too, where a crate keeps the licence of the C library that it wraps.
 * @param {Library} library
 * @returns {string[]}
 */
function licenseTexts({ folder }) {
  return filesUnder(folder)
    .filter((path) => LICENSE_NAME.test(basename(path)) && !SOURCE_CODE_NAME.test(path))
    .map((path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n").trimEnd());
}

/** @returns {string} A list of the libraries, and then each text once, under those that have it. */
export function thirdPartyLicenses() {
  const list = [];
  const holdersByText = new Map();
  for (const library of [...crates(), ...browserLibraries()]) {
    const credit = library.authors.length > 0 ? `; by ${library.authors.join(", ")}` : "";
    list.push(`${library.title}: ${library.license}${credit}`);
    for (const text of new Set(licenseTexts(library))) {
      holdersByText.set(text, [...(holdersByText.get(text) ?? []), library.title]);
    }
  }
  const texts = [...holdersByText].map(([text, holders]) =>
    [RULE, ...holders, RULE, "", text].join("\n"),
  );
  return `${[INTRODUCTION, list.join("\n"), ...texts].join("\n\n")}\n`;
}

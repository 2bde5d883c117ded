// Compiles the binary once, and packs it as a wheel and as npm packages. Prints their paths.
// node packaging/build.mjs [--profile dist] [--target TRIPLE] [--out target/packages]
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { thirdPartyLicenses } from "./licenses.mjs";
import { packBinary, packLauncher } from "./npm.mjs";
import { PLATFORMS } from "./platforms.mjs";
import { repository, run } from "./tools.mjs";
import { buildWheel, neededGlibc } from "./wheel.mjs";

const { values: options } = parseArgs({
  options: {
    profile: { type: "string", default: "dist" },
    target: { type: "string" },
    out: { type: "string", default: join(repository, "target/packages") },
  },
});

const target = options.target ?? run("rustc", ["--print", "host-tuple"]).trim();
const platform = PLATFORMS[target];
if (!platform) {
  throw new Error(`${target} is not one of ${Object.keys(PLATFORMS).join(", ")}`);
}

const metadata = JSON.parse(run("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
const out = resolve(options.out);
mkdirSync(out, { recursive: true });
const licenses = join(out, "THIRD-PARTY-LICENSES");
writeFileSync(licenses, thirdPartyLicenses());
const release = {
  crate: metadata.packages[0],
  documents: [join(repository, "packaging/README.md"), join(repository, "LICENSE"), licenses],
  out,
};

// Name a target only if the caller did: Cargo shares nothing between builds with and without one.
const cargoFlags = ["--profile", options.profile];
if (options.target) cargoFlags.push("--target", options.target);
const wheel = buildWheel(release, cargoFlags);

const binary = {
  path: join(
    metadata.target_directory,
    options.target ?? "",
    options.profile === "dev" ? "debug" : options.profile,
    platform.os === "win32" ? "sitetools.exe" : "sitetools",
  ),
  platform,
  glibc: platform.os === "linux" ? neededGlibc(wheel) : undefined,
};
console.log([wheel, packLauncher(release), packBinary(release, binary)].join("\n"));

// Finds the binary in the package that npm chose for this platform, or says why there is none.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

const BUILD_IT = "build it from its source with `cargo install`";

/** @returns {string | undefined} Nothing with another C library, such as Alpine's musl. */
function glibcVersion() {
  // Otherwise the report looks up the name of each open socket's peer.
  process.report.excludeNetwork = true;
  return process.report.getReport().header.glibcVersionRuntime;
}

/**
 * @param {string} version
 * @param {string} other
 * @returns {boolean}
 */
function isOlder(version, other) {
  const [major, minor] = version.split(".").map(Number);
  const [otherMajor, otherMinor] = other.split(".").map(Number);
  return major < otherMajor || (major === otherMajor && minor < otherMinor);
}

/**
 * @param {string} name
 * @returns {string} The path of that package's package.json.
 */
function findPackage(name) {
  try {
    return require.resolve(`${name}/package.json`);
  } catch {
    throw new Error(
      `the package ${name}, which has the binary, is not installed. It is an optional ` +
        "dependency, so install sitetools again without --omit=optional or --no-optional. " +
        "If node_modules or the lock file came from another platform, remove them first",
    );
  }
}

/** @returns {string} The binary's path. An error's message is for the user. */
export function findBinary() {
  const launcher = require("./package.json");
  const platform = `${process.platform}-${process.arch}`;
  const names = Object.keys(launcher.optionalDependencies);
  const platformOf = (name) => name.split("/")[1];
  const name = names.find((candidate) => platformOf(candidate) === platform);
  if (!name) {
    const supported = names.map(platformOf).join(", ");
    throw new Error(`there is no binary for ${platform}, only for ${supported}; ${BUILD_IT}`);
  }

  const isLinux = process.platform === "linux";
  const glibc = isLinux ? glibcVersion() : undefined;
  if (isLinux && !glibc) {
    throw new Error(
      "the binary needs glibc, and this system has another C library, such as Alpine's musl; " +
        `use a system with glibc, such as Debian, or ${BUILD_IT}`,
    );
  }

  const manifestPath = findPackage(name);
  const { version, sitetools } = require(manifestPath);
  if (version !== launcher.version) {
    throw new Error(`this is ${launcher.version}, but ${name} is ${version}; install it again`);
  }
  if (isLinux && isOlder(glibc, sitetools.glibc)) {
    throw new Error(
      `the binary needs glibc ${sitetools.glibc} or later, and this system has ${glibc}; ` +
        `use a newer system, or ${BUILD_IT}`,
    );
  }
  return join(dirname(manifestPath), sitetools.binary);
}

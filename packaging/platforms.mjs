// The platforms that have a binary. .github/workflows/release.yml gives each a runner.

/** @typedef {{os: string, cpu: string}} Platform In Node's words. */

/** @type {Record<string, Platform>} By Rust's name for the target. */
export const PLATFORMS = {
  "x86_64-unknown-linux-gnu": { os: "linux", cpu: "x64" },
  "aarch64-unknown-linux-gnu": { os: "linux", cpu: "arm64" },
  "x86_64-apple-darwin": { os: "darwin", cpu: "x64" },
  "aarch64-apple-darwin": { os: "darwin", cpu: "arm64" },
  "x86_64-pc-windows-msvc": { os: "win32", cpu: "x64" },
};

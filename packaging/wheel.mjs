// The Python wheel. Building it compiles the binary that the other packages carry too.
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { installPythonTools, pythonTool, repository, run } from "./tools.mjs";

const PROJECT = join(repository, "packaging/python");

/**
 * @param {{documents: string[], out: string}} release
 * @param {string[]} cargoFlags
 * @returns {string} The path of the wheel.
 */
export function buildWheel({ documents, out }, cargoFlags) {
  installPythonTools();
  // maturin takes these only from beside pyproject.toml.
  for (const file of documents) copyFileSync(file, join(PROJECT, basename(file)));
  // Build in an empty folder, since that is the sure way to learn the name that maturin chose.
  const folder = mkdtempSync(join(tmpdir(), "sitetools-wheel-"));
  try {
    run(pythonTool("maturin"), ["build", "--locked", "--out", folder, ...cargoFlags], PROJECT);
    const [name] = readdirSync(folder);
    copyFileSync(join(folder, name), join(out, name));
    return join(out, name);
  } finally {
    rmSync(folder, { recursive: true });
    for (const file of documents) rmSync(join(PROJECT, basename(file)));
  }
}

/**
 * The oldest glibc that runs the binary, which maturin has worked out from its symbols.
 * @param {string} wheel
 * @returns {string}
 */
export function neededGlibc(wheel) {
  const tag = basename(wheel).match(/manylinux_(\d+)_(\d+)/);
  if (!tag) throw new Error(`${wheel} has no manylinux tag; build it on an older system`);
  return `${tag[1]}.${tag[2]}`;
}

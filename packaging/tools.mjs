// Running the programs that packaging needs.
import { execFileSync, execSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("..", import.meta.url));

const IS_WINDOWS = process.platform === "win32";
const PYTHON_TOOLS = join(repository, "target/packaging-tools");

/**
 * Runs a program to its end, and throws if it fails. Its standard error is ours.
 * @param {string} program
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {string} Its standard output.
 */
export function run(program, args, cwd = repository) {
  const stdio = ["ignore", "pipe", "inherit"];
  const options = { cwd, stdio, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY };
  // On Windows npm is a batch file, which only a shell can run.
  if (IS_WINDOWS && program === "npm") return execSync(`npm ${args.join(" ")}`, options);
  return execFileSync(program, args, options);
}

/**
 * @param {string} name
 * @returns {string} The path of a program that `installPythonTools` has installed.
 */
export function pythonTool(name) {
  return join(PYTHON_TOOLS, IS_WINDOWS ? "Scripts" : "bin", name);
}

/** Installs requirements.txt in an environment of its own, and leaves the system's Python alone. */
export function installPythonTools() {
  run(IS_WINDOWS ? "python" : "python3", ["-m", "venv", PYTHON_TOOLS]);
  const install = ["install", "--quiet", "--disable-pip-version-check"];
  run(pythonTool("python"), ["-m", "pip", ...install, "-r", "packaging/requirements.txt"]);
}

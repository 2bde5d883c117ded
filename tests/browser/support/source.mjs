// Runs modules of web/src on their own, against the files of cases that the Rust tests read too.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { repository } from "./server.mjs";

/** The content of `tests/cases/NAME.json`. */
export function sharedCases(name) {
  return JSON.parse(readFileSync(join(repository, "tests/cases", `${name}.json`), "utf8"));
}

async function bundle(module, options) {
  const { outputFiles } = await build({
    entryPoints: [join(repository, "web/src", module)],
    bundle: true,
    write: false,
    loader: { ".css": "text" },
    define: { IS_STATIC: "false" },
    ...options,
  });
  return outputFiles[0].text;
}

/** The exports of a module that needs no page, such as `address.ts`. */
export async function importSource(module) {
  // Name the source, or a stack trace would spell out the whole `data:` address.
  const code = `${await bundle(module, { format: "esm" })}//# sourceURL=${module}`;
  return import(`data:text/javascript;base64,${Buffer.from(code).toString("base64")}`);
}

/** A classic script that puts the module's exports in the page's global `globalName`. */
export function sourceAsScript(module, globalName) {
  return bundle(module, { format: "iife", globalName });
}

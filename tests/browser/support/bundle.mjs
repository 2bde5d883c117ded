// Bundles a test's page script with the real libraries that it imports.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { repository } from "./server.mjs";

/** `path` starts in tests/browser. */
export function bundled(path) {
  const { outputFiles } = buildSync({
    entryPoints: [join(repository, "tests/browser", path)],
    define: { "process.env.NODE_ENV": '"production"' },
    jsx: "automatic",
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles[0].text;
}

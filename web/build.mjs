// Bundles web/src into web/dist, which is committed and embedded in the binary.
// `node web/build.mjs [FILE...]` builds only the named files of web/dist.
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { minify } from "@swc/core";
import { build } from "esbuild";

const web = dirname(fileURLToPath(import.meta.url));

/** English is not among them: it has a stemmer of its own below. */
const STEMMED_LANGUAGES = "ar da de el es fi fr hu it nl no pt ro ru sv ta tr".split(" ");

/**
 * Makes a bundle a classic script. It is wrapped by hand, because the `iife` format adds 300
 * gzipped bytes of unused CommonJS helpers to a bundle that has `import()`.
 */
const CLASSIC_SCRIPT = { banner: { js: "(()=>{" }, footer: { js: "})();" } };

/** Only runtime/registry.ts reads these, so the minifier may rename them. */
const REGISTRY_KEYS = /^(controller|isRefused)$/;

/** Every page loads these, so they are minified a second time. */
const ON_EVERY_PAGE = ["runtime.js", "polyfill.js", "static/runtime.js"];

/** By file name. Each has an `entry` in web/src or a `source` text, and may override options. */
const bundles = {
  "runtime.js": { entry: "runtime/index.ts", ...CLASSIC_SCRIPT, mangleProps: REGISTRY_KEYS },
  "polyfill.js": { entry: "polyfill/index.ts", ...CLASSIC_SCRIPT },
  "polyfill-forms.js": { entry: "polyfill/forms.ts" },
  "polyfill-call.js": { entry: "polyfill/form-call.ts" },
  "call.js": { entry: "call/index.ts" },
  "cart.js": { entry: "cart/index.ts" },
  "dialog.js": { entry: "dialog/index.ts" },
  "send.js": { entry: "send/index.ts" },
  "validate.js": { entry: "validate.ts" },
  // Hide `window` from Turndown: it would try DOMParser as it loads, which violates Trusted Types.
  "markdown.js": { entry: "markdown/index.ts", define: { window: "undefined" } },
  "parse.js": { entry: "parse.ts" },
  "client.js": { entry: "client.ts" },
  "lab.js": { entry: "lab/index.ts" },
  "lab.css": { entry: "lab/lab.css", loader: {}, target: "esnext" },

  // Only `sitetools build` uses those in static/. It puts them beside the others.
  "static/runtime.js": {
    entry: "runtime/index.ts",
    ...CLASSIC_SCRIPT,
    define: { IS_STATIC: "true" },
  },
  "static/tools.js": { entry: "static/tools.ts" },
  "static/stem-en.js": {
    source: 'import { stem as english } from "porter2"; export const stem = english',
  },
};

const languageNames = new Intl.DisplayNames("en", { type: "language" });
for (const code of STEMMED_LANGUAGES) {
  const language = languageNames.of(code).toLowerCase();
  bundles[`static/stem-${code}.js`] = {
    source: `export { stemmer as stem } from "@orama/stemmers/${language}"`,
  };
}

const copies = { "client.d.ts": "client-types.ts" };

const RELATIVE_PATH = /^\./;

/** Leaves `import()` of another bundle's entry to the browser, so that files keep fixed names. */
const lazyBundles = {
  name: "lazy-bundles",
  setup(bundler) {
    bundler.onResolve({ filter: RELATIVE_PATH }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const target = resolve(resolveDir, path);
      const file = Object.keys(bundles).find(
        (name) => join(web, "src", bundles[name].entry ?? "") === target,
      );
      if (!file) return undefined;
      return { path: `./${basename(file)}`, external: true };
    });
  },
};

/** Inlines the named rules and thresholds, which esbuild leaves as functions and variables. */
async function minifyAgain(path) {
  const settings = { ecma: 2022, compress: { passes: 3 }, mangle: true };
  const { code } = await minify(await readFile(path, "utf8"), settings);
  await writeFile(path, `${code}\n`);
}

async function bundle(file, { entry, source, ...options }) {
  const input = entry
    ? { entryPoints: [join("src", entry)] }
    : { stdin: { contents: source, resolveDir: web } };
  await build({
    absWorkingDir: web,
    ...input,
    outfile: join("dist", file),
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".css": "text" },
    define: { IS_STATIC: "false" },
    plugins: [lazyBundles],
    logLevel: "warning",
    ...options,
  });
  if (ON_EVERY_PAGE.includes(file)) await minifyAgain(join(web, "dist", file));
}

function copy(file, source) {
  return copyFile(join(web, "src", source), join(web, "dist", file));
}

/** The entries of `files` that the command line names, or all if it names none. */
function wanted(files) {
  const named = process.argv.slice(2);
  return Object.entries(files).filter(([file]) => named.length === 0 || named.includes(file));
}

await Promise.all([
  ...wanted(bundles).map(([file, settings]) => bundle(file, settings)),
  ...wanted(copies).map(([file, source]) => copy(file, source)),
]);

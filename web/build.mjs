// Bundles web/src into web/dist, which is committed and embedded in the binary.
// `node web/build.mjs [FILE...]` builds only the named files of web/dist.
import { copyFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const web = dirname(fileURLToPath(import.meta.url));

const STEMMED_LANGUAGES = "ar da de el es fi fr hu it nl no pt ro ru sv ta tr".split(" ");
const stemmer = (code) => {
  const language = new Intl.DisplayNames("en", { type: "language" }).of(code).toLowerCase();
  return [
    `static/stem-${code}.js`,
    { source: `export { stemmer as stem } from "@orama/stemmers/${language}"` },
  ];
};

const bundles = {
  // A classic script. It is wrapped here because the `iife` format answers `import()` with unused CommonJS helpers.
  "runtime.js": {
    entry: "runtime/index.ts",
    banner: { js: '"use strict";(()=>{' },
    footer: { js: "})();" },
  },
  // Wrapped by hand, because "iife" adds 300 gzipped bytes of unused CommonJS helpers to a bundle that has `import()`.
  "polyfill.js": {
    entry: "polyfill/index.ts",
    banner: { js: '(()=>{"use strict";' },
    footer: { js: "})();" },
  },
  "polyfill-forms.js": { entry: "polyfill/forms.ts" },
  "polyfill-call.js": { entry: "polyfill/form-call.ts" },
  "call.js": { entry: "call/index.ts" },
  "validate.js": { entry: "validate.ts" },
  // Where it finds `window`, Turndown tries DOMParser as it loads, which violates Trusted Types.
  "markdown.js": { entry: "markdown/index.ts", define: { window: "undefined" } },
  "parse.js": { entry: "parse.ts" },
  "client.js": { entry: "client.ts" },
  "lab.js": { entry: "lab/index.ts" },
  "lab.css": { entry: "lab/lab.css", loader: {}, target: "esnext" },
};

// Only `sitetools build` uses these. It puts them beside the others.
Object.assign(bundles, Object.fromEntries(STEMMED_LANGUAGES.map(stemmer)), {
  "static/stem-en.js": {
    source: 'import { stem as english } from "porter2"; export const stem = english',
  },
  "static/runtime.js": { ...bundles["runtime.js"], define: { IS_STATIC: "true" } },
  "static/tools.js": { entry: "static/tools.ts" },
});

const copies = { "client.d.ts": "client-types.ts" };

/** Leaves `import()` of another bundle's entry to the browser, so that every file keeps a fixed name. */
const lazyBundles = {
  name: "lazy-bundles",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const target = resolve(resolveDir, path);
      const file = Object.keys(bundles).find(
        (name) => join(web, "src", bundles[name].entry ?? "") === target,
      );
      return file && { path: `./${basename(file)}`, external: true };
    });
  },
};

const named = process.argv.slice(2);
const wanted = (files) =>
  Object.entries(files).filter(([file]) => named.length === 0 || named.includes(file));

await Promise.all([
  ...wanted(bundles).map(([file, { entry, source, ...options }]) =>
    build({
      absWorkingDir: web,
      ...(entry
        ? { entryPoints: [join("src", entry)] }
        : { stdin: { contents: source, resolveDir: web } }),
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
    }),
  ),
  ...wanted(copies).map(([file, source]) =>
    copyFile(join(web, "src", source), join(web, "dist", file)),
  ),
]);

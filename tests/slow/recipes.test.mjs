// The recipes of docs/static.md with the real generators. Hugo and MkDocs publish this project's
// manual.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  callTool,
  launchChromium,
  modes,
  openPage,
  repository,
  toolNames,
  waitForTool,
} from "../browser/support/index.mjs";
import { startBuilt } from "../browser/support/static.mjs";

// The API is experimental, so every package is held at the release that the recipe was written for.
const ANGULAR = "22.3.0";
const basePath = "/project/";
const manual = join(repository, "docs");

function project(t) {
  const folder = mkdtempSync(join(tmpdir(), "sitetools-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, NG_CLI_ANALYTICS: "false" };
  return {
    path: (name) => join(folder, name),
    run: (line) => execFileSync("sh", ["-c", line], { cwd: folder, env, stdio: "inherit" }),
    write(name, content) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    },
  };
}

/**
 * Builds `site`, and runs `check` on its home page with the browser's own API and with the
 * polyfill.
 */
async function inEachBrowser(t, site, config, check) {
  const built = await startBuilt({ site, config, basePath });
  t.after(built.stop);
  t.diagnostic(`${built.report.pages} pages; ${built.report.tools.join(", ")}`);
  for (const mode of modes) {
    const browser = await launchChromium(mode);
    await openPage(browser, `${built.url}/`)
      .then(check)
      .finally(() => browser.close());
  }
}

async function answersFromTheManual(page) {
  const { items } = await callTool(page, "search_site", { query: "netlify vercel headers" });
  assert.equal(items[0].path, `${basePath}static/#hosts`);
  const { markdown } = await callTool(page, "read_page", { path: items[0].path });
  assert.match(markdown, /^## Hosts\n.*`vercel\.json`/s);
  assert.doesNotMatch(markdown, /## Recipes/);
}

test("hugo", async (t) => {
  const { path, run, write } = project(t);
  run("hugo new site . --force --quiet");
  const pages = readdirSync(manual).filter((name) => name.endsWith(".md"));
  for (const [position, name] of pages.entries()) {
    const [, title, text] = /^# (.*?)\n(.*)/s.exec(readFileSync(join(manual, name), "utf8"));
    write(
      `content/${name}`,
      `${JSON.stringify({ title, date: `${2001 + position}-01-01` })}\n${text}`,
    );
  }
  const layout = (
    main,
  ) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{{ .Title }}</title>
    {{ template "_internal/opengraph.html" . }}</head><body><main><h1>{{ .Title }}</h1>${main}</main></body></html>`;
  write("layouts/_default/single.html", layout("{{ .Content }}"));
  write(
    "layouts/_default/list.html",
    layout('{{ range .Pages }}<p><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}'),
  );
  run(`hugo --minify --baseURL ${basePath}`);
  await inEachBrowser(t, path("public"), "", async (page) => {
    await answersFromTheManual(page);
    assert.equal(
      (await callTool(page, "list_articles", { published_after: "2002-01-01" })).total,
      pages.length - 1,
    );
  });
});

test("mkdocs", async (t) => {
  const { path, run, write } = project(t);
  run("mkdocs new . --quiet");
  cpSync(manual, path("docs"), { recursive: true });
  // With highlighting, the theme loads a script from another host.
  write("mkdocs.yml", "site_name: Manual\ntheme: {name: mkdocs, highlightjs: false}\n");
  run("mkdocs build --quiet");
  await inEachBrowser(t, path("site"), "", answersFromTheManual);
});

test("angular", async (t) => {
  const { path, run, write } = project(t);
  run(
    `npx --yes @angular/cli@${ANGULAR} new shop --directory . --minimal --ssr --skip-git --skip-install --defaults`,
  );
  const manifest = readFileSync(path("package.json"), "utf8");
  write("package.json", manifest.replace(/("@angular\/[\w-]+": )"[^"]*"/g, `$1"${ANGULAR}"`));
  run("npm install --no-audit --no-fund");
  // The documented code is what runs.
  const [, providers] = /```ts\n(.*?)```/s.exec(readFileSync(join(manual, "static.md"), "utf8"));
  write("src/app/app.config.ts", providers);
  write(
    "src/app/app.ts",
    `import { Component } from "@angular/core";
     @Component({ selector: "app-root", template: "<main><h1>Lamps</h1><p>An invented shop for brass lanterns.</p></main>" })
     export class App {}`,
  );
  run(`npx ng build --output-mode static --base-href ${basePath}`);
  await inEachBrowser(t, path("dist/shop/browser"), 'browser.polyfill = "early"', async (page) => {
    await Promise.all(["shipping_cost", "search_site"].map((name) => waitForTool(page, name)));
    assert.deepEqual((await toolNames(page)).sort(), [
      "current_page",
      "open_page",
      "read_page",
      "search_site",
      "shipping_cost",
    ]);
    assert.match(JSON.stringify(await callTool(page, "shipping_cost", { kilograms: 2 })), /9 EUR/);
    assert.equal(
      (await callTool(page, "search_site", { query: "lantern" })).items[0].path,
      basePath,
    );
    assert.deepEqual(page.problems, []);
  });
});

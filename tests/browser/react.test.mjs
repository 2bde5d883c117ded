import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { buildSync } from "esbuild";
import {
  assertFailure,
  callTool,
  inEachMode,
  repository,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

/** React's development build, which is the one that warns. */
function bundle(code, options) {
  const contents = `import { App } from "./app.jsx"; ${code}`;
  const stdin = { contents, loader: "jsx", resolveDir: join(repository, "tests/browser/react") };
  const define = { "process.env.NODE_ENV": '"development"' };
  return buildSync({ stdin, define, bundle: true, write: false, jsx: "automatic", ...options })
    .outputFiles[0].text;
}

const server = bundle(
  'import { renderToString } from "react-dom/server"; done(renderToString(<App start="/" />));',
  {
    platform: "node",
  },
);
const markup = await new Promise((done) =>
  runInThisContext(`(require, done) => {${server}}`)(createRequire(import.meta.url), done),
);

const site = sharedSite({
  routes: {
    "/": `<!doctype html>${markup}`,
    "/app.js": bundle(
      'import { hydrateRoot } from "react-dom/client"; hydrateRoot(document, <App start="/" />);',
    ),
  },
  config:
    'form = [{ name = "sign_up", description = "Signs up.", selector = "#signup", when = ["/join"] }]',
});

inEachMode(site, (open) => {
  async function hydrated(t) {
    const page = await open(t, "/");
    await page.waitForFunction(() => window.hydrated);
    await waitForTool(page, "search_form");
    return page;
  }

  test("a search that the app handles itself returns what the app then shows", async (t) => {
    const result = await callTool(await hydrated(t), "search_form", { q: "tea" });
    assert.deepEqual(result, { path: "/found?tea", title: "App", markdown: "# At /found?tea" });
  });

  test("a controlled form comes with its route, takes the values and unlocks its button", async (t) => {
    const page = await hydrated(t);
    assert.ok(!(await toolNames(page)).includes("sign_up"));
    await page.click("#join");
    assertFailure(
      await callTool(page, "sign_up", { code: "abc" }),
      "invalid_argument",
      /^code did not take "abc"/,
    );
    const input = { name: "Ana", code: "42", plan: "paid", agreed: true };
    assert.deepEqual(await callTool(page, "sign_up", input), { status: "awaiting_user" });
    assert.equal((await callTool(page, "current_page")).markdown, "# At /join\n\nJoin");
    await page.click("#signup button:enabled");
    const sent = await page.waitForSelector("#sent");
    assert.deepEqual(JSON.parse(await sent.evaluate((node) => node.textContent)), input);
    await waitForTool(page, "sign_up", { present: false });
  });
});

// The injected script under each kind of Content Security Policy, and in pages of unusual shape.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { callTool, html, inEachMode, sharedSite } from "./support/index.mjs";

const OWN_SCRIPT = "window.ownScriptRan = true";
const HASH = `'sha256-${createHash("sha256").update(OWN_SCRIPT).digest("base64")}'`;
const page = (head = "") =>
  html(
    "Otters",
    `<main><p>All about otters.</p></main><script nonce="k1">${OWN_SCRIPT}</script>`,
    head,
  );

const policies = {
  "a nonce with strict-dynamic": { header: "script-src 'nonce-k1' 'strict-dynamic'" },
  "hashes only": { header: `default-src 'none'; script-src ${HASH}` },
  "hashes with strict-dynamic": {
    header: `script-src ${HASH} 'strict-dynamic'; require-trusted-types-for 'script'`,
  },
  "two policies": {
    header: ["script-src 'nonce-k1' 'strict-dynamic'", `script-src ${HASH}; connect-src 'none'`],
  },
  "unsafe-inline": { header: "default-src 'unsafe-inline'" },
  "a nonce in a meta tag": { meta: "script-src 'nonce-k1' 'strict-dynamic'" },
  "hashes in a meta tag": { meta: `script-src ${HASH}; connect-src 'none'` },
};

const routes = {
  "/": page(),
  "/favicon.ico": "",
  "/no-head": "<!doctype html><!-- <head> --><title>Otters</title><p>All about otters.",
  "/base": page('<base href="https://other.invalid/">'),
};
for (const [index, { header, meta }] of Object.values(policies).entries()) {
  routes[`/policy/${index}`] = (_, response) => {
    if (header) response.setHeader("content-security-policy", header);
    return page(meta && `<meta http-equiv="Content-Security-Policy" content="${meta}">`);
  };
}
const site = sharedSite({ routes });

async function assertToolsWork(tab) {
  assert.equal((await callTool(tab, "search_site", { query: "otters" })).total, 1);
  assert.match((await callTool(tab, "current_page")).markdown, /All about otters/);
}

inEachMode(site, (open) => {
  for (const [index, name] of Object.keys(policies).entries()) {
    test(`the tools and the site's own script run under ${name}`, async (t) => {
      const tab = await open(t, `/policy/${index}`);
      await assertToolsWork(tab);
      assert.equal(await tab.evaluate(() => window.ownScriptRan), true);
    });
  }
  for (const path of ["/no-head", "/base"]) {
    test(`${path} gets a working script`, async (t) => assertToolsWork(await open(t, path)));
  }
});

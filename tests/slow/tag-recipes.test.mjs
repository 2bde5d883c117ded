// The recipes of docs/beside.md in the real nginx and Caddy, and that for a tag manager.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { instructionsIn, startGateway } from "../browser/support/beside.mjs";
import {
  callTool,
  html,
  launchChromium,
  openPage,
  startOrigin,
  startSitetools,
  stopper,
  until,
} from "../browser/support/index.mjs";
import { freeAddress, startNginx } from "../browser/support/nginx.mjs";
import { codeBlock } from "./support/manual.mjs";

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser?.close());

/** A site that sets a cookie. Its page has `site.tag`, and any `site.policy`. */
async function startSite(t) {
  const site = await startOrigin((_, response) => {
    response.setHeader("content-type", "text/html");
    response.setHeader("set-cookie", "session=invented");
    if (site.policy) response.setHeader("content-security-policy", site.policy);
    response.end(html("Otters", "<main>All about otters.</main>", site.tag));
  });
  t.after(site.stop);
  return site;
}

async function assertToolsWork(page) {
  assert.equal((await callTool(page, "search_site", { query: "otters" })).total, 1);
  assert.equal((await callTool(page, "current_page")).markdown, "All about otters.");
  assert.deepEqual(page.problems, []);
}

async function startCaddy(directives) {
  const url = `http://${await freeAddress()}`;
  const scratch = mkdtempSync(join(tmpdir(), "caddy-"));
  const settings = `{\nadmin off\n}\n${url} {\nbind 127.0.0.1\n${directives}\n}\n`;
  writeFileSync(join(scratch, "Caddyfile"), settings);
  const env = { PATH: process.env.PATH, HOME: scratch };
  const child = spawn("caddy", ["run"], { cwd: scratch, env, stdio: "ignore" });
  const stop = stopper(child, scratch);
  await until(() => {
    assert.equal(child.exitCode, null, `Caddy refuses ${settings}`);
    return fetch(url).catch(() => false);
  }, "Caddy");
  return { url, stop };
}

const hosts = {
  // With a rule for scripts, as most sites have.
  nginx: (recipe, site) =>
    startNginx(`${recipe} location ~ \\.js$ { return 404; } location / { proxy_pass ${site}; }`),
  caddy: (recipe, site) => startCaddy(`${recipe}\nreverse_proxy ${site}`),
};
for (const [name, startHost] of Object.entries(hosts)) {
  test(`${name} forwards our folder alone, without the cookies`, async (t) => {
    const site = await startSite(t);
    const gateway = await startGateway();
    t.after(gateway.stop);
    const recipe = codeBlock("beside.md", name, { "127.0.0.1:8040": new URL(gateway.url).host });
    const host = await startHost(recipe, site.url);
    t.after(host.stop);
    const config = codeBlock("beside.md", "toml", {
      "http://127.0.0.1:3000": site.url,
      "https://shop.example": host.url,
    });
    const sitetools = await startSitetools({ config });
    t.after(sitetools.stop);
    gateway.target = sitetools.url;
    site.tag = instructionsIn(sitetools.output()).tag;
    site.policy = "default-src 'self'";

    const page = await openPage(browser, host.url);
    await assertToolsWork(page);
    assert.equal(await page.evaluate(() => document.cookie), "session=invented");
    for (const { url, headers } of gateway.requests) {
      assert.match(url, /^\/_sitetools\//);
      assert.equal(headers.cookie, undefined, url);
    }
    assert.doesNotMatch(sitetools.output(), /WARN/);
  });
}

test("a tag manager's text gives a loaded page its tools, also under 'strict-dynamic'", async (t) => {
  const site = await startSite(t);
  const sitetools = await startSitetools({ site: site.url, flags: ["--beside"] });
  t.after(sitetools.stop);
  const text = codeBlock("adding-the-tag.md", "html", {
    "https://tools.shop.example": sitetools.url,
  });
  // Stands in for the tag manager, which the policy admits by its hash.
  const code = JSON.stringify(text.replace(/<\/?script>/g, ""));
  const manager = `addEventListener("load", () => document.body.append(
    Object.assign(document.createElement("script"), { text: ${code} })))`;
  const hash = createHash("sha256").update(manager).digest("base64");
  site.tag = `<script>${manager}</script>`;
  for (const policy of [undefined, `script-src 'sha256-${hash}' 'strict-dynamic'`]) {
    site.policy = policy;
    await assertToolsWork(await openPage(browser, site.url));
  }
});

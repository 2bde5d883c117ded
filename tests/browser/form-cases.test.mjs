// The tab's rules for secret fields and search forms, against the cases that `init` is tested with.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { launchChromium, startOrigin } from "./support/index.mjs";
import { sharedCases, sourceAsScript } from "./support/source.mjs";

const MODULES = {
  controls: "fields/controls.ts",
  offered: "fields/offered.ts",
  secrets: "fields/secrets.ts",
  ranking: "runtime/search-rank.ts",
};

let origin;
let browser;
/** An empty page, with each of `MODULES` as a global. */
let page;

before(async () => {
  origin = await startOrigin((_, response) => {
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end("<!doctype html><body>");
  });
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(origin.url);
  for (const [name, module] of Object.entries(MODULES)) {
    await page.addScriptTag({ content: await sourceAsScript(module, name) });
  }
});
after(async () => {
  await browser?.close();
  origin?.stop();
});

/** Declares a test for each rule in a file of cases. `judge` runs in the page. */
function testVerdicts(name, judge) {
  const { address, rules } = sharedCases(name);
  // Put our origin's host for the file's invented one, since the page is served from there.
  const onOurHost = (html) => html.replaceAll(new URL(address).host, new URL(origin.url).host);
  describe(name, () => {
    for (const { rule, cases } of rules) {
      test(rule, async () => {
        const judged = [];
        for (const [, html] of cases) {
          judged.push([await page.evaluate(judge, onOurHost(html)), html]);
        }
        assert.deepEqual(judged, cases);
      });
    }
  });
}

testVerdicts("secret-fields", (html) => {
  document.body.innerHTML = html.includes("<form") ? html : `<form>${html}</form>`;
  const [form] = document.forms;
  if (offered.fieldsOf(form).size > 0) return "offered";
  return controls.controlsOf(form).some(secrets.isSecret) ? "secret" : "left out";
});

testVerdicts("search-forms", (html) => {
  document.body.innerHTML = html;
  return ranking.searchRank(document.forms[0]) > 0 ? "search" : "other";
});

test("a GET ranks above a POST, and then a search type above a search name", async () => {
  const ranks = await page.evaluate(() => {
    document.body.innerHTML = `
      <form role="search"><input type="search"></form>
      <form role="search"><input name="q"></form>
      <form role="search"><input name="words"></form>
      <form role="search" method="post"><input type="search"></form>
      <form role="search" method="post"><input name="q"></form>`;
    return [...document.forms].map(ranking.searchRank);
  });
  assert.deepEqual(ranks, [6, 5, 4, 3, 2]);
});

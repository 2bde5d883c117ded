// What is learned from a site without markup, as a tab and the owner get it.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { callTool, inEachMode, startSitetools } from "./support/index.mjs";
import { startBuilt } from "./support/static.mjs";
import { HINT, MARKUP, OPEN_ON_DECK, REPLY, tracker } from "./support/tracker.mjs";

const files = tracker();

function running(start) {
  const site = {};
  before(async () => Object.assign(site, await start()));
  after(() => site.stop?.());
  return site;
}

const deployments = [
  ["served", () => startSitetools({ files }), ""],
  ["built", () => startBuilt({ files }), "/sub/path"],
];
for (const [name, start, basePath] of deployments) {
  describe(`a ${name} site`, () => {
    inEachMode(running(start), (open) => {
      test("offers its learned collection", async (t) => {
        const page = await open(t, "/tickets/4.html");
        const { items } = await callTool(page, "list_tickets", OPEN_ON_DECK.call);
        assert.deepEqual(
          items.map((item) => item.title),
          OPEN_ON_DECK.titles,
        );
        const { state, hours } = (await callTool(page, "current_ticket")).item;
        assert.deepEqual({ state, hours }, { state: "Open", hours: 4 });
      });

      test("gives the same content through current_page and read_page", async (t) => {
        const page = await open(t, "/tickets/4.html");
        const current = await callTool(page, "current_page");
        const read = await callTool(page, "read_page", { path: `${basePath}/tickets/4.html` });
        for (const { markdown } of [current, read]) {
          for (const kept of ["# Leak 4", "Open", "berth 4", REPLY])
            assert.ok(markdown.includes(kept), `${kept} is not in ${markdown}`);
          for (const dropped of [HINT, "register of faults", "harbour office", "Leak 5"])
            assert.ok(!markdown.includes(dropped), `${dropped} is in ${markdown}`);
        }
      });

      test("gives prose beside the content, and a struck price, in current_page", async (t) => {
        const page = await open(t, "/tickets/4.html");
        const errata = "The berth was wrong in the first report, and has since been corrected.";
        await page.evaluate((errata) => {
          const main = document.createElement("main");
          main.innerHTML = `<p>${errata} <b style="text-decoration: line-through">€9</b></p>`;
          document.body.append(main);
        }, errata);
        const { markdown } = await callTool(page, "current_page");
        assert.ok(markdown.includes(`${errata} **~~€9~~**`), markdown);
      });

      test("keeps a repeated block in current_page once it says something else", async (t) => {
        const page = await open(t, "/tickets/4.html");
        await page.$eval(".d", (hint) => hint.replaceChildren("Your comment was added."));
        assert.match((await callTool(page, "current_page")).markdown, /comment was added/);
      });
    });
  });
}

describe("the lab", () => {
  inEachMode(
    running(() => startSitetools({ command: "dev", files })),
    (open) => {
      test("shows each group with its fields, and their values as text", async (t) => {
        const page = await open(t, "/webmcp-lab");
        await page.locator("#learned-tab").click();
        const group = await page.waitForSelector("#learned .group");
        assert.match(
          await group.$eval("h2", (heading) => heading.textContent),
          /\/tickets\/\*.*12 pages.*tickets/,
        );
        const rows = await group.$$eval("tbody tr", (rows) =>
          rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
        );
        assert.deepEqual(
          rows.map(([name, type]) => `${name} ${type}`),
          ["state keyword", "area keyword", "hours number"],
        );
        const [, , samples, place] = rows[1];
        assert.equal(samples, `${MARKUP} · Deck`);
        assert.match(place, /beside “Area”/);
        assert.equal(await page.evaluate(() => top.broken), undefined);
      });
    },
  );
});

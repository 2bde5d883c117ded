// List filters against tests/cases/filters.json: the Rust ones on a server, and the TypeScript ones
// in a static build.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { html, inBrowser, launchChromium, startSitetools } from "./support/index.mjs";
import { post } from "./support/query-cases.mjs";
import { sharedCases } from "./support/source.mjs";
import { callTools, startBuilt } from "./support/static.mjs";

const TOOL = "list_courses";
/** Enough for every item, so that no case depends on paging. */
const LIMIT = 20;

const { config: configLines, items, cases } = sharedCases("filters");
const config = configLines.join("\n");
const calls = cases.map(({ call }) => ({ ...call, limit: LIMIT }));

const files = { "index.html": html("Courses", "<p>Invented courses.</p>") };
for (const item of items) {
  const markup = JSON.stringify({ "@context": "https://schema.org", "@type": "Course", ...item });
  const head = `<script type="application/ld+json">${markup}</script>`;
  files[`${item.name.toLowerCase()}.html`] = html(item.name, `<h1>${item.name}</h1>`, head);
}

function assertResult(result, { rows, error, ...rest }) {
  if (error) {
    assert.deepEqual(result, { isError: true, code: "invalid_argument", error });
  } else if (rows) {
    const titles = result.items?.map(({ title }) => title);
    assert.deepEqual({ ...result, items: titles }, { total: rows.length, items: rows, ...rest });
  } else {
    assert.deepEqual(result, { total: rest.groups.length, ...rest });
  }
}

/** `results` are in the order of the cases. */
async function checkEach(t, results) {
  for (const [position, { name, expected }] of cases.entries()) {
    await t.test(name, () => assertResult(results[position], expected));
  }
}

describe("a server", () => {
  test("gives the expected results", async (t) => {
    const server = await startSitetools({ files, config });
    t.after(server.stop);
    const results = [];
    for (const call of calls) results.push(await post(server.url, TOOL, call));
    await checkEach(t, results);
  });
});

const built = {};
before(async () => Object.assign(built, await startBuilt({ files, config })));
after(() => built.stop?.());

inBrowser("a static build", launchChromium, built, (open) => {
  test("gives the expected results", async (t) => {
    const page = await open(t, "/");
    const namedCalls = calls.map((call) => [TOOL, call]);
    await checkEach(t, await callTools(page, namedCalls));
  });
});

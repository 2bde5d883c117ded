// The site and the calls of tests/cases/filters.json, for each back end that is held to them.
import assert from "node:assert/strict";
import { html } from "./server.mjs";
import { sharedCases } from "./source.mjs";

/** Enough for every item, so that no case depends on paging. */
const LIMIT = 20;

const { config: configLines, items, jobs, events, cases } = sharedCases("filters");
export const config = configLines.join("\n");
/** Each case's tool and arguments. */
export const calls = cases.map(({ tool = "list_courses", call }) => [
  tool,
  { ...call, limit: LIMIT },
]);

export const files = { "index.html": html("Courses", "<p>Invented courses.</p>") };
for (const [type, things] of Object.entries({ Course: items, JobPosting: jobs, Event: events })) {
  for (const item of things) {
    const markup = JSON.stringify({ "@context": "https://schema.org", "@type": type, ...item });
    const head = `<script type="application/ld+json">${markup}</script>`;
    files[`${item.name.toLowerCase()}.html`] = html(item.name, `<h1>${item.name}</h1>`, head);
  }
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
export async function checkEach(t, results) {
  for (const [position, { name, expected }] of cases.entries()) {
    await t.test(name, () => assertResult(results[position], expected));
  }
}

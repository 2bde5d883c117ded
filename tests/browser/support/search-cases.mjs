// The site and the queries of tests/cases/search.json, for each back end that is held to them.
import assert from "node:assert/strict";
import { html } from "./server.mjs";
import { sharedCases } from "./source.mjs";

const { config, pages, cases } = sharedCases("search");

export { config };

/** Each case's tool and arguments. */
export const calls = cases.map(({ tool = "search_site", query, language = "en" }) => [
  tool,
  { query, language, limit: 10 },
]);

export const files = { "index.html": html("Start", "<p>Invented pages.</p>") };
for (const [name, { title, body, lang = "en", job }] of Object.entries(pages)) {
  const markup = JSON.stringify({ "@type": "JobPosting", title, description: job });
  const head = job ? `<script type="application/ld+json">${markup}</script>` : "";
  const page = html(title, `<main><h1>${title}</h1>${body}</main>`, head);
  files[`${name}.html`] = page.replace(/<html[^>]*>/, `<html lang="${lang}">`);
}

function assertResult(result, { paths, first, anyOrder, relaxed, searched }) {
  // A build is served under a base path.
  const found = result.items.map(({ path }) => path.replace(/^.*(\/[^/]*)\.html/, "$1"));
  if (first) assert.deepEqual(found.slice(0, first.length), first);
  else if (anyOrder) assert.deepEqual(found.toSorted(), paths.toSorted());
  else assert.deepEqual(found, paths);
  assert.equal(result.relaxed, relaxed);
  if (searched || !relaxed) assert.equal(result.searched, searched);
}

/** `results` are in the order of the cases. */
export async function checkEach(t, results) {
  for (const [position, expected] of cases.entries()) {
    await t.test(expected.name, () => assertResult(results[position], expected));
  }
}

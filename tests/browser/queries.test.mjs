import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAnswer, post, queryCases } from "./support/query-cases.mjs";
import { startSitetools } from "./support/server.mjs";

test("random filters, sorts, groups and pages match a plain filter over the same items", async (t) => {
  const { files, cases } = queryCases({ seed: Number(process.env.SEED ?? 1) });
  assert.ok(
    cases.filter(({ expected }) => expected.rows.length > 5).length > 100,
    "most cases should find something",
  );
  assert.ok(
    cases.filter(({ expected }) => expected.rows.some((row) => row.variant)).length > 50,
    "many cases should be answered by a variant",
  );
  const server = await startSitetools({ files });
  t.after(server.stop);
  for (const entry of cases) assertAnswer(entry, await post(server.url, entry.tool, entry.call));
});

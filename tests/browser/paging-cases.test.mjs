// Pages and lists against tests/cases/paging.json, which src/tools/paging/cases.rs reads too.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, sharedCases } from "./support/source.mjs";

const { pages, lists } = sharedCases("paging");
const { partEnd } = await importSource("markdown/paging.ts");
const { windowOf } = await importSource("static/budget.ts");

const LEADING_LINE_BREAKS = /^\n+/;

function textOf(pieces) {
  return pieces.map((piece) => (Array.isArray(piece) ? piece[0].repeat(piece[1]) : piece)).join("");
}

function rowsOf(repeated) {
  return repeated.flatMap(({ times, row }) => {
    const fields = Object.entries(row).map(([name, pieces]) => [name, textOf(pieces)]);
    return Array(times).fill(Object.fromEntries(fields));
  });
}

for (const { name, markdown: pieces, parts } of pages) {
  test(`pages: ${name}`, () => {
    const markdown = textOf(pieces);
    let start = 0;
    for (const expected of parts) {
      const end = partEnd(markdown, start);
      const part = markdown.slice(start, end).replace(LEADING_LINE_BREAKS, "");
      assert.equal(part.trimEnd(), textOf(expected).trimEnd());
      start = end;
    }
    assert.equal(start, markdown.length);
  });
}

for (const { name, call, rows, notes = {}, expected } of lists) {
  test(`lists: ${name}`, async () => {
    const result = await windowOf(call, "items", rowsOf(rows), (row) => row, notes);
    const found = {
      total: result.total,
      kept: result.items.length,
      next_offset: result.next_offset ?? null,
      first_row_has: Object.keys(result.items[0] ?? {}),
    };
    assert.deepEqual(found, expected);
  });
}

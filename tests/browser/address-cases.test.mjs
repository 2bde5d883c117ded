// The tab's rules for addresses, on the cases that src/address/tests.rs runs for the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, sharedCases } from "./support/source.mjs";

const cases = sharedCases("addresses");
const { normalise, onlyTracks, stem } = await importSource("address.ts");
const { covers, matches } = await importSource("patterns.ts");
const { acts } = await importSource("acting.ts");

test("escapes have one spelling", () => {
  for (const [written, expected] of cases.normalised) assert.equal(normalise(written), expected);
});

test("only an ending may differ between addresses of one page", () => {
  for (const [a, b, expected] of cases.same_page) {
    assert.equal(stem(a) === stem(b), expected, `${a} ${b}`);
  }
});

test("a query of tracking parameters is no query", () => {
  for (const [query, expected] of cases.tracking) assert.equal(onlyTracks(query), expected, query);
});

test("an exclusion covers the lookalikes of its paths", () => {
  for (const exclusion of cases.excluded) {
    const { pattern, expression } = exclusion;
    const isCovered = (address) => covers([expression], address);
    for (const address of exclusion.covers) assert.ok(isCovered(address), `${pattern} ${address}`);
    for (const address of exclusion.spares) assert.ok(!isCovered(address), `${pattern} ${address}`);
  }
});

test("a pattern finds its parameters in any position", () => {
  for (const { pattern, expressions, ...addresses } of sharedCases("patterns")) {
    for (const [kind, expected] of [
      ["matches", [true, true]],
      ["only_covers", [false, true]],
      ["spares", [false, false]],
    ]) {
      for (const address of addresses[kind]) {
        const found = [matches([expressions], address), covers([expressions], address)];
        assert.deepEqual(found, expected, `${pattern} ${address}`);
      }
    }
  }
});

test("an address that acts is told from a page about acting", () => {
  for (const [expected, addresses] of Object.entries(sharedCases("acting"))) {
    for (const address of addresses) {
      const { pathname, search } = new URL(address, "https://example.com");
      assert.equal(acts(pathname, search), expected, address);
    }
  }
});

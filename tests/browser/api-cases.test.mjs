// The owner's fetch tools against tests/cases/apis.json, which src/tools/owner/cases.rs reads too.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource, sharedCases } from "./support/source.mjs";

globalThis.location = new URL("https://site.example/");

const cases = sharedCases("apis");
const { buildRequest } = await importSource("call/api/request.ts");
const { apiResult } = await importSource("call/api/result.ts");

const repeated = (piece) => (Array.isArray(piece) ? piece[0].repeat(piece[1]) : piece);
const textOf = (pieces) => pieces.map(repeated).join("");

for (const { name, fetch, input, address, headers = {}, error } of cases.requests) {
  test(`requests: ${name}`, () => {
    const build = () => buildRequest({ method: "GET", ...fetch }, input);
    if (error) {
      assert.throws(build, (failure) => failure.error.includes(error));
      return;
    }
    const { url, init } = build();
    assert.equal(url.href, location.origin + address);
    for (const [header, value] of Object.entries(headers)) {
      assert.equal(init.headers.get(header), value);
    }
  });
}

const properties = Object.fromEntries(cases.arguments.map((name) => [name, {}]));
const call = { tool: { inputSchema: { properties } } };

for (const { name, rules = {}, answer: pieces, result, error } of cases.answers) {
  test(`answers: ${name}`, async () => {
    const url = new URL("/api?key=1", location);
    const answer = { url, status: 200, type: "application/json", text: textOf(pieces) };
    const found = apiResult(call, answer, rules);
    if (error) await assert.rejects(found, { error });
    else assert.deepEqual(await found, JSON.parse(textOf(result)));
  });
}

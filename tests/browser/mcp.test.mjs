import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Validator } from "@cfworker/json-schema";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { callTool, launchChromium, openPage, startSitetools } from "./support/index.mjs";

let server, browser, page, client;
before(async () => {
  [server, browser] = await Promise.all([startSitetools({ command: "demo" }), launchChromium()]);
  page = await openPage(browser, server.url);
  client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/_sitetools/mcp`)));
});
after(() => Promise.all([client?.close(), browser?.close(), server?.stop()]));

test("only the anonymous read-only tools are offered, each with an output schema", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), [
    "list_articles",
    "list_jobs",
    "read_page",
    "search_site",
  ]);
  assert.ok(
    tools.every((tool) => tool.annotations.readOnlyHint && tool.outputSchema.required.length > 0),
  );
  await assert.rejects(
    client.callTool({ name: "save_job", arguments: { slug: "any" } }),
    /no such tool/,
  );
});

test("calls give what the page's tools give, with absolute addresses added", async () => {
  // Listing makes the client check each result against its schema.
  await client.listTools();
  const { items } = await callTool(page, "list_jobs", { remote: true });
  for (const [name, input] of [
    ["search_site", { query: "salary negotiation" }],
    ["list_jobs", { remote: true, min_salary: 100_000, sort: "salary", limit: 20 }],
    ["list_jobs", { group_by: "skill" }],
    ["list_jobs", { skill: ["Rust", "Pyhton"], location: ["Europe", "Canada"] }],
    ["list_articles", { sort: "newest" }],
    ["read_page", { path: items[0].path }],
  ]) {
    const { structuredContent, content } = await client.callTool({ name, arguments: input });
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    const withUrls = JSON.parse(JSON.stringify(await callTool(page, name, input)), (_, value) =>
      value?.path ? { ...value, url: server.url + value.path } : value,
    );
    assert.deepEqual(structuredContent, withUrls);
  }
});

test("a filter's definition allows one value or several, as providers take it", async () => {
  const { tools } = await client.listTools();
  const { inputSchema } = tools.find((tool) => tool.name === "list_jobs");
  const validator = new Validator(inputSchema, "2020-12");
  for (const input of [
    { employment_type: "INTERN", location: "EU" },
    { employment_type: ["INTERN", "PART_TIME"], location: ["EU", "Canada"] },
  ]) {
    assert.deepEqual(validator.validate(input).errors, []);
    assert.ok((await callTool(page, "list_jobs", input)).total >= 0);
  }
  assert.equal(validator.validate({ skill: [1] }).valid, false);
  // Providers refuse a list of types, an array without `items`, and `anyOf` at the top.
  assert.equal(inputSchema.anyOf, undefined);
  JSON.stringify(inputSchema, (_, schema) => {
    assert.ok(!Array.isArray(schema.type) && (schema.type !== "array" || schema.items));
    return schema;
  });
});

test("a failure keeps its message", async () => {
  const input = { min_salary: "lots" };
  const { isError, content } = await client.callTool({ name: "list_jobs", arguments: input });
  assert.equal(isError, true);
  assert.deepEqual(JSON.parse(content[0].text), await callTool(page, "list_jobs", input));
});

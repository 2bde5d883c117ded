// The commands that drive a browser, in Chromium 156 and in a stand-in for Chrome 160.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { connectTo, runSitetools, servePages, toolPage } from "./support/command.mjs";
import { binary, html, repository, startSitetools } from "./support/index.mjs";
import { calls, says, startModel } from "./support/model.mjs";

const IN_160 = ["--browser", join(repository, "tests/browser/chrome-160/browser.mjs")];
const STOCK = { type: "object", properties: { left: { type: "integer" } }, required: ["left"] };
const typed = `{ outputSchema: ${JSON.stringify(STOCK)} }`;

const site = await servePages({
  "/": toolPage(`
    tool("get_stock", () => ({ left: 2 }), { title: "Größe", ...${typed} });
    tool("get_state", () => "inner", { annotations: { readOnlyHint: true, debugging: true } });`),
  "/results": toolPage(`
    const blocks = (text) => [{ type: "text", text }];
    tool("as_text", () => ({ content: blocks('{"left":1}') }), ${typed});
    tool("fails", () => ({ isError: true, content: blocks("no"), structuredContent: {} }), ${typed});
    tool("wrong", () => ({ left: "two" }), ${typed});
    tool("list", () => [1], { outputSchema: { type: "array" } });
    tool("invalid", () => ({}), { outputSchema: { type: "object", required: "left" } });
    tool("odd", () => ({ a: "x" }), { outputSchema: { type: "object", id: "x", properties: {
      a: { type: "string", pattern: "\\\\-", format: "date" }, b: { $ref: "#/none" }, c: true } } });
    tool("buy", () => "bought", { annotations: {}, ...${typed} });`),
  // Each call of the first tool registers the second anew, as a framework does when it renders.
  "/anew": toolPage(`
    let registration;
    function render() {
      registration?.abort();
      registration = new AbortController();
      const annotations = { readOnlyHint: true };
      const second = { name: "get_b", description: "B.", annotations, execute: () => "b" };
      return document.modelContext.registerTool(second, { signal: registration.signal });
    }
    render();
    tool("get_a", () => render().then(() => "a"));`),
});
const ownTool = `import { registerTool } from "/_sitetools/client.js";
  registerTool({ name: "get_stock", title: "Stock", description: "Counts.", ...${typed},
    annotations: { readOnlyHint: true }, execute: () => ({ left: 2 }) });`;
const served = await startSitetools({
  files: {
    "index.html": html("Home", `<p>Clay pots</p><script type="module">${ownTool}</script>`),
  },
});
after(() => Promise.all([site.stop(), served.stop()]));

async function report(...options) {
  const { stdout, stderr } = await runSitetools([...options, "--json"]);
  assert.ok(stdout, stderr);
  return JSON.parse(stdout);
}

async function bridge(t, ...options) {
  const client = await connectTo(binary, ["bridge", ...options]);
  t.after(() => client.close());
  return client;
}

const byName = (tools) => Object.fromEntries(tools.map((tool) => [tool.name, tool]));
const listed = async (client) => byName((await client.listTools()).tools);

const browsers = [
  { name: "Chromium 156", flags: [], outputSchema: undefined },
  { name: "the stand-in for Chrome 160", flags: IN_160, outputSchema: STOCK },
];
for (const { name, flags, outputSchema } of browsers) {
  describe(name, () => {
    test("tools and call serve a developer, so they have debugging tools too", async () => {
      const { get_stock, get_state } = byName((await report("tools", site.url, ...flags)).tools);
      assert.deepEqual([get_stock.title, get_stock.outputSchema], ["Größe", outputSchema]);
      assert.deepEqual(get_state.annotations, { readOnlyHint: true, debugging: true });
      assert.equal(await report("call", site.url, "get_state", ...flags), "inner");
    });

    test("the bridge gives the runtime's tools, and all of a tool of client.js", async (t) => {
      const client = await bridge(t, served.url, ...flags);
      const { get_stock } = await listed(client);
      assert.deepEqual([get_stock.title, get_stock.outputSchema], ["Stock", outputSchema]);
      const stock = await client.callTool({ name: "get_stock" });
      assert.deepEqual(stock.structuredContent, { left: 2 });
      const found = await client.callTool({ name: "search_site", arguments: { query: "clay" } });
      assert.equal(found.structuredContent.total, 1);
    });

    test("the bridge has debugging tools only with --debugging", async (t) => {
      const client = await bridge(t, site.url, "--yes", ...flags);
      const text = async (name, to = client) => (await to.callTool({ name })).content[0].text;
      assert.deepEqual(Object.keys(await listed(client)), ["get_stock"]);
      assert.match(await text("get_state"), /not_found.*--debugging/);
      assert.match(await text("get_other"), /it has get_stock"/);
      const developer = await bridge(t, site.url, "--debugging", ...flags);
      assert.deepEqual(Object.keys(await listed(developer)), ["get_state", "get_stock"]);
      assert.equal(await text("get_state", developer), "inner");
    });

    test("check calls a tool that was registered anew since it was listed", async () => {
      const { findings, tools } = await report("check", `${site.url}/anew`, ...flags);
      assert.deepEqual(findings, []);
      assert.deepEqual(
        tools.map(({ answered }) => answered),
        [true, true],
      );
    });

    test("eval offers a model a debugging tool only in a case that expects it", async (t) => {
      const names = ["get_stock", "get_state"];
      const model = await startModel(
        Object.fromEntries(names.map((name) => [name, [calls([name, {}]), says("Done")]])),
      );
      t.after(model.stop);
      const cases = names.map((name) => ({
        messages: [{ role: "user", type: "message", content: name }],
        expectedCall: [{ functionName: name }],
      }));
      const file = join(served.stateDir, "cases.json");
      await writeFile(file, JSON.stringify(cases));
      const asking = ["--endpoint", model.endpoint, "--model", "scripted"];
      assert.equal((await report("eval", site.url, file, ...asking, ...flags)).passed, 2);
      const offered = (prompt) =>
        JSON.parse(model.asked(prompt)[0].body).tools.map((tool) => tool.function.name);
      assert.deepEqual(names.map(offered), [["get_stock"], ["get_state", "get_stock"]]);
    });
  });
}

describe("a page's outputSchema", () => {
  test("the bridge declares what a client can use, which then takes every result", async (t) => {
    const client = await bridge(t, `${site.url}/results`, "--yes", ...IN_160);
    const tools = await listed(client);
    const declaring = Object.keys(tools).filter((name) => tools[name].outputSchema);
    assert.deepEqual(declaring, ["as_text", "fails", "odd", "wrong"]);
    assert.deepEqual(tools.odd.outputSchema, {
      type: "object",
      properties: { a: { type: "string" }, b: {}, c: {} },
    });
    for (const [name, expected] of Object.entries({
      as_text: [false, '{"left":1}', { left: 1 }],
      fails: [true, "no", undefined],
      list: [false, "[1]", undefined],
      invalid: [false, "{}", {}],
      odd: [false, '{"a":"x"}', { a: "x" }],
      buy: [false, "bought", undefined],
    })) {
      const { isError, content, structuredContent } = await client.callTool({ name });
      assert.deepEqual([isError, content[0].text, structuredContent], expected, name);
    }
  });

  test("a result that breaks it still arrives, and the bridge then withdraws it", async (t) => {
    const client = await bridge(t, `${site.url}/results`, ...IN_160);
    assert.deepEqual((await listed(client)).wrong.outputSchema, STOCK);
    const told = new Promise((resolve) =>
      client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
    );
    const { isError, content } = await client.callTool({ name: "wrong" });
    assert.deepEqual([isError, content[1].text], [true, '{"left":"two"}']);
    assert.match(content[0].text, /do not repeat/);
    await told;
    assert.equal((await listed(client)).wrong.outputSchema, undefined);
    const again = await client.callTool({ name: "wrong" });
    assert.deepEqual([again.isError, again.structuredContent], [false, { left: "two" }]);
  });

  test("check reports one that is invalid, and a result that breaks one", async () => {
    const { findings } = await report("check", `${site.url}/results`, ...IN_160);
    const faults = findings.filter(({ id }) => id === "schema-invalid");
    assert.deepEqual(
      faults.map(({ tool }) => tool),
      ["invalid", "odd", "wrong"],
    );
    assert.match(faults[2].message, /breaks its outputSchema at #\/left/);
  });
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { connectTo, servePages, toolPage } from "./support/command.mjs";
import {
  binary,
  callTool,
  html,
  launchChromium,
  openPage,
  startSitetools,
  until,
} from "./support/index.mjs";

const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);

test("the bridge gives the page's data, and follows it to another page", async (t) => {
  const [demo, browser] = await Promise.all([
    startSitetools({ command: "demo" }),
    launchChromium(),
  ]);
  const client = await connectTo(binary, ["bridge", demo.url, "--allow-changes"]);
  t.after(() => Promise.all([client.close(), browser.close(), demo.stop()]));
  const page = await openPage(browser, demo.url);
  const { path } = (await callTool(page, "list_jobs")).items[0];
  for (const [name, input] of Object.entries({
    search_site: { query: "rust" },
    list_jobs: {},
    read_page: { path },
  })) {
    const { structuredContent } = await client.callTool({ name, arguments: input });
    assert.deepEqual(structuredContent, await callTool(page, name, input));
  }
  assert.ok(!(await names(client)).includes("current_job"));
  let isTold = false;
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    isTold = true;
  });
  await client.callTool({ name: "open_page", arguments: { path } });
  assert.equal((await client.callTool({ name: "current_page" })).structuredContent.path, path);
  await until(() => isTold, "list_changed", 10_000);
  assert.ok((await names(client)).includes("current_job"));
  const refused = await client.callTool({
    name: "save_job",
    arguments: { slug: path.split("/").pop() },
  });
  assert.match(refused.content[0].text, /confirmation_required/);
});

test("it withholds changes, passes on cancellation and errors, and outlives its tab", async (t) => {
  const site = await servePages({
    "/": toolPage(`
      tool("changes", () => 1, { annotations: {} });
      tool("closes", () => Symbol());
      tool("throws", () => { throw new Error("no way") }, { inputSchema: { type: "banana" } });
      tool("waits", (_, { signal }) => new Promise(() => { signal.onabort = () => fetch("/stopped"); fetch("/started") }));`),
  });
  const client = await connectTo(binary, ["bridge", site.url]);
  t.after(() => client.close().then(site.stop));
  const asked = (path) => until(() => site.requests.some(({ url }) => url === path), path, 10_000);
  const text = async (name) => (await client.callTool({ name })).content[0].text;
  assert.deepEqual(await names(client), ["closes", "throws", "waits"]);
  assert.match(await text("changes"), /--allow-changes/);

  const caller = new AbortController();
  const waiting = assert.rejects(
    client.callTool({ name: "waits" }, undefined, { signal: caller.signal }),
  );
  await asked("/started");
  caller.abort();
  await Promise.all([waiting, asked("/stopped")]);

  // Chromium's tab crashes on a result that is a symbol.
  assert.match(await text("closes"), /closed or has crashed/);
  assert.match(await text("throws"), /no way/);
});

test("it keeps a schema with accents, and the whole of a result in MCP's form", async (t) => {
  const schema = { type: "object", properties: { size: { type: "string", description: "Größe" } } };
  const whole = { content: [{ type: "text", text: "two left" }], structuredContent: { left: 2 } };
  const site = await servePages({
    "/": toolPage(`
      tool("stock", () => (${JSON.stringify(whole)}), { inputSchema: ${JSON.stringify(schema)} });
      tool("fails", () => ({ isError: true, content: [{ type: "text", text: "too late" }], structuredContent: {} }));`),
  });
  const client = await connectTo(binary, ["bridge", site.url]);
  t.after(() => client.close().then(site.stop));
  assert.deepEqual(
    (await client.listTools()).tools.find(({ name }) => name === "stock").inputSchema,
    schema,
  );
  assert.deepEqual(await client.callTool({ name: "stock" }), { ...whole, isError: false });
  const failed = await client.callTool({ name: "fails" });
  assert.deepEqual([failed.isError, failed.content[0].text], [true, "too late"]);
});

test("it starts anew after an error page, a page without tools and a script without end", async (t) => {
  const pages = { "/plain": html("Plain", "No tools here") };
  const site = await servePages(pages);
  const client = await connectTo(binary, ["bridge", site.url, "--allow-changes", "--timeout", "8"]);
  t.after(() => client.close().then(site.stop));
  const text = async (name) => (await client.callTool({ name })).content[0].text;
  await names(client).catch(() => {});
  pages["/"] = toolPage(`
    tool("answers", () => "here");
    tool("leaves", () => { location = "/plain"; return "gone" }, { annotations: {} });
    tool("spins", () => { for (;;); });`);
  assert.deepEqual(await names(client), ["answers", "leaves", "spins"]);
  await text("leaves");
  assert.equal(await text("answers"), "here");
  assert.match(await text("spins"), /did not answer/);
  assert.equal(await text("answers"), "here");
});

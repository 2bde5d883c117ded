// Has chrome-devtools-mcp and Playwright MCP search, list, read and open on the demo. Run with
// `node --test`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDevtools, openPlaywright } from "../benches/drivers-support.mjs";
import { startSitetools, until } from "../tests/browser/support/server.mjs";

for (const [name, open] of Object.entries({
  "chrome-devtools-mcp": openDevtools,
  "Playwright MCP": openPlaywright,
})) {
  test(`${name} uses the demo's tools and shows their errors`, async (t) => {
    const demo = await startSitetools({ command: "demo" });
    t.after(demo.stop);
    const { client, call } = await open(demo.url);
    t.after(() => client.close());
    assert.match(await call("search_site", { query: "rust" }), /excerpt/);
    const [path] = (await call("list_jobs", { remote: true })).match(/\/jobs\/[a-z0-9-]+/);
    assert.match(await call("read_page", { path }), /markdown/);
    assert.match(
      await call("list_jobs", { min_salary: "lots" }),
      /min_salary must be a number, got \\+"lots\\+"/,
    );
    assert.match(await call("open_page", { path }), /opened/);
    await until(
      async () => (await call("current_job", {})).includes(path),
      "the job's page",
      20_000,
    );
  });
}

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { runSitetools, servePages, toolPage } from "./support/command.mjs";
import { startSitetools } from "./support/server.mjs";

const fine = toolPage(`tool("get_one", () => 1)`);
const broken = {
  "no-tools": toolPage(""),
  "schema-invalid": toolPage(`tool("get_one", () => 1, { inputSchema: { type: "banana" } })`),
  "call-throws": toolPage(`tool("get_one", () => { throw new Error("always") })`),
  "autosubmit-sensitive": toolPage(
    "",
    `<form toolname="finish" tooldescription="Pay." toolautosubmit method="post" action="/changed">
      <label>Card <input name="method" autocomplete="cc-number"></label></form>`,
  ),
  "origin-agent-cluster": [fine, { "origin-agent-cluster": "?0" }],
  "permissions-policy": [fine, { "permissions-policy": "tools=()" }],
};
const site = await servePages({
  ...Object.fromEntries(Object.entries(broken).map(([id, page]) => [`/${id}`, page])),
  "/sloppy": toolPage(`
    tool("delete.all", () => fetch("/changed"), { annotations: {} });
    tool("get_much", () => "x".repeat(9000), { inputSchema: { properties: { n: { type: "number" } } } });`),
});
after(site.stop);

async function check(url) {
  const { code, stdout } = await runSitetools(["check", url, "--json"]);
  const { findings, tools } = JSON.parse(stdout);
  assert.ok(!site.requests.some((request) => request.url === "/changed"));
  return {
    code,
    findings,
    tools,
    ids: (level) => findings.filter((one) => one.level === level).map(({ id }) => id),
  };
}

for (const id of Object.keys(broken)) {
  test(`a page fails for ${id} alone`, async () => {
    const { code, ids } = await check(`${site.url}/${id}`);
    assert.deepEqual([code, ids("error")], [1, [id]]);
  });
}

test("warnings do not fail a page", async () => {
  const { code, ids } = await check(`${site.url}/sloppy`);
  assert.deepEqual(
    [code, ids("warning")],
    [0, ["name-style", "hint-missing", "result-size", "invalid-accepted"]],
  );
});

test("the demo passes without a finding", async (t) => {
  const demo = await startSitetools({ command: "demo" });
  t.after(demo.stop);
  const { code, findings, tools } = await check(demo.url);
  assert.deepEqual([code, findings], [0, []]);
  assert.ok(tools.find(({ name }) => name === "list_jobs").answered);
  assert.equal(tools.find(({ name }) => name === "open_page").calls, 0);
});

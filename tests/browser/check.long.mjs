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
  "/forms": toolPage(
    "",
    [
      ["close_account", "Delete this account", ""],
      ["finish", "Erases all that is kept of you.", "<button>OK</button>"],
      ["last_step", "The last step.", '<input type="submit" value="Pay now">'],
      ["search_help", "Search for how to delete an account.", "<button>Search</button>"],
    ]
      .map(
        ([name, description, button]) => `<form toolname="${name}" toolautosubmit method="post"
          tooldescription="${description}" action="/changed">${button}</form>`,
      )
      .join(""),
  ),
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

test("a form that submits itself fails if its name, description or button tells of a change", async () => {
  const { code, findings } = await check(`${site.url}/forms`);
  const found = findings.filter(({ id }) => id.startsWith("autosubmit"));
  assert.equal(code, 1);
  assert.deepEqual(
    found.map(({ level, tool, message }) => [level, tool, message.split(" ")[1]]),
    [
      ["error", "close_account", "name"],
      ["error", "finish", "description"],
      ["error", "last_step", "button"],
    ],
  );
});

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

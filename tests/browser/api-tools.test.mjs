// The owner's fetch tools against the ways in which real APIs take requests and answer them.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  assertFailure,
  callAndFollow,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  html,
  inEachMode,
  nextReport,
  sharedSite,
  startOrigin,
} from "./support/index.mjs";
import { startBuilt } from "./support/static.mjs";

const tool = (name, keys, properties = "id = {}") => `
  [[tool]]
  name = "${name}"
  description = "Does ${name}."
  input = { type = "object", properties = { ${properties} } }
  ${keys}`;

const json =
  (value, status = 200, headers = {}) =>
  (_, response) => {
    response.writeHead(status, { "content-type": "application/json", ...headers });
    return JSON.stringify(value);
  };
const redirect = (location) => (_, response) => void response.writeHead(303, { location });
const allowed = async (page, name, input) =>
  (await callUntilDialog(page, name, input)).answer("allow");

const PASSWORD_FORM = '<form><input name="user"><input type="password"><button>Go</button></form>';
const PROSE = `<p>${"Many words follow here. ".repeat(40)}</p>`;
const SIGN_IN_PAGES = {
  "/session/new": html("Acme", `<h1>Welcome back</h1>${PASSWORD_FORM}`),
  "/auth": html("Acme", `<main>${PROSE}${PASSWORD_FORM}</main>`),
  "/anmelden": html("Anmelden", `${PROSE}${PASSWORD_FORM}`),
  "/private/door": html("Members", PASSWORD_FORM),
  "/customer-login": html("Acme", '<div id="app"></div>'),
};
const OTHER_PAGES = {
  "/help/after-sign-in": html("After you sign in", "<h1>Saved</h1>"),
  "/with-box": html("Saved", `<header>${PASSWORD_FORM}</header><h1>Saved</h1>`),
  "/with-bar": html("Saved", `<div class="topbar">${PASSWORD_FORM}</div><h1>Saved</h1>`),
  "/password": html("Saved", '<h1>Saved</h1><form><input type="password"><input type="password">'),
  "/profile": html("Saved", `<a href="/logout">Leave</a><h1>Saved</h1>${PASSWORD_FORM}`),
};
const ROWS = Array.from({ length: 400 }, (_, id) => ({ id, title: `Row ${id}`, body: "words" }));
const post = (path, keys) => `[tool.fetch]\nmethod = "POST"\npath = "${path}"\n${keys}`;
const nonceFrom = (path) => `csrf.from_response = { path = "${path}", header = "Nonce" }`;
const TOKEN_AS_PARAMETER = 'csrf = { global = "config.token", param = "_csrf" }';
const READING = 'result = { items = "data", fields = ["id", "title"] }\nerror_when = "error"';

let otherSite;
before(async () => {
  otherSite = await startOrigin((_, response) => response.end());
});
after(() => otherSite.stop());

const site = sharedSite({
  routes: {
    "/": (_, response) => {
      response.setHeader("set-cookie", "session=1");
      return html("Home", "Welcome", '<script>window.config = { token: "g-secret" }</script>');
    },
    ...SIGN_IN_PAGES,
    ...OTHER_PAGES,
    "/cart": json({}, 200, { nonce: "n-secret" }),
    "/api/*": json({ done: true }),
    "/api/to": ({ address }, response) => redirect(address.searchParams.get("to"))(null, response),
    "/api/wall": html("Acme", PASSWORD_FORM),
    "/api/rows": json({ data: ROWS }),
    "/api/refused": json({ error: "Sold out" }),
    "/api/mislabelled": '{"data": [{"id": 1, "body": "words"}]}',
    "/api/dropped": (request) => void request.socket.destroy(),
    "/api/broken": json({ message: "Please try again" }, 500),
    "/api/made": json({ html_url: "/made/1", avatar_url: "/a.png", url: "/private/1" }, 201, {
      location: "/made/2",
    }),
  },
  config: `
    site.exclude = ["/private/**"]
    ${tool("get", 'fetch.path = "/api/{id}"', "id = {}, to = {}")}
    ${tool("rows", `fetch.path = "/api/{id}"\n${READING}`)}
    ${tool("public_rows", `fetch.path = "/api/{id}"\npublic = true\n${READING}`)}
    ${tool("order", `fetch = { method = "POST", path = "/api/{id}" }\n${READING}`)}
    ${tool("save", post("/api/{id}", 'arguments.to.in = "query"'), "id = {}, to = {}")}
    ${tool(
      "label",
      `[tool.fetch]
      method = "PUT"
      path = "/api/labels"
      body_from = "rows"
      headers = { X-Version = "2", Content-Type = "application/vnd.api+json" }
      arguments.tags = { name = "tag", separator = "," }
      arguments.match = { in = "header", name = "If-Match" }
      csrf = { global = "config.token", header = "X-Token" }`,
      "rows = {}, tags = {}, match = {}",
    )}
    ${tool("upload", post("/api/up", `body = "multipart"\n${TOKEN_AS_PARAMETER}`))}
    ${tool("add", post("/api/add", nonceFrom("/cart")))}
    ${tool("no_nonce", post("/api/add", nonceFrom("/")))}`,
});

inEachMode(site, (open) => {
  test("arguments go where the owner says, and the dialog shows what is sent", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    const input = { rows: [{ id: 1 }], tags: ["a", "b"], match: "v1" };
    const { dialog, answer } = await callUntilDialog(page, "label", input);
    const shown = await dialog.evaluate((node) => node.textContent);
    assert.match(shown, /PUT \/api\/labels\?tag=a%2Cb.*If-Match: v1.*\[\{"id":1\}\]/s);
    assert.doesNotMatch(shown, /g-secret/);
    assert.deepEqual(await answer("allow"), { done: true });
    const [{ url, headers, body }] = requests();
    assert.deepEqual([url, body], ["/api/labels?tag=a%2Cb", '[{"id":1}]']);
    assert.deepEqual(
      ["x-version", "content-type", "if-match", "x-token"].map((name) => headers[name]),
      ["2", "application/vnd.api+json", "v1", "g-secret"],
    );
  });

  test("a multipart body carries the token, which the dialog leaves out", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    const { dialog, answer } = await callUntilDialog(page, "upload", { id: "é" });
    assert.doesNotMatch(await dialog.evaluate((node) => node.textContent), /g-secret/);
    await answer("allow");
    const [{ headers, body }] = requests();
    const fields = Object.fromEntries(await new Response(body, { headers }).formData());
    assert.deepEqual(fields, { id: "é", _csrf: "g-secret" });
  });

  test("a token comes from another answer, and without one nothing is sent", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    assert.deepEqual(await allowed(page, "add", {}), { done: true });
    assertFailure(await allowed(page, "no_nonce", {}), "unavailable", /nothing was sent.*Nonce/);
    assert.deepEqual(
      requests().map(({ headers }) => headers.nonce),
      ["n-secret"],
    );
  });

  test("the tab and the server give one result, and only the tab has cookies", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/rows");
    const results = {};
    for (const id of ["rows", "refused", "mislabelled", "other"]) {
      results[id] = await callTool(page, "rows", { id });
      assert.deepEqual(await callTool(page, "public_rows", { id }), results[id]);
    }
    const { items, total_rows, shown_rows } = results.rows;
    assert.deepEqual([total_rows, shown_rows], [400, items.length]);
    assert.deepEqual(items.at(-1), { id: shown_rows - 1, title: `Row ${shown_rows - 1}` });
    assert.ok(JSON.stringify(results.rows).length <= 7500);
    assertFailure(results.refused, "unavailable", /Sold out/);
    assert.deepEqual(results.mislabelled, { items: [{ id: 1 }] });
    assertFailure(results.other, "unavailable", /has no data/);
    assert.deepEqual(
      requests().map(({ headers }) => headers.cookie),
      ["session=1", undefined],
    );
    forgiveFailedRequests(page);
  });

  test("a change is rejected by error_when, but not by an answer of another shape", async (t) => {
    const page = await open(t, "/");
    const report = nextReport(page);
    assertFailure(await allowed(page, "order", { id: "refused" }), "rejected", /Sold out/);
    assert.equal((await report).outcome, "rejected");
    assert.match((await allowed(page, "order", { id: "other" })).note, /took the request/);
    assert.match((await allowed(page, "order", { id: "rows" })).to_see_more, /do not send/);
  });

  test("an expired session is an error, wherever the sign-in page is", async (t) => {
    const page = await open(t, "/");
    const inputs = Object.keys(SIGN_IN_PAGES).map((to) => ({ id: "to", to }));
    for (const input of [...inputs, { id: "wall" }]) {
      assertFailure(await callTool(page, "get", input), "not_found", /sign in/);
      assertFailure(await allowed(page, "save", input), "not_found", /sign in/);
    }
  });

  test("a page that only mentions signing in, or has a box for it, is a result", async (t) => {
    const page = await open(t, "/");
    for (const to of Object.keys(OTHER_PAGES)) {
      const result = await allowed(page, "save", { id: "to", to });
      assert.equal(result.path, to, JSON.stringify(result));
    }
  });

  test("a change of unknown outcome is sent once, and invites no other", async (t) => {
    const page = await open(t, "/");
    for (const input of [
      { id: "dropped" },
      { id: "broken" },
      { id: "to", to: otherSite.url },
      { id: "to", to: "/missing" },
    ]) {
      // Leave the proxy a kept connection, which is when it repeats a GET.
      await callTool(page, "get", { id: "warm" });
      const requests = site.watch(`/api/${input.id}`);
      const result = await allowed(page, "save", input);
      assertFailure(result, "unknown", /do not send it again/);
      assert.doesNotMatch(result.error, /try again|sign in/i);
      assert.equal(requests().length, 1);
    }
    assert.deepEqual(otherSite.requests, []);
    page.problems = page.problems.filter((problem) => !problem.includes(otherSite.url));
    forgiveFailedRequests(page);
  });

  test("the call log takes an unknown outcome", async (t) => {
    const page = await open(t, "/");
    const report = nextReport(page);
    await allowed(page, "save", { id: "broken" });
    assert.equal((await report).outcome, "unknown");
    forgiveFailedRequests(page);
  });

  test("only a change notes the pages that its answer names", async (t) => {
    const page = await open(t, "/");
    const noted = async () => {
      const stored = await page.evaluate(() => sessionStorage.getItem("sitetools:created"));
      return JSON.parse(stored ?? "[]").map(([address]) => address);
    };
    await callTool(page, "get", { id: "made" });
    assert.deepEqual(await noted(), []);
    await allowed(page, "save", { id: "made" });
    for (const to of ["/with-box", "/./with%2Dbox"]) await allowed(page, "save", { id: "to", to });
    // The call named that page itself, so the site has not vouched for it.
    assert.deepEqual(await noted(), ["/made/1", "/made/2"]);
    forgiveFailedRequests(page);
  });
});

const built = {};
before(async () => {
  const files = {
    "index.html": html("Home", "Welcome", "<script>document.cookie = 'session=1'</script>"),
    "about.html": html("About", "Us"),
    "tool.js": "export default () => ({ ran: true });",
  };
  const config = `
    ${tool("without_base", `fetch = { path = "/echo", ${nonceFrom("/echo")} }`)}
    ${tool("with_base", 'fetch.path = "/project/echo"')}
    ${tool("anonymous", 'fetch.path = "/echo"\npublic = true')}
    ${tool("script", 'module = "/tool.js"\nread_only = true')}
    ${tool("go", 'navigate = "/{id}.html"')}`;
  const directives = `location = /project/echo {
    default_type application/json;
    add_header Nonce n;
    return 200 '{"cookie": "$http_cookie", "nonce": "$http_nonce"}';
  }`;
  Object.assign(built, await startBuilt({ files, config, directives, basePath: "/project/" }));
});
after(() => built.stop?.());

inEachMode(built, (open) => {
  test("paths work with or without the base path", async (t) => {
    const page = await open(t, "/");
    assert.deepEqual(await callTool(page, "without_base"), { cookie: "session=1", nonce: "n" });
    assert.deepEqual(await callTool(page, "with_base"), { cookie: "session=1", nonce: "" });
    assert.deepEqual(await callTool(page, "script"), { ran: true });
    const opened = "/project/about.html";
    assert.deepEqual(await callAndFollow(page, "go", { id: "about" }), { opened });
  });

  test("a static build runs a public tool in the tab, without cookies", async (t) => {
    assert.deepEqual(await callTool(await open(t, "/"), "anonymous"), { cookie: "", nonce: "" });
  });
});

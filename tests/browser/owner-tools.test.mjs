import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  callAndFollow,
  callTool,
  callUntilDialog,
  DIALOG,
  forgiveFailedRequests,
  html,
  inEachMode,
  nextReport,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

const tool = (name, action, properties = "id = {}") => `
  [[tool]]
  name = "${name}"
  description = "Does ${name}."
  ${action}
  input = { type = "object", properties = { ${properties} } }`;

const json =
  (value, status = 200) =>
  (_, response) => {
    response.writeHead(status, { "content-type": "application/json" });
    return JSON.stringify(value);
  };
const redirect = (location) => (_, response) => void response.writeHead(302, { location });

const site = sharedSite({
  routes: {
    "/": (_, response) => {
      response.setHeader("set-cookie", "xsrf=c%3D1");
      return html(
        "Home",
        '<input type="hidden" name="_token" value="f1">',
        '<meta name="csrf-token" content="m1">',
      );
    },
    "/bare": html("Bare", "No token"),
    "/go/*": html("There", "Arrived"),
    "/api/*": json({ done: true }),
    "/api/list": json([1, 2]),
    "/api/gone": json({ error: "No such thing" }, 404),
    "/api/long": json({ text: "x".repeat(9000) }),
    "/api/page": html("Page", '<main><h1>Hello</h1><p hidden>no</p><a href="next">Next</a></main>'),
    "/api/admin": redirect("/admin/x"),
    "/api/mine": redirect("/users/sign_in"),
    "/users/sign_in": html("Sign in", "Your password"),
    "/api/id": (_, response) => {
      response.setHeader("content-type", "application/json");
      return '{"id":1234567890123456789,"count":3}';
    },
    "/admin/*": html("Admin", "Secret"),
    "/double.js":
      "window.loaded = true; export default ({ n }) => { if (n < 0) throw new Error('n is negative'); return { n: n * 2 }; };",
  },
  config: `
    site.exclude = ["/admin/**"]
    ${tool("get", 'fetch = { path = "/api/{id}" }', "id = {}, tag = {}, size = { default = 5 }")}
    ${tool("save", 'fetch = { method = "POST", path = "/api/{id}", csrf = { meta = "csrf-token", header = "X-Token" } }', "id = {}, note = {}")}
    ${tool("drop", 'fetch = { method = "DELETE", path = "/api/{id}", csrf = { cookie = "xsrf", header = "X-Token" } }')}
    ${tool("post", 'fetch = { method = "POST", path = "/api/form", body = "form", csrf = { field = "_token" } }')}
    ${tool("go", 'navigate = "/{area}/{id}"', 'area = { default = "go" }, id = {}, sort = {}')}
    ${tool("route", 'navigate = "/#/jobs/{id}"', "id = {}, sort = {}")}
    ${tool("double", 'module = "/double.js"\nread_only = true', 'n = { type = "integer" }')}
    ${tool("change", 'module = "/double.js"\nwhen = ["/bare"]', 'n = { type = "integer" }')}`,
});

inEachMode(site, (open) => {
  test("a GET needs no dialog, has the visitor's cookies and is reported", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    const report = nextReport(page);
    assert.deepEqual(await callTool(page, "get", { id: 7, tag: ["a", "b&c"] }), { done: true });
    assert.equal(requests()[0].url, "/api/7?size=5&tag=a&tag=b%26c");
    assert.equal(requests()[0].headers.cookie, "xsrf=c%3D1");
    const { ms, ...rest } = await report;
    assert.deepEqual(rest, {
      tool: "get",
      outcome: "ok",
      bytes: 13,
      arguments: { id: 7, tag: ["a", "b&c"] },
    });
    assert.ok(Number.isInteger(ms));
  });

  test("answers become objects, Markdown or errors", async (t) => {
    const page = await open(t, "/");
    const get = (id) => callTool(page, "get", { id });
    assert.deepEqual(await get("list"), { items: [1, 2] });
    assert.deepEqual(await get("page"), {
      path: "/api/page?size=5",
      title: "Page",
      markdown: "# Hello\n\n[Next](/api/next)",
    });
    const long = await get("long");
    assert.deepEqual([long.text.length, long.truncated], [7500, true]);
    assertFailure(await get("gone"), "not_found", /answered 404: .*No such thing/);
    assertFailure(await get("admin"), "not_found", /excluded/);
    assertFailure(await get("mine"), "not_found", /may need to sign in/);
    assert.deepEqual(await get("id"), { id: "1234567890123456789", count: 3 });
    forgiveFailedRequests(page);
  });

  test("a change that ends on an excluded page is reported as done, without the page", async (t) => {
    const { answer } = await callUntilDialog(await open(t, "/"), "save", { id: "admin" });
    assert.deepEqual(await answer("allow"), { status: 200 });
  });

  test("an app that routes by the anchor gets its query there", async (t) => {
    const page = await open(t, "/");
    assert.deepEqual(await callTool(page, "route", { id: 7, sort: "new" }), {
      opened: "/#/jobs/7?sort=new",
    });
    await page.waitForFunction(() => location.hash === "#/jobs/7?sort=new");
  });

  test("template values cannot change the path's shape", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    for (const id of [
      "",
      ".",
      "..",
      "%2e%2e",
      "../admin",
      "a\\..\\b",
      "..;",
      {},
      null,
      undefined,
    ]) {
      for (const name of ["get", "go", "save"])
        assertFailure(await callTool(page, name, { id }), "invalid_argument", /^id /);
    }
    assertFailure(await callTool(page, "go", { area: "admin", id: "x" }), "not_found", /excluded/);
    assert.deepEqual(requests(), []);
    const values = ["//host", "javascript:x", "\\host", "a?b#c"];
    for (const id of values) await callTool(page, "get", { id });
    assert.deepEqual(
      requests().map(({ url }) => url),
      values.map((id) => `/api/${encodeURIComponent(id)}?size=5`),
    );
  });

  test("navigate answers, and then the tab follows", async (t) => {
    const page = await open(t, "/");
    assert.deepEqual(await callAndFollow(page, "go", { id: "a b", sort: "new" }), {
      opened: "/go/a%20b?sort=new",
    });
    assert.equal(page.url(), `${site.url}/go/a%20b?sort=new`);
  });

  test("a changing request carries the CSRF token from a meta tag, cookie or field", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    for (const [name, input] of [
      ["save", { id: 1, note: "n" }],
      ["drop", { id: 2 }],
      ["post", { id: 3 }],
    ]) {
      assert.deepEqual(await (await callUntilDialog(page, name, input)).answer("allow"), {
        done: true,
      });
    }
    assert.deepEqual(
      requests().map(({ method, url, headers, body }) => [method, url, headers["x-token"], body]),
      [
        ["POST", "/api/1", "m1", '{"note":"n"}'],
        ["DELETE", "/api/2", "c=1", "{}"],
        ["POST", "/api/form", undefined, "id=3&_token=f1"],
      ],
    );
    await page.goto(`${site.url}/bare`);
    assertFailure(
      await callTool(page, "save", { id: 1 }),
      "unavailable",
      /no CSRF token csrf-token/,
    );
  });

  test("the dialog is named, and shows the exact arguments as text", async (t) => {
    const page = await open(t, "/");
    const { dialog, answer } = await callUntilDialog(page, "save", {
      id: 1,
      note: "<b>pay</b>\u202e 10",
    });
    const cells = await dialog.$$eval("dt,dd", (nodes) => nodes.map((node) => node.textContent));
    assert.deepEqual(cells, ["Id", "1", "Note", "<b>pay</b>\\u{202e} 10"]);
    assert.match(await dialog.evaluate((node) => node.textContent), /Does save\..*POST \/api\/1/s);
    const { role, name, modal } = await page.accessibility.snapshot({
      root: dialog,
      interestingOnly: false,
    });
    assert.deepEqual(
      { role, name, modal },
      { role: "alertdialog", name: "Allow this action?", modal: true },
    );
    assertFailure(await answer("decline"), "declined");
    assert.equal(await page.$(DIALOG), null);
  });

  test("no click made by a script allows a call", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/api/");
    const { dialog, result } = await callUntilDialog(page, "save", { id: 1 });
    await dialog.evaluate((node) => {
      const allow = node.querySelector("[value=allow]");
      allow.click();
      for (const type of ["mousedown", "keydown", "mouseup", "click"])
        allow.dispatchEvent(new MouseEvent(type));
      allow.id = "allow";
      node
        .appendChild(Object.assign(document.createElement("label"), { htmlFor: "allow" }))
        .click();
      node.close("allow");
    });
    assertFailure(await result, "declined");
    assert.deepEqual(requests(), []);
  });

  test("the keyboard can allow or decline, and a stray Enter does neither", async (t) => {
    const page = await open(t, "/");
    const first = await callUntilDialog(page, "save", { id: 1 });
    for (const key of ["Enter", "Escape"]) await page.keyboard.press(key);
    assertFailure(await first.result, "declined");
    const second = await callUntilDialog(page, "save", { id: 1 });
    await second.dialog.waitForSelector("[value=allow]:enabled");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    assert.deepEqual(await second.result, { done: true });
  });

  test("the dialog goes when its caller gives up", async (t) => {
    const page = await open(t, "/");
    await waitForTool(page, "save");
    await page.evaluate(async () => {
      window.caller = new AbortController();
      const tool = (await document.modelContext.getTools()).find(({ name }) => name === "save");
      document.modelContext
        .executeTool(tool, { id: 1 }, { signal: window.caller.signal })
        .catch(() => {});
    });
    await page.waitForSelector(DIALOG);
    await page.evaluate(() => window.caller.abort());
    await page.waitForSelector("[data-sitetools-dialog]", { hidden: true });
  });

  test("a driver with no person gets confirmation_required", async (t) => {
    const page = await open(t, "/", () =>
      addEventListener("sitetools:confirm", (event) => event.preventDefault()),
    );
    assertFailure(await callTool(page, "save", { id: 1 }), "confirmation_required");
  });

  test("a module gets valid arguments, and what it throws is a value", async (t) => {
    const page = await open(t, "/");
    assert.deepEqual(await callTool(page, "double", { n: 2 }), { n: 4 });
    assertFailure(
      await callTool(page, "double", { n: 1.5 }),
      "invalid_argument",
      /^n must be an integer, got 1.5$/,
    );
    assertFailure(await callTool(page, "double", { n: -1 }), "unavailable", /^n is negative$/);
    assert.ok(!(await toolNames(page)).includes("change"));
  });

  test("a changing module is not even loaded before the click", async (t) => {
    const page = await open(t, "/bare");
    const { answer } = await callUntilDialog(page, "change", { n: 2 });
    assert.equal(await page.evaluate(() => window.loaded), undefined);
    assert.deepEqual(await answer("allow"), { n: 4 });
  });
});

// examples/notes.rs, which `cargo test` builds.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  binary,
  callTool,
  launchChromium,
  modes,
  openPage,
  toolNames,
  until,
  waitForTool,
} from "./support/index.mjs";
import { post } from "./support/query-cases.mjs";
import { callUntilDialog } from "./support/site.mjs";

let app, scratch, url;
before(async () => {
  scratch = await mkdtemp(join(tmpdir(), "sitetools-"));
  app = spawn(join(binary, "../examples/notes"), ["127.0.0.1:0"], {
    cwd: scratch,
    stdio: ["ignore", "pipe", "inherit"],
  });
  [url] = /http:\/\/[\d.:]+/.exec(await once(app.stdout, "data"));
  await until(async () => (await fetch(`${url}/_sitetools/ready`)).ok, "the index");
});
after(async () => {
  app.kill();
  await once(app, "close");
  await rm(scratch, { recursive: true, force: true });
});

for (const { name, native } of modes) {
  test(`${name}: each visitor's calls see only their own notes`, async (t) => {
    const browser = await launchChromium({ native });
    t.after(() => browser.close());
    const signIn = async (visitor) => {
      const page = await openPage(await browser.createBrowserContext(), url);
      assert.equal((await callTool(page, "my_notes")).code, "not_found");
      assert.ok(!(await toolNames(page)).includes("add_note"), "add_note is limited to /notes");
      await page.type("[name=name]", visitor);
      await Promise.all([page.waitForNavigation(), page.click("button")]);
      assert.equal(
        (await waitForTool(page, "add_note")).inputSchema.properties.text.description,
        "What to remember.",
      );
      return page;
    };
    const add = async (page, text, choice) =>
      (await callUntilDialog(page, "add_note", { text })).answer(choice);
    const [first, second] = [await signIn("first"), await signIn("second")];

    assert.deepEqual(await add(first, "walrus", "allow"), { total: 1 });
    assert.deepEqual(await add(second, "heron", "allow"), { total: 1 });
    assert.equal((await add(second, "lynx", "decline")).code, "declined");
    assert.deepEqual(await callTool(first, "my_notes"), { owner: "first", notes: ["walrus"] });
    assert.deepEqual(await callTool(second, "my_notes"), { owner: "second", notes: ["heron"] });
    assert.equal((await callTool(first, "search_site", { query: "walrus" })).total, 0);
    assert.equal(
      (await callTool(first, "search_site", { query: "private notes" })).items[0].path,
      "/",
    );
  });
}

test("a change needs confirming, valid arguments, and this site's own page", async () => {
  const signedIn = await fetch(`${url}/sign-in`, {
    method: "POST",
    body: new URLSearchParams({ name: "third" }),
    redirect: "manual",
  });
  const headers = {
    "content-type": "application/json",
    cookie: signedIn.headers.get("set-cookie").split(";")[0],
  };
  const call = async (route, input, more) => {
    const request = {
      method: "POST",
      headers: { ...headers, ...more },
      body: JSON.stringify(input),
    };
    return (await fetch(`${url}/_sitetools/tools/${route}`, request)).json();
  };
  assert.equal((await call("add_note", { text: "a" })).code, "confirmation_required");
  assert.match(
    (await call("add_note?confirmed=1", { text: 5 })).error,
    /text must be a string, got 5/,
  );
  for (const foreign of [{ origin: "https://evil.example" }, { "sec-fetch-site": "cross-site" }]) {
    assert.equal((await call("add_note?confirmed=1", { text: "a" }, foreign)).isError, true);
  }
  assert.deepEqual((await call("my_notes", {})).notes, []);
});

test("MCP offers the public tool and none that uses the session", async () => {
  const ask = async (method, params) => {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    return (await fetch(`${url}/_sitetools/mcp`, { method: "POST", headers, body })).json();
  };
  const { tools } = (await ask("tools/list", {})).result;
  assert.deepEqual(
    tools.map((tool) => tool.name),
    ["search_site", "read_page", "count_members"],
  );
  assert.deepEqual(
    (await ask("tools/call", { name: "count_members" })).result.structuredContent,
    await post(url, "count_members", {}),
  );
  assert.match((await ask("tools/call", { name: "my_notes" })).error.message, /no such tool/);
});

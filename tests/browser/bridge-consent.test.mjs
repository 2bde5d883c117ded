// Tools that open our dialog, through a bridge and a call that have no window.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after, before, beforeEach, test } from "node:test";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { connectTo, runSitetools, servePages, toolPage } from "./support/command.mjs";
import { binary, html, startOrigin, startSitetools } from "./support/index.mjs";

const config = `
[[form]]
name = "write_note"
description = "Write a note."
selector = "form"
submit = "confirm"

[[tool]]
name = "add_note"
description = "Add a note."
fetch = { method = "POST", path = "/api/notes" }
input = { type = "object", required = ["text"], properties = { text = { type = "string" } } }`;
const FORM = `<form method="post" action="/notes"><label>Note <input name="text"></label>
  <button>Write</button></form>`;
const HANGS = "never answered";

let origin;
let site;
let notes;
before(async () => {
  origin = await startOrigin(({ url, body }, response) => {
    if (url === "/notes") {
      notes.push(new URLSearchParams(body).get("text"));
      return response.writeHead(303, { location: "/thanks" }).end();
    }
    if (url !== "/api/notes") {
      const content = { "/": FORM, "/thanks": '<p role="status">Your note was saved.</p>' }[url];
      response.writeHead(content ? 200 : 404, { "content-type": "text/html" });
      return response.end(html("Notes", `<p>Notes are kept here.</p>${content}`));
    }
    const { text } = JSON.parse(body);
    notes.push(text);
    if (text === HANGS) return;
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ added: text }));
  });
  site = await startSitetools({ site: origin.url, config });
});
beforeEach(() => {
  notes = [];
});
after(async () => {
  await site?.stop();
  origin?.stop();
});

async function bridge(t, flags, answer) {
  const capabilities = answer && { elicitation: {} };
  const client = await connectTo(binary, ["bridge", site.url, ...flags], { capabilities });
  t.after(() => client.close());
  if (answer) client.setRequestHandler(ElicitRequestSchema, ({ params }) => answer(params.message));
  return client;
}

async function addNote(client, text) {
  const { content } = await client.callTool({ name: "add_note", arguments: { text } });
  return JSON.parse(content[0].text);
}

test("the client's user is shown the dialog, and only their yes sends it", async (t) => {
  const questions = [];
  const client = await bridge(t, ["--allow-changes"], (message) => {
    questions.push(message);
    const [action] = message.match(/accept|decline|cancel/) ?? [];
    if (!action) throw new Error("this client cannot show it");
    return { action };
  });
  assert.equal((await client.callTool({ name: "current_page" })).isError, false);
  assert.equal((await addNote(client, "decline")).code, "declined");
  assert.equal((await addNote(client, "cancel")).code, "declined");
  assert.equal((await addNote(client, "other")).code, "confirmation_required");
  assert.deepEqual(notes, []);
  assert.deepEqual(await addNote(client, "accept\nTo: all"), { added: "accept\nTo: all" });
  assert.equal(questions.length, 4);
  for (const shown of [`${site.url} asks: Allow`, "Add a note.", "POST /api/notes"]) {
    assert.ok(questions[3].includes(shown), questions[3]);
  }
  assert.match(questions[3], /^text: accept\n {4}To: all$/im);

  const texts = ["decline this", "accept this", "decline that"];
  const results = await Promise.all(texts.map((text) => addNote(client, text)));
  assert.deepEqual(
    results.map((result) => result.added ?? result.code),
    ["declined", "accept this", "declined"],
  );
  assert.deepEqual(notes, ["accept\nTo: all", "accept this"]);
});

test("a form that navigates is sent once the client's user agrees", async (t) => {
  const client = await bridge(t, ["--allow-changes"], (message) => ({
    action: /^Note: by form$/m.test(message) ? "accept" : "decline",
  }));
  const result = await client.callTool({ name: "write_note", arguments: { text: "by form" } });
  assert.equal(result.structuredContent?.status, "sent", result.content[0].text);
  assert.deepEqual(notes, ["by form"]);
});

test("with nobody to ask, the result says how to go on", async (t) => {
  const { code, error } = await addNote(await bridge(t, ["--allow-changes"]), "a");
  assert.equal(code, "confirmation_required");
  assert.match(error, /--show.*elicitation.*--yes/);
  assert.deepEqual(notes, []);
});

test("--yes asks nobody, and a change that never answers has an unknown outcome", async (t) => {
  const client = await bridge(t, ["--yes", "--timeout", "6"], () => ({ action: "decline" }));
  assert.deepEqual(await addNote(client, "a"), { added: "a" });
  assert.match((await addNote(client, HANGS)).error, /outcome is unknown.*Do not repeat/);
  assert.deepEqual(notes, ["a", HANGS]);
});

test("`call --allow-changes` logs what it allowed", async () => {
  const { stdout, stderr } = await runSitetools([
    "call",
    "--allow-changes",
    site.url,
    "add_note",
    '{"text": "from call"}',
  ]);
  assert.deepEqual(JSON.parse(stdout), { added: "from call" });
  assert.match(stderr, /allowed the change.*from call.*request="POST \/api\/notes/);
});

test("Allow is pressed only once it is enabled, and the exact request is logged", async (t) => {
  const pages = await servePages({
    "/": toolPage(`tool("asks", () => new Promise((resolve) => {
      const host = document.createElement("div");
      host.dataset.sitetoolsDialog = "";
      const root = host.attachShadow({ mode: "open" });
      root.innerHTML = "<dialog><pre>PUT /exact</pre><button value=allow disabled>Allow</button>";
      const allow = root.querySelector("button");
      allow.onclick = () => resolve("allowed");
      document.documentElement.append(host);
      root.firstChild.showModal();
      setTimeout(() => allow.removeAttribute("disabled"), 400);
    }), { annotations: {} })`),
  });
  t.after(pages.stop);
  const { stdout, stderr } = await runSitetools(["call", "--allow-changes", pages.url, "asks"]);
  assert.equal(stdout.trim(), "allowed");
  assert.match(stderr, /request="PUT \/exact"/);
});

// The official client does not speak this revision yet, so the test writes the messages itself.
test("under MCP 2026-07-28, the repeated call answers the dialog once", async (t) => {
  const server = spawn(binary, ["bridge", site.url, "--allow-changes"]);
  t.after(() => server.stdin.end());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "sitetools-tests", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  let id = 0;
  const call = async (more) => {
    const params = { name: "add_note", arguments: { text: "b" }, _meta, ...more };
    const request = { jsonrpc: "2.0", id: ++id, method: "tools/call", params };
    server.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await lines.next()).value).result;
  };
  const reply = ({ requestState }, action) =>
    call({ requestState, inputResponses: { confirmation: { action } } });

  const first = await call();
  assert.equal(first.resultType, "input_required");
  assert.match(first.inputRequests.confirmation.params.message, /POST \/api\/notes/);
  assert.match((await reply(first, "decline")).content[0].text, /declined/);
  const second = await call();
  assert.equal((await reply(first, "accept")).isError, true);
  assert.deepEqual(notes, []);
  assert.deepEqual((await reply(second, "accept")).structuredContent, { added: "b" });
  assert.equal((await reply(second, "accept")).isError, true);
  assert.deepEqual(notes, ["b"]);
});

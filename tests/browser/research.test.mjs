// `search` and `fetch` for deep research, through the official client.
import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { runSitetools } from "./support/command.mjs";
import { connectMcp } from "./support/schemas.mjs";
import { html, startSitetools, until } from "./support/server.mjs";

const CHAPTERS = 12;
const PARAGRAPHS = 300;
const sentence = (chapter, number) => `Fact ${chapter}.${number} is about the tides of the año 😀.`;
const times = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const chapter = (at) =>
  `<h2 id="c${at}">Chapter ${at}</h2>${at === 9 ? "<p>A narwhal.</p>" : ""}` +
  times(PARAGRAPHS, (number) => `<p>${sentence(at, number)}</p>`).join("");
const page = (title, body, head) => html(title, `<main><h1>${title}</h1>${body}</main>`, head);
const job = { "@context": "https://schema.org", "@type": "JobPosting", title: "Baker" };
const files = {
  "index.html": page("Home", '<p>Welcome.</p><h2 id="otters">Animals</h2><p>Otters swim.</p>'),
  "book.html": page("Book", times(CHAPTERS, chapter).join("")),
  "medium.html": page("Medium", chapter(0)),
  "staff.html": page("Staff", "<p>Otters in private.</p>"),
  "job.html": page(
    "Baker",
    "<p>Bake bread.</p>",
    `<script type="application/ld+json">${JSON.stringify({ ...job, skills: "Rye" })}</script>`,
  ),
};

async function connected(t, config = 'site.exclude = ["/staff.html"]') {
  const server = await startSitetools({ files, config });
  t.after(server.stop);
  return { server, ...(await connectMcp(t, server.url, "mcp/research")) };
}

const names = (tools) => tools.map(({ name }) => name);

test("a search gives sources to cite, and each id fetches its whole page", async (t) => {
  const { server, tools, call } = await connected(t);
  assert.deepEqual(
    tools.map(({ name, title, inputSchema, annotations }) => [
      name,
      title,
      Object.keys(inputSchema.properties),
      annotations.readOnlyHint,
    ]),
    [
      ["search", "Search", ["query"], true],
      ["fetch", "Fetch", ["id"], true],
    ],
  );
  const source = { id: "/#otters", title: "Home", url: `${server.url}/#otters` };
  assert.deepEqual(await call("search", { query: "otters" }), {
    results: [{ ...source, text: "Otters swim." }],
  });
  assert.deepEqual(await call("search", { query: "zeppelin" }), { results: [] });
  for (const id of [source.id, source.url, "/index.md", "/#no-such-section"]) {
    const { text, url } = await call("fetch", { id });
    assert.equal(text, "# Home\n\nWelcome.\n\n## Animals\n\nOtters swim.");
    assert.equal(url, `${server.url}/`);
  }
  assert.deepEqual((await call("fetch", { id: "/job.html" })).metadata.item.skills, ["Rye"]);
  const medium = await call("fetch", { id: "/medium.html" });
  assert.ok(medium.text.length > 12_000 && medium.text.endsWith(sentence(0, PARAGRAPHS - 1)));
  assert.deepEqual(medium.metadata, {});
});

test("a very long page says where it goes on, and nothing of it is lost", async (t) => {
  const { server, call } = await connected(t);
  const parts = [];
  for (let id = "/book.html"; id; ) {
    const { text, metadata } = await call("fetch", { id });
    id = metadata.next_id;
    const notice = id ? `\n\n[The text goes on. For the next part, fetch "${id}".]` : "";
    assert.ok(text.endsWith(notice));
    parts.push(text.slice(0, text.length - notice.length));
  }
  assert.ok(parts.length > 1 && parts.every((part) => part.length <= 100_000));
  const whole = await (await fetch(`${server.url}/book.html.md`)).text();
  assert.ok(whole.includes(sentence(CHAPTERS - 1, PARAGRAPHS - 1)));
  assert.ok(whole.trimEnd().endsWith(parts.join("\n\n")) && parts[0].startsWith("# Book"));

  const [hit] = (await call("search", { query: "narwhal" })).results;
  const section = await call("fetch", { id: hit.id });
  assert.match(section.text, /^## Chapter 9\n\nA narwhal.*For all of it, fetch "\/book.html".]$/s);
  assert.deepEqual([section.url, section.metadata], [hit.url, { page_id: "/book.html" }]);
  const stale = await call("fetch", { id: "/book.html:~:from=5-abcde" });
  assert.match(stale.error, /has changed; fetch "\/book.html" to start again/);
});

test("wrong calls and pages that are not public are refused, and all is logged", async (t) => {
  const { server, call } = await connected(t);
  await rm(join(server.folder, "job.html"));
  for (const id of ["/staff.html", "/staff.html.md", "/nowhere", "/job.html"]) {
    const { code, error } = await call("fetch", { id });
    assert.equal(code, "not_found", id);
    assert.equal(error, `id "${id}" is not a public page of this site; use an id from a search`);
  }
  for (const [name, input] of [
    ["fetch", { id: "/../config.toml" }],
    ["fetch", { id: 5 }],
    ["fetch", { path: "/" }],
    ["search", { query: " " }],
    ["search", { query: "x".repeat(501) }],
    ["search", { query: "otters", limit: 1 }],
  ]) {
    assert.equal((await call(name, input)).code, "invalid_argument", JSON.stringify(input));
  }
  await assert.rejects(call("search_site", { query: "otters" }), /no such tool/);
  await call("search", { query: "zeppelin" });

  const summary = await until(async () => {
    const { stdout } = await runSitetools(["log", "--json", "--state-dir", server.stateDir]);
    const [logged] = JSON.parse(stdout).sites;
    return logged?.calls === 12 && logged;
  }, "the log");
  assert.deepEqual(
    summary.tools.map(({ tool, calls, failures }) => [tool, calls, failures]),
    [
      ["research.fetch", 7, 7],
      ["research.search", 4, 3],
      ["research.search_site", 1, 1],
    ],
  );
  assert.deepEqual(summary.found_nothing[0].arguments, { query: "zeppelin" });
});

test("the pair keeps its names beside the owner's, and stays off the main endpoint", async (t) => {
  const config = `
    tools.prefix = "my_"
    tools.override.search_site.name = "find"
    [[tool]]
    name = "fetch"
    description = "The owner's own."
    public = true
    fetch = { path = "/job.html" }`;
  const { server, tools, call } = await connected(t, config);
  assert.deepEqual(names(tools), ["search", "fetch"]);
  assert.equal((await call("search", { query: "bread" })).results[0].id, "/job.html");
  assert.equal((await call("fetch", { id: "/" })).title, "Home");

  const main = await connectMcp(t, server.url);
  assert.deepEqual(names(main.tools), ["find", "my_read_page", "my_list_jobs", "fetch"]);
  assert.equal((await main.call("fetch", {})).title, "Baker");
  await assert.rejects(main.call("search", { query: "bread" }), /no such tool/);
});

test("a tool that is switched off takes its half of the pair with it", async (t) => {
  for (const [off, left, gone] of [
    ["search_site", "fetch", "search"],
    ["read_page", "search", "fetch"],
  ]) {
    const { tools, call } = await connected(t, `tools.override.${off}.enabled = false`);
    assert.deepEqual(names(tools), [left]);
    await assert.rejects(call(gone, {}), /no such tool/);
  }
});

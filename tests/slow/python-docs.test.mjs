// A site that was not written for these tests: Debian's python3.11-doc.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startNginx } from "../browser/support/nginx.mjs";
import { post } from "../browser/support/query-cases.mjs";
import { startSitetools, until } from "../browser/support/server.mjs";

const FOLDER = "/usr/share/doc/python3.11/html";

async function findGzip(t, site) {
  const server = await startSitetools({ site, ready: false });
  t.after(server.stop);
  await until(
    async () => (await fetch(`${server.url}/_sitetools/ready`)).ok,
    "the index",
    1_200_000,
  );
  const { tools } = await (await fetch(`${server.url}/_sitetools/tools.json`)).json();
  assert.deepEqual(
    tools.filter((tool) => tool.name.startsWith("list_")),
    [],
    "documentation has no items",
  );
  const [best] = (await post(server.url, "search_site", { query: "read a gzip file" })).items;
  assert.match(best.path, /^\/library\/gzip\.html#/);
  const { markdown } = await post(server.url, "read_page", { path: best.path });
  assert.match(markdown, /gzip\.open/);
  const whole = await post(server.url, "read_page", { path: "/library/gzip.html" });
  assert.ok(markdown.length < whole.markdown.length);
  assert.doesNotMatch(
    markdown + whole.markdown,
    /Previous topic|Navigation|Report a Bug|Table of Contents|¶/,
  );
}

test("as a folder, a search leads to the right section of the gzip page", (t) =>
  findGzip(t, FOLDER));

test("behind nginx, the same holds", async (t) => {
  const nginx = await startNginx(`root ${FOLDER};`);
  t.after(nginx.stop);
  await findGzip(t, nginx.url);
});

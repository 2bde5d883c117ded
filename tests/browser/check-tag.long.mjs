// What `check` says of the tag that an owner has pasted, rightly and in each wrong way.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { instructionsIn, plainTag } from "./support/beside.mjs";
import { runSitetools, servePages } from "./support/command.mjs";
import { html, startOrigin, startSitetools } from "./support/index.mjs";
import { freeAddress } from "./support/nginx.mjs";

const page = (head, body = "") => html("Otters", `<main>All about otters.${body}</main>`, head);
const pages = { "/": page("") };
let site, elsewhere, silent, sitetools, printed;

before(async () => {
  site = await servePages(pages);
  elsewhere = await servePages(pages);
  silent = await startOrigin(() => {});
  sitetools = await startSitetools({ site: site.url, flags: ["--beside"] });
  printed = instructionsIn(sitetools.output());
});
after(async () => {
  await sitetools?.stop();
  for (const server of [site, elsewhere, silent]) server?.stop();
});

/** The report on a page, with only the findings about the tag. */
async function check(text, policy, server = site) {
  pages["/trial"] = [text, policy ? { "content-security-policy": policy } : {}];
  const { stdout, stderr } = await runSitetools(["check", `${server.url}/trial`, "--json"]);
  assert.ok(stdout, stderr);
  const report = JSON.parse(stdout);
  return { ...report, findings: report.findings.filter(({ id }) => id.startsWith("tag-")) };
}

function assertFails({ passed, findings }, id, ...messages) {
  assert.equal(passed, false);
  assert.deepEqual(
    findings.map((finding) => finding.id),
    messages.map(() => id),
    JSON.stringify(findings),
  );
  for (const [index, message] of messages.entries()) assert.match(findings[index].message, message);
}

const tagAt = (origin) => printed.tag.replace(sitetools.url, origin);

test("the printed tag passes under the printed policy, and is named", async () => {
  const policy = `default-src 'none'; script-src ${printed.scripts}; connect-src ${printed.requests}`;
  const { passed, tag, findings } = await check(page(printed.tag), policy);
  assert.deepEqual([passed, tag, findings], [true, `${printed.scripts}runtime.js`, []]);
  const { stdout } = await runSitetools(["check", `${site.url}/trial`]);
  assert.ok(stdout.includes(`It has the sitetools tag, with ${tag}`), stdout);
});

test("a plain tag passes, with a note on each attribute that it lacks", async () => {
  const { passed, findings } = await check(page(plainTag(printed)));
  assert.equal(passed, true);
  assert.deepEqual(
    findings.map(({ level, message }) => [level, /`(\w+)`/.exec(message)[1]]),
    [
      ["note", "async"],
      ["note", "crossorigin"],
    ],
  );
});

test("of two tags, the one that works is judged and the other named", async () => {
  const old = tagAt(`http://${await freeAddress()}`);
  const { passed, tag, findings } = await check(page(old + printed.tag));
  assert.deepEqual([passed, tag], [true, `${printed.scripts}runtime.js`]);
  assert.deepEqual(
    findings.map(({ id }) => id),
    ["tag-twice"],
  );
});

test("a page without the tag is said to have none", async () => {
  const { code, stdout } = await runSitetools(["check", site.url]);
  assert.equal(code, 1);
  assert.match(stdout, /It has no sitetools tag.*serve --beside/s);
});

test("a policy that blocks the tag, its later parts or its requests is named", async () => {
  const tagged = page(printed.tag);
  const scripts = /add http\S+\/_sitetools\/ to script-src/;
  const requests = /add http\S+\/_sitetools\/ to connect-src/;
  assertFails(await check(tagged, "default-src 'self'"), "tag-policy", requests, scripts);
  assertFails(
    await check(tagged, `script-src ${printed.scripts}runtime.js`),
    "tag-policy",
    scripts,
  );
  const forElements = `script-src ${printed.scripts}; script-src-elem 'self'`;
  assertFails(await check(tagged, forElements), "tag-policy", /to script-src-elem/);
  assertFails(await check(tagged, "script-src 'nonce-a' 'strict-dynamic'"), "tag-policy", /nonce/);
});

test("a tag that an editor or an optimiser has spoilt is found", async () => {
  const { tag } = printed;
  const escaped = tag.replaceAll("<", "&lt;");
  for (const [text, message] of [
    [page("", escaped), /as text/],
    [page(tag.replace("src=", "data-src=")), /lost its src/],
    [page(tag.replace("<script", '$& type="text/plain"')), /text\/plain/],
    [page(tag.replace("<script", '$& type="module"')), /module/],
    [page(`<!-- ${tag} -->`), /comment/],
  ]) {
    assertFails(await check(text), "tag-inert", message);
  }
});

test("a server that is down, silent or not ours is told from one for another site", async () => {
  const down = `http://${await freeAddress()}`;
  assertFails(await check(page(tagAt(down))), "tag-server", /cannot be reached/);
  assertFails(await check(page(tagAt(silent.url))), "tag-server", /in time/);
  assertFails(await check(page(tagAt(""))), "tag-server", /answers 404/);
  const refused = await check(page(printed.tag), undefined, elsewhere);
  assertFails(refused, "tag-origin", new RegExp(`not to the pages of ${elsewhere.url}`));
});

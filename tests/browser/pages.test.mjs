import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFailure,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  html,
  inEachMode,
  sharedSite,
  startSitetools,
  toolNames,
  waitForTool,
} from "./support/index.mjs";

const shown = `<header>Banner</header><main><nav>Crumbs</nav><h1>Title</h1>
  <p>Plain <b>bold</b> <a href="/a(1)?x=1">link</a> <a href="javascript:void 0">script</a> <s>9</s></p>
  <p hidden>no</p><p class="gone">no</p><p style="visibility:hidden">no</p><p style="opacity:0">no</p>
  <p style="font-size:0">no</p><p style="position:absolute;left:-9999px">no</p><p class="newsletter">no</p>
  <a href="/card"><h2>Card</h2><p>First</p><p>Second</p></a>
  <table><tr><td>a|b</td><td>c</td></tr></table>
  <pre><code class="language-js">let a;\n\nlet b;</code></pre>
  <dl><dt>Pay</dt><dd>Good</dd></dl>
  <x-note><template shadowrootmode="open"><p>Shadow <slot></slot></p></template>light</x-note>
  <input><textarea></textarea><div contenteditable>draft</div><select><option>no</select></main>`;
const figures = `<main><p>$19<sup>99</sup> <b>€<span>5</span></b><sup>50</sup> 10<sup>6</sup> 10<sup>-3</sup> 1<sup>st</sup></p>
  <p>In 2020<sup><a href="#note">1</a></sup></p><p><sup>2</sup> A note</p>
  <p>1<sup>1</sup>/<sub>2</sub> cups</p><ol reversed><li>a<li value="7">b<li>c</ol>
  <table><tr><th>Plan<th>Term<th>Price<tr><td rowspan="2">Pro<td>Month<td>9<tr><td>Year<td>90
  <tr><td colspan="2" rowspan="9">Free<td>0<tr><td>1<tfoot><tr><td>All<td>Any<td>100</table></main>`;
const classed = `<main><p class="d-none">no</p><p class="a hidden">no</p><p class="lg:hidden">no</p>
  <p class="d-none d-md-block">Wide</p><p class="hidden md:flex">Wider</p><p class="overflow-hidden">Cut</p>
  <div class="hidden" role="tabpanel">Tab</div></main>`;
const paragraphs = Array.from(
  { length: 150 },
  (_, n) => `Paragraph ${n} ${"word ".repeat(20).trim()}`,
);
const long = `<main><h1 id="top">Long</h1>${paragraphs.map((text) => `<p>${text}</p>`).join("")}</main>`;

const site = sharedSite({
  routes: {
    "/": (_, response) => {
      response.setHeader("set-cookie", "visitor=ana");
      return html("Home", '<main>Welcome to the shop. <a href="/long">Long</a></main>');
    },
    "/shown": html("Shown", shown, "<style>.gone{display:none}</style>"),
    "/long": html("Long", long),
    "/modal": html("Modal", "<main>Behind</main><dialog>In front</dialog>"),
    "/unlisted": html("Unlisted", "<nav>Menu</nav><p>Body</p><footer>Legal</footer>"),
    "/admin/*": html("Admin", '<main>Secret<form><input type="search" name="q"></form></main>'),
    "/account/me": (request) =>
      html("Me", `<main><h2 id="who">Who</h2><p>${request.headers.cookie}</p><h2>More</h2></main>`),
    "/account/out": (_, response) => void response.writeHead(302, { location: "/unlisted" }),
    "/account/figures": html("Figures", figures),
    "/account/classed": html("Classed", classed),
    "/account/keys": html("Keys", "<main>Secret</main>"),
  },
  config: `
    site = { exclude = ["/admin/**", "/account/keys"], session_paths = ["/account/**"] }
    content.drop = [".newsletter"]`,
});

inEachMode(site, (open) => {
  test("current_page gives what is shown, without what is hidden or typed", async (t) => {
    const page = await open(t, "/shown");
    for (const selector of ["input", "textarea", "[contenteditable]"])
      await page.type(selector, "typed");
    const blocks = [
      "# Title",
      "Plain **bold** [link](/a%281%29?x=1) script ~~9~~",
      "## [Card](/card)",
      "First",
      "Second",
      "|  |  |\n| --- | --- |\n| a\\|b | c |",
      "```js\nlet a;\n\nlet b;\n```",
      "**Pay**",
      "Good",
      "Shadow light",
    ];
    assert.deepEqual(await callTool(page, "current_page"), {
      path: "/shown",
      title: "Shown",
      markdown: blocks.join("\n\n"),
    });
    await page.goto(`${site.url}/unlisted`);
    assert.equal((await callTool(page, "current_page")).markdown, "Body");
  });

  test("raised digits and spanning cells keep their meaning, shown or fetched", async (t) => {
    const page = await open(t, "/account/figures");
    const rows = [
      "Plan | Term | Price",
      "--- | --- | ---",
      "Pro | Month | 9",
      " | Year | 90",
      "Free |  | 0",
      " |  | 1",
    ];
    const table = [...rows, "All | Any | 100"].map((row) => `| ${row} |`).join("\n");
    const counted = "1 1/2 cups\n\n3.  a\n\n7.  b\n\n6.  c";
    const expected = `$19.99 **€5**.50 10^6 10^-3 1st\n\nIn 2020^1\n\n2 A note\n\n${counted}\n\n${table}`;
    assert.equal((await callTool(page, "current_page")).markdown, expected);
    assert.equal(
      (await callTool(page, "read_page", { path: "/account/figures" })).markdown,
      expected,
    );
  });

  test("a fetched page's classes hide text, and a shown page's only through their styles", async (t) => {
    const page = await open(t, "/account/classed");
    const { markdown } = await callTool(page, "read_page", { path: "/account/classed" });
    assert.equal(markdown, "Wide\n\nWider\n\nCut\n\nTab");
    assert.equal((await callTool(page, "current_page")).markdown, `no\n\nno\n\nno\n\n${markdown}`);
  });

  test("current_page starts with an open modal dialog", async (t) => {
    const page = await open(t, "/modal");
    await page.$eval("dialog", (dialog) => dialog.showModal());
    assert.equal((await callTool(page, "current_page")).markdown, "In front\n\nBehind");
  });

  test("read_page does not take the visitor's session to a link that acts", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/account");
    for (const path of [
      "/account/logout",
      "/account/sign_out",
      "/account/orders/7/cancel",
      "/account/me?do=delete",
    ])
      assertFailure(await callTool(page, "read_page", { path }), "confirmation_required");
    assert.deepEqual(requests(), []);
  });

  test("under dev, a base element does not lead the stream of changes away", async (t) => {
    const files = {
      "index.html": html(
        "Based",
        "<main>Based</main>",
        `<base href="${site.origin.url}/elsewhere/">`,
      ),
    };
    const page = await open(t, "/");
    const dev = await startSitetools({ command: "dev", files });
    t.after(dev.stop);
    const [request] = await Promise.all([
      page.waitForRequest((request) => request.url().endsWith("/changes")),
      page.goto(dev.url),
    ]);
    assert.equal(request.url(), `${dev.url}/_sitetools/changes`);
  });

  test("a long page comes in parts, cut between blocks", async (t) => {
    const page = await open(t, "/long");
    const parts = [await callTool(page, "current_page")];
    while (parts.at(-1).next_offset)
      parts.push(await callTool(page, "current_page", { offset: parts.at(-1).next_offset }));
    assert.equal(parts.length, 3);
    assert.ok(parts.every(({ markdown }) => markdown.length <= 6000));
    assert.deepEqual(
      parts.flatMap(({ markdown }) => markdown.split("\n\n")),
      ["# Long", ...paragraphs],
    );
    assert.deepEqual(parts[0].outline, [{ heading: "Long", anchor: "top" }]);
    await page.evaluate(() => history.pushState(null, "", "/other"));
    for (const offset of [parts[0].next_offset, "nonsense"]) {
      assertFailure(
        await callTool(page, "current_page", { offset }),
        "invalid_argument",
        /^offset must be/,
      );
    }
  });

  test("an excluded page offers neither its text nor its form", async (t) => {
    const page = await open(t, "/admin/x");
    await waitForTool(page, "search_site");
    assert.deepEqual(await toolNames(page), ["open_page", "read_page", "search_site"]);
  });

  test("an excluded route after the # is neither read nor opened", async (t) => {
    const page = await open(t, "/unlisted#/admin/users?page=2");
    assertFailure(await callTool(page, "current_page", {}), "not_found", /excluded/);
    for (const path of ["/#!/Admin", "/#!admin", "/#admin/users"]) {
      assertFailure(await callTool(page, "open_page", { path }), "not_found", /excluded/);
    }
    for (const hash of ["#/administrators", "#admin"]) {
      await page.evaluate((hash) => location.assign(hash), hash);
      assert.equal((await callTool(page, "current_page", {})).markdown, "Body");
    }
  });

  test("read_page has the visitor's cookies in session paths, and nowhere else", async (t) => {
    const page = await open(t, "/");
    const read = (path) => callTool(page, "read_page", { path });
    assert.deepEqual(await read("/account/me#who"), {
      path: "/account/me#who",
      title: "Me",
      markdown: "## Who\n\nvisitor=ana",
    });
    assertFailure(await read("/account/me#what"), "not_found", /no section #what/);
    assertFailure(await read("/account/out"), "not_found", /redirects to \/unlisted/);

    const requests = site.watch("/");
    for (const path of ["/account/keys", "/account/%6Beys;x", "/admin/x", "/unlisted", "/missing"])
      assertFailure(await read(path), "not_found");
    assert.match((await read(`${site.url}/long`)).markdown, /Paragraph 0/);
    assert.deepEqual(
      requests()
        .filter(({ url, headers }) => headers.cookie && url !== "/favicon.ico")
        .map(({ url }) => url),
      [],
    );
    forgiveFailedRequests(page);
  });

  test("paths that could leave the site or climb out of a folder are refused", async (t) => {
    const page = await open(t, "/");
    const { host } = new URL(site.origin.url);
    const paths = [
      `//${host}`,
      `https://${host}/`,
      `${site.url}//${host}`,
      "javascript:alert(1)",
      `/\\${host}`,
      `\\\\${host}`,
      `/\t/${host}`,
      "/%2e%2e/long",
      "/account/.%2E/admin/x",
      "/account/..%2Fadmin/x",
      `/.//${host}`,
      "",
    ];
    for (const path of paths) {
      for (const name of ["open_page", "read_page"])
        assertFailure(await callTool(page, name, { path }), "invalid_argument", /^path must/);
    }
    assertFailure(await callTool(page, "open_page", { path: 5 }), "invalid_argument", /path/);
    assertFailure(await callTool(page, "open_page", { path: "/admin/x" }), "not_found");
    assert.equal(page.url(), `${site.url}/`);
    forgiveFailedRequests(page);
  });

  test("open_page asks before it opens a path outside the index", async (t) => {
    const page = await open(t, "/");
    const requests = site.watch("/unlisted");
    assertFailure(
      await (await callUntilDialog(page, "open_page", { path: "/unlisted" })).answer("decline"),
      "declined",
    );
    assert.deepEqual(requests(), []);
    const { answer } = await callUntilDialog(page, "open_page", { path: "/unlisted" });
    const [result] = await Promise.all([answer("allow"), page.waitForNavigation()]);
    assert.deepEqual([result, page.url()], [{ opened: "/unlisted" }, `${site.url}/unlisted`]);
    forgiveFailedRequests(page);
  });
});

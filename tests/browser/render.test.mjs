import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { runSitetools, servePages } from "./support/command.mjs";
import { html, startOrigin, startSitetools } from "./support/server.mjs";

const shell = (script) =>
  html(
    "App",
    `<div id="app"></div><script type="module">const app = document.getElementById("app"); ${script}</script>`,
  );

test("a folder is rendered anonymously, within the site and its rules", async (t) => {
  const other = await servePages({});
  const api = await servePages({ "/": ["quince", { "access-control-allow-origin": "*" }] });
  const remembers = `app.innerHTML = "<p>" + (localStorage.seen || document.cookie ? "known" : "stranger") + "</p>";
    localStorage.seen = document.cookie = "a=1";`;
  const site = await startSitetools({
    config: `site.exclude = ["/admin/**"]\n[crawl]\nrender = true\nconcurrency = 2\nrender_origins = ["${api.url}"]`,
    files: {
      "index.html": shell(`
        new WebSocket("${other.url.replace("http", "ws")}");
        const get = (url) => fetch(url).then((answer) => answer.text(), () => "");
        const texts = await Promise.all(["/data.txt", "/admin/data.txt", "${other.url}", "${api.url}"].map(get));
        app.attachShadow({ mode: "open" }).innerHTML = "<p>" + texts.join(" ") + "</p>";`),
      "data.txt": "marmalade",
      "admin/data.txt": "classified",
      "a.html": shell(remembers),
      "z.html": shell(remembers),
      "leaves.html": shell(`app.textContent = "classified"; location = "${other.url}"`),
      "routes.html": shell(
        `history.replaceState(null, "", "/admin/x"); app.textContent = "classified"`,
      ),
    },
  });
  t.after(() => Promise.all([site.stop(), other.stop(), api.stop()]));
  const call = async (name, input) => {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(input),
    };
    return (await fetch(`${site.url}/_sitetools/tools/${name}`, request)).json();
  };
  assert.match((await call("read_page", { path: "/" })).markdown, /marmalade quince/);
  assert.equal((await call("search_site", { query: "classified" })).total, 0);
  assert.equal((await call("search_site", { query: "stranger" })).total, 2);
  assert.deepEqual(other.requests, []);

  const { stdout } = await runSitetools(["extract", join(site.folder, "index.html"), "--render"]);
  assert.match(JSON.parse(stdout).markdown, /marmalade/);
  assert.match(JSON.parse(stdout).warnings.join(), /crawl\.render_origins/);
});

test("an origin is rendered without waiting for its event stream", async (t) => {
  const origin = await startOrigin(({ url }, response) => {
    if (url === "/events")
      return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    response.setHeader("content-type", "text/html");
    response.end(shell('new EventSource("/events"); app.textContent = "marmalade"'));
  });
  t.after(origin.stop);
  const { markdown, warnings } = JSON.parse(
    (await runSitetools(["extract", origin.url, "--render"])).stdout,
  );
  assert.match(markdown, /marmalade/);
  assert.deepEqual(warnings, []);
});

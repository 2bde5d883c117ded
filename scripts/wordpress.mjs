// WordPress through the proxy and with the tag, in a real browser. Run it with scripts/wordpress.
// All its content is invented.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  callTool,
  launchChromium,
  startSitetools,
  until,
} from "../tests/browser/support/index.mjs";
import { codeBlock } from "../tests/slow/support/manual.mjs";

const PASSWORD = "only-for-this-test";
const SECRET = "marzipan";
const scratch = mkdtempSync(join(tmpdir(), "sitetools-wordpress-"));
const [root, socket, image] = ["site", "database.sock", "photo.png"].map((name) =>
  join(scratch, name),
);
const servers = [];
const posts = {};
let origin, site, browser, editor;

async function startDatabase() {
  const options = [
    "--no-defaults",
    `--datadir=${join(scratch, "database")}`,
    `--user=${userInfo().username}`,
  ];
  execFileSync("mariadb-install-db", [...options, "--auth-root-authentication-method=normal"], {
    stdio: "ignore",
  });
  servers.push(
    spawn("mariadbd", [...options, `--socket=${socket}`, "--skip-networking"], { stdio: "ignore" }),
  );
  await until(() => existsSync(socket), "MariaDB");
  execFileSync("mariadb", [
    "--no-defaults",
    `--socket=${socket}`,
    "-uroot",
    "-e",
    "create database wordpress",
  ]);
}

/** Like most sites behind a proxy, it takes its address from the forwarded Host. */
async function startWordPress() {
  execFileSync("cp", ["-rL", "/usr/share/wordpress", root]);
  writeFileSync(
    join(root, "wp-config.php"),
    `<?php
    define('DB_NAME', 'wordpress'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
    define('DB_HOST', 'localhost:${socket}'); define('DB_CHARSET', 'utf8mb4'); $table_prefix = 'wp_';
    define('WP_HOME', 'http://' . ($_SERVER['HTTP_HOST'] ?? 'localhost')); define('WP_SITEURL', WP_HOME);
    define('WP_DEFAULT_THEME', 'twentytwentyone');
    define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
    require_once __DIR__ . '/wp-settings.php';`,
  );
  // WordPress has no schema.org data until a plugin adds it, as this one does. It also keeps the
  // test offline.
  mkdirSync(join(root, "wp-content/mu-plugins"));
  writeFileSync(
    join(root, "wp-content/mu-plugins/test.php"),
    `<?php
    add_filter('pre_wp_mail', '__return_true');
    add_filter('pre_http_request', fn() => new WP_Error('offline'));
    add_action('wp_head', function () {
      if (is_single()) echo '<script type="application/ld+json">', wp_json_encode(['@context' => 'https://schema.org',
        '@type' => 'BlogPosting', 'headline' => get_the_title(), 'datePublished' => get_the_date('c')]), '</script>';
    });`,
  );
  const install = `define('WP_INSTALLING', true); require 'wp-load.php'; require 'wp-admin/includes/upgrade.php';
    wp_install('River notes', 'editor', 'editor@example.com', true, '', '${PASSWORD}');
    $wp_rewrite->set_permalink_structure('/%postname%/'); delete_option('rewrite_rules');
    update_option('show_avatars', 0); update_option('comment_previously_approved', 0);
    imagepng(imagecreatetruecolor(640, 480), '${image}');`;
  execFileSync("php", ["-d", "error_reporting=1", "-r", install], { cwd: root, stdio: "inherit" });

  const php = spawn("php", ["-S", "127.0.0.1:0", "-t", root], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  servers.push(php);
  const [started] = await once(php.stderr, "data");
  php.stderr.resume();
  return started.toString().match(/http:\/\/127\.0\.0\.1:\d+/)[0];
}

async function open(context, address) {
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(new URL(address, site.url).href);
  return page;
}

const press = (page, button) => Promise.all([page.waitForNavigation(), page.click(button)]);
const markdown = (address, headers) =>
  fetch(address, { headers: { accept: "text/markdown", ...headers } });

/**
 * Saves a post from the block editor, by the actions that its buttons dispatch, and gives its
 * address.
 */
async function publish(title, text, status) {
  await editor.goto(`${site.url}/wp-admin/post-new.php`);
  await editor.waitForSelector(".editor-post-title");
  return editor.evaluate(
    async (title, text, status) => {
      const [read, write] = [wp.data.select("core/editor"), wp.data.dispatch("core/editor")];
      await write.resetEditorBlocks([wp.blocks.createBlock("core/paragraph", { content: text })]);
      await write.editPost({ title, status });
      await write.savePost();
      if (!read.didPostSaveRequestSucceed()) throw new Error("the post was not saved");
      return read.getCurrentPost().link;
    },
    title,
    text,
    status,
  );
}

before(async () => {
  await startDatabase();
  origin = await startWordPress();
  site = await startSitetools({ site: origin, config: "crawl.refresh = '3s'" });
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  await site?.stop();
  await Promise.all(servers.map((server) => server.kill() && once(server, "exit")));
  rmSync(scratch, { recursive: true, force: true });
});

test("an editor logs in and stays on the proxy", async () => {
  editor = await open(browser, "/wp-admin/");
  await editor.$eval("#user_login", (field) => Object.assign(field, { value: "editor" }));
  await editor.$eval("#user_pass", (field, value) => Object.assign(field, { value }), PASSWORD);
  await press(editor, "#wp-submit");
  assert.equal(editor.url(), `${site.url}/wp-admin/`);
});

test("the editor publishes a private post and a public one", async () => {
  posts.private = await publish(
    "Surprise party",
    `The cake for the otters is ${SECRET}.`,
    "private",
  );
  posts.public = await publish(
    "Otters at the weir",
    "Three otters were fishing below the weir at dawn.",
    "publish",
  );
  assert.equal(posts.public, `${site.url}/otters-at-the-weir/`);
});

test("an uploaded image comes back byte for byte", async () => {
  await editor.goto(`${site.url}/wp-admin/media-new.php?browser-uploader`);
  await (await editor.$("#async-upload")).uploadFile(image);
  await press(editor, "#html-upload");
  const [{ source_url: address }] = await (await fetch(`${site.url}/wp-json/wp/v2/media`)).json();
  assert(address.startsWith(site.url), address);
  assert.deepEqual(Buffer.from(await (await fetch(address)).arrayBuffer()), readFileSync(image));
});

test("a visitor comments", async () => {
  const page = await open(await browser.createBrowserContext(), posts.public);
  await page.type("#comment", "I saw them too.");
  await page.type("#author", "A walker");
  await page.type("#email", "walker@example.com");
  await press(page, "#submit");
  assert(page.url().startsWith(`${posts.public}#comment-`), page.url());
  assert.match(
    await page.$eval(".comment-content", (comment) => comment.textContent),
    /I saw them too/,
  );
});

test("the tools find the public post", async () => {
  const search = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: '{"query": "otters"}',
  };
  const isIndexed = async () =>
    (await (await fetch(`${site.url}/_sitetools/tools/search_site`, search)).json()).total;
  await until(isIndexed, "the next crawl", 180_000);
  await editor.goto(site.url);
  const found = await callTool(editor, "search_site", { query: "otters fishing" });
  assert(
    found.items.some((item) => item.path.startsWith("/otters-at-the-weir/")),
    JSON.stringify(found),
  );
  assert.match(
    (await callTool(editor, "read_page", { path: "/otters-at-the-weir/" })).markdown,
    /below the weir/,
  );
  const titles = (await callTool(editor, "list_articles")).items.map((item) => item.title);
  assert.deepEqual(titles.toSorted(), ["Hello world!", "Otters at the weir"]);
});

test("the private post reaches its editor and nobody else", async () => {
  const cookie = (await browser.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const own = await markdown(posts.private, { cookie });
  assert.equal(own.headers.get("cache-control"), "private, no-store");
  assert((await own.text()).includes(SECRET));

  const { pathname, search } = new URL(posts.private);
  const answers = [
    await callTool(editor, "search_site", { query: SECRET }),
    await callTool(editor, "search_site", { query: "cake party" }),
    await callTool(editor, "list_articles", { limit: 100 }),
    await callTool(editor, "read_page", { path: "/" }),
    await (await markdown(posts.private)).text(),
    await (await markdown(site.url)).text(),
    await (await fetch(`${site.url}/index.md`, { headers: { cookie } })).text(),
  ];
  assert.doesNotMatch(JSON.stringify(answers), new RegExp(`${SECRET}|Surprise party`));
  assert.equal(
    (await callTool(editor, "read_page", { path: pathname + search })).code,
    "not_found",
  );
  assert.equal((await fetch(`${site.url}/surprise-party.md`, { headers: { cookie } })).status, 404);
});

test("the manual's plugin gives the site its tools without the proxy", async (t) => {
  const beside = await startSitetools({ site: origin, flags: ["--beside"] });
  t.after(beside.stop);
  const plugin = codeBlock("adding-the-tag.md", "php", {
    "https://tools.shop.example": beside.url,
  });
  writeFileSync(join(root, "wp-content/mu-plugins/sitetools.php"), plugin);
  const page = await open(await browser.createBrowserContext(), origin);
  const { items } = await callTool(page, "list_articles", { query: "otters" });
  assert.deepEqual(
    items.map((item) => item.path),
    ["/otters-at-the-weir/"],
  );
});

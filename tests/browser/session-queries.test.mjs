// Queries in path patterns, and addresses that could act with the visitor's cookies.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import {
  assertFailure,
  callAndFollow,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  html,
  inEachMode,
  sharedSite,
  toolNames,
  waitForTool,
} from "./support/index.mjs";
import { startBuilt } from "./support/static.mjs";

const page = (title, more = "") => html(title, `<main><h1>${title}</h1><p>${more}</p></main>`);

const config = `
  [site]
  exclude = ["/**?preview=*"]
  session_paths = ["/cart/", "/account/**", "/account/orders?status=*"]

  [[tool]]
  name = "show_all"
  description = "Leave the filtered view."
  navigate = "/"
  when = ["/?view=sale"]`;

/** What holds behind the server and in a static build alike. */
function testPatterns(open) {
  test("a pattern's query decides which tools a page has", async (t) => {
    const filtered = await open(t, "/?page=2&view=sale");
    await waitForTool(filtered, "show_all");
    const preview = await open(t, "/?view=all&preview=1");
    await waitForTool(preview, "search_site");
    assert.deepEqual(await toolNames(preview), ["open_page", "read_page", "search_site"]);
  });

  test("an excluded query is neither read nor opened", async (t) => {
    const tab = await open(t, "/");
    for (const path of ["/?a=1&preview=1", "/cart/?preview=1", "/#/cart?preview=1"]) {
      for (const name of ["read_page", "open_page"])
        assertFailure(await callTool(tab, name, { path }), "not_found");
    }
    forgiveFailedRequests(tab);
  });

  test("open_page asks before it opens a route that acts", async (t) => {
    const tab = await open(t, "/");
    const { answer } = await callUntilDialog(tab, "open_page", { path: "/#/post/1/delete" });
    assertFailure(await answer("decline"), "declined");
    assert.equal(new URL(tab.url()).hash, "");
  });
}

describe("behind the server", () => {
  const site = sharedSite({
    routes: {
      "/": page("Home", 'Welcome. <a href="/cart/">Cart</a> <a href="/cart/?gift=1">Gift</a>'),
      "/cart/": (request) => page("Cart", `The cart at ${request.url}`),
      "/account/*": (request) => page("Account", `The account at ${request.url}`),
    },
    config,
  });

  inEachMode(site, (open) => {
    testPatterns(open);

    test("read_page asks for nothing if a query pages, sorts, searches or is named", async (t) => {
      const tab = await open(t, "/");
      for (const path of [
        "/cart/",
        "/account/orders?page=2&sort=date&dir=desc&q=blue+hat",
        "/account/orders?page=2&status=open",
      ])
        assert.equal((await callTool(tab, "read_page", { path })).path, path);
    });

    test("read_page sends any other query only once the person allows it", async (t) => {
      const tab = await open(t, "/");
      const requests = [site.watch("/cart"), site.watch("/account")];
      for (const path of [
        "/cart/?coupon=FREE",
        "/cart/?page=2;coupon=FREE",
        "/cart/?page=empty",
        "/cart/?status=open",
        "/account/orders?status=open&reorder=7",
      ]) {
        const { answer } = await callUntilDialog(tab, "read_page", { path });
        assertFailure(await answer("decline"), "declined");
      }
      assert.deepEqual(
        requests.flatMap((seen) => seen()),
        [],
      );
      const { answer } = await callUntilDialog(tab, "read_page", { path: "/cart/?coupon=FREE" });
      assert.match((await answer("allow")).markdown, /coupon=FREE/);
    });

    test("an address that acts is never read, and is opened only through the dialog", async (t) => {
      const tab = await open(t, "/");
      const requests = [site.watch("/cart"), site.watch("/account")];
      for (const path of [
        "/cart/?add-to-cart=17",
        "/account/orders?status=open&_wpnonce=1f",
        "/account/abmelden;x",
        "/account/posts/1/like",
      ]) {
        assertFailure(await callTool(tab, "read_page", { path }), "confirmation_required");
        const { answer } = await callUntilDialog(tab, "open_page", { path });
        assertFailure(await answer("decline"), "declined");
      }
      assert.deepEqual(
        requests.flatMap((seen) => seen()),
        [],
      );
      forgiveFailedRequests(tab);
    });

    test("open_page asks about a session path's query even if it is indexed", async (t) => {
      const tab = await open(t, "/");
      const path = "/cart/?gift=1";
      const { answer } = await callUntilDialog(tab, "open_page", { path });
      const [result] = await Promise.all([answer("allow"), tab.waitForNavigation()]);
      assert.deepEqual(result, { opened: path, title: "Cart" });
      assert.equal((await callAndFollow(tab, "open_page", { path: "/cart/" })).opened, "/cart/");
    });
  });
});

describe("in a static build", () => {
  const site = {};
  before(async () => {
    const files = { "index.html": page("Home", "Welcome.") };
    Object.assign(site, await startBuilt({ files, config, basePath: "/" }));
  });
  after(() => site.stop?.());
  inEachMode(site, testPatterns);
});

// A site for one test file, a tab for one test, and the person at the dialog.
import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import { callTool, launchChromium, modes, openPage } from "./browser.mjs";
import { startOrigin, startSitetools } from "./server.mjs";

/**
 * Runs sitetools in front of an origin for the length of the file. `routes` maps a path to its
 * text, or to a function of the request and response. `headers` go on every answer.
 */
export function sharedSite({ routes, config, headers = {}, basePath }) {
  const site = {};
  before(async () => {
    site.origin = await startOrigin(async (request, response) => {
      request.address = new URL(request.url, "http://origin");
      const { pathname } = request.address;
      const route = routes[pathname] ?? routes[pathname.replace(/[^/]*$/, "*")];
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
      response.setHeader(
        "content-type",
        pathname.endsWith(".js") ? "text/javascript" : "text/html; charset=utf-8",
      );
      if (route === undefined) response.statusCode = 404;
      response.end(typeof route === "function" ? await route(request, response) : route);
    });
    Object.assign(site, await startSitetools({ site: site.origin.url, config, basePath }));
  });
  after(async () => {
    await site.stop?.();
    site.origin?.stop();
  });
  /** Gives a function that lists the origin's requests under `path` from now on. */
  site.watch = (path) => {
    const seen = site.origin.requests.length;
    return () => site.origin.requests.slice(seen).filter((request) => request.url.startsWith(path));
  };
  return site;
}

/** A suite with one browser. Its tests get it from the function that `declare` is given. */
export function sharingBrowser(name, launch, declare) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launch();
    });
    after(() => browser?.close());
    declare(() => browser);
  });
}

/**
 * Declares tests that share a browser. They get `open(t, path, prepare)`, whose tab must end the
 * test with nothing in `page.problems`.
 */
export function inBrowser(name, launch, site, declare) {
  sharingBrowser(name, launch, (browser) => {
    declare(async (t, path, prepare) => {
      const page = await openPage(browser(), site.url + path, prepare);
      t.after(async () => {
        const problems = [...page.problems];
        await page.close();
        assert.deepEqual(problems, []);
      });
      return page;
    });
  });
}

export function inEachMode(site, declare) {
  for (const mode of modes) {
    inBrowser(
      mode.name,
      () => launchChromium(mode),
      site,
      (open) => declare(open, mode),
    );
  }
}

/** The browser logs every 4xx and 5xx answer, which a test that provokes one expects. */
export function forgiveFailedRequests(page) {
  page.problems = page.problems.filter((problem) => !problem.startsWith("Failed to load resource"));
}

export const DIALOG = "[data-sitetools-dialog] >>> dialog[open]";

/**
 * Starts a call and waits for its dialog. `answer("allow")` or `answer("decline")` clicks and gives
 * the result.
 */
export async function callUntilDialog(page, name, input) {
  const result = callTool(page, name, input);
  const early = result.then((value) =>
    assert.fail(`no dialog came before ${JSON.stringify(value)}`),
  );
  const dialog = await Promise.race([page.waitForSelector(DIALOG), early]);
  const answer = async (choice) => {
    await (await dialog.waitForSelector(`button[value=${choice}]:enabled`)).click();
    return result;
  };
  return { dialog, result, answer };
}

export function assertFailure(result, code, message) {
  assert.deepEqual(
    { ...result, error: undefined },
    { isError: true, code, error: undefined },
    JSON.stringify(result),
  );
  if (message) assert.match(result.error, message);
}

/** Resolves to the next call report that the page sends, once the server has accepted it. */
export async function nextReport(page) {
  const response = await page.waitForResponse((response) =>
    response.url().endsWith("/_sitetools/log"),
  );
  assert.equal(response.status(), 204);
  return JSON.parse(response.request().postData());
}

// Serves a changing site, with truthful validators and, if wanted, a truthful sitemap.
import { isDeepStrictEqual } from "node:util";
import { startOrigin } from "./server.mjs";

/** Each release is dated an hour after the last, long ago: a crawl trusts only a date that is over. */
const FIRST_RELEASE = Date.UTC(2020, 0, 1);
const HOUR = 3_600_000;

export async function startChangingOrigin(site, { hasSitemap }) {
  /** By path, the response and the release in which that last changed. */
  const served = new Map();
  let listed = [];
  let release = 0;
  let trap;

  function sitemap() {
    const entries = listed.map((path) => {
      const lastmod = new Date(FIRST_RELEASE + served.get(path).release * HOUR).toISOString();
      return `<url><loc>${origin.url}${path}</loc><lastmod>${lastmod}</lastmod></url>`;
    });
    return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join("")}</urlset>`;
  }

  function answer(request, response) {
    if (hasSitemap && request.url === "/sitemap.xml") {
      return response.writeHead(200, { "content-type": "application/xml" }).end(sitemap());
    }
    const entry = served.get(request.url);
    if (!entry) return response.writeHead(404).end();
    const { status, headers, body } = entry.response;
    const etag = `"${entry.release}"`;
    if (status === 200 && request.headers["if-none-match"] === etag) {
      return response.writeHead(304, { etag, ...headers }).end();
    }
    response.writeHead(status, { "content-type": "text/html", etag, ...headers }).end(body);
  }

  const origin = await startOrigin((request, response) => {
    if (!trap) return answer(request, response);
    const { delay, spring } = trap;
    trap.left -= 1;
    if (trap.left === 0) {
      trap = undefined;
      spring();
    }
    setTimeout(answer, delay, request, response);
  });

  /** Puts the site's changes on the origin, and gives the paths that answer differently now. */
  function publish() {
    release += 1;
    listed = site.listed();
    const changed = [];
    for (const [path, response] of site.responses()) {
      if (isDeepStrictEqual(served.get(path)?.response, response)) continue;
      served.set(path, { response, release });
      changed.push(path);
    }
    return changed;
  }

  /** Resolves at the `count`th request from now. Until then each answer takes `delay` ms. */
  function untilRequests(count, delay = 0) {
    return new Promise((spring) => {
      trap = { left: count, delay, spring };
    });
  }

  publish();
  return { ...origin, publish, untilRequests };
}

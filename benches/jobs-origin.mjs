// Serves invented job pages with validators and a truthful sitemap. Every answer is made before it
// is asked for, so that the origin takes little of the machine from the crawl.
import { once } from "node:events";
import { createServer } from "node:http";
import { html } from "../tests/browser/support/server.mjs";
import { jobPage } from "./jobs.mjs";

const PAGES_PER_SITEMAP = 10_000;
/** Each edition is dated an hour after the last, long ago: a crawl trusts only a date that is over. */
const FIRST_EDITION = Date.UTC(2020, 0, 1);
const HOUR = 3_600_000;
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

export const pathOfJob = (number) => `/jobs/${number}`;

export async function startJobsOrigin(pages) {
  const files = new Map();
  /** By the number of a job, its `lastmod`. */
  const dates = new Map();
  let edition = 0;
  let requests = 0;

  const server = createServer((request, response) => {
    requests += 1;
    const file = files.get(request.url);
    if (!file) return response.writeHead(404).end();
    const { etag } = file.headers;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    response.writeHead(200, file.headers).end(file.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  function serve(path, type, text) {
    const body = Buffer.from(text);
    const headers = { "content-type": type, "content-length": body.length, etag: `"${edition}"` };
    files.set(path, { headers, body });
  }

  /** Adds or changes the page of a job. The sitemaps follow with `writeSitemaps`. */
  function putJob(number, mark) {
    if (mark) edition += 1;
    serve(pathOfJob(number), "text/html; charset=utf-8", jobPage(number, mark));
    dates.set(number, new Date(FIRST_EDITION + edition * HOUR).toISOString());
  }

  function deleteJob(number) {
    edition += 1;
    files.delete(pathOfJob(number));
    dates.delete(number);
  }

  function writeSitemaps() {
    const entries = [...dates].map(
      ([number, date]) =>
        `<url><loc>${url}${pathOfJob(number)}</loc><lastmod>${date}</lastmod></url>`,
    );
    let sitemaps = "";
    for (let first = 0; first < entries.length; first += PAGES_PER_SITEMAP) {
      const path = `/sitemap-${first}.xml`;
      const part = entries.slice(first, first + PAGES_PER_SITEMAP).join("");
      serve(path, "application/xml", `<urlset ${NAMESPACE}>${part}</urlset>`);
      sitemaps += `<sitemap><loc>${url}${path}</loc></sitemap>`;
    }
    const index = `<sitemapindex ${NAMESPACE}>${sitemaps}</sitemapindex>`;
    serve("/sitemap.xml", "application/xml", index);
  }

  serve("/", "text/html", html("Jobs", "<main><h1>Jobs</h1><p>All are invented.</p></main>"));
  for (let number = 0; number < pages; number++) putJob(number);
  writeSitemaps();
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url, putJob, deleteJob, writeSitemaps, requests: () => requests, stop };
}

// What a visitor downloads for the first search and the first list on a static build of invented
// jobs, beside Pagefind on the same pages. Usage: node benches/static.mjs [JOBS]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  callTool,
  launchChromium,
  openPage,
  waitForTool,
} from "../tests/browser/support/index.mjs";
import { startBuilt } from "../tests/browser/support/static.mjs";
import { page, posting } from "./jobs.mjs";
import { distBinary, peer } from "./support.mjs";

const JOBS = Number(process.argv[2] ?? 10_000);
const WORDS = 300;
const BUDGET_KB = { search_site: 300, list_jobs: 500 };
const QUERIES = ["rust engineer", "loka lolo lomi developer", "kubernetis architects"];
const CALLS = [
  ...QUERIES.map((query) => ["search_site", { query }]),
  ["search_site", { query: "engineer", limit: 100 }],
  ["list_jobs", { remote: true, min_salary: 120_000, sort: "salary" }],
  [
    "list_jobs",
    {
      query: "rust",
      location: "Berlin",
      skill: "SQL",
      min_salary: 90_000,
      sort: "newest",
      limit: 100,
    },
  ],
  ["list_jobs", { remote: true, group_by: "company" }],
];

/**
 * Runs `work` in a tab with an empty cache, and adds up the files under `folder` that nginx was
 * asked for.
 */
async function download(browser, built, folder, work) {
  const context = await browser.createBrowserContext();
  const tab = await openPage(context, `${built.url}/`);
  const start = performance.now();
  const total = await work(tab);
  const ms = Math.round(performance.now() - start);
  await context.close();
  const asked = built.takeRequests().filter((path) => path.includes(folder));
  let bytes = 0;
  for (const path of asked) {
    const body = await (await fetch(built.origin + path)).arrayBuffer();
    bytes += Math.min(body.byteLength, gzipSync(body).length);
  }
  built.takeRequests();
  return { total, kilobytes: Math.round(bytes / 1000), requests: asked.length, ms };
}

async function searchWithPagefind(tab, query) {
  return tab.evaluate(async (query) => {
    const { results } = await (await import("./pagefind/pagefind.js")).search(query);
    await Promise.all(results.slice(0, 5).map((result) => result.data()));
    return results.length;
  }, query);
}

const scratch = mkdtempSync(join(tmpdir(), "sitetools-"));
const [site, log] = [join(scratch, "site"), join(scratch, "access.log")];
mkdirSync(join(site, "jobs"), { recursive: true });
writeFileSync(join(site, "index.html"), page("Jobs", {}, "<p>Invented jobs.</p>"));
for (let number = 0; number < JOBS; number++) {
  const job = posting(number, WORDS);
  writeFileSync(
    join(site, `jobs/${number}.html`),
    page(job.title, job, `<p>${job.description}</p>`),
  );
}

const strict = `if ($cookie_strict) { set $policy "script-src 'self'"; } add_header Content-Security-Policy $policy;`;
const built = await startBuilt({
  site,
  program: distBinary(),
  directives: `access_log ${log}; set $policy ""; ${strict}`,
});
built.takeRequests = () => {
  const paths = Array.from(readFileSync(log, "utf8").matchAll(/"GET (\S+)/g), ([, path]) => path);
  writeFileSync(log, "");
  return paths;
};
const browser = await launchChromium();
try {
  console.log(`${JOBS} jobs of ${WORDS} words make ${built.report.build.files} files`);
  for (const [name, input] of CALLS) {
    const measured = await download(
      browser,
      built,
      "/_sitetools/",
      async (tab) => (await callTool(tab, name, input)).total,
    );
    console.log("sitetools", name, JSON.stringify(input), JSON.stringify(measured));
    if (!measured.total || measured.kilobytes > BUDGET_KB[name]) process.exitCode = 1;
  }
  const view = await download(
    browser,
    built,
    "/_sitetools/",
    async (tab) => void (await waitForTool(tab, "list_jobs")),
  );
  console.log("sitetools page view", JSON.stringify(view));

  execFileSync(peer("pagefind"), [
    "--site",
    site,
    "--output-path",
    join(built.out, "pagefind"),
    "--silent",
  ]);
  for (const query of QUERIES) {
    const measured = await download(browser, built, "/pagefind/", (tab) =>
      searchWithPagefind(tab, query),
    );
    console.log("pagefind", JSON.stringify(query), JSON.stringify(measured));
  }
  await browser.setCookie({ name: "strict", value: "1", domain: "127.0.0.1" });
  const tab = await openPage(browser, `${built.url}/`);
  console.log("under script-src 'self':", {
    sitetools: (await callTool(tab, "search_site", { query: QUERIES[0] })).total,
    pagefind: await searchWithPagefind(tab, QUERIES[0]).catch(
      (error) => error.message.split("\n")[0],
    ),
  });
} finally {
  await browser.close();
  await built.stop();
  rmSync(scratch, { recursive: true });
}

// Answers 24 questions through a site's tools, through snapshots and through Markdown, and counts
// calls and tokens. Prints the tables and draws docs/tasks.svg. To tune the tools without browsing
// again, name a file in TASKS_PAGES.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  launchChromium,
  listTools,
  openPage,
  waitForTool,
} from "../tests/browser/support/browser.mjs";
import { startNginx } from "../tests/browser/support/nginx.mjs";
import { repository, startSitetools } from "../tests/browser/support/server.mjs";
import { distBinary } from "./support.mjs";
import { chart } from "./tasks/chart.mjs";
import { checkAgainstSources, folders, questions } from "./tasks/questions.mjs";
import { cost, report } from "./tasks/report.mjs";
import { routeOf, throughPages } from "./tasks/through-pages.mjs";
import { throughTools } from "./tasks/through-tools.mjs";

// The tests' helpers choose their binary as they load.
if (!process.env.SITETOOLS_BIN) {
  const env = { ...process.env, SITETOOLS_BIN: distBinary() };
  process.exit(
    spawnSync(process.execPath, process.argv.slice(1), { env, stdio: "inherit" }).status ?? 1,
  );
}
const packages = [`${folders.python}:python3.11-doc`, `${folders.postgres}:postgresql-doc-15`];
execFileSync(
  join(repository, "scripts/need"),
  ["chromium:chromium", "nginx:nginx-light", ...packages],
  {
    stdio: ["ignore", 2, 2],
  },
);
// This one looks for Chromium as it loads.
const { fetchTool, startBrowsing } = await import("./tasks/browsing.mjs");

const kept = process.env.TASKS_PAGES;
const visited = kept && existsSync(kept) ? JSON.parse(readFileSync(kept, "utf8")) : {};
const [browser, browsing] = await Promise.all([launchChromium(), startBrowsing()]);

/** Visits each page of the site's routes once. */
async function visitRoutes(site, origin) {
  visited[site] ??= {};
  const pages = visited[site];
  const steps = Object.keys(questions[site]).flatMap(routeOf);
  for (const { path } of steps) {
    const sought = new Set(
      steps.filter((step) => step.path === path && step.sought).map((step) => step.sought),
    );
    if (pages[path] && [...sought].every((pattern) => pattern in pages[path].found)) continue;
    pages[path] = await browsing.visit(origin + path, sought);
    if (kept) writeFileSync(kept, JSON.stringify(visited));
  }
  return pages;
}

const tasks = [];
for (const site of Object.keys(questions)) {
  console.error(`Measuring ${site}…`);
  checkAgainstSources(site);
  const server = await startSitetools(
    site === "demo" ? { command: "demo" } : { site: folders[site] },
  );
  const plain = site === "demo" ? server : await startNginx(`root ${folders[site]};`);
  const pages = await visitRoutes(site, plain.url);
  const page = await openPage(browser, server.url);
  // The last tool to be registered. The third site has no search form.
  await waitForTool(page, site === "postgres" ? "current_page" : "search_form");
  const definitions = await listTools(page);

  for (const [id, question] of Object.entries(questions[site])) {
    try {
      const { snapshots, finding, markdown } = throughPages(id, question, pages);
      tasks.push({
        site,
        id,
        siteWide: question.siteWide,
        tools: cost(await throughTools(page, id, question), definitions),
        snapshots: cost(snapshots, browsing.definitions),
        finding: cost(finding, browsing.definitions),
        markdown: cost(markdown, [fetchTool]),
      });
    } catch (error) {
      console.error(`FAILED ${site} ${id}: ${error.message}`);
      process.exitCode = 1;
    }
  }
  await page.close();
  await Promise.all([...new Set([server, plain])].map(({ stop }) => stop()));
}
await Promise.all([browser.close(), browsing.stop()]);

console.log(report(tasks));
if (!process.exitCode) writeFileSync(join(repository, "docs/tasks.svg"), chart(tasks));

// Does 30 tasks on real applications through their tools, through snapshots and through Markdown,
// and counts calls and tokens. docs/benchmark-apps.md has the options, and the data that each
// application must hold.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "../tests/browser/support/browser.mjs";
import { applications } from "./apps/applications.mjs";
import { marked } from "./apps/attempt.mjs";
import { outcomes } from "./apps/outcomes.mjs";
import { questions } from "./apps/questions.mjs";
import { routes } from "./apps/routes.mjs";
import { scripts } from "./apps/scripts.mjs";
import { serve } from "./apps/serving.mjs";
import { throughPages } from "./apps/through-pages.mjs";
import { throughTools } from "./apps/through-tools.mjs";
import { distBinary } from "./support.mjs";
import { fetchTool, startBrowsing } from "./tasks/browsing.mjs";
import { cost, report } from "./tasks/report.mjs";

const names = Object.keys(applications);
const { values: options } = parseArgs({
  options: {
    ...Object.fromEntries([...names, "only", "keep"].map((name) => [name, { type: "string" }])),
    trace: { type: "boolean" },
  },
});
const sites = names.filter((name) => options[name]);
if (sites.length === 0) {
  console.error(`Give at least one of ${names.map((name) => `--${name} URL`).join(", ")}.`);
  process.exit(2);
}

const binary = resolve(distBinary());
const [browser, browsing] = await Promise.all([launchChromium(), startBrowsing({ settle: 500 })]);

/** What the task costs the sides that browse. It is measured once for a kept folder. */
async function rivalsOf(application, id, folder, visited) {
  const file = folder && join(folder, `${id}.json`);
  if (file && existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
  const question = marked(questions[application.site][id]);
  const route = routes[application.site][id](question);
  try {
    const sides = await throughPages(browsing, application, question, route, visited);
    const costs = {
      snapshots: cost(sides.snapshots, browsing.definitions),
      finding: cost(sides.finding, browsing.definitions),
      markdown: sides.markdown ? cost(sides.markdown, [fetchTool]) : "n/a",
    };
    if (file) writeFileSync(file, JSON.stringify(costs));
    return costs;
  } catch (error) {
    console.error(`FAILED ${application.site} ${id}, by its pages: ${error.message}`);
    process.exitCode = 1;
    // Take back a post that was made before the failure, since other tasks would count it.
    if (question.posts) await application.takePosts(application.origin, question.posts);
    return { snapshots: "FAILED", finding: "FAILED", markdown: "FAILED" };
  }
}

async function ownSideOf(application, id) {
  const { site } = application;
  const question = marked(questions[site][id]);
  const run = await throughTools(browser, application, question, scripts[site][id]);
  const { outcome, reason, calls, definitions } = run;
  console.error(`${site} ${id}: ${outcome}${reason ? `: ${reason}` : ""}`);
  if (options.trace) {
    for (const { name, input, output } of calls)
      console.error(`  ${name} ${JSON.stringify(input)}\n    ${output}`);
  }
  if (["WRONG", "FAILED"].includes(outcome)) process.exitCode = 1;
  return { outcome, reason, tools: outcome === "right" ? cost(calls, definitions) : outcome };
}

const tasks = [];
for (const site of sites) {
  console.error(`Measuring ${site}…`);
  const folder = options.keep && resolve(options.keep, site);
  const application = { ...applications[site], site, origin: new URL(options[site]).origin };
  const server = await serve(binary, application, folder);
  application.url = server.url;
  const visited = new Map();
  for (const [id, { siteWide, cart, posts }] of Object.entries(questions[site])) {
    if (options.only && !options.only.split(",").includes(id)) continue;
    const own = await ownSideOf(application, id);
    const rivals = await rivalsOf(application, id, folder, visited);
    tasks.push({ site, id, siteWide, acts: Boolean(cart ?? posts), ...own, ...rivals });
  }
  await server.stop();
}
await Promise.all([browser.close(), browsing.stop()]);

const groups = [
  ["Look-ups", (task) => !task.siteWide && !task.acts],
  ["Carts and forms", (task) => task.acts],
];
console.log(`${outcomes(tasks)}\n\n${report(tasks, groups)}`);

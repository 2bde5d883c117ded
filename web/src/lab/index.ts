// lab.js: the site on one side, and what an agent gets of it on the other.
import { casesPanel } from "./cases.ts";
import { badge, button, count, fill, h, tabs } from "./dom.ts";
import { learnedPanel } from "./learned.ts";
import { promptPanel } from "./prompt.ts";
import { callsPanel, crawlPanel } from "./reports.ts";
import { request, type State } from "./server.ts";
import { Site } from "./site.ts";
import { toolsPanel } from "./tools.ts";

// Poll instead of holding an event stream: each framed page already takes one of the six
// connections that the browser allows.
const POLL_MS = 1000;
const THEME_KEY = "sitetools-lab-theme";
const API_LABELS = {
  native: ["Native WebMCP", "good"],
  polyfilled: ["Polyfilled WebMCP", "accent"],
  blocked: ["WebMCP blocked", "bad"],
  absent: ["No WebMCP", "warn"],
  loading: ["Loading", ""],
} as const;

const site = new Site();
/** Kept across pages, since a call may be saved after its page has been left. */
const consequential = new Set<string>();
const cases = casesPanel((name) => consequential.has(name));
const prompt = promptPanel(site, cases);
const calls = callsPanel();
const crawl = crawlPanel();
const learned = learnedPanel();
const siteName = h("span", { class: "name" });
const index = h("span");
const liveSite = h("span", { hidden: true }, badge("Live site: changes are real", "warn"));
const api = h("p", { id: "api" });
const alerts = h("div", { id: "problems", role: "alert" });

site.addEventListener("change", () => {
  const [label, tone] = API_LABELS[site.api.kind];
  fill(api, badge(label, tone), h("span", { title: site.api.why }, site.api.why));
  for (const tool of site.tools) {
    if (tool.annotations?.consequentialHint) consequential.add(tool.name);
  }
});

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem(THEME_KEY, style.colorScheme);
}

/** What each function that draws was last given, as JSON. */
const shown = new Map<unknown, string>();

/** Redraws only on a change, so that the focus and a selection stay. */
function update<Value>(show: (value: Value) => void, value: Value): void {
  const described = JSON.stringify(value);
  if (!shown.has(show) || shown.get(show) !== described) show(value);
  shown.set(show, described);
}

const showName = (name: string | null) => fill(siteName, name);
const showIndex = ([label, tone]: [string, string]) => fill(index, badge(label, tone));

function showLiveSite(host: string | null): void {
  liveSite.hidden = !host;
  liveSite.title = `What you send or confirm here really happens on ${host}.`;
}

/** A heading that says what follows from it, and the server's reason. */
type Alert = [consequence: string, reason: string];

function alertsOf({ problems, crawl }: State): Alert[] {
  const found: Alert[] = [];
  if (problems.config) {
    found.push(["The configuration was rejected, and the old one stays in use.", problems.config]);
  }
  if (problems.crawl) {
    const consequence = crawl
      ? "The last crawl had a problem, so the index may be out of date."
      : "The site could not be indexed.";
    found.push([consequence, problems.crawl]);
  }
  if (problems.log) found.push(["The calls cannot be shown.", problems.log]);
  return found;
}

function showAlerts(found: Alert[]): void {
  const line = ([consequence, reason]: Alert) =>
    h("p", {}, h("b", {}, consequence), h("span", {}, reason));
  fill(alerts, ...found.map(line));
}

function indexBadge({ crawl, unfinished, problems }: State): [label: string, tone: string] {
  if (crawl && !unfinished) {
    return [`Pages indexed: ${count(crawl.pages)}`, problems.crawl ? "warn" : ""];
  }
  if (problems.crawl) return ["Indexing has stopped", "bad"];
  if (!crawl) return ["Indexing", "warn"];
  const known = unfinished?.progress?.known ?? 0;
  const total = known > crawl.pages ? `of about ${count(known)}` : "so far";
  return [`Indexing: ${count(crawl.pages)} ${total}`, "warn"];
}

async function poll(): Promise<void> {
  const syncing = cases.sync();
  try {
    const state = await request<State>("state");
    update(showName, state.site);
    update(showIndex, indexBadge(state));
    update(showAlerts, alertsOf(state));
    update(showLiveSite, state.liveSite);
    update(prompt.show, state.model);
    update(calls.show, state.calls);
    update(crawl.show, state.crawl);
    update(crawl.showUnfinished, state.unfinished);
    update(learned.show, state.crawl?.groups);
  } catch {
    update(showIndex, ["sitetools does not answer", "bad"]);
  }
  await syncing;
  setTimeout(poll, POLL_MS);
}

document.documentElement.style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
const theme = button("◐", switchTheme, { "aria-label": "Switch between light and dark" });
const title = h("h1", {}, h("i", { "aria-hidden": "true" }, ">_"), "WebMCP lab");
const inspector = h(
  "section",
  { class: "inspector", "aria-label": "Inspector" },
  ...tabs([toolsPanel(site, cases), prompt, calls, crawl, learned, cases]),
);
// The inspector comes first, or the keyboard would reach it only through all of the site's links.
fill(
  document.body,
  h("header", {}, title, siteName, liveSite, index, api, theme),
  alerts,
  h("main", {}, inspector, site.element),
);
void poll();

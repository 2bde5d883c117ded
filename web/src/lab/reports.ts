// The Calls and Crawl panels: what the server has seen.
import { badge, count, figure, fill, h, note, type Panel, table } from "./dom.ts";
import { leftOut } from "./left-out.ts";
import type { Crawl, LoggedCall, Unfinished } from "./server.ts";

/** In the person's own time zone, as `2026-12-29 04:38:09`, which is how Swedish writes it. */
const dateAndTime = (at: string): string => new Date(at).toLocaleString("sv-SE");

export function callsPanel(): Panel & { show(calls: LoggedCall[]): void } {
  const counter = h("small");
  const list = h("div");
  const row = (call: LoggedCall) => [
    h("time", { class: "short", datetime: call.at }, dateAndTime(call.at)),
    h("b", {}, call.tool),
    h("code", {}, JSON.stringify(call.arguments)),
    badge(call.outcome, call.outcome === "ok" ? "good" : "bad"),
    call.source,
    call.ms.toFixed(1),
    count(call.bytes),
  ];
  function show(calls: LoggedCall[]): void {
    const columns = ["time", "tool", "arguments", "outcome", "ran in", "ms", "bytes"];
    fill(counter, calls.length > 0 && `${calls.length}`);
    fill(
      list,
      calls.length ? table("Latest calls", columns, calls.map(row)) : note("No calls yet."),
    );
  }
  const about = note(
    "The latest calls from every tab and agent, as logged. ",
    h("code", {}, "sitetools log"),
    " sums them up.",
  );
  return { name: "Calls", counter, element: h("div", {}, about, list), show };
}

interface CrawlPanel extends Panel {
  show(crawl: Crawl | null): void;
  showUnfinished(unfinished: Unfinished | null): void;
}

function describe({ progress, problem }: Unfinished): string {
  if (problem) return "The site is not fully indexed. The crawl is tried again.";
  if (!progress) return "The site is being indexed.";
  const visited = `${count(progress.visited)} of the ${count(progress.known)} addresses`;
  return `The crawl has visited ${visited} that it knows of. Tools answer from the pages so far.`;
}

export function crawlPanel(): CrawlPanel {
  const counter = h("small", { class: "warn" });
  const status = h("div");
  const report = h("div", { class: "stack" });
  function showUnfinished(unfinished: Unfinished | null): void {
    status.hidden = !unfinished;
    fill(status, unfinished && note(describe(unfinished)));
  }
  /** Kept while a reason's figures stay the same, so that a list that was opened stays open. */
  let sections = new Map<string, HTMLElement>();
  function sectionsOf(skipped: Crawl["skipped"]): HTMLElement[] {
    const before = sections;
    sections = new Map();
    for (const [reason, each] of Object.entries(skipped)) {
      const described = JSON.stringify([reason, each]);
      sections.set(described, before.get(described) ?? leftOut(reason, each));
    }
    return [...sections.values()];
  }
  function show(crawl: Crawl | null): void {
    if (!crawl) {
      fill(report);
      return;
    }
    const { pages, collections, skipped, warnings, moreWarnings } = crawl;
    const figures = [figure(count(pages), "pages")];
    for (const [name, total] of Object.entries(collections)) {
      figures.push(figure(count(total), name));
    }
    const reasons = sectionsOf(skipped);
    fill(counter, warnings.length > 0 && `${warnings.length + moreWarnings}`);
    fill(
      report,
      h("div", { class: "card costs" }, ...figures),
      h("h2", {}, "Warnings"),
      warnings.length
        ? h("ul", { class: "card" }, ...warnings.map((warning) => h("li", {}, warning)))
        : note("None."),
      moreWarnings > 0 && note(`And ${count(moreWarnings)} more.`),
      h("h2", {}, "Pages left out"),
      ...(reasons.length ? reasons : [note("None.")]),
    );
  }
  return { name: "Crawl", counter, element: h("div", {}, status, report), show, showUnfinished };
}

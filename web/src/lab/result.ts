// Showing a result: what it cost, and what it holds.
import type { Input } from "../types.ts";
import { isObject } from "./arguments.ts";
import { badge, type Child, count, fill, h, note, table } from "./dom.ts";
import { ask, type MarkdownNode } from "./server.ts";
import type { Outcome, Site } from "./site.ts";
import { estimateTokens } from "./tokens.ts";

const MOST_ROWS = 200;
const MOST_COLUMNS = 20;

/** A page of the site opens in the frame. Any other address is only shown. */
function link(site: Site, address: string, ...label: Child[]): HTMLElement {
  const url = site.local(address);
  if (!url) return h("span", { class: "elsewhere", title: address }, ...label);
  function onclick(event: MouseEvent): void {
    event.preventDefault();
    site.open(address);
  }
  return h("a", { href: url.href, title: address, onclick }, ...label);
}

function build(site: Site, node: MarkdownNode): Child {
  if (typeof node === "string") return node;
  const [tag, { href, start }, ...rest] = node;
  const children = rest.map((child) => build(site, child));
  return href === undefined
    ? h(tag as "div", { start }, ...children)
    : link(site, href, ...children);
}

/** Shows the plain text until the server has read it. */
export function markdown(site: Site, text: string): HTMLElement {
  const element = h("div", { class: "markdown" }, h("pre", {}, text));
  ask<MarkdownNode>("markdown", text).then(
    (tree) => fill(element, build(site, tree)),
    () => undefined,
  );
  return element;
}

export function json(value: unknown): HTMLElement {
  const pieces = (JSON.stringify(value, null, 2) ?? "").split(/^( *"(?:[^"\\]|\\.)*":)/m);
  return h(
    "pre",
    {},
    ...pieces.slice(0, 10_000).map((piece, at) => (at % 2 ? h("i", {}, piece) : piece)),
    pieces.slice(10_000).join(""),
  );
}

function brief(value: unknown): string {
  if (Array.isArray(value))
    return value.map(brief).join(value.some((each) => /,/.test(brief(each))) ? "; " : ", ");
  if (!isObject(value)) return `${value ?? ""}`;
  const { min, max, currency = "", period, ...rest } = value;
  const amounts = [...new Set([min, max])].filter((amount) => typeof amount === "number");
  if (amounts.length && !Object.keys(rest).length) {
    return `${amounts.map(count).join("–")} ${brief(currency)}${period ? `/${brief(period)}` : ""}`;
  }
  return Object.entries(value)
    .map(([key, each]) => `${key} ${brief(each)}`)
    .join(", ");
}

const isRows = (value: unknown): value is Input[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

function rowTable(site: Site, name: string, rows: Input[]): Child[] {
  // A row's title links to its path, which then needs no column.
  const isLinked = rows.every((row) => typeof row.path === "string" && row.title);
  const keys = [...new Set(rows.flatMap(Object.keys))].filter(
    (key) => !(isLinked && key === "path"),
  );
  function cell(row: Input, key: string): Child {
    const text = brief(row[key]);
    const isLink = key === (isLinked ? "title" : "path") && typeof row.path === "string";
    if (isLink) return link(site, `${row.path}`, text);
    return h("span", { class: text.length > 60 ? "long" : text.length < 13 && "short" }, text);
  }
  const columns = keys.slice(0, MOST_COLUMNS);
  const cells = rows.slice(0, MOST_ROWS).map((row) => columns.map((key) => cell(row, key)));
  const isCut = rows.length > MOST_ROWS || keys.length > MOST_COLUMNS;
  return [
    table(name, columns, cells),
    isCut && note("The table is cut short; the raw result has all of it."),
  ];
}

export function preview(site: Site, { value, isError }: Outcome): Child[] {
  if (isError) {
    const { code = "error", error = value } = isObject(value) ? value : {};
    return [h("p", { class: "problem" }, badge(brief(code), "bad"), " ", brief(error))];
  }
  if (typeof value === "string") return [markdown(site, value)];
  if (isRows(value)) return rowTable(site, "Result", value);
  if (!isObject(value) || !Object.keys(value).length) return [json(value)];
  const facts = h("dl", { class: "facts" });
  const blocks = Object.entries(value).flatMap(([key, each]) => {
    if (key === "markdown" && typeof each === "string") return [markdown(site, each)];
    if (key === "item" && isObject(each)) return rowTable(site, key, [each]);
    if (isRows(each)) return rowTable(site, key, each);
    facts.append(h("div", {}, h("dt", {}, key), h("dd", {}, brief(each) || JSON.stringify(each))));
    return [];
  });
  return [facts, ...blocks];
}

export function costs({ text, ms, path, pageTokens }: Outcome): HTMLElement {
  const tokens = estimateTokens(text);
  function bar(label: string, value: number, tone: string): HTMLElement[] {
    const length = h("i", { class: tone });
    length.style.width = `${Math.max(1, (100 * value) / Math.max(tokens, pageTokens, 1))}%`;
    return [
      h("span", { class: "subject" }, label),
      h("span", { class: "bar" }, length),
      h("b", {}, `≈ ${count(value)}`),
    ];
  }
  const figure = (value: string, label: string) =>
    h("p", { class: "figure" }, h("b", {}, value), h("span", {}, label));
  return h(
    "div",
    { class: "costs" },
    figure(`${count(Math.round(ms))} ms`, "round trip"),
    figure(`≈ ${count(tokens)}`, "tokens, estimated"),
    h(
      "div",
      { class: "bars" },
      ...bar("This result", tokens, "ours"),
      ...bar(`HTML of ${path}`, pageTokens, ""),
    ),
  );
}

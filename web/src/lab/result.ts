// Showing a result: what it cost, and what it holds.
import type { Input } from "../types.ts";
import { isObject } from "./arguments.ts";
import { badge, type Child, count, figure, fill, h, note, table } from "./dom.ts";
import { type MarkdownNode, request } from "./server.ts";
import type { Outcome, Site } from "./site.ts";
import { estimateTokens } from "./tokens.ts";

const MOST_ROWS = 200;
const MOST_COLUMNS = 20;
const LONGEST_SHORT_CELL = 12;
const LONGEST_PLAIN_CELL = 60;
/** A key at the start of a line of indented JSON. The group makes `split` keep it. */
const JSON_KEY = /^( *"(?:[^"\\]|\\.)*":)/m;
/** The rest of a huge result stays plain text, so that the page stays quick. */
const MOST_MARKED_PIECES = 10_000;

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
  if (href !== undefined) return link(site, href, ...children);
  return h(tag as "div", { start }, ...children);
}

/** Shows the plain text until the server has read it. */
export function markdown(site: Site, text: string): HTMLElement {
  const element = h("div", { class: "markdown" }, h("pre", {}, text));
  request<MarkdownNode>("markdown", text).then(
    (tree) => fill(element, build(site, tree)),
    () => undefined,
  );
  return element;
}

/** Indented JSON with its keys marked. */
export function json(value: unknown): HTMLElement {
  const pieces = (JSON.stringify(value, null, 2) ?? "").split(JSON_KEY);
  const marked = pieces.slice(0, MOST_MARKED_PIECES).map((piece, at) => {
    const isKey = at % 2 === 1;
    return isKey ? h("i", {}, piece) : piece;
  });
  return h("pre", {}, ...marked, pieces.slice(MOST_MARKED_PIECES).join(""));
}

/** Such as `40–60 EUR/hour`, if `value` is an amount or a range and nothing else. */
function briefAmount(value: Input): string | undefined {
  const { min, max, currency = "", period, ...rest } = value;
  const amounts = [...new Set([min, max])].filter((amount) => typeof amount === "number");
  if (amounts.length === 0 || Object.keys(rest).length > 0) return undefined;
  const amount = `${amounts.map(count).join("–")} ${brief(currency)}`;
  return period ? `${amount}/${brief(period)}` : amount;
}

function joined(parts: string[]): string {
  const separator = parts.some((part) => part.includes(",")) ? "; " : ", ";
  return parts.join(separator);
}

/** Any value as one line of text. */
function brief(value: unknown): string {
  if (Array.isArray(value)) return joined(value.map(brief));
  if (!isObject(value)) return `${value ?? ""}`;
  const amount = briefAmount(value);
  if (amount !== undefined) return amount;
  return joined(Object.entries(value).map(([key, each]) => `${key} ${brief(each)}`));
}

function widthClass(text: string): string | undefined {
  if (text.length > LONGEST_PLAIN_CELL) return "long";
  if (text.length <= LONGEST_SHORT_CELL) return "short";
  return undefined;
}

const isRows = (value: unknown): value is Input[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

function rowTable(site: Site, name: string, rows: Input[]): Child[] {
  // Leave out the column of paths if every row has a title, which then carries the link.
  const hasTitles = rows.every((row) => typeof row.path === "string" && row.title);
  const linkedKey = hasTitles ? "title" : "path";
  const allKeys = new Set(rows.flatMap(Object.keys));
  if (hasTitles) allKeys.delete("path");
  const keys = [...allKeys];
  function cell(row: Input, key: string): Child {
    const text = brief(row[key]);
    if (key === linkedKey && typeof row.path === "string") return link(site, row.path, text);
    return h("span", { class: widthClass(text) }, text);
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
  const blocks: Child[] = [];
  for (const [key, each] of Object.entries(value)) {
    if (key === "markdown" && typeof each === "string") {
      blocks.push(markdown(site, each));
    } else if (key === "item" && isObject(each)) {
      blocks.push(...rowTable(site, key, [each]));
    } else if (isRows(each)) {
      blocks.push(...rowTable(site, key, each));
    } else {
      const text = brief(each) || JSON.stringify(each);
      facts.append(h("div", {}, h("dt", {}, key), h("dd", {}, text)));
    }
  }
  return [facts, ...blocks];
}

export function costs({ text, ms, path, pageTokens }: Outcome): HTMLElement {
  const tokens = estimateTokens(text);
  const largest = Math.max(tokens, pageTokens, 1);
  function bar(label: string, value: number, tone: string): HTMLElement[] {
    const length = h("i", { class: tone });
    length.style.width = `${Math.max(1, (100 * value) / largest)}%`;
    return [
      h("span", { class: "subject" }, label),
      h("span", { class: "bar" }, length),
      h("b", {}, `≈ ${count(value)}`),
    ];
  }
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

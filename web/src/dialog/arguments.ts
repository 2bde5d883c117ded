// The question for a tool of which nothing is known but its definition and arguments.
import { decode, stem } from "../address.ts";
import { tidy } from "../fields/labels.ts";
import { all, asWords, destinationOf, HEADING, isShown } from "../shown/elements.ts";
import type { Definition, Input, Schema } from "../types.ts";
import { capitalised, type Row, type Words, yesOrNo } from "./rows.ts";
import type { Question } from "./view.ts";

const LONGEST_TITLE = 120;
/** An argument that names a thing of the site, as `slug`, `path` and `job_id` do. */
const NAMES_A_THING = /\b(slug|handle|id|path|url)$/;
const NUMBER = /^\d+$/;

/**
 * Whether `value` is the address of the page at `url`, or its last part. Many things have one
 * number, so a number counts only under a folder that is named like the `things` that are meant.
 */
function isPageOf(url: URL | Location, value: string, things: string[]): boolean {
  if (value.startsWith("/")) return url.pathname + url.search === value;
  const [last, folder = ""] = decode(stem(url.pathname)).split("/").reverse();
  if (last !== value || url.search) return false;
  return !NUMBER.test(value) || things.some((thing) => [thing, `${thing}s`].includes(folder));
}

/** What this page calls the thing, if it is the page's subject or the target of just one link. */
function titleOf(value: string, things: string[]): string | undefined {
  if (isPageOf(location, value, things)) return all(document, "h1").find(isShown)?.textContent;
  const links = all<HTMLAnchorElement>(document, "a[href]").filter((link) => {
    const url = destinationOf(link);
    return url && isPageOf(url, value, things) && isShown(link);
  });
  if (new Set(links.map((link) => link.pathname)).size !== 1) return undefined;
  // Take only a heading: any other link may say "Read more", or be a visitor's and mislead.
  const headings = links.map((link) => link.closest(HEADING) ?? link.querySelector(HEADING));
  return headings.find(Boolean)?.textContent;
}

function inWords(value: unknown): Words {
  if (typeof value === "boolean") return yesOrNo(value);
  if (typeof value === "string" && value) return value;
  const isListOfTexts = Array.isArray(value) && value.every((item) => typeof item === "string");
  if (isListOfTexts && value.length > 0) return value.join("\n");
  return JSON.stringify(value, null, 1);
}

function rowOf(tool: Definition, name: string, value: unknown): Row {
  const { title }: Schema = tool.inputSchema?.properties?.[name] ?? {};
  const label = typeof title === "string" ? title : capitalised(asWords(name));
  const text = inWords(value);
  if (typeof text !== "string" || !NAMES_A_THING.test(asWords(name))) return [label, text];
  const things = asWords(`${tool.name} ${name}`).split(" ");
  const subject = tidy(titleOf(text, things) ?? "", LONGEST_TITLE);
  return [label, subject ? `${subject}\n(${text})` : text];
}

export function questionAbout(tool: Definition, input: Input, request?: string): Question {
  return {
    title: "Allow this action?",
    lead: "An AI agent asks to do this on this site:",
    summary: tool.description,
    rows: Object.entries(input).map(([name, value]) => rowOf(tool, name, value)),
    request: request || `${tool.name}(${JSON.stringify(input)})`,
    consent: "Allow",
  };
}

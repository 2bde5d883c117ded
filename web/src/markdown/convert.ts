// Content to Markdown: Turndown, with rules for what it lacks.
import Turndown from "turndown";
import { languageOf, linesOf } from "./code.ts";
import { prepare } from "./prepare.ts";
import { isDataTable, tableToMarkdown } from "./table.ts";
import { oneLine, RAW_TEXT } from "./text.ts";

const LINK_PROTOCOLS = ["http:", "https:", "mailto:", "tel:"];
/** What would end a target in Markdown. */
const UNSAFE_IN_TARGET = /[() ]/g;

/** A path for a link on this site, and nothing for one that runs a script. */
function target(link: Element, base: URL): string | undefined {
  const href = link.getAttribute("href");
  if (!href || href.startsWith("#") || !URL.canParse(href, base)) return undefined;
  const url = new URL(href, base);
  if (!LINK_PROTOCOLS.includes(url.protocol)) return undefined;
  // Keep a path that starts with two slashes absolute: alone it would name another host.
  const canBeRelative = url.origin === location.origin && !url.pathname.startsWith("//");
  const address = canBeRelative ? url.pathname + url.search + url.hash : url.href;
  return address.replace(UNSAFE_IN_TARGET, (unsafe) => `%${unsafe.charCodeAt(0).toString(16)}`);
}

const BACKTICK_RUNS = /`+/g;

/** Three backticks, or one more than the longest run in `code`. */
function fenceFor(code: string): string {
  let fence = "```";
  for (const run of code.match(BACKTICK_RUNS) ?? []) {
    if (run.length >= fence.length) fence = `${run}\``;
  }
  return fence;
}

function codeBlock(pre: HTMLElement): string {
  const code = linesOf(pre);
  const fence = fenceFor(code);
  return `\n\n${fence}${languageOf(pre)}\n${code}\n${fence}\n\n`;
}

/** Changes `content`, which must be a copy. */
export function toMarkdown(content: HTMLElement, base: URL): string {
  prepare(content);
  const turndown = new Turndown({ headingStyle: "atx", bulletListMarker: "-", hr: "---" });
  const cellText = (cell: HTMLElement): string =>
    oneLine(turndown.turndown(cell)).replaceAll("|", "\\|");
  const rules: Record<string, Turndown.Rule> = {
    link: {
      filter: "a",
      replacement: (text, node) => {
        const address = target(node as Element, base);
        return address && text.trim() ? `[${oneLine(text)}](${address})` : text;
      },
    },
    image: {
      filter: "img",
      replacement: (_, node) => turndown.escape(oneLine((node as Element).getAttribute("alt"))),
    },
    code: { filter: "pre", replacement: (_, node) => codeBlock(node as HTMLElement) },
    raw: {
      filter: (node) => node.localName === RAW_TEXT,
      replacement: (_, node) => oneLine(node.textContent),
    },
    term: { filter: "dt", replacement: (text) => `\n\n**${oneLine(text)}**\n\n` },
    // Mark struck text, so that an old price does not read as the current one.
    struck: { filter: ["del", "s"], replacement: (text) => `~~${text}~~` },
    table: {
      filter: isDataTable,
      replacement: (_, node) => tableToMarkdown(node as HTMLTableElement, cellText),
    },
  };
  for (const [name, rule] of Object.entries(rules)) turndown.addRule(name, rule);
  return turndown.turndown(content);
}

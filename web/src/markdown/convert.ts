// Content to Markdown: Turndown, with rules for what it lacks.
import Turndown from "turndown";

export const HEADINGS = "h1,h2,h3,h4,h5,h6";
const INLINE = /^(a|b|bdi|code|data|del|em|font|i|ins|mark|s|small|span|strong|sup|u|var)$/;

export const oneLine = (text: string | null): string => (text ?? "").replace(/\s+/g, " ").trim();

/** A path for a link on this site, and nothing for one that runs a script. */
function target(link: Element, base: URL): string | undefined {
  const href = link.getAttribute("href");
  if (!href || href.startsWith("#") || !URL.canParse(href, base)) return undefined;
  const url = new URL(href, base);
  if (!/^(https?|mailto|tel):$/.test(url.protocol)) return undefined;
  const isLocal = url.origin === location.origin && !url.pathname.startsWith("//");
  const address = isLocal ? url.pathname + url.search + url.hash : url.href;
  return address.replace(/[() ]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}

/** A link around blocks is not Markdown, so a card's link moves to its heading or first block. */
function unwrapCards(content: HTMLElement): void {
  for (const card of content.querySelectorAll(`a:has(${HEADINGS},p,div,li)`)) {
    const leaves = [...card.querySelectorAll(`:is(p,div,li):not(:has(p,div,li))`)];
    const title = card.querySelector(HEADINGS) ?? leaves.find((leaf) => oneLine(leaf.textContent));
    if (title) {
      const link = card.cloneNode() as Element;
      link.append(oneLine(title.textContent));
      title.replaceChildren(link);
    }
    const block = content.ownerDocument.createElement("div");
    block.append(...card.childNodes);
    card.replaceWith(block);
  }
}

/** Turndown only counts up from `start`, so each item of any other numbered list becomes a list of its own. */
function keepNumbers(content: HTMLElement): void {
  for (const list of content.querySelectorAll<HTMLOListElement>(
    "ol[reversed], ol:has(> li[value])",
  )) {
    const items = list.querySelectorAll<HTMLLIElement>(":scope > li");
    let next = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
    for (const item of items) {
      const single = content.ownerDocument.createElement("ol");
      single.start = item.value || next;
      next = single.start + (list.reversed ? -1 : 1);
      item.replaceWith(single);
      single.append(item);
    }
  }
}

function isNumerator({ nextSibling: slash, nextElementSibling: below }: Element): boolean {
  return (
    /^[/⁄]$/.test(slash?.textContent ?? "") &&
    below?.localName === "sub" &&
    /^\d/.test(below.textContent ?? "")
  );
}

/** Without a mark, 10⁶ would read as 106, $19⁹⁹ as $1999, and 1¹/₂ as 11/2. Gives the word that `parent` ends in. */
function markSuperscripts(parent: Element, wordBefore = ""): string {
  let word = wordBefore;
  for (const node of parent.childNodes) {
    if (node instanceof Text) word = (word + node.data).slice(-16).replace(/.*\s/s, "");
    if (!(node instanceof Element)) continue;
    const raised = node.localName === "sup" ? (node.textContent ?? "") : "";
    if (/\d$/.test(word) && /^[\d−-]/.test(raised)) {
      // A link is a footnote's, and never cents.
      if (node.querySelector("a")) node.prepend("^");
      else if (isNumerator(node)) node.prepend(" ");
      else node.textContent = (/^\d\d$/.test(raised) && /[$€£]/.test(word) ? "." : "^") + raised;
    }
    const isInline = INLINE.test(node.localName);
    const last = markSuperscripts(node, isInline ? word : "");
    word = isInline ? last : "";
  }
  return word;
}

/** The texts by row and column. A cell that spans several stands in the first, and the others are empty. */
function grid(node: HTMLTableElement, cellText: (cell: HTMLElement) => string): string[][] {
  // By column, the first row that no cell above reaches into.
  let freeFrom: number[] = [];
  return [...node.rows].map((row, number) => {
    // A span ends with its group of rows.
    if (!row.previousElementSibling) freeFrom = [];
    const texts: string[] = [];
    for (const cell of row.cells) {
      while ((freeFrom[texts.length] ?? 0) > number) texts.push("");
      for (let part = 0; part < Math.min(cell.colSpan, 20); part++) {
        freeFrom[texts.length] = number + (cell.rowSpan || Infinity);
        texts.push(part === 0 ? cellText(cell) : "");
      }
    }
    return texts;
  });
}

function table(node: HTMLTableElement, cellText: (cell: HTMLElement) => string): string {
  const rows = grid(node, cellText);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const hasHeader = [...(node.rows[0]?.cells ?? [])].every((cell) => cell.localName === "th");
  const line = (cells: string[] = []): string =>
    `| ${Array.from({ length: width }, (_, column) => cells[column] ?? "").join(" | ")} |`;
  const lines = [
    line(hasHeader ? rows.shift() : []),
    line(Array(width).fill("---")),
    ...rows.map((row) => line(row)),
  ];
  return width > 0
    ? `\n\n${oneLine(node.caption?.textContent ?? "")}\n\n${lines.join("\n")}\n\n`
    : "";
}

function codeBlock(node: HTMLElement): string {
  const code = (node.textContent ?? "").replace(/\n+$/, "");
  const classes = `${node.className} ${node.querySelector("code")?.className}`;
  const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `\n\n${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ""}\n${code}\n${fence}\n\n`;
}

export function toMarkdown(content: HTMLElement, base: URL): string {
  content.normalize();
  markSuperscripts(content);
  keepNumbers(content);
  unwrapCards(content);
  for (const lineBreak of content.querySelectorAll("pre br")) lineBreak.replaceWith("\n");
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
    term: { filter: "dt", replacement: (text) => `\n\n**${oneLine(text)}**\n\n` },
    // An old price must not read as the current one.
    struck: { filter: ["del", "s"], replacement: (text) => `~~${text}~~` },
    table: {
      // One that holds tables or headings is a layout.
      filter: (node) => node.localName === "table" && !node.querySelector(`table,${HEADINGS}`),
      replacement: (_, node) => table(node as HTMLTableElement, cellText),
    },
  };
  for (const [name, rule] of Object.entries(rules)) turndown.addRule(name, rule);
  return turndown.turndown(content);
}

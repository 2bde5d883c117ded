// Tables of data as Markdown.
import { HEADINGS, oneLine } from "./text.ts";

/** Bounds the padding that one cell can cause. */
const MAX_COLUMN_SPAN = 20;

type CellText = (cell: HTMLElement) => string;

/** Take a table that holds tables, code or headings for layout: a Markdown cell can hold none. */
export function isDataTable(node: HTMLElement): boolean {
  return node.localName === "table" && !node.querySelector(`table,pre,${HEADINGS}`);
}

export function tableToMarkdown(table: HTMLTableElement, cellText: CellText): string {
  const rows = grid(table, cellText);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (width === 0) return "";
  const hasHeader = [...(table.rows[0]?.cells ?? [])].every((cell) => cell.localName === "th");
  // A Markdown table must have a header, even if that is empty.
  if (!hasHeader) rows.unshift([]);
  rows.splice(1, 0, Array(width).fill("---"));
  const caption = oneLine(table.caption?.textContent ?? "");
  const lines = rows.map((row) => line(row, width));
  return `\n\n${caption}\n\n${lines.join("\n")}\n\n`;
}

function line(row: string[], width: number): string {
  const cells = Array.from({ length: width }, (_, column) => row[column] ?? "");
  return `| ${cells.join(" | ")} |`;
}

/** The texts by row and column. A cell that spans several places stands in the first of them. */
function grid(table: HTMLTableElement, cellText: CellText): string[][] {
  const rows: string[][] = [];
  // By column, the first row that no cell above reaches into.
  let freeFrom: number[] = [];
  for (const row of table.rows) {
    // A span ends with its group of rows.
    if (!row.previousElementSibling) freeFrom = [];
    const texts: string[] = [];
    for (const cell of row.cells) {
      while ((freeFrom[texts.length] ?? 0) > rows.length) texts.push("");
      // `rowspan="0"` means all the rest of the group.
      const rowSpan = cell.rowSpan || Infinity;
      for (let part = 0; part < Math.min(cell.colSpan, MAX_COLUMN_SPAN); part++) {
        freeFrom[texts.length] = rows.length + rowSpan;
        texts.push(part === 0 ? cellText(cell) : "");
      }
    }
    rows.push(texts);
  }
  return rows;
}

// One row of dots for each task. It has a background of its own, so it reads the same on a light or
// a dark page.
import { median, percent, saving } from "./report.mjs";

const [WIDTH, LEFT, RIGHT, ROW] = [760, 180, 670, 19];
const [LEAST, MOST] = [500, 200_000];
const x = (tokens) =>
  (LEFT + ((RIGHT - LEFT) * Math.log(tokens / LEAST)) / Math.log(MOST / LEAST)).toFixed(1);
const text = (x, y, content, more = "") =>
  `<text x="${x}" y="${y}"${more && ` ${more}`}>${content}</text>`;
const line = (x1, y1, x2, y2, colour) => `<path d="M${x1} ${y1}L${x2} ${y2}" stroke="${colour}"/>`;
const [BOLD, END] = ['font-weight="600"', 'text-anchor="end"'];

/** Shapes as well as colours tell the sides apart. Later ones are drawn on top. */
const marks = {
  snapshots: { label: "Playwright MCP snapshots", shape: 'd="M-4-4h8v8h-8z" fill="#d55e00"' },
  finding: {
    label: "The same with browser_find",
    shape: 'd="M-3.5-3.5h7v7h-7z" fill="none" stroke="#d55e00"',
  },
  markdown: { label: "Pages as Markdown", shape: 'd="M0-5l5 9h-10z" fill="#6e7781"' },
  tools: { label: "sitetools", shape: 'd="M-5 0a5 5 0 0 0 10 0a5 5 0 0 0-10 0" fill="#0072b2"' },
};
const mark = (side, x, y) => `<path transform="translate(${x} ${y})" ${marks[side].shape}/>`;

export function chart(tasks) {
  const title = "Tokens to answer a question, tool definitions included";
  const parts = [text(16, 28, title, `font-size="16" ${BOLD}`)];
  for (const [side, at] of Object.entries({
    tools: 22,
    snapshots: 120,
    finding: 325,
    markdown: 540,
  })) {
    parts.push(mark(side, at, 50), text(at + 11, 54, marks[side].label));
  }
  let y = 66;
  for (const [name, group] of Object.entries({
    "Site-wide": tasks.filter(({ siteWide }) => siteWide),
    "Single-page": tasks.filter(({ siteWide }) => !siteWide),
  })) {
    y += 26;
    const saved = (task) => saving(task, "snapshots", "whole");
    const summary = `Saving on snapshots, median ${percent(median(group.map(saved)))}`;
    parts.push(text(16, y, name, BOLD), text(WIDTH - 16, y, summary, `${BOLD} ${END}`));
    const bottom = y + ROW * group.length + 6;
    for (const tick of [1, 3, 10, 30, 100].map((thousands) => thousands * 1000)) {
      parts.push(line(x(tick), y + 6, x(tick), bottom, "#d8dee4"));
      parts.push(
        text(
          x(tick),
          bottom + 14,
          tick.toLocaleString("en"),
          'text-anchor="middle" fill="#57606a"',
        ),
      );
    }
    for (const task of group) {
      y += ROW;
      const places = Object.keys(marks).map((side) => x(task[side].whole));
      parts.push(text(16, y, task.site, 'fill="#57606a"'), text(80, y, task.id));
      parts.push(line(Math.min(...places), y - 4, Math.max(...places), y - 4, "#afb8c1"));
      parts.push(...Object.keys(marks).map((side, at) => mark(side, places[at], y - 4)));
      parts.push(text(WIDTH - 16, y, percent(saved(task)), END));
    }
    y += 22;
  }
  parts.push(
    text(
      16,
      y + 22,
      "o200k tokens on a log scale. Fixed scripts, not a model’s run.",
      'fill="#57606a"',
    ),
  );
  const height = y + 36;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#1f2328">
<title>${title}</title>
<rect width="${WIDTH}" height="${height}" rx="8" fill="#f6f8fa"/>
${parts.join("\n")}
</svg>
`;
}

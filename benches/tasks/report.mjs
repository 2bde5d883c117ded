// Turns each task's calls into figures, and prints them.
import { encode } from "gpt-tokenizer/encoding/o200k_base";

const SIDES = {
  tools: "sitetools",
  snapshots: "Snapshots",
  markdown: "Markdown",
  finding: "With `browser_find`",
};
const RIVALS = Object.keys(SIDES).slice(1);
const tokens = (text) => encode(text).length;

/** `bare` is every call and result, once. `whole` adds the definitions, once. */
export function cost(calls, definitions) {
  const bare = calls.reduce(
    (sum, { name, input, output }) => sum + tokens(name + JSON.stringify(input) + output),
    0,
  );
  // What a model is sent of a tool.
  const sent = definitions.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  return { calls: calls.length, bare, whole: bare + tokens(JSON.stringify(sent)) };
}

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const saving = (task, rival, measure) => 1 - task.tools[measure] / task[rival][measure];
export const percent = (share) => `${(share * 100).toFixed(1)}%`.replace("-", "−");
const number = (value) => Math.round(value).toLocaleString("en");
export const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

const both = (figure) => `${figure("whole")} (${figure("bare")})`;

/** A side that did not do a task has words in place of its cost. */
const hasCost = (task, side) => typeof task[side] === "object";
const comparable = (tasks, rival) =>
  tasks.filter((task) => hasCost(task, "tools") && hasCost(task, rival));

function costCell(task, side) {
  if (!hasCost(task, side)) return task[side];
  return `${task[side].calls}: ${both((measure) => number(task[side][measure]))}`;
}

function savingCell(tasks, rival) {
  const compared = comparable(tasks, rival);
  if (compared.length === 0) return "n/a";
  return both((measure) => percent(median(compared.map((task) => saving(task, rival, measure)))));
}

/** `others` are the groups of the tasks that are not site-wide, each as `[name, isMember]`. */
export function report(tasks, others = [["Single-page", (task) => !task.siteWide]]) {
  const everyTask = tasks.map((task) => [
    `${task.site} ${task.id}${task.siteWide ? " \\*" : ""}`,
    ...Object.keys(SIDES).map((side) => costCell(task, side)),
    savingCell([task], "snapshots"),
  ]);

  const siteWide = tasks.filter((task) => task.siteWide);
  const sites = [...new Set(tasks.map(({ site }) => site))];
  const groups = [
    ["Site-wide", siteWide],
    ...sites.map((site) => [`Site-wide, ${site}`, siteWide.filter((task) => task.site === site)]),
    ...others.map(([name, isMember]) => [name, tasks.filter(isMember)]),
    ["All", tasks],
  ];
  const medians = groups.map(([name, group]) => {
    const done = group.filter((task) => hasCost(task, "tools")).length;
    const size = done === group.length ? done : `${done} of ${group.length}`;
    return [`${name} (${size})`, ...RIVALS.map((rival) => savingCell(group, rival))];
  });
  const losses = (rival) =>
    both(
      (measure) =>
        comparable(tasks, rival).filter((task) => saving(task, rival, measure) < 0).length,
    );
  medians.push(["Tasks that sitetools loses", ...RIVALS.map(losses)]);

  return [
    "Median saving in tokens, with tool definitions (and without):",
    table(["Tasks", ...RIVALS.map((rival) => SIDES[rival])], medians),
    "Calls: tokens with definitions (and without). \\* marks a site-wide task.",
    table(["Task", ...Object.values(SIDES), "Saving on snapshots"], everyTask),
  ].join("\n\n");
}

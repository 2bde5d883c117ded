// Prints how the tasks ended through the tools.
import { table } from "../tasks/report.mjs";

export function outcomes(tasks) {
  const count = (outcome) => tasks.filter((task) => task.outcome === outcome).length;
  const summary =
    `Of ${tasks.length} tasks, the tools do ${count("right")} rightly, ` +
    `cannot do ${count("cannot")}, and get ${count("WRONG")} wrong.`;
  const others = tasks
    .filter(({ outcome }) => outcome !== "right")
    .map(({ site, id, outcome, reason }) => [
      `${site} ${id}`,
      outcome,
      reason.replace(/[|\s]+/g, " "),
    ]);
  if (others.length === 0) return summary;
  return `${summary}\n\n${table(["Task", "Outcome", "Reason"], others)}`;
}

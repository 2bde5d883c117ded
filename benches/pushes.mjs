// Times how long a pushed change takes to show in `list_jobs`, while another client keeps calling it.
import { setTimeout as pause } from "node:timers/promises";
import { post } from "../tests/browser/support/query-cases.mjs";
import { listCalls } from "./jobs.mjs";
import { pathOfJob } from "./jobs-origin.mjs";

const ROUNDS = 10;
const POLL_MS = 10;
const PATIENCE_MS = 300_000;

function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const median = sorted[Math.floor(sorted.length / 2)];
  return { medianMs: Math.round(median), slowestMs: Math.round(sorted.at(-1)) };
}

export async function countMarked(server, mark) {
  return (await post(server.url, "list_jobs", { query: mark })).total;
}

/** Pushes a job, and gives the milliseconds until `total` jobs have the `mark`. */
export async function timePush(server, number, mark, total) {
  const start = performance.now();
  await server.refresh([pathOfJob(number)]);
  while ((await countMarked(server, mark)) !== total) {
    if (performance.now() - start > PATIENCE_MS) {
      throw new Error(`the push of job ${number} never showed\n${server.output}`);
    }
    await pause(POLL_MS);
  }
  return Math.round(performance.now() - start);
}

/** Calls `list_jobs`, one call at a time, until the function that it gives is called. */
function keepQuerying(server) {
  const nextCall = listCalls();
  const times = [];
  let failures = 0;
  let isWanted = true;
  const query = async () => {
    while (isWanted) {
      const start = performance.now();
      const result = await post(server.url, "list_jobs", nextCall()).catch(() => ({}));
      times.push(performance.now() - start);
      // Count an empty list as a failure too: each of the calls has matches.
      if (!result.total) failures += 1;
    }
  };
  const querying = query();
  return async () => {
    isWanted = false;
    await querying;
    return { count: times.length, failures, ...spread(times) };
  };
}

/** Each round changes one of the site's `pages`, adds one, and deletes one. */
export async function timePushes(server, origin, pages) {
  const times = { changed: [], added: [], deleted: [] };
  const stopQuerying = keepQuerying(server);
  let queries;
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const mark = `pushed${round}`;
      const old = Math.floor((round * pages) / ROUNDS);
      origin.putJob(old, mark);
      times.changed.push(await timePush(server, old, mark, 1));
      origin.putJob(pages + round, mark);
      times.added.push(await timePush(server, pages + round, mark, 2));
      origin.deleteJob(old);
      times.deleted.push(await timePush(server, old, mark, 1));
    }
  } finally {
    queries = await stopQuerying();
  }
  const byKind = Object.entries(times).map(([kind, list]) => [kind, spread(list)]);
  return { ...Object.fromEntries(byKind), queries };
}

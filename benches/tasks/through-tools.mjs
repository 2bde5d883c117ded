// The scripts that use a page's own tools. A script returns its answer, or finds the question's
// facts one by one.
import assert from "node:assert/strict";
import { startCalling } from "./calling.mjs";
import { wordingsOf } from "./wordings.mjs";

/** A function calls a list tool. A list has a search for each fact, or one for them all. */
const scripts = {
  stipend: ["median flat stipend on call"],
  "job-pay": async (call) => {
    const [{ salary }] = (await call("list_jobs", { query: "Senior Go Engineer Wrenmoor" })).items;
    return `${salary.currency} ${salary.min} to ${salary.max}`;
  },
  leave: ["Lead Python Developer Fernhollow Labs paid leave"],
  "rust-count": async (call) => `${(await call("list_jobs", { skill: "Rust", limit: 1 })).total}`,
  "best-paid": async (call) => {
    const [job] = (
      await call("list_jobs", { remote: true, currency: "USD", sort: "salary", limit: 1 })
    ).items;
    return `${job.title} at ${job.company}`;
  },
  "most-remote": async (call) =>
    (await call("list_jobs", { remote: true, group_by: "company" })).groups[0].value,
  "python-pay": async (call) =>
    `${(await call("list_jobs", { skill: "Python", min_salary: 150_000, currency: "USD", limit: 1 })).total}`,
  author: async (call) => {
    const { items } = await call("list_articles", { author: "Odile Marchetti" });
    const titles = items.map(({ title }) => title);
    return titles.sort().join("; ");
  },

  "lru-cache": ["functools.lru_cache default maxsize"],
  copyfile: ["shutil.copyfile same file exception"],
  removeprefix: ["str.removeprefix"],
  toml: ["parse TOML files"],
  "module-ages": [
    "zoneinfo new in version",
    "tomllib new in version",
    "dataclasses new in version",
  ],
  compression: ["gzip.open", "bz2.open", "zlib.compress"],
  // Only the whole list can show that no module is missing.
  timeouts: [{ query: "exception TimeoutError", limit: 100 }],
  peps: ["PEP assignment expressions", "PEP structural pattern matching", "PEP exception groups"],

  "wal-size": ["max_wal_size default"],
  smallint: ["smallint range"],
  "error-code": ["unique_violation error code"],
  "parallel-dump": ["pg_dump parallel option"],
  defaults: ["shared_buffers defaults", "wal_level defaults", "autovacuum_naptime defaults"],
  "type-sizes": ["money storage size", "macaddr storage size", "interval storage size"],
  standard: ["VACUUM SQL standard", "TRUNCATE SQL standard", "LISTEN SQL standard"],
  fillfactor: ["CREATE TABLE default fillfactor", "CREATE INDEX B-tree default fillfactor"],
};

/**
 * The calls that answer a question on `page`, each as `{name, input, output}`. Fails on a wrong
 * answer.
 */
export async function throughTools(page, id, question) {
  const { calls, call, find, hasSeen } = startCalling(page, question.ask);
  const script = scripts[id];
  if (typeof script === "function") {
    assert.equal(await script(call), question.answer);
    return calls;
  }
  for (const [at, wordings] of wordingsOf(id, question).entries()) {
    const isFound = () => hasSeen(wordings);
    if (!isFound()) await find(script[at] ?? script[0], isFound);
    assert.ok(isFound(), "the results do not give the answer");
  }
  return calls;
}

// The questions, written by a model. Each of `facts` is a file of the site and the phrases in it
// that give the answer. A question is `siteWide` if it compares several pages or goes over a whole
// collection.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../../tests/browser/support/server.mjs";
import { htmlText, states } from "./evidence.mjs";

export const folders = {
  demo: join(repository, "src/demo"),
  python: "/usr/share/doc/python3.11/html",
  postgres: "/usr/share/doc/postgresql-doc-15/html",
};
const source = (site, file) => readFileSync(join(folders[site], file), "utf8");

function table(name) {
  const [, columns, ...rows] = source("demo", `data/${name}.csv`)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
}

const PER_YEAR = { HOUR: 2080, DAY: 260, WEEK: 52, MONTH: 12, YEAR: 1 };
const yearly = (job) => job.max_pay * PER_YEAR[job.period];
export const jobs = table("jobs").filter((job) => !job.expired);
export const companies = table("companies").map((company) => {
  const open = jobs.filter((job) => job.company === company.slug);
  return { ...company, open, remote: open.filter((job) => job.remote === "true") };
});
export const employer = (job) => companies.find(({ slug }) => slug === job.company);
export const asking = (skill) => jobs.filter((job) => job.skills.split(" ").includes(skill));
export const posts = readdirSync(join(folders.demo, "posts")).map((file) => {
  const field = (name) =>
    new RegExp(`^${name} = "(.*)"`, "m").exec(source("demo", `posts/${file}`))[1];
  return { slug: file.replace(".jinja", ""), title: field("title"), author: field("author") };
});

function greatest(list, measure) {
  const [first, second] = list.toSorted((a, b) => measure(b) - measure(a));
  assert.ok(measure(first) > measure(second), "a tie leaves the question without one answer");
  return first;
}

const goJob = jobs.find(({ slug }) => slug === "senior-go-engineer-wrenmoor");
// As templates/job-description.jinja has it.
const leave = 24 + ("lead-python-developer-fernhollow-labs".length % 7);
const bestPaid = greatest(
  jobs.filter((job) => job.remote === "true" && job.currency === "USD"),
  yearly,
);

const demo = {
  stipend: {
    ask: "What is the median flat stipend for being on call?",
    answer: "USD 450 a week",
    facts: [["posts/on-call-pay.jinja", "flat stipend", "USD 450 a week"]],
  },
  "job-pay": {
    ask: "What does the Senior Go Engineer job at Wrenmoor pay?",
    answer: `${goJob.currency} ${goJob.min_pay} to ${goJob.max_pay}`,
  },
  leave: {
    ask: "How many days of paid leave does the Lead Python Developer at Fernhollow Labs get?",
    answer: `${leave} days of paid leave`,
  },
  "rust-count": { ask: "How many open jobs ask for Rust?", answer: `${asking("rust").length}` },
  "best-paid": {
    siteWide: true,
    ask: "Which remote job that pays in USD has the highest yearly salary?",
    answer: `${bestPaid.title} at ${employer(bestPaid).name}`,
  },
  "most-remote": {
    siteWide: true,
    ask: "Which company has the most open remote jobs?",
    answer: greatest(companies, ({ remote }) => remote.length).name,
  },
  "python-pay": {
    siteWide: true,
    ask: "How many open jobs that ask for Python can pay USD 150000 a year or more?",
    answer: `${asking("python").filter((job) => job.currency === "USD" && yearly(job) >= 150_000).length}`,
  },
  author: {
    siteWide: true,
    ask: "Which blog posts did Odile Marchetti write?",
    answer: posts
      .filter(({ author }) => author === "Odile Marchetti")
      .map(({ title }) => title)
      .sort()
      .join("; "),
  },
};

const python = {
  "lru-cache": {
    ask: "What is the default maxsize of functools.lru_cache?",
    answer: "128",
    facts: [["library/functools.html", "lru_cache(maxsize=128"]],
  },
  copyfile: {
    ask: "Which exception does shutil.copyfile raise if source and destination are the same file?",
    answer: "SameFileError",
    facts: [["library/shutil.html", "same file, SameFileError is raised"]],
  },
  removeprefix: {
    ask: "In which version was str.removeprefix added?",
    answer: "3.9",
    facts: [["library/stdtypes.html", "str.removeprefix(prefix", "New in version 3.9"]],
  },
  toml: {
    ask: "Which module can parse TOML files?",
    answer: "tomllib",
    facts: [["library/tomllib.html", "tomllib — Parse TOML files"]],
  },
  "module-ages": {
    siteWide: true,
    ask: "In which version was each of the modules zoneinfo, tomllib and dataclasses new?",
    answer: "3.9, 3.11 and 3.7",
    facts: [
      ["library/zoneinfo.html", "zoneinfo", "New in version 3.9"],
      ["library/tomllib.html", "tomllib", "New in version 3.11"],
      ["library/dataclasses.html", "dataclasses", "New in version 3.7"],
    ],
  },
  compression: {
    siteWide: true,
    ask: "What is the default compression level of gzip.open, bz2.open and zlib.compress?",
    answer: "9, 9 and -1",
    facts: [
      ["library/gzip.html", "gzip.open(filename, mode='rb', compresslevel=9"],
      ["library/bz2.html", "bz2.open(filename, mode='rb', compresslevel=9"],
      ["library/zlib.html", "zlib.compress(data, /, level=-1"],
    ],
  },
  timeouts: {
    siteWide: true,
    ask: "Which modules have an exception of their own called TimeoutError?",
    answer: "asyncio, concurrent.futures and multiprocessing",
    facts: [
      ["library/asyncio-exceptions.html", "asyncio.TimeoutError"],
      ["library/concurrent.futures.html", "concurrent.futures.TimeoutError"],
      ["library/multiprocessing.html", "multiprocessing.TimeoutError"],
    ],
  },
  peps: {
    siteWide: true,
    ask: "Which PEP brought each of assignment expressions, structural pattern matching and exception groups?",
    answer: "572, 634 and 654",
    facts: [
      ["faq/design.html", "Assignment expressions", "PEP 572"],
      ["whatsnew/3.10.html", "PEP 634: Structural Pattern Matching"],
      ["whatsnew/3.11.html", "PEP 654: Exception Groups"],
    ],
  },
};

const postgres = {
  "wal-size": {
    ask: "What is the default of max_wal_size?",
    answer: "1 GB",
    facts: [["runtime-config-wal.html", "max_wal_size", "The default is 1 GB"]],
  },
  smallint: {
    ask: "What is the range of the smallint type?",
    answer: "-32768 to +32767",
    facts: [["datatype-numeric.html", "smallint", "-32768 to +32767"]],
  },
  "error-code": {
    ask: "Which error code stands for unique_violation?",
    answer: "23505",
    facts: [["errcodes-appendix.html", "23505 unique_violation"]],
  },
  "parallel-dump": {
    ask: "Which option makes pg_dump run the dump in parallel?",
    answer: "-j, or --jobs",
    facts: [["app-pgdump.html", "-j njobs", "Run the dump in parallel"]],
  },
  defaults: {
    siteWide: true,
    ask: "What are the defaults of shared_buffers, wal_level and autovacuum_naptime?",
    answer: "128MB, replica and 1min",
    facts: [
      ["runtime-config-resource.html", "shared_buffers", "default is typically 128 megabytes"],
      ["runtime-config-wal.html", "wal_level", "default value is replica"],
      ["runtime-config-autovacuum.html", "autovacuum_naptime", "default is one minute"],
    ],
  },
  "type-sizes": {
    siteWide: true,
    ask: "What is the storage size of each of the types money, macaddr and interval?",
    answer: "8, 6 and 16 bytes",
    facts: [
      ["datatype-money.html", "money 8 bytes"],
      ["datatype-net-types.html", "macaddr 6 bytes"],
      ["datatype-datetime.html", "interval [ fields ] [ (p) ] 16 bytes"],
    ],
  },
  standard: {
    siteWide: true,
    ask: "Which of the commands VACUUM, TRUNCATE and LISTEN are in the SQL standard?",
    answer: "Only TRUNCATE",
    facts: [
      ["sql-vacuum.html", "no VACUUM statement in the SQL standard"],
      ["sql-truncate.html", "standard includes a TRUNCATE command"],
      ["sql-listen.html", "no LISTEN statement in the SQL standard"],
    ],
  },
  fillfactor: {
    siteWide: true,
    ask: "What is the default fillfactor in CREATE TABLE, and for a B-tree in CREATE INDEX?",
    answer: "100 and 90",
    facts: [
      ["sql-createtable.html", "fillfactor", "100 (complete packing) is the default"],
      ["sql-createindex.html", "B-trees use a default fillfactor of 90"],
    ],
  },
};

export const questions = { demo, python, postgres };

/**
 * Fails if a site's files do not state a fact, as may happen with another version of its package.
 */
export function checkAgainstSources(site) {
  for (const [file, ...phrases] of Object.values(questions[site]).flatMap(
    ({ facts = [] }) => facts,
  )) {
    assert.ok(
      states(htmlText(source(site, file)), phrases),
      `${file} does not say: ${phrases.join(" … ")}`,
    );
  }
}

// The routes through a site's own links and search, chosen with hindsight for the fewest tokens.
import { asking, companies, employer, jobs, posts, questions } from "./questions.mjs";
import { link, walk } from "./walking.mjs";
import { wordingsOf } from "./wordings.mjs";

const searching = (form) => (query, sought) => ({
  path: `${form}?q=${encodeURIComponent(query)}`,
  sought,
  query,
});
const [board, sphinx] = [searching("/search"), searching("/search.html")];

const card = (job) => [job.title, employer(job).name, job.min_pay || "Pay not stated"];
const remoteJobsAt = (employers, sought, needs) => ({
  home: "Companies",
  // The board's search shows 15 jobs and has no next page, and this is cheaper than the 20 pages of
  // /jobs.
  steps: [link("/companies"), ...employers.map(({ name }) => board(`remote ${name}`, sought))],
  needs: employers.flatMap(needs),
});
const mostRemote = companies.find(({ name }) => name === questions.demo["most-remote"].answer)
  .remote.length;
const laterPages = Array.from(
  { length: Math.ceil(asking("python").length / 15) - 1 },
  (_, at) => `/page/${at + 2}`,
);

/**
 * `home` is what is sought on the home page. `needs` is what must be seen, where that is not the
 * question's facts.
 */
const routes = {
  stipend: { home: "on-call", steps: [link("/blog/on-call-pay", "flat stipend")] },
  "job-pay": {
    home: "Wrenmoor",
    steps: [],
    needs: [card(jobs.find(({ slug }) => slug === "senior-go-engineer-wrenmoor"))],
  },
  leave: {
    home: "Lead Python Developer",
    steps: [link("/jobs/lead-python-developer-fernhollow-labs", "paid leave")],
  },
  "rust-count": { home: "Rust", steps: [], needs: [[`Rust (${asking("rust").length})`]] },
  // Only employers in the US pay in USD, and one with few jobs cannot have the most remote ones.
  "best-paid": remoteJobsAt(
    companies.filter(({ country }) => country === "US"),
    " · ",
    ({ remote }) => remote.map(card),
  ),
  "most-remote": remoteJobsAt(
    companies.filter(({ open }) => open.length >= mostRemote),
    "jobs? and",
    ({ name, remote }) => [[name, `${remote.length} ${remote.length === 1 ? "job" : "jobs"}`]],
  ),
  "python-pay": {
    home: "Python",
    steps: ["", ...laterPages].map((page) => link(`/jobs/skill/python${page}`, "USD|/page/")),
    needs: asking("python")
      .filter(({ currency }) => currency === "USD")
      .map((job) => [`USD ${job.min_pay}`, ...(job.max_pay === job.min_pay ? [] : [job.max_pay])]),
  },
  // Neither the list of posts nor the search knows their authors.
  author: {
    home: "Blog",
    steps: [link("/blog", "url: /blog"), ...posts.map(({ slug }) => link(`/blog/${slug}`, " · "))],
    needs: posts.map(({ title, author }) => [title, author]),
  },

  "lru-cache": {
    steps: [
      sphinx("lru_cache default maxsize", "functools"),
      link("/library/functools.html", "maxsize"),
    ],
  },
  copyfile: { steps: [sphinx("shutil.copyfile", "same file")] },
  removeprefix: { steps: [sphinx("str.removeprefix", "added")] },
  toml: { steps: [sphinx("parse TOML", "Parse TOML files")] },
  "module-ages": {
    steps: [
      sphinx("zoneinfo", "New in version"),
      sphinx("tomllib", "New in version"),
      sphinx("dataclasses", "New library"),
    ],
  },
  compression: {
    steps: [
      sphinx("gzip.open default compression level", "(gzip|bz2).open"),
      sphinx("zlib.compress default level", "level"),
    ],
  },
  timeouts: { steps: [sphinx("TimeoutError", ".TimeoutError")] },
  peps: {
    home: "FAQ",
    steps: [
      link("/faq/index.html", "Design"),
      link("/faq/design.html", "[Aa]ssignment expressions|PEP"),
      sphinx("structural pattern matching", "Structural Pattern Matching"),
      sphinx("PEP exception groups", "Exception Groups"),
    ],
  },

  "wal-size": {
    home: "Write-Ahead",
    steps: [link("/wal.html", "Configuration"), link("/wal-configuration.html", "max_wal_size")],
  },
  smallint: {
    home: "Data Types",
    steps: [link("/datatype.html", "Numeric Types"), link("/datatype-numeric.html", "smallint")],
  },
  "error-code": {
    home: "Error Codes",
    steps: [link("/errcodes-appendix.html", "unique_violation")],
  },
  "parallel-dump": {
    home: "Backup",
    steps: [link("/backup.html", "Dump"), link("/backup-dump.html", "parallel")],
  },
  defaults: {
    home: "Server Configuration",
    steps: [
      link("/runtime-config.html", "Resource|Write Ahead|Vacuuming"),
      link("/runtime-config-resource.html", "shared_buffers|default"),
      link("/runtime-config-wal.html", "wal_level|default"),
      link("/runtime-config-autovacuum.html", "autovacuum_naptime|default"),
    ],
  },
  "type-sizes": {
    home: "Data Types",
    steps: [
      link("/datatype.html", " Types"),
      link("/datatype-money.html", "bytes"),
      link("/datatype-net-types.html", "bytes"),
      link("/datatype-datetime.html", "bytes|interval \\["),
    ],
  },
  standard: {
    home: "SQL Commands",
    steps: [
      link("/sql-commands.html", "VACUUM|TRUNCATE|LISTEN"),
      ...["vacuum", "truncate", "listen"].map((command) =>
        link(`/sql-${command}.html`, "standard"),
      ),
    ],
  },
  fillfactor: {
    home: "SQL Commands",
    steps: [
      link("/sql-commands.html", "CREATE (TABLE|INDEX)"),
      link("/sql-createtable.html", "fillfactor"),
      link("/sql-createindex.html", "fillfactor"),
    ],
  },
};

/** The pages of a question's route, from the home page on. */
export const routeOf = (id) => [link("/", routes[id].home ?? "Quick search"), ...routes[id].steps];

/** The calls of each way of walking the route. `pages` has what browsing gave for each path. */
export function throughPages(id, question, pages) {
  const route = routeOf(id).map((step) => ({ ...step, ...pages[step.path] }));
  const facts = routes[id].needs?.map((phrases) => [phrases]) ?? wordingsOf(id, question);
  return walk(route, question.ask, facts);
}

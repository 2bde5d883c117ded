// All that a server tells agents of the changing site, in a form that can be compared.
import { COMMON_WORD, WORDS } from "./changing-site.mjs";
import { post } from "./query-cases.mjs";

const FILES = ["/llms.txt", "/_sitetools/tools.json"];
const MOST_ROWS = 100;
export const EVERY_PAGE = ["search_site", { query: COMMON_WORD }];
export const EVERY_JOB = ["list_jobs", {}];
const CALLS = [
  EVERY_PAGE,
  ...WORDS.slice(0, 3).map((query) => ["search_site", { query }]),
  ["search_site", { query: "otter falcon" }],
  ["search_site", { query: "marmto" }],
  EVERY_JOB,
  ["list_jobs", { query: "gecko" }],
  ["list_jobs", { sort: "newest" }],
  ["list_jobs", { sort: "salary", min_salary: 70_000 }],
  ["list_jobs", { sort: "salary", currency: "EUR" }],
  ["list_jobs", { remote: true, posted_after: "2026-01-01" }],
  ["list_jobs", { company: "acme" }],
  ["list_jobs", { skill: "Rust", location: "Berlin" }],
  ["list_jobs", { group_by: "company" }],
  ["list_jobs", { group_by: "skill" }],
];

export const nameOf = ([tool, call]) => `${tool} ${JSON.stringify(call)}`;

/** The result of a call, with the rows of all its parts. */
async function whole(url, tool, call, offset = 0) {
  const { next_offset, ...result } = await post(url, tool, { ...call, limit: MOST_ROWS, offset });
  if (next_offset === undefined) return result;
  const rest = await whole(url, tool, call, next_offset);
  return { ...result, items: [...result.items, ...(rest.items ?? [rest])] };
}

/**
 * By the name of each call or file, what the index alone answers. Unless `isRanked`, rows that come
 * by relevance are put in a fixed order.
 */
export async function indexAnswers(url, { isRanked }) {
  const answers = {};
  for (const [tool, call] of CALLS) {
    const result = await whole(url, tool, call);
    if (call.query && !isRanked) {
      result.items?.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
    }
    answers[nameOf([tool, call])] = result;
  }
  for (const file of FILES) {
    answers[file] = (await (await fetch(url + file)).text()).replaceAll(url, "");
  }
  const { crawled_at: _, ...status } = await (await fetch(`${url}/_sitetools/ready`)).json();
  return { ...answers, status };
}

/** By path, what `read_page` answers. This asks the site, and so may mend a stale index. */
export async function pageAnswers(url, paths) {
  const answers = {};
  for (const path of paths) answers[path] = await post(url, "read_page", { path });
  return answers;
}

// What an agent does on the demo, wherever that is served.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { allow } from "./cart.mjs";
import {
  assertFailure,
  callAndFollow,
  callTool,
  callUntilDialog,
  forgiveFailedRequests,
  listToolsWithTitles,
  repository,
  toolNames,
  waitForTool,
} from "./index.mjs";
import { fittingCalls } from "./schemas.mjs";

export const source = (file) => readFileSync(join(repository, "src/demo", file), "utf8");
const [columns, ...rows] = source("data/jobs.csv")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(","));
const jobs = rows.map((row) =>
  Object.fromEntries(columns.map((column, index) => [column, row[index]])),
);

const PER_YEAR = { HOUR: 2080, DAY: 260, WEEK: 52, MONTH: 12, YEAR: 1 };
const FLOOR = 150_000;
const yearlyPay = (job) => Number(job.max_pay || job.min_pay) * PER_YEAR[job.period];
const wanted = jobs
  .filter(
    (job) =>
      !job.expired && job.remote === "true" && job.currency === "USD" && yearlyPay(job) >= FLOOR,
  )
  .sort((a, b) => yearlyPay(b) - yearlyPay(a) || (a.slug < b.slug ? -1 : 1));
const best = { ...wanted[0], path: `/jobs/${wanted[0].slug}` };

/**
 * `linked(path)` is how pages link to a path and `indexed(path)` how tools name it. Without
 * `hasApp`, nothing answers the demo's own forms and API.
 */
export function everyTool(open, { linked = (path) => path, indexed = linked, hasApp = true } = {}) {
  test("an agent lists remote jobs by pay, reads the best and opens it", async (t) => {
    const page = await open(t, "/");
    const items = [];
    for (let offset = 0; offset !== undefined; ) {
      const list = await callTool(page, "list_jobs", {
        remote: true,
        min_salary: FLOOR,
        sort: "salary",
        limit: 100,
        offset,
      });
      assert.equal(list.total, wanted.length);
      items.push(...list.items);
      offset = list.next_offset;
    }
    assert.deepEqual(
      items.map(({ path, title, salary }) => [path, title, salary.max, salary.period]),
      wanted.map((job) => [
        indexed(`/jobs/${job.slug}`),
        job.title,
        Number(job.max_pay || job.min_pay),
        job.period.toLowerCase(),
      ]),
    );
    assert.ok(!(await toolNames(page)).includes("current_job"));

    const read = await callTool(page, "read_page", { path: linked(best.path) });
    assert.equal(read.item.title, best.title);
    assert.ok(read.markdown.includes(best.title));
    assert.equal(
      (await callAndFollow(page, "open_page", { path: linked(best.path) })).opened,
      indexed(best.path),
    );
    assert.deepEqual((await callTool(page, "current_job")).item, read.item);
    assert.ok((await callTool(page, "current_page")).markdown.includes(best.title));
  });

  test("searches find a job, and browse_jobs shows its company", async (t) => {
    const page = await open(t, "/");
    assert.ok((await callTool(page, "search_site", { query: best.title })).total > 0);
    assert.ok((await callTool(page, "list_articles")).total > 0);
    const results = await callTool(page, "search_form", { q: best.title });
    assert.ok(results.markdown.includes(hasApp ? `(${linked(best.path)})` : "Type a skill"));
    await callAndFollow(page, "browse_jobs", { type: "at", slug: best.company });
    assert.ok((await callTool(page, "current_page")).markdown.includes(`(${linked(best.path)})`));
  });

  test("contact_us fills the form for the person to send", async (t) => {
    const page = await open(t, "/contact");
    const input = {
      name: "Sample",
      email: "sample@example.com",
      topic: "hiring",
      message: "Hello",
    };
    assert.deepEqual(
      Object.keys((await waitForTool(page, "contact_us")).inputSchema.properties),
      Object.keys(input),
    );
    assert.deepEqual(await callTool(page, "contact_us", input), { status: "awaiting_user" });
    assert.equal(
      await page.$eval("#contact [name=message]", (field) => field.value),
      input.message,
    );
    if (!hasApp) return;
    await Promise.all([page.waitForNavigation(), page.click("#contact button")]);
    assert.equal(new URL(page.url()).pathname, "/contact/sent");
  });

  if (!hasApp) return;
  test("save_job waits for a click and uses the visitor's cookie", async (t) => {
    const page = await open(t, best.path);
    const isSaved = async () =>
      (await callTool(page, "read_page", { path: "/saved" })).markdown.includes(best.path);
    const { answer } = await callUntilDialog(page, "save_job", { slug: best.slug });
    assert.equal(await isSaved(), false);
    assert.deepEqual(await answer("allow"), { total: 1, saved: [best.slug] });
    assert.equal(await isSaved(), true);
    await page.waitForSelector("article .saved");
    await Promise.all([page.waitForNavigation(), page.click("article button")]);
    assert.equal(await isSaved(), false);
  });

  test("a job saved from a listing is marked there and later, and a closed one is refused", async (t) => {
    const page = await open(t, `/jobs/at/${best.company}`);
    const save = async (slug) =>
      (await callUntilDialog(page, "save_job", { slug })).answer("allow");
    const marked = async () => {
      await page.waitForSelector(".saved");
      return page.$$eval("[data-job]:has(.saved)", (all) => all.map((job) => job.dataset.job));
    };
    const closed = await save(jobs.find((job) => job.expired).slug);
    assert.equal(closed.isError, true);
    assert.match(closed.error, /has closed/);
    forgiveFailedRequests(page);
    await save(best.slug);
    assert.deepEqual(await marked(), [best.slug]);
    await callAndFollow(page, "open_page", { path: best.path });
    assert.deepEqual(await marked(), [best.slug]);
    assert.match((await callTool(page, "current_page")).markdown, /Saved to your list/);
  });
}

export function withItsOwnTools(open) {
  test("its tools have titles, and their results fit their schemas", async (t) => {
    const page = await open(t, "/contact");
    const fit = await fittingCalls(page);
    await fit(callTool, "contact_us", { name: "Sample", email: "a@mail.example", message: "Hi" });
    await fit(callTool, "current_page");
    await fit(callTool, "search_form", { q: "rust" });
    await fit(callTool, "read_page", { path: "/saved" });
    const [{ path }] = (await fit(callTool, "list_jobs")).items;
    await fit(callAndFollow, "open_page", { path });
    await fit(callTool, "current_job");
    await fit(allow, "save_job", { slug: path.split("/").pop() });
    const titles = (await listToolsWithTitles(page)).map(({ title }) => title);
    assert.ok(titles.includes("Save job") && titles.includes("Search site"), String(titles));
    await fit(callAndFollow, "browse_jobs", { type: "skill", slug: "rust" });
  });

  test("save_job is offered wherever jobs are shown, within 1,400 tokens", async (t) => {
    for (const path of ["/", "/jobs", "/jobs/skill/rust", "/search?q=rust", best.path]) {
      const page = await open(t, path);
      await waitForTool(page, "search_form");
      const tools = await listToolsWithTitles(page);
      const tokens = encode(JSON.stringify(tools)).length;
      t.diagnostic(`${path}: ${tools.length} tools, ${tokens} tokens`);
      assert.ok(
        tools.some(({ name }) => name === "save_job"),
        path,
      );
      assert.ok(tokens <= 1400, `${tokens} tokens on ${path}`);
    }
  });
}

export function withoutConfiguration(open) {
  test("the definitions take at most 1,200 tokens", async (t) => {
    for (const [path, last] of [
      ["/", "search_form"],
      [best.path, "current_job"],
    ]) {
      const page = await open(t, path);
      await waitForTool(page, last);
      const tools = await listToolsWithTitles(page);
      const tokens = encode(JSON.stringify(tools)).length;
      t.diagnostic(`${path}: ${tools.length} tools, ${tokens} tokens`);
      assert.ok(tools.some(({ name }) => name === "list_jobs"));
      assert.ok(tokens <= 1200, `${tokens} tokens on ${path}`);
    }
  });

  test("a default search or list takes at most 1,500 characters", async (t) => {
    const page = await open(t, "/");
    for (const [name, input] of [
      ["search_site", { query: "engineer" }],
      ["search_site", { query: "salary" }],
      ["list_jobs", {}],
      ["list_jobs", { sort: "salary" }],
      ["list_articles", {}],
    ]) {
      const result = await callTool(page, name, input);
      assert.ok(
        result.items.length > 0 && JSON.stringify(result).length <= 1500,
        `${name}: ${JSON.stringify(result)}`,
      );
    }
  });

  test("a wrong call gets a value that names the argument and what is allowed", async (t) => {
    const page = await open(t, "/");
    assertFailure(
      await callTool(page, "list_jobs", { limit: "five" }),
      "invalid_argument",
      /limit.*(integer|number)/,
    );
    assertFailure(
      await callTool(page, "list_jobs", { sort: "wage" }),
      "invalid_argument",
      /sort.*salary/,
    );
    assertFailure(await callTool(page, "list_jobs", { pay: 1 }), "invalid_argument", /pay/);
    assertFailure(await callTool(page, "read_page", { path: "/nowhere" }), "not_found", /nowhere/);
    forgiveFailedRequests(page);
  });
}

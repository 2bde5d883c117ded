// Seeded random changes to a site, its settings and its server, for every back end. After each, the
// answers must equal those of a first crawl.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { EVERY_JOB, EVERY_PAGE, indexAnswers, nameOf, pageAnswers } from "./answers.mjs";
import { startChangingOrigin } from "./changing-origin.mjs";
import { CHANGES, ChangingSite } from "./changing-site.mjs";
import { Deployment, FOR_PUSHES } from "./deployment.mjs";
import { dice } from "./dice.mjs";
import { post } from "./query-cases.mjs";

/** `CHANGE_SEEDS="7 8"` runs other cases. An odd seed's site has a sitemap, an even one's has none. */
export const SEEDS = (process.env.CHANGE_SEEDS ?? "1 2").trim().split(/\s+/).map(Number);
const MOST_CHANGES_AT_ONCE = 3;
const EXCLUDABLE = ["/jobs/west/", "/guides/"];
/** No crawl makes fewer: robots.txt, the sitemap, a sweep of five, and the home page. */
const FEWEST_REQUESTS_OF_A_CRAWL = 8;
/** An origin this slow, in ms, gives a crawl the time to save a part of its work. */
const SLOW_ANSWER = 120;
const PUSH_PATIENCE = 30_000;

/**
 * Each does something to a `Case`, and resolves once the server must have caught up. One that gives
 * `LATER` has no such moment to wait for, since nothing announces the end of a push.
 */
const LATER = Symbol("the answers follow later");
const STEPS = {
  async push(run) {
    await run.push(run.changeSite());
    return LATER;
  },

  async "push each change by itself"(run) {
    await run.push(run.changeSite());
    await run.push(run.changeSite());
    return LATER;
  },

  async "push during a crawl"(run) {
    const isUnderWay = run.untilMidCrawl();
    const asked = Date.now();
    await run.server.refresh();
    await isUnderWay;
    await run.push(run.changeSite());
    await run.server.untilCrawledSince(asked);
    return LATER;
  },

  async "read a changed page"(run) {
    const path = run.site.editOne((path) => !run.isExcluded(path));
    run.note(`edit ${path}`);
    run.origin.publish();
    await post(run.server.url, "read_page", { path });
    return LATER;
  },

  async crawl(run) {
    run.changeSite();
    await run.crawl();
  },

  async "crawl after a page is orphaned"(run) {
    // Orphan no page that was pushed: the index keeps such a page though no link leads to it.
    run.note(`orphan ${run.site.orphan((path) => !run.pushed.has(path))}`);
    run.origin.publish();
    await run.crawl();
  },

  async "run `sitetools index`"(run) {
    await run.server.stop();
    run.changeSite();
    await run.server.index();
    await run.start();
  },

  async restart(run) {
    await run.server.stop(run.choose("by", ["SIGTERM", "SIGKILL"]));
    await run.start();
  },

  async "kill during a crawl"(run) {
    run.changeSite();
    const isUnderWay = run.untilMidCrawl();
    await run.server.refresh();
    await isUnderWay;
    await run.server.stop("SIGKILL");
    // Change the site again, so that what the crawl resumes from may be out of date.
    run.changeSite();
    await run.startAfterKill();
    await run.crawl();
  },

  async "kill during a push"(run) {
    const paths = run.changeSite();
    // Add the home page, so that there is a request even if all else is excluded.
    const isUnderWay = run.origin.untilRequests(1);
    await run.push([...paths, "/"]);
    await isUnderWay;
    // Put some calls before the kill, so that it falls at different stages of the push.
    const calls = run.choose("calls first", [0, 2, 5, 10, 20]);
    for (let number = 0; number < calls; number++) await post(run.server.url, ...EVERY_JOB);
    await run.server.stop("SIGKILL");
    await run.startAfterKill();
    await run.push(paths);
    return LATER;
  },

  async "exclude a section, or cease to"(run) {
    const section = run.choose("section", EXCLUDABLE);
    const isLifted = run.excluded.delete(section);
    if (!isLifted) run.excluded.add(section);
    const changed = Date.now();
    await run.reconfigure({ "site.exclude": [...run.excluded].map((prefix) => `${prefix}**`) });
    // The store lacks what was excluded, so the server has to crawl, and without being asked.
    if (isLifted) await run.server.untilCrawledSince(changed);
  },

  async "drop a part of each page, or cease to"(run) {
    const isDropped = run.server.settings["content.drop"] !== undefined;
    await run.reconfigure({ "content.drop": isDropped ? undefined : [".details"] });
  },
};
/** Every case takes each step, and these a second time. */
const REPEATED = ["push", "exclude a section, or cease to", "exclude a section, or cease to"];

class Case {
  history = [];
  excluded = new Set();
  pushed = new Set();
  #kinds = [];

  constructor(dice, site, origin, { settings, isRanked }) {
    Object.assign(this, { dice, site, origin, isRanked });
    this.server = new Deployment(origin.url, { ...FOR_PUSHES, ...settings });
  }

  note(detail) {
    this.history.push(`  ${detail}`);
  }

  choose(what, choices) {
    const choice = this.dice.pick(choices);
    this.note(`${what}: ${choice}`);
    return choice;
  }

  isExcluded(path) {
    return [...this.excluded].some((prefix) => path.startsWith(prefix));
  }

  /** Gives the paths that changed. */
  changeSite() {
    for (let left = this.dice.between(1, MOST_CHANGES_AT_ONCE); left > 0; left--) {
      // Deal the kinds from a deck, so that a short case has them all.
      if (this.#kinds.length === 0) this.#kinds = this.dice.shuffled(CHANGES);
      this.note(this.site.change(this.#kinds.pop()));
    }
    return this.origin.publish();
  }

  async push(paths) {
    for (const path of paths) this.pushed.add(path);
    await this.server.refresh(paths);
  }

  async crawl() {
    const asked = Date.now();
    await this.server.refresh();
    await this.server.untilCrawledSince(asked);
  }

  untilMidCrawl() {
    const request = this.dice.between(2, FEWEST_REQUESTS_OF_A_CRAWL);
    this.note(`at request ${request}`);
    return this.origin.untilRequests(request, SLOW_ANSWER);
  }

  async start() {
    await this.server.start();
    await this.server.untilReady();
  }

  async startAfterKill() {
    await this.server.start();
    assert.equal((await this.server.status()).ready, true, "the index is in service at once");
  }

  async reconfigure(settings) {
    this.server.configure(settings);
    const signal = this.choose("by", ["SIGHUP", "SIGHUP", "SIGTERM", "SIGKILL"]);
    if (signal === "SIGHUP") return this.server.reload();
    await this.server.stop(signal);
    await this.start();
  }

  /** The answers after a crawl into an empty state, with the embedded back end. */
  async #freshAnswers(paths) {
    const settings = Object.entries(this.server.settings);
    const embedded = Object.fromEntries(settings.filter(([key]) => !key.startsWith("index.")));
    const fresh = new Deployment(this.origin.url, embedded);
    try {
      await fresh.start();
      await fresh.untilReady();
      return [await indexAnswers(fresh.url, this), await pageAnswers(fresh.url, paths)];
    } finally {
      await fresh.remove();
    }
  }

  /** Holds the fresh crawl to the site itself, so that two wrong indexes cannot agree and pass. */
  #assertSound(answers) {
    const found = answers[nameOf(EVERY_PAGE)].items.map(({ path }) => path.split("#")[0]);
    const missing = this.site
      .originals()
      .filter((path) => !this.isExcluded(path) && !found.includes(path));
    const withheld = this.site.withheld();
    const leaked = found.filter((path) => this.isExcluded(path) || withheld.includes(path));
    assert.deepEqual({ missing, leaked }, { missing: [], leaked: [] });
    assert.ok(answers[nameOf(EVERY_JOB)].total > 0, "the site has jobs");
  }

  async assertAsFresh(mayLag) {
    const paths = [...this.site.responses().keys()];
    const [ofIndex, ofPages] = await this.#freshAnswers(paths);
    this.#assertSound(ofIndex);
    // Compare the index first, since reading a page would mend it.
    await this.#assertAnswers(() => indexAnswers(this.server.url, this), ofIndex, mayLag);
    await this.#assertAnswers(() => pageAnswers(this.server.url, paths), ofPages, mayLag);
  }

  async #assertAnswers(ask, expected, mayLag) {
    let actual = await ask();
    const deadline = Date.now() + (mayLag ? PUSH_PATIENCE : 0);
    while (!isDeepStrictEqual(actual, expected) && Date.now() < deadline) actual = await ask();
    for (const name of Object.keys(expected)) {
      assert.deepEqual({ [name]: actual[name] }, { [name]: expected[name] });
    }
  }
}

/**
 * Runs the case of this `seed`. `settings` choose the back end. With `isRanked: false`, the order of
 * relevance is not compared.
 */
export async function runChangeCase(seed, { settings = {}, isRanked = true } = {}) {
  const source = dice(seed);
  const site = new ChangingSite(source);
  const origin = await startChangingOrigin(site, { hasSitemap: seed % 2 === 1 });
  const run = new Case(source, site, origin, { settings, isRanked });
  try {
    await run.start();
    for (const name of source.shuffled([...Object.keys(STEPS), ...REPEATED])) {
      run.history.push(name);
      const outcome = await STEPS[name](run);
      await run.assertAsFresh(outcome === LATER);
    }
  } catch (error) {
    const steps = run.history.join("\n");
    const report = `CHANGE_SEEDS=${seed} fails after:\n${steps}\n\n${error.message}`;
    throw new Error(`${report}\n\nsitetools printed:\n${run.server.output}`, { cause: error });
  } finally {
    await run.server.remove();
    origin.stop();
  }
}

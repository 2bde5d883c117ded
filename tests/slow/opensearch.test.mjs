// Indexers and their replicas on a real OpenSearch. Run by scripts/opensearch.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { isDeepStrictEqual, promisify } from "node:util";
import { runChangeCase, SEEDS } from "../browser/support/change-cases.mjs";
import { Deployment, FOR_PUSHES } from "../browser/support/deployment.mjs";
import * as filterCases from "../browser/support/filter-cases.mjs";
import { assertAnswer, post, queryCases } from "../browser/support/query-cases.mjs";
import { randomSearch, config as withSynonyms } from "../browser/support/random-search.mjs";
import * as searchCases from "../browser/support/search-cases.mjs";
import { binary, html, startSitetools, until } from "../browser/support/server.mjs";
import { OPEN_ON_DECK, tracker } from "../browser/support/tracker.mjs";
import { startEmbeddings } from "./support/embeddings.mjs";
import { send, startFailingGateway, startGateway } from "./support/gateway.mjs";
import { listedJobs, startJobBoard } from "./support/job-board.mjs";
import { startKnnGateway } from "./support/knn.mjs";
import { startOpenSearch } from "./support/opensearch.mjs";

const { files, cases } = queryCases();
const JOBS = { "/jobs/1": "Baker", "/jobs/2": "Cooper", "/jobs/3": "Dyer", "/jobs/4": "Farrier" };
let cluster, scratch, replicas;

async function writeSite(name, pages) {
  for (const [path, content] of Object.entries(pages)) {
    await mkdir(dirname(join(scratch, name, path)), { recursive: true });
    await writeFile(join(scratch, name, path), content);
  }
}

const configFor = (name, url = cluster.url) => `[index]\nurl = "${url}"\nname = "${name}"\n`;
const serve = (name) => startSitetools({ site: join(scratch, name), config: configFor(name) });

async function index(name, url) {
  await writeFile(join(scratch, "sitetools.toml"), configFor(name, url));
  const { stdout } = await promisify(execFile)(binary, ["index", name, "--json"], { cwd: scratch });
  return JSON.parse(stdout);
}

const indices = async (name) =>
  Object.keys(await (await fetch(`${cluster.url}/${name}-*/_alias`)).json());

const inService = async (name) =>
  Object.keys(await (await fetch(`${cluster.url}/${name}/_alias`)).json());

/** A server with a state folder of its own, until the test ends. By default it is a replica. */
async function deploy(t, board, name, settings = {}) {
  const onCluster = { ...FOR_PUSHES, "index.url": cluster.url, "index.name": name };
  const server = new Deployment(board.url, { ...onCluster, ...settings });
  t.after(() => server.remove());
  await server.start();
  await server.untilReady();
  return server;
}

const INDEXER = { "index.read_only": false };

function untilListed(server, jobs) {
  const areListed = async () => isDeepStrictEqual(await listedJobs(server), jobs);
  return server.until(areListed, `the list to be ${JSON.stringify(jobs)}`);
}

before(async () => {
  [cluster, scratch] = await Promise.all([
    startOpenSearch(),
    mkdtemp(join(tmpdir(), "sitetools-")),
  ]);
  await writeSite("shop", files);
  await index("shop");
  replicas = await Promise.all([serve("shop"), serve("shop")]);
});
after(async () => {
  await Promise.all([...(replicas ?? []), cluster].map((server) => server?.stop()));
  await rm(scratch, { recursive: true, force: true });
});

/** A server that indexes these files into the cluster, until the test ends. */
async function indexAndServe(t, name, { files, config }) {
  await writeSite(name, files);
  const server = await startSitetools({
    site: join(scratch, name),
    config: `${config}\n${configFor(name)}read_only = false`,
  });
  t.after(server.stop);
  return server;
}

for (const [name, shared] of Object.entries({ filters: filterCases, searches: searchCases })) {
  test(`the ${name} give what they give on the embedded index`, async (t) => {
    const { url } = await indexAndServe(t, name, shared);
    const results = [];
    for (const [tool, call] of shared.calls) results.push(await post(url, tool, call));
    await shared.checkEach(t, results);
  });
}

test("random searches give the embedded index's answers", async (t) => {
  const { files, calls } = randomSearch(Number(process.env.SEED ?? 1));
  const onCluster = await indexAndServe(t, "random", { files, config: withSynonyms });
  const embedded = await startSitetools({ files, config: withSynonyms });
  t.after(embedded.stop);
  for (const call of calls) {
    const answers = [onCluster, embedded].map(({ url }) => post(url, "search_site", call));
    const [actual, expected] = await Promise.all(answers);
    assert.deepEqual({ call, ...actual }, { call, ...expected });
  }
});

test("both replicas give the lists and groups that the embedded index is held to", async () => {
  for (const [number, entry] of cases.entries()) {
    assertAnswer(entry, await post(replicas[number % 2].url, entry.tool, entry.call));
  }
});

test("the longest arrays stay within the limit on clauses", async () => {
  const values = (real, count) => [real, ...Array.from({ length: count - 1 }, (_, n) => `v${n}`)];
  const onVariants = { query: "green", max_price: 2000, in_stock: true, on_sale: false };
  const onJobs = { remote: true, min_salary: 0, posted_after: "2025-01-01" };
  for (const [tool, others, filterOf] of [
    ["list_jobs", onJobs, (count) => ({ location: values("Europe", count) })],
    ["list_products", onVariants, (count) => ({ options: { color: values("Green", count) } })],
  ]) {
    const one = await post(replicas[0].url, tool, { ...others, ...filterOf(1) });
    const most = await post(replicas[0].url, tool, { ...others, ...filterOf(50) });
    assert.ok(one.total > 0, JSON.stringify(one));
    assert.deepEqual([most.items, most.skipped], [one.items, one.skipped]);
  }
});

test("search, typos and reading work", async () => {
  const [{ url }] = replicas;
  assert.equal((await post(url, "search_site", { query: "invented products" })).items[0].path, "/");
  assert.equal((await post(url, "search_site", { query: "walurs" })).searched, "walrus");
  assert.equal((await post(url, "read_page", { path: "/jobs/1" })).item.title, "Entry 1");
});

test("a replica gets a learned collection, and a field that is learned later", async (t) => {
  await writeSite("tracker", tracker());
  await index("tracker");
  const replica = await serve("tracker");
  t.after(replica.stop);
  const list = (call) => post(replica.url, "list_tickets", call);
  const { items } = await list(OPEN_ON_DECK.call);
  assert.deepEqual(
    items.map((item) => item.title),
    OPEN_ON_DECK.titles,
  );

  await writeSite("tracker", tracker({ hasCost: true }));
  await index("tracker");
  await until(async () => (await list({ max_cost: 30 })).total === 3, "the new filter");
  const read = await post(replica.url, "read_page", { path: "/tickets/4.html" });
  assert.equal(read.item.cost, 40);
});

/**
 * Adds a page to the shop three times while both replicas are searched, and fails on a wrong answer.
 * `reindex` runs after each.
 */
async function addPagesUnderLoad(prefix, reindex) {
  const totalAt = async ({ url }) => {
    const result = await post(url, "search_site", { query: "entry" });
    assert.equal(result.items?.length, 5, JSON.stringify(result));
    return result.total;
  };
  const first = await totalAt(replicas[0]);
  const seen = new Set();
  let isLoading = true;
  const load = replicas.map(async (replica) => {
    while (isLoading) seen.add(await totalAt(replica));
  });
  const addPages = async () => {
    for (const round of [1, 2, 3]) {
      const page = html("Entry", `<p>A new entry, ${prefix} ${round}.</p>`);
      await writeSite("shop", { [`${prefix}-${round}.html`]: page });
      await reindex();
      const isCurrent = async () =>
        (await Promise.all(replicas.map(totalAt))).every((total) => total === first + round);
      await until(isCurrent, "the replicas to follow");
    }
  };
  await Promise.all([
    ...load,
    addPages().finally(() => {
      isLoading = false;
    }),
  ]);
  assert.ok(
    seen.size >= 3 && [...seen].every((total) => total >= first && total <= first + 3),
    [...seen].join(),
  );
}

test("changes go into the index in service, with no failed or half-empty answer", async () => {
  const before = await indices("shop");
  await addPagesUnderLoad("amended", () => index("shop"));
  assert.deepEqual(await indices("shop"), before);
});

test("a job that has lost its store fills a new index, and the replicas switch to it", async () => {
  await addPagesUnderLoad("anew", async () => {
    const before = await inService("shop");
    await rm(join(scratch, ".sitetools"), { recursive: true });
    await index("shop");
    assert.notDeepEqual(await inService("shop"), before);
  });
  assert.equal(
    (await indices("shop")).length,
    2,
    "only the index in service and the one before it stay",
  );
});

test("a replica refuses a push, and shows one that went to the indexer", async (t) => {
  const board = await startJobBoard(JOBS);
  t.after(board.stop);
  const indexer = await deploy(t, board, "pushed", INDEXER);
  const replica = await deploy(t, board, "pushed");
  const before = await indices("pushed");
  Object.assign(board.jobs, { "/jobs/1": "Brewer", "/jobs/5": "Glazier" });
  delete board.jobs["/jobs/2"];
  const paths = ["/jobs/1", "/jobs/2", "/jobs/5"];

  const refused = await replica.askToRefresh(paths);
  assert.equal(refused.status, 409);
  assert.match((await refused.json()).error, /replica/);
  assert.deepEqual(await listedJobs(replica), JOBS);

  await indexer.refresh(paths);
  await untilListed(replica, board.jobs);
  assert.deepEqual(await indices("pushed"), before);
});

test("a word that has left the site is no longer offered for a typo", async (t) => {
  // Have enough other jobs that the cluster does not merge the deleted one away.
  const others = Array.from({ length: 40 }, (_, number) => [`/jobs/${number}`, `Clerk ${number}`]);
  const board = await startJobBoard({
    ...Object.fromEntries(others),
    "/jobs/gone": "Zanzibar guide",
    "/jobs/kept": "Zanzibor guide",
  });
  t.after(board.stop);
  const indexer = await deploy(t, board, "respelled", INDEXER);
  delete board.jobs["/jobs/gone"];
  await indexer.refresh(["/jobs/gone"]);
  await untilListed(indexer, board.jobs);
  const { searched, total } = await post(indexer.url, "search_site", { query: "zanzibarr" });
  assert.deepEqual({ searched, total }, { searched: "zanzibor", total: 1 });
});

for (const seed of SEEDS) {
  test(`after each random change, the answers are those of a fresh crawl (seed ${seed})`, () => {
    const settings = { ...INDEXER, "index.url": cluster.url, "index.name": `changes-${seed}` };
    // Leave out the order of relevance: the cluster's scores count deleted documents until a merge.
    return runChangeCase(seed, { settings, isRanked: false });
  });
}

/** The writes of one change, in their order. */
const WRITES = ["_bulk", "_refresh", "_mapping"];
const OUTAGES = WRITES.flatMap((endpoint) => [
  { endpoint, isCarriedOut: false, moment: `before ${endpoint}` },
  { endpoint, isCarriedOut: true, moment: `after ${endpoint}` },
]);

/** Pushes a change, an addition and a deletion, and has the cluster fail in the middle of them. */
async function failDuringPush(t, name, outage) {
  const board = await startJobBoard(JOBS);
  t.after(board.stop);
  const gateway = await startFailingGateway(cluster);
  t.after(gateway.stop);
  const indexer = await deploy(t, board, name, { ...INDEXER, "index.url": gateway.url });
  const replica = await deploy(t, board, name);
  Object.assign(board.jobs, { "/jobs/1": "Brewer", "/jobs/5": "Glazier" });
  delete board.jobs["/jobs/2"];

  gateway.failFrom(outage.endpoint, outage);
  await indexer.refresh(["/jobs/1", "/jobs/2", "/jobs/5"]);
  await indexer.until(() => indexer.output.includes("an invented outage"), "the push to fail");
  const listed = await listedJobs(replica);
  assert.ok(
    isDeepStrictEqual(listed, JOBS) || isDeepStrictEqual(listed, board.jobs),
    `the change shows whole or not at all: ${JSON.stringify(listed)}`,
  );
  return { board, gateway, indexer, replica };
}

for (const [number, outage] of OUTAGES.entries()) {
  test(`when the cluster fails ${outage.moment}, the indexer catches up unasked`, async (t) => {
    const { board, gateway, indexer, replica } = await failDuringPush(t, `out-${number}`, outage);
    const recovered = Date.now();
    gateway.recover();
    await untilListed(replica, board.jobs);
    await indexer.untilCrawledSince(recovered);
    assert.equal((await indexer.status()).problem, undefined);
    assert.deepEqual(await listedJobs(indexer), board.jobs);
  });

  test(`a change that failed ${outage.moment} and is taken back leaves no trace`, async (t) => {
    const { board, gateway, indexer, replica } = await failDuringPush(t, `back-${number}`, outage);
    await indexer.stop("SIGKILL");
    board.jobs = JOBS;
    gateway.recover();
    await indexer.index();
    // Bring to light any write that the cluster has taken and not yet shown.
    await send(cluster, { method: "POST", url: `/back-${number}/_refresh` });
    await untilListed(replica, JOBS);
  });
}

test("a replica finds a word that more pages have than its summary counts", async (t) => {
  const board = await startJobBoard(JOBS);
  t.after(board.stop);
  const gateway = await startFailingGateway(cluster);
  t.after(gateway.stop);
  const indexer = await deploy(t, board, "grown", { ...INDEXER, "index.url": gateway.url });
  const replica = await deploy(t, board, "grown");
  const added = { "/jobs/5": "Glazier", "/jobs/6": "Hatter", "/jobs/7": "Joiner" };
  Object.assign(board.jobs, added);

  // Keep the new summary from the cluster, so that the replica lags for as long as we look.
  gateway.failFrom("_mapping", { isCarriedOut: false });
  await indexer.refresh(Object.keys(added));
  await untilListed(replica, board.jobs);
  const found = await post(replica.url, "search_site", { query: "vacancy" });
  assert.equal(found.total, 7, JSON.stringify(found));
});

test("an index of format 1 answers while the site is down, and is then migrated", async (t) => {
  const sample = JSON.parse(await readFile(new URL("stored/format-1.json", import.meta.url)));
  for (const write of sample.writes) {
    const [status, answer] = await send(cluster, write);
    assert.ok(status === 200 && !answer.errors, JSON.stringify(answer));
  }
  const released = await inService(sample.alias);
  const board = await startJobBoard(sample.jobs);
  t.after(board.stop);
  board.isDown = true;
  const replica = await deploy(t, board, sample.alias);
  const indexer = await deploy(t, board, sample.alias, INDEXER);
  const assertAnswersAsReleased = async () => {
    for (const { url } of [replica, indexer]) {
      for (const { tool, call, answer } of sample.calls) {
        assert.deepEqual(await post(url, tool, call), answer);
      }
    }
  };
  await assertAnswersAsReleased();
  await indexer.until(async () => (await indexer.status()).problem, "the crawl to fail");
  await assertAnswersAsReleased();
  assert.deepEqual(await inService(sample.alias), released);

  board.isDown = false;
  await indexer.until(async () => !(await indexer.status()).problem, "a good crawl");
  const migrated = await inService(sample.alias);
  assert.notDeepEqual(migrated, released);
  await assertAnswersAsReleased();

  board.jobs["/jobs/1"] = "Otter warden";
  await indexer.refresh(["/jobs/1"]);
  await untilListed(replica, board.jobs);
  assert.deepEqual(await inService(sample.alias), migrated, "it now takes changes in place");
});

test("paging and groups go past the result window", async (t) => {
  const product = (number) => ({
    "@type": "Product",
    name: `P${number}`,
    brand: `B${number}`,
    offers: { price: number + 1, priceCurrency: "EUR" },
  });
  const listing = (page) => {
    const itemListElement = Array.from({ length: 1000 }, (_, number) =>
      product(page * 1000 + number),
    );
    return html(
      `Page ${page}`,
      "<p>Products.</p>",
      `<script type="application/ld+json">${JSON.stringify({ "@type": "ItemList", itemListElement })}</script>`,
    );
  };
  await writeSite(
    "large",
    Object.fromEntries(Array.from({ length: 11 }, (_, page) => [`${page}.html`, listing(page)])),
  );
  await index("large");
  const server = await serve("large");
  t.after(server.stop);
  for (const offset of [9998, 10_500, 10_999, 11_000, 50_000]) {
    const { total, items } = await post(server.url, "list_products", {
      sort: "price_asc",
      offset,
      limit: 3,
    });
    const prices = [1, 2, 3].map((step) => offset + step).filter((price) => price <= 11_000);
    assert.deepEqual([total, items.map((item) => item.price)], [11_000, prices]);
  }
  assert.equal((await post(server.url, "list_products", { group_by: "brand" })).total, 11_000);
});

test("credentials are sent, 429s are tried again, and a refused document fails the job", async (t) => {
  const faults = [];
  const gateway = await startGateway(async (request) => {
    if (request.headers.authorization !== `Basic ${btoa("indexer:p@ss")}`) return [401, {}];
    const fault = request.url.includes("/_bulk") ? faults.shift() : undefined;
    if (!fault) return send(cluster, request);
    if (fault.whole) return [fault.whole, {}];
    // The first document is held back, and answered for.
    const body = request.body.split("\n").slice(2).join("\n");
    const { method, url } = request;
    const [status, result] = body
      ? await send(cluster, { method, url, body })
      : [200, { items: [] }];
    result.items.unshift({ index: { status: fault.first, error: { reason: "held back" } } });
    return [status, result];
  });
  t.after(gateway.stop);
  const signedIn = gateway.url.replace("//", "//indexer:p%40ss@");
  await writeSite("blog", {
    "a.html": html("A", "<p>One.</p>"),
    "b.html": html("B", "<p>Two.</p>"),
  });

  const refused = await index("blog", signedIn.replace("p%40ss", "wrong")).catch((error) => error);
  assert.match(refused.stderr, /401.*index\.password/);
  assert.doesNotMatch(refused.stderr, /wrong/);

  faults.push({ whole: 429 }, { whole: 413 }, { first: 429 });
  assert.equal((await index("blog", signedIn)).pages, 2);
  assert.deepEqual(faults, []);

  const whole = await indices("blog");
  faults.push({ first: 400 });
  await writeSite("blog", { "c.html": html("C", "<p>Three.</p>") });
  await assert.rejects(index("blog", signedIn), /refused a document with 400: held back/);
  assert.deepEqual(await indices("blog"), whole);
  assert.equal((await index("blog", signedIn)).pages, 3, "the next job sends it again");
});

/** An invented model, to which the words of each pattern mean the same. */
const TRADES = [/baker|bread/i, /cooper|barrel/i, /dyer|indigo/i, /farrier|hoof/i, /potter|clay/i];

async function startTrades(t, padding = () => []) {
  const embeddings = await startEmbeddings((text) => {
    const trades = TRADES.map((trade) => Number(trade.test(text)));
    // Put a page that names no trade apart from a query that names none.
    const rest = text.includes("\n") ? [0.1, 0] : [0, 0.1];
    return [...trades, ...rest, ...padding()];
  });
  t.after(embeddings.stop);
  return embeddings;
}

async function foundPaths(server, query) {
  const { items } = await post(server.url, "search_site", { query });
  return items.map((item) => item.path).filter((path) => path.startsWith("/jobs/"));
}

function untilFound(server, query, paths) {
  const areFound = async () => isDeepStrictEqual(await foundPaths(server, query), paths);
  return server.until(areFound, `${query} to find ${paths}`);
}

test("a replica searches through k-NN, after pushes and a change of model", async (t) => {
  let padding = [];
  const embeddings = await startTrades(t, () => padding);
  const board = await startJobBoard(JOBS);
  const gateway = await startKnnGateway(cluster);
  t.after(board.stop);
  t.after(gateway.stop);
  const settings = { ...embeddings.settings, "index.url": gateway.url };
  const indexer = await deploy(t, board, "near", { ...settings, ...INDEXER });
  const replica = await deploy(t, board, "near", settings);
  const isEmbedded = async () => (await replica.status()).meaning.ready;
  const countVectors = async () => (await send(cluster, { url: "/near-vectors/_count" }))[1].count;
  await replica.until(isEmbedded, "the vectors");
  assert.deepEqual(await foundPaths(replica, "bread"), ["/jobs/1"]);
  assert.deepEqual(await foundPaths(replica, "zeppelin"), []);
  const vectors = await countVectors();

  board.jobs["/jobs/1"] = "Potter";
  delete board.jobs["/jobs/2"];
  await indexer.refresh(["/jobs/1", "/jobs/2"]);
  await untilFound(replica, "clay", ["/jobs/1"]);
  await replica.until(isEmbedded, "the vectors");
  assert.deepEqual(await foundPaths(replica, "bread"), []);
  assert.deepEqual(await foundPaths(replica, "barrel"), []);
  assert.equal(await countVectors(), vectors - 1);

  // An index of vectors that is lost is filled again from the state folder.
  await send(cluster, { method: "DELETE", url: "/near-vectors" });
  embeddings.requests.length = 0;
  assert.equal((await indexer.index()).meaning.ready, true);
  assert.equal(await countVectors(), vectors - 1);
  assert.ok(embeddings.requests.every((request) => !request.body.includes("Potter")));

  padding = [0, 0, 0];
  assert.equal((await indexer.index()).meaning.ready, true);
  await untilFound(replica, "indigo", ["/jobs/3"]);
});

test("a cluster without k-NN is named as the cause, and words answer", async (t) => {
  const embeddings = await startTrades(t);
  const board = await startJobBoard(JOBS);
  t.after(board.stop);
  const server = await deploy(t, board, "plain", { ...embeddings.settings, ...INDEXER });
  await server.until(() => server.output.includes("needs its k-NN plugin"), "the warning");
  assert.doesNotMatch((await server.status()).meaning.problem, /127\.0\.0\.1/);
  assert.deepEqual(await foundPaths(server, "baker"), ["/jobs/1"]);
  assert.ok(embeddings.requests.every((request) => !request.body.includes("Baker")));
});

// Keep this last: it stops the cluster.
test("with OpenSearch stopped, pages are served and the tools say why they cannot answer", async (t) => {
  await cluster.stop();
  const late = await startSitetools({
    site: join(scratch, "shop"),
    config: configFor("shop"),
    ready: false,
  });
  t.after(late.stop);
  for (const { url } of [...replicas, late]) {
    assert.match(await (await fetch(`${url}/jobs/1.html`)).text(), /runtime\.js.*Entry 1/s);
    assert.equal((await fetch(`${url}/_sitetools/tools.json?page=/jobs/1.html`)).status, 200);
    const result = await post(url, "list_jobs", {});
    assert.ok(
      result.isError && /index.*cannot be reached/.test(result.error),
      JSON.stringify(result),
    );
  }
});

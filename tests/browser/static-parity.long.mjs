// A build must answer as the server does. The sites are invented.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  html,
  inBrowser,
  launchChromium,
  listTools,
  startSitetools,
  waitForTool,
} from "./support/index.mjs";
import { assertAnswer, post, queryCases } from "./support/query-cases.mjs";
import { randomSearch, config as withSynonyms } from "./support/random-search.mjs";
import { schemasOf } from "./support/schemas.mjs";
import { callTools, startBuilt } from "./support/static.mjs";

const basePath = "/sub/path/";

/**
 * Declares tests that get `compare(t, path, calls)`, which gives the results once both sides agree
 * on them and they fit the tools' schemas.
 */
function onBoth(name, files, config, declare) {
  const [built, served] = [{}, {}];
  before(async () => {
    Object.assign(built, await startBuilt({ files, config, basePath }));
    Object.assign(
      served,
      await startSitetools({
        files,
        basePath,
        config: `site.base_path = "${basePath}"\n${config}`,
      }),
    );
  });
  after(() => Promise.all([built.stop?.(), served.stop?.()]));
  inBrowser(name, launchChromium, built, (open) => {
    const serverUrl = () => served.url + basePath.slice(0, -1);
    async function compare(t, path, calls) {
      const page = await open(t, path);
      const tab = new URLSearchParams(
        await page.evaluate(() => ({
          page: location.pathname + location.search,
          lang: document.documentElement.lang,
        })),
      );
      const results = await callTools(page, calls);
      const assertFits = await schemasOf(built.url);
      const differences = [];
      for (const [position, [tool, input]] of calls.entries()) {
        assertFits(tool, results[position]);
        const [browser, server] = [
          results[position],
          await post(serverUrl(), `${tool}?${tab}`, input),
        ].map((result) => JSON.stringify(result));
        if (browser !== server)
          differences.push(
            `${tool} ${JSON.stringify(input)}\n  browser ${browser}\n  server  ${server}`,
          );
      }
      assert.ok(
        differences.length === 0,
        `${differences.length} of ${calls.length} differ:\n${differences.slice(0, 8).join("\n")}`,
      );
      return results;
    }
    declare(compare, open, serverUrl);
  });
}

const { files, cases } = queryCases({ seed: Number(process.env.SEED ?? 1), basePath });
onBoth("jobs and products", files, "", (compare) => {
  test("random filters, sorts, groups and pages give the right answer, and the server's bytes", async (t) => {
    const results = await compare(
      t,
      "/",
      cases.map(({ tool, call }) => [tool, call]),
    );
    for (const [position, entry] of cases.entries()) assertAnswer(entry, results[position]);
  });

  test("wrong options get the same messages, and unknown ones the same advice", async (t) => {
    const nine = Object.fromEntries([..."abcdefghi"].map((name) => [name, "x"]));
    const wrong = ["green", ["green"], { color: "" }, { color: [["a"]] }, { "": "a" }, nine];
    wrong.push({ color: [] }, { color: ["Red", ""] }, { color: Array(51).fill("Red") });
    const unknown = [{ color: ["Red", "gren"] }, { sise: "Small" }, { size: 42, color: null }];
    const calls = [...wrong, ...unknown].map((options) => ["list_products", { options }]);
    const results = await compare(t, "/", calls);
    for (const result of results.slice(0, wrong.length))
      assert.equal(result.code, "invalid_argument");
    const [color, name, size] = results.slice(wrong.length).map((result) => result.nearest);
    assert.equal(color["options.color"][0], "Green");
    assert.deepEqual(name.options, ["size", "color"]);
    assert.deepEqual(size["options.size"].toSorted(), ["Large", "Small"]);
  });

  test("wrong calls get the same messages, and near misses the same advice", async (t) => {
    const dates = [
      "soon",
      "2026-02-30",
      "20260102",
      "2026-1-2",
      "2026-01-02T10:00:00Z",
      " 2026-01-02 ",
      "",
    ];
    const wrong = [
      ...dates.map((posted_after) => ({ posted_after })),
      ...[0, 101, 1.5, -1.5, "five", [1], null].map((limit) => ({ limit })),
      ...["wage", "SALARY", 3].map((sort) => ({ sort })),
      ...["eur", "GBP", "euro"].map((currency) => ({ currency })),
      ...["Cobalt", "Borealys", "x".repeat(201), "__proto__"].map((company) => ({ company })),
      ...["", "?!", "walruses", "constructor", "heron lynx", "a ".repeat(101)].map((query) => ({
        query,
      })),
      ...[[], [""], ["C", " "], ["C", 5, null, ["C"], {}], ["x".repeat(201)], 5, {}].map(
        (skill) => ({ skill }),
      ),
      { company: ["Cobalt", "Borealis", "Frim 3"] },
      { posted_after: ["2026-01-02"] },
      { min_salary: 1e9 },
      { pay: 1 },
      { constructor: 1 },
      { skill: "Cobol" },
      { language: "de" },
      { group_by: "remote" },
      { offset: -1, remote: "yes", min_salary: "lots", limit: 0 },
    ];
    const others = [{}, { limit: 0 }, { query: " " }, { query: 5 }].map((input) => [
      "search_site",
      input,
    ]);
    const results = await compare(t, "/", [
      ...wrong.map((input) => ["list_jobs", input]),
      ...others,
      ["read_page", {}],
    ]);
    assert.ok(
      results.filter((result) => result.isError).length > 20 &&
        results.some((result) => result.nearest?.company),
    );
    assert.ok(results.some((result) => result.nearest?.currency?.includes("EUR")));
  });
});

const markup = (data) =>
  `<script type="application/ld+json">${JSON.stringify({ "@context": "https://schema.org", ...data })}</script>`;
const page = (language, title, body, head = "") =>
  html(title, `<main><h1>${title}</h1>${body}</main>`, head).replace(
    'lang="en"',
    `lang="${language}"`,
  );
const twins = (languages) =>
  languages
    .map((code) => `<link rel="alternate" hreflang="${code}" href="${basePath}${code}/job.html">`)
    .join("");
const job = (language, title, languages) =>
  page(
    language,
    title,
    `<p>${title}.</p>`,
    markup({ "@type": "JobPosting", title, description: title }) + twins(languages),
  );
const thing = (data) => page("en", data.name, `<p>About ${data.name}.</p>`, markup(data));
const chapter = (number) =>
  `<h2 id="part-${number}">Chapter ${number} – año</h2>${`<p id="p${number}">Otters were running along river ${number}, past the naïve 😀 lighthouse keepers. Nobody followed!</p>`.repeat(number % 4 === 0 ? 90 : 6)}<h3>Notes ${number}</h3><p>${"Filler words go here. ".repeat(number)}Keyword${number} and the evening university.</p>`;
const jobLanguages = ["en", "en-GB", "es"];
const mixed = {
  "index.html": page("en", "Home", "<p>Engineers write C++ and C# here.</p>"),
  "guide/index.html": page(
    "en",
    "Long guide",
    Array.from({ length: 9 }, (_, number) => chapter(number)).join(""),
  ),
  "zip.html": page(
    "en",
    "zip: pack files",
    '<p>Archives.</p><dl><dt id="zip.pack">zip.pack(level=9)<dd><p>Shrinks.</dl>',
  ),
  "café menu.html": page(
    "fr",
    "Menu du café",
    "<p>L’usine prépare des crêpes et des œufs à Málaga.</p>",
  ),
  "es/equipo.html": page("es", "Equipo", "<p>Los ingenieros de Málaga hacen programaciones.</p>"),
  "de/strasse.html": page("de", "Straße", "<p>Die Häuser und die Soft\u00adware.</p>"),
  "ja/index.html": page(
    "ja",
    "採用",
    `<p>${"会社の紹介です。".repeat(12)}私たちは東京でRustエンジニアを募集しています。${"どうぞ".repeat(70)}</p>`,
  ),
  "old.html": html("Moved", "", `<meta http-equiv="refresh" content="0; url=${basePath}guide/">`),
  "hidden.html": page(
    "en",
    "Hidden",
    "<p>Otters in secret.</p>",
    '<meta name="robots" content="noindex">',
  ),
  "admin/index.html": page("en", "Admin", "<p>Otters in private.</p>"),
  "en/job.html": job("en", "Lighthouse keeper", jobLanguages),
  "en-GB/job.html": job("en-GB", "Lighthouse keeper", jobLanguages),
  "es/job.html": job("es", "Farero", jobLanguages),
  "only.html": job("en", "Baker", []),
  "gone.html": thing({ "@type": "JobPosting", name: "Lamplighter", validThrough: "2021-01-01" }),
  "salad.html": thing({
    "@type": "Recipe",
    name: "Salad",
    recipeIngredient: ["2 tbsp olive oil", "3 tomatoes"],
  }),
  "wok.html": thing({
    "@type": "Recipe",
    name: "Wok",
    recipeIngredient: ["olives", "sesame oil"],
    totalTime: "PT9M",
  }),
  "early.html": thing({ "@type": "Event", name: "Early", startDate: "2099-05-01T09:00:00+02:00" }),
  "late.html": thing({ "@type": "Event", name: "Late", startDate: "2099-05-01T23:30:00-05:00" }),
  "shop.html": page(
    "en",
    "Shop",
    "<p>Two lamps.</p>",
    markup({
      "@type": "ItemList",
      itemListElement: ["Zinc lamp", "Brass lamp"].map((name) => ({
        "@type": "Product",
        name,
        offers: { price: 5 },
      })),
    }),
  ),
};
const config =
  'site.exclude = ["/admin/**"]\ntools.prefix = "my_"\ntools.override.list_events.when = ["/", "/*.html"]';

onBoth("several languages and long pages", mixed, config, (compare, open, serverUrl) => {
  test("searches give the same pages, order, anchors and excerpts", async (t) => {
    const queries =
      `otter|runs|running otters|the keepers|the|their lighthouse|keyword7|chapter 4|river 8 naive|notes|guide
      |evenings|universities|ligthouse|lighthose unicorn|baker otters|zzzz|c++|c#|c|"engineer": [write]|ingeniero|programación
      |malaga|MÁLAGA|usine|crepe|oeufs|strasse|haus|software|東京|rust エンジニア|私|京都|secret|private|!?|zip.pack|Zip.Pack()`.split(
        /\s*\|/,
      );
    const calls = queries.flatMap((query) => [
      { query },
      { query, language: "any", limit: 20 },
      { query, language: "ES-mx" },
    ]);
    const results = await compare(
      t,
      "/",
      [...calls, { query: "about", limit: 2, offset: 1 }].map((input) => ["my_search_site", input]),
    );
    assert.ok(results.filter(({ total }) => total > 0).length > 45);
    assert.ok(
      results.some(({ searched }) => searched) &&
        results.some(({ items }) => items[0]?.path.includes("#")),
    );
    assert.ok(results.some(({ items }) => items[0]?.excerpt === "zip.pack(level=9) Shrinks."));
    assert.ok(!/hidden|admin/.test(JSON.stringify(results)));
  });

  test("lists treat twins, phrases, times and items without a page alike", async (t) => {
    const calls = [
      ...[
        {},
        { language: "any" },
        { language: "es" },
        { language: "de" },
        { language: "any", query: "farero" },
      ].map((input) => ["jobs", input]),
      ...["olive oils", "oil", "tomato", "saffron", "?"].map((ingredient) => [
        "recipes",
        { ingredient },
      ]),
      ["recipes", { sort: "quickest" }],
      ["recipes", { max_minutes: 10, group_by: "ingredient" }],
      ...[
        "2099-05-01",
        "2099-05-02",
        "2099-05-01T07:00:00Z",
        "2099-05-01 09:01+0200",
        "2099-05-01T07:00",
      ].map((starts_after) => ["events", { starts_after, sort: "soonest" }]),
      ["products", {}],
      ["products", { max_price: 5, query: "brass" }],
    ].map(([name, input]) => [`my_list_${name}`, input]);
    for (const path of ["/", "/only.html"]) await compare(t, path, calls);
    await compare(t, "/es/job.html?ref=mail", [
      ["my_current_job", {}],
      ["my_list_jobs", {}],
    ]);
  });

  test("every part of a page and of its sections reads the same, at any spelling of its address", async (t) => {
    const addresses = `guide|guide/|guide/index.html|guide.html|guide/?utm_source=a|guide/?page=2|old.html|old|café menu|caf%c3%a9%20menu.html||gone.html|hidden.html|admin/|ADMIN|nowhere|guide/#part-4|guide/#p3|guide/#notes-2|guide/#part-44|guide.md#p3|guide/index.md|guide/index.html.md|guide.md?page=2|index.md|old.md|hidden.md|admin.md`;
    let reads = addresses.split("|").map((address) => ({ path: basePath + address }));
    reads.push(
      { path: "/outside" },
      ...["0", "12", "5-abcde"].map((offset) => ({ path: `${basePath}guide/`, offset })),
    );
    let rounds = 0;
    for (; reads.length > 0; rounds++) {
      const results = await compare(
        t,
        "/",
        reads.map((input) => ["my_read_page", input]),
      );
      reads = reads.flatMap(({ path }, at) =>
        results[at].next_offset ? [{ path, offset: results[at].next_offset }] : [],
      );
    }
    assert.ok(rounds > 4);
  });

  test("each page offers the tools that the server would", async (t) => {
    for (const path of ["/", "/guide/", "/admin/", "/only.html?ref=1", "/salad.html"]) {
      const manifest = await (
        await fetch(
          `${serverUrl()}/_sitetools/tools.json?page=${encodeURIComponent(basePath + path.slice(1))}`,
        )
      ).json();
      const describe = (tools) =>
        tools.map(({ name, description }) => `${name}: ${description}`).sort();
      const tab = await open(t, path);
      await waitForTool(tab, "my_search_site");
      assert.deepEqual(
        describe(await listTools(tab)),
        describe(manifest.tools.filter(({ run }) => run.kind !== "search_form")),
      );
    }
  });
});

const random = randomSearch(Number(process.env.SEED ?? 1));
onBoth("pages of random words", random.files, withSynonyms, (compare) => {
  test("random searches give the server's bytes", async (t) => {
    const calls = random.calls.map((input) => ["search_site", input]);
    const results = await compare(t, "/0.html", calls);
    assert.ok(results.filter(({ items }) => items.length > 0).length > calls.length / 2);
    assert.ok(results.some(({ total }) => total > 60));
  });
});

// Seeded random list calls with the answers of a plain in-memory filter, for every query back end.
// The items are invented.
import assert from "node:assert/strict";
import {
  OPTION_WORDS,
  OPTIONS,
  offerOf,
  offersFor,
  optionVerdicts,
  withVariants,
} from "./query-variants.mjs";
import { html } from "./server.mjs";

function random(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  const maybe = (chance, make) => (next() < chance ? make() : undefined);
  const some = (choices, most) => [
    ...new Set(Array.from({ length: pick([1, most]) }, () => pick(choices))),
  ];
  return { pick, maybe, some };
}

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const compare = (a, b) => (a < b ? -1 : Number(a > b));
const PER_YEAR = { HOUR: 2080, DAY: 260, WEEK: 52, MONTH: 12, YEAR: 1 };
const COMPANIES = [
  "Ácme",
  "Borealis",
  "Cobalt Labs",
  ...Array.from({ length: 14 }, (_, number) => `Firm ${number}`),
];
const PLACES = [
  ["Berlin", "DE"],
  ["Berlin", "US"],
  ["Málaga", "ES"],
  ["Austin", "US"],
  ["Oslo", "NO"],
  ["Izmir", "TR"],
  ["Springfield"],
];
/** By region, the countries of those places that are in it, and those that may be. */
const REGIONS = {
  europe: { inside: ["DE", "ES", "NO"], doubtful: ["TR", undefined] },
  eu: { inside: ["DE", "ES"], doubtful: [undefined] },
  asia: { inside: [], doubtful: ["TR", undefined] },
  "north america": { inside: ["US"], doubtful: [undefined] },
};
const SKILLS = ["Rust", "C", "C++", "C#", "SQL"];
const WORDS = ["walrus", "heron", "lynx", "bison"];
const DAYS = ["2025-12-31", "2026-01-01", "2026-01-02", "2026-03-15"];
const CURRENCIES = ["USD", "USD", "USD", "EUR", "INR"];
const PAY = {
  HOUR: [25, 45.5],
  DAY: [200, 400],
  WEEK: [1000],
  MONTH: [4000, 9000],
  YEAR: [52_000, 104_000, 150_000],
};

function makeJob({ pick, maybe, some }) {
  const period = pick(Object.keys(PAY));
  const job = {
    company: maybe(0.9, () => pick([pick(COMPANIES), pick(COMPANIES.slice(0, 3))])),
    location: maybe(0.7, () => some(PLACES, 2)),
    skills: maybe(0.8, () => some(SKILLS, 3)),
    employment_type: maybe(0.8, () => some(["FULL_TIME", "PART_TIME", "CONTRACTOR"], 2)),
    posted: maybe(0.9, () => pick(DAYS)),
    expired: maybe(0.1, () => true),
  };
  job.remote = maybe(0.4, () => true) ?? (job.location && false);
  const top = maybe(0.7, () => pick(PAY[period]));
  if (top) Object.assign(job, { salary: top * PER_YEAR[period], currency: pick(CURRENCIES) });
  const place = ([addressLocality, addressCountry]) => ({
    address: { addressLocality, addressCountry },
  });
  job.markup = {
    "@type": "JobPosting",
    hiringOrganization: job.company && { name: job.company },
    jobLocation: job.location?.map(place),
    jobLocationType: job.remote ? "TELECOMMUTE" : undefined,
    skills: job.skills,
    employmentType: job.employment_type,
    datePosted: job.posted,
    validThrough: job.expired ? "2021-06-01" : "2099-01-01",
    baseSalary: top && {
      currency: job.currency,
      value: { minValue: 10, maxValue: top, unitText: period },
    },
  };
  return job;
}

const PRICES = [0.1, 9.99, 10, 10.01, 1250];

function makeProduct(source) {
  const { pick, maybe } = source;
  const product = {
    brand: maybe(0.8, () => pick(COMPANIES)),
    price: maybe(0.8, () => pick(PRICES)),
    in_stock: maybe(0.8, () => pick([true, false])),
    rating: maybe(0.6, () => pick([1, 3.5, 4.2, 5])),
  };
  product.currency = product.price && pick(CURRENCIES);
  product.list_price = product.price && maybe(0.3, () => product.price + 5);
  product.markup = {
    "@type": "Product",
    sku: "invented",
    brand: product.brand && { name: product.brand },
    aggregateRating: product.rating && { ratingValue: product.rating, reviewCount: 3 },
    offers: offerOf(product),
  };
  return maybe(0.5, () => withVariants(product, source, PRICES, pick(CURRENCIES))) ?? product;
}

const named = (value, wanted) =>
  [value].flat().some((name) => [wanted].flat().map(fold).includes(fold(name)));

function placed(places, wanted) {
  const regions = [wanted].flat().flatMap((name) => REGIONS[fold(name)] ?? []);
  const someIs = (how) =>
    places.some(([, country]) => regions.some((region) => region[how].includes(country)));
  const isNamed = places.some((parts) => named([...parts, parts.join(", ")], wanted));
  if (isNamed || someIs("inside")) return true;
  return someIs("doubtful") ? "unclear_location" : false;
}
const atLeast = (value, bound) => value >= bound;
const atMost = (value, bound) => value <= bound;
const equal = (value, wanted) => value === wanted;

const PLACES_TO_TRY = [
  ...["Berlin", "Berlin, US", "malaga", "US", "Europe", "eu", "ASIA", "North America"],
  ["Oslo", "Austin"],
  ["Springfield", "Europe"],
  ["EU", "Asia"],
];

// Filters are [field, test, values to try], in the order of the collection's fields.
const COLLECTIONS = {
  jobs: {
    make: makeJob,
    money: "salary",
    filters: {
      company: [
        "company",
        named,
        ["acme", "COBALT LABS", "Firm 3", "Nobody", ["acme", "Firm 3", "Nobody"]],
      ],
      location: ["location", placed, PLACES_TO_TRY],
      remote: ["remote", equal, [true, false]],
      min_salary: ["salary", atLeast, [0, 52_000, 94_640, 104_000.5]],
      employment_type: [
        "employment_type",
        named,
        ["FULL_TIME", "contractor", ["part_time", "CONTRACTOR"]],
      ],
      skill: ["skills", named, [...SKILLS, ["Rust", "c#"], ["SQL"]]],
      posted_after: ["posted", atLeast, DAYS],
    },
    sorts: { newest: ["posted", -1], salary: ["salary", -1] },
    groups: ["company", "location", "skill", "employment_type"],
  },
  products: {
    make: makeProduct,
    money: "price",
    filters: {
      brand: ["brand", named, ["ÁCME", "Firm 1", ["Borealis", "acme"]]],
      min_price: ["price", atLeast, [0.1, 10]],
      max_price: ["price", atMost, [9.99, 10, 2000]],
      in_stock: ["in_stock", equal, [true, false]],
      on_sale: ["on_sale", equal, [true, false]],
      options: ["options", undefined, OPTIONS],
      min_rating: ["rating", atLeast, [3.5, 4.2]],
    },
    sorts: { price_asc: ["price", 1], price_desc: ["price", -1], rating: ["rating", -1] },
    groups: ["brand"],
    words: [...WORDS, ...OPTION_WORDS],
    /** The keys of a row that must be those of the variant that matched. */
    shown: ["price", "list_price", "in_stock", "variant"],
  },
};

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, many], [b, more]) => more - many || compare(a, b));
}

/** The reasons that a product's variants may differ in, in the order of the filters. */
const DOUBTS = ["no_price", "other_currency", "no_in_stock", "no_on_sale", "no_options"];
/** Any other reason comes first: it is the product's, and may be all that stops a variant. */
const firstDoubt = (doubts) => doubts.toSorted((a, b) => DOUBTS.indexOf(a) - DOUBTS.indexOf(b))[0];

const pickKeys = (object, keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

function answer({ filters, sorts, money, shown = [] }, everything, call) {
  const items = everything.filter((item) => !item.expired);
  const [sortField, direction] = sorts[call.sort] ?? [];
  const given = Object.keys(filters).filter((name) => name in call);
  const comparesMoney =
    call.currency || sortField === money || given.some((name) => filters[name][0] === money);
  const currency = comparesMoney
    ? (call.currency ?? tally(items.flatMap((item) => item.currency ?? []))[0][0])
    : undefined;
  const fields = new Set(Object.values(filters).map(([field]) => field));

  // For each field in use: true, false, or the reason why the item cannot be judged.
  const verdicts = (item) =>
    [...fields].flatMap((field) => {
      const names = given.filter((name) => filters[name][0] === field);
      if (names.length === 0 && !(currency && field === money)) return true;
      if (field === "options") return optionVerdicts(item, call.options);
      if (item[field] === undefined) return `no_${field}`;
      if (field === money && item.currency !== currency) return "other_currency";
      return names.map((name) => filters[name][1](item[field], call[name]));
    });
  const asked = given.map((name) => filters[name][0]);
  if (currency) asked.push(money);
  const reasons = [];
  const matches = [];
  for (const item of items) {
    const open = offersFor(item, call, asked).filter((offer) => !verdicts(offer).includes(false));
    const doubtOf = (offer) => verdicts(offer).find((verdict) => verdict !== true);
    const match = open.find((offer) => !doubtOf(offer));
    if (match) matches.push(match);
    else if (open.length > 0) reasons.push(firstDoubt(open.map(doubtOf)));
  }

  let rows;
  if (call.group_by) {
    const [field] = filters[call.group_by];
    const labels = (item) =>
      field === "location" ? item.location?.map((parts) => parts.join(", ")) : item[field];
    rows = tally(matches.flatMap((item) => labels(item) ?? [])).map(([value, count]) => ({
      value,
      count,
    }));
    reasons.push(...matches.filter((item) => item[field] === undefined).map(() => `no_${field}`));
  } else {
    const lacks = (item) => Number(item[sortField] === undefined);
    const byField = (a, b) =>
      sortField ? lacks(a) - lacks(b) || direction * compare(a[sortField], b[sortField]) : 0;
    rows = matches
      .sort((a, b) => byField(a, b) || compare(a.path, b.path))
      .map((item) => pickKeys(item, ["path", ...shown]));
  }
  return {
    rows,
    currency,
    skipped: reasons.length > 0 ? Object.fromEntries(tally(reasons)) : undefined,
  };
}

function makeCall({ pick, maybe, some }, { filters, sorts, groups, words = WORDS }) {
  const names = maybe(0.9, () => some(Object.keys(filters), 3)) ?? [];
  const call = Object.fromEntries(names.map((name) => [name, pick(filters[name][2])]));
  call.query = maybe(0.25, () => some(words, 2).join(" "));
  call.group_by = maybe(0.25, () => pick(groups));
  // Relevance has no one right order, so a query always comes with a sort.
  if (!call.group_by) call.sort = maybe(call.query ? 1 : 0.7, () => pick(Object.keys(sorts)));
  call.currency = maybe(0.2, () => pick(CURRENCIES));
  call.limit = maybe(0.6, () => pick([1, 3, 20, 100]));
  call.offset = maybe(0.4, () => pick([1, 4, 17, 500]));
  return JSON.parse(JSON.stringify(call));
}

/** The site's `files` ({path: content}), and `cases` of {tool, call, expected}. */
export function queryCases({ seed = 1, items = 120, cases = 700, basePath = "/" } = {}) {
  const source = random(seed);
  const files = {
    "index.html": html("Home", "<main><h1>Home</h1><p>Invented jobs and products.</p></main>"),
  };
  const all = {};
  for (const [name, { make }] of Object.entries(COLLECTIONS)) {
    all[name] = Array.from({ length: items }, (_, number) => {
      const file = `${name}/${number}.html`;
      const item = { ...make(source), words: source.some(WORDS, 3), path: basePath + file };
      const [title, description] = [`Entry ${number}`, `About ${item.words.join(" and ")}.`];
      const markup = JSON.stringify({
        "@context": "https://schema.org",
        name: title,
        title,
        description,
        ...item.markup,
      });
      files[file] = html(
        title,
        `<main><h1>${title}</h1><p>${description}</p></main>`,
        `<script type="application/ld+json">${markup}</script>`,
      );
      return item;
    });
  }
  const makeCase = () => {
    const name = source.pick(["jobs", "products"]);
    const call = makeCall(source, COLLECTIONS[name]);
    return { tool: `list_${name}`, call, expected: answer(COLLECTIONS[name], all[name], call) };
  };
  return { files, cases: Array.from({ length: cases }, makeCase) };
}

/** Fails unless `result` is the right answer to the case. */
export function assertAnswer({ tool, call, expected }, result) {
  const message = `${tool} ${JSON.stringify(call)} gave ${JSON.stringify(result)}`;
  const keys = Object.keys(expected.rows[0] ?? {});
  const rows = result.groups ?? result.items?.map((item) => pickKeys(item, keys));
  assert.ok(rows, message);
  const start = call.offset ?? 0;
  const wanted = expected.rows.slice(start, start + (call.limit ?? 5));
  const [size, budget] = [JSON.stringify(result).length, call.limit ? 7500 : 1500];
  assert.ok(size <= budget, message);
  assert.ok(
    rows.length === wanted.length || size > budget - 400,
    `rows are missing though there is room: ${message}`,
  );
  const end = start + rows.length;
  assert.deepEqual(
    {
      total: result.total,
      rows,
      next_offset: result.next_offset,
      currency: result.currency,
      skipped: result.skipped,
    },
    {
      total: expected.rows.length,
      rows: wanted.slice(0, rows.length),
      next_offset: end < expected.rows.length ? end : undefined,
      currency: expected.currency,
      skipped: expected.skipped,
    },
    `${message}\nexpected ${JSON.stringify(expected)}`,
  );
}

/** Calls a tool over HTTP. */
export async function post(url, tool, call) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(call),
  };
  return (await fetch(`${url}/_sitetools/tools/${tool}`, request)).json();
}

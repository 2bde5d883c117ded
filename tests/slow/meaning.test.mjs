// Search by meaning with a real model behind a real server. Run by scripts/ollama.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { post } from "../browser/support/query-cases.mjs";
import { html, startSitetools, until } from "../browser/support/server.mjs";
import { startOllama } from "./support/ollama.mjs";

/** The help pages of an invented shop for bicycles: each title with its sections. */
const PAGES = {
  orders: {
    Delivery: "Parcels leave our warehouse within two working days, and arrive by courier.",
    Refunds: "Return an unused item within thirty days, and we repay the full price.",
    Payment: "We accept Visa, Mastercard and bank transfers.",
  },
  account: {
    Password: "If you cannot sign in, request a reset link by email.",
    Closing: "Write to us to erase your profile and all personal data for good.",
  },
  care: {
    Brakes: "Squealing pads are usually dirty. Clean the discs with alcohol.",
    Battery: "A full charge takes four hours and lasts about eighty kilometres.",
    Storage: "Keep the frame dry and indoors during the cold months.",
  },
  company: {
    Careers: "We are hiring mechanics and sales staff. Send your application to the workshop.",
    Hours: "The store is open from nine to six, Monday to Saturday.",
  },
};
/** Model-written and model-labelled. None shares a telling word with its answer. */
const QUESTIONS = {
  "can I get my money back": "/orders.html#Refunds",
  "how long does shipping take": "/orders.html#Delivery",
  "forgot login credentials": "/account.html#Password",
  "job vacancies": "/company.html#Careers",
};
const UNRELATED = ["photosynthesis in algae", "who painted the Sistine Chapel", "lasagne recipe"];

const files = {};
for (const [title, sections] of Object.entries(PAGES)) {
  const parts = Object.entries(sections).map(
    ([heading, text]) => `<h2 id="${heading}">${heading}</h2><p>${text}</p>`,
  );
  files[`${title}.html`] = html(title, `<main><h1>${title}</h1>${parts.join("")}</main>`);
}

let ollama, byWords, byMeaning;
const search = (server, query) => post(server.url, "search_site", { query });

before(async () => {
  ollama = await startOllama();
  const config = `[search]
    embeddings = { url = "${ollama.url}", model = "all-minilm", query_timeout = "1m" }`;
  byWords = await startSitetools({ files });
  byMeaning = await startSitetools({ files, config });
  await until(async () => {
    const { meaning } = await (await fetch(`${byMeaning.url}/_sitetools/ready`)).json();
    assert.equal(meaning.problem, undefined, byMeaning.output());
    return meaning.ready;
  }, "the vectors");
});
after(() => Promise.all([ollama, byWords, byMeaning].map((server) => server?.stop())));

for (const [query, answer] of Object.entries(QUESTIONS)) {
  test(`"${query}" leads to its section, which words alone miss`, async () => {
    assert.notEqual((await search(byWords, query)).items[0]?.path, answer);
    assert.equal((await search(byMeaning, query)).items[0]?.path, answer);
  });
}

test("a query that has nothing to do with the site finds nothing", async () => {
  for (const query of UNRELATED) assert.deepEqual((await search(byMeaning, query)).items, []);
});

test("words answer once the server has stopped", async () => {
  await ollama.stop();
  assert.equal((await search(byMeaning, "squealing")).items[0].path, "/care.html#Brakes");
});

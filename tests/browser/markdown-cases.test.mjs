// The converter of the tab against tests/cases/markdown, which src/page/tests/cases.rs reads too.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchChromium, repository, startOrigin } from "./support/index.mjs";

/** Read as the tab fetches them. On screen, the scripts that they leave out would have run. */
const FETCHED = ["streamed"];

/** The tab lacks the rules for these: few pages need them, and each would add to its script. */
const ONLY_ON_SERVER = [
  "code-unmarked",
  "formula-in-plain-html",
  "formula-single-dollars",
  "table-icons-unnamed",
  "tabs-without-roles",
];

/** Where the tab differs on purpose, by case: what the server writes, and what the tab does. */
const DIFFERENCES = {
  // In a tab, the page's own script has typeset these by the time they are read.
  "formula-in-running-text": [
    ["$n$ sacks cost $4 \\cdot n$", String.raw`\\(n\\) sacks cost \\(4 \\cdot n\\)`],
    ["t_{all}", "t\\_{all}"],
  ],
  // These are too rare to be worth their bytes.
  "formula-mathml-rare": [
    ["{}_{6}^{14}C", "\\operatorname{mmultiscripts}(C, , 6, 14)"],
    ["\\cancel{m}", "\\operatorname{menclose}(m)"],
  ],
  // Only a question's answer is read while closed: other buttons open drawers and old messages.
  questions: [["\n\nLeave them at the door.", ""]],
  // For that reason, and since every button is read.
  "questions-after-text": [
    ["30 days.", "30 days.\n\nWas this helpful?"],
    ["are free.", "are free.\n\nDid this help?"],
    ["\n\nTwo days.", ""],
  ],
  // Every button is read, since it tells what the person can do next.
  "questions-look-alikes": [
    ["It sells bran too.", "Show more\n\nIt sells bran too.\n\nLost your ticket?"],
  ],
};

/** In every case, the tab gives an image's description without its address. */
const withoutImages = (markdown) => markdown.replace(/!\[(.*?)\]\(.*?\)/g, "$1");
/** And it spaces the items of a list in its own way. */
const withTightLists = (markdown) => markdown.replace(/^- {3}/gm, "- ").replace(/\n +(?=\n)/g, "");

const folder = join(repository, "tests/cases/markdown");
const read = (file) => readFileSync(join(folder, file), "utf8");
const names = readdirSync(folder)
  .filter((file) => file.endsWith(".html"))
  .map((file) => file.replace(".html", ""));
let origin;
let browser;
let page;

before(async () => {
  origin = await startOrigin(({ url }, response) => {
    const isScript = url.startsWith("/dist/");
    response.setHeader("content-type", isScript ? "text/javascript" : "text/html; charset=utf-8");
    if (isScript) response.end(readFileSync(join(repository, "web", url)));
    else response.end(names.includes(url.slice(1)) ? read(`${url}.html`) : "");
  });
  browser = await launchChromium();
  page = await browser.newPage();
});
after(async () => {
  await browser?.close();
  origin?.stop();
});

async function convert(fetchedHtml) {
  const { read } = await import("/dist/markdown.js");
  const { parse } = await import("/dist/parse.js");
  return read(fetchedHtml ? parse(fetchedHtml) : document, new URL(location.href), {}, {}).markdown;
}

function expectedInTab(name) {
  let expected = withoutImages(read(`${name}.md`)).trimEnd();
  for (const [onServer, inTab] of DIFFERENCES[name] ?? []) {
    assert.ok(expected.includes(onServer), `${name}.md no longer has ${onServer}`);
    expected = expected.replace(onServer, () => inTab);
  }
  return expected;
}

for (const name of names) {
  const skip = ONLY_ON_SERVER.includes(name) && "only the server has these rules";
  test(name, { skip }, async () => {
    await page.goto(`${origin.url}/${name}`);
    const found = await page.evaluate(convert, FETCHED.includes(name) && read(`${name}.html`));
    assert.equal(withTightLists(found), expectedInTab(name));
  });
}

test("each exception names a case", () => {
  for (const name of [...FETCHED, ...ONLY_ON_SERVER, ...Object.keys(DIFFERENCES)])
    assert.ok(names.includes(name), name);
});

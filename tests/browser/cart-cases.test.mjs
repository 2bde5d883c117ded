// The readers of carts and products, on the pages in tests/cases/shops. Each page starts with a
// comment that has what is expected of it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { dice } from "./support/dice.mjs";
import { html, launchChromium, repository, startOrigin } from "./support/index.mjs";
import { importSource, sourceAsScript } from "./support/source.mjs";

const folder = join(repository, "tests/cases/shops");
const read = (name) => readFileSync(join(folder, name), "utf8");
const readers = await sourceAsScript("../../tests/browser/shops/readers.ts", "readers");
let origin;
let browser;
let page;

before(async () => {
  origin = await startOrigin(({ url }, response) => {
    response.setHeader("content-type", "text/html");
    response.end(url.endsWith(".html") ? html("Sample Shop", read(url)) : "");
  });
  browser = await launchChromium();
  page = await browser.newPage();
});
after(async () => {
  await browser?.close();
  origin?.stop();
});

for (const name of readdirSync(folder)) {
  test(name, async () => {
    const expected = JSON.parse(/Expected: (.*) -->/.exec(read(name))[1]);
    await page.goto(`${origin.url}/${name}`);
    await page.addScriptTag({ content: readers });
    assert.deepEqual(await page.evaluate((kind) => readers[kind](), name.split("-")[0]), expected);
  });
}

test("an amount reads back as any locale prints it", async () => {
  const { splitAmounts } = await importSource("shown/money.ts");
  const locales = "en-US en-GB en-IN de-DE de-CH fr-FR es-ES it-IT nl-NL pl-PL pt-BR sv-SE ja-JP";
  const currencies = "USD EUR GBP CHF INR PLN BRL SEK JPY CAD";
  const { between, pick } = dice(7);
  for (let round = 0; round < 2000; round++) {
    const currency = pick(currencies.split(" "));
    const cents = between(0, 10 ** between(1, 8));
    const value = currency === "JPY" ? cents : cents / 100;
    const currencyDisplay = pick(["narrowSymbol", "code"]);
    const format = { style: "currency", currency, currencyDisplay };
    const printed = value.toLocaleString(pick(locales.split(" ")), format).replace(/\s/g, " ");
    const amounts = splitAmounts(`Size 42: ${printed}, in stock`).filter(({ amount }) => amount);
    assert.deepEqual(
      amounts.map(({ amount }) => amount.value),
      [value],
      printed,
    );
  }
});

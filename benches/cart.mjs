// The time of add_to_cart, beside a script that knows the shop and loads the same pages itself.
// `node benches/cart.mjs [PRODUCT_URL BUTTON_SELECTOR CART_PATH]`, by default on the demo's shop.
// The product must need no options. Each round is a new visitor, who adds it to their cart.
import assert from "node:assert/strict";
import { allow } from "../tests/browser/support/cart.mjs";
import {
  callTool,
  launchChromium,
  openPage,
  startSitetools,
} from "../tests/browser/support/index.mjs";
import { distBinary } from "./support.mjs";

const ROUNDS = 7;

const given = process.argv.slice(2);
const demo =
  given.length === 0 &&
  (await startSitetools({ command: "demo", flags: ["--shop"], program: distBinary() }));
const [product, button, cartPath] = demo
  ? [`${demo.url}/products/enamel-mug`, "main button", "/cart"]
  : given;

const ways = {
  async script(page) {
    await page.goto(product);
    await Promise.all([page.click(button), page.waitForNavigation()]);
    await page.goto(new URL(cartPath, product).href);
  },
  async add_to_cart(page) {
    const { lines } = await allow(page, "add_to_cart", { path: new URL(product).pathname });
    assert.equal(lines?.length, 1);
  },
  async get_cart(page) {
    assert.deepEqual((await callTool(page, "get_cart")).lines, []);
  },
};

const browser = await launchChromium();
const times = Object.fromEntries(Object.keys(ways).map((name) => [name, []]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, way] of Object.entries(ways)) {
    const visitor = await browser.createBrowserContext();
    const page = await openPage(visitor, new URL("/", product).href);
    const start = performance.now();
    await way(page);
    times[name].push(performance.now() - start);
    await visitor.close();
  }
}
await browser.close();
if (demo) await demo.stop();

const median = (name) => times[name].sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
for (const name of Object.keys(ways)) {
  const ratio = (median(name) / median("script")).toFixed(1);
  console.log(`${name}: ${Math.round(median(name))} ms, ${ratio} times the script`);
}

// Takes the markup off a site's pages, and counts how many of its values are learned again.
// Usage: node benches/learning.mjs [ORIGIN [PUBLIC_URL]]
// Without an origin it uses the demo. PUBLIC_URL is the address that the site's own links have.
import { get } from "node:http";
import { isDeepStrictEqual } from "node:util";
import { post } from "../tests/browser/support/query-cases.mjs";
import { startOrigin, startSitetools } from "../tests/browser/support/server.mjs";
import { distBinary } from "./support.mjs";

const MARKUP = [
  /<script[^>]*ld\+json[^>]*>.*?<\/script>/gs,
  /<meta[^>]*\s(?:property|itemprop)=[^>]*>/g,
  /\sitem(?:scope|type|prop|id)(?:="[^"]*")?(?=[\s>])/g,
];

const program = distBinary();
const demo = process.argv[2] ? undefined : await startSitetools({ command: "demo", program });
const [origin = demo.url, publicUrl = origin] = process.argv.slice(2);
const { host } = new URL(publicUrl);

/** Serves the site under its own address, less whatever matches `removed`. */
function startCopy(removed) {
  return startOrigin((request, response) => {
    get(origin + request.url, { headers: { host } }, async (answer) => {
      const moved = (text) => text.replaceAll(host, request.headers.host);
      const body = moved(Buffer.concat(await answer.toArray()).toString());
      response.setHeader("content-type", answer.headers["content-type"] ?? "text/plain");
      if (answer.headers.location) response.setHeader("location", moved(answer.headers.location));
      response.statusCode = answer.statusCode;
      response.end(removed.reduce((text, pattern) => text.replace(pattern, ""), body));
    });
  });
}

/** By path, each item that a list has, with all its fields. */
async function itemsOf(removed, config) {
  const copy = await startCopy(removed);
  const { url, stop } = await startSitetools({ site: copy.url, config, program });
  const { tools } = await (await fetch(`${url}/_sitetools/tools.json`)).json();
  const items = new Map();
  for (const { name } of tools.filter((tool) => tool.name.startsWith("list_"))) {
    for (let offset = 0; offset !== undefined; ) {
      const list = await post(url, name, { limit: 100, offset });
      for (const { path } of list.items)
        items.set(path, (await post(url, "read_page", { path })).item);
      offset = list.next_offset;
    }
  }
  await stop();
  copy.stop();
  return items;
}

/** `Clothing > Hoodies` and `Hoodies, Clothing` put an item in the same categories. */
const comparable = (name, value) => (name === "category" ? value.split(/ > |, /).sort() : value);

const markedUp = await itemsOf([], "crawl.learn = false");
const learned = await itemsOf(MARKUP, "");
await demo?.stop();

const fields = {};
for (const [path, { path: _, ...item }] of markedUp) {
  for (const [name, value] of Object.entries(item)) {
    fields[name] ??= { same: 0, missing: 0, different: 0 };
    const own = learned.get(path)?.[name];
    if (own === undefined) fields[name].missing += 1;
    else if (isDeepStrictEqual(comparable(name, own), comparable(name, value)))
      fields[name].same += 1;
    else fields[name].different += 1;
  }
}
console.log(`${markedUp.size} items with markup, and ${learned.size} without`);
console.table(fields);

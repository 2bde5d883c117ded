// List filters against tests/cases/filters.json: the Rust ones on a server, and the TypeScript ones
// in a static build.
import { after, before, describe, test } from "node:test";
import { calls, checkEach, config, files } from "./support/filter-cases.mjs";
import { inBrowser, launchChromium, startSitetools } from "./support/index.mjs";
import { post } from "./support/query-cases.mjs";
import { callTools, startBuilt } from "./support/static.mjs";

describe("a server", () => {
  test("gives the expected results", async (t) => {
    const server = await startSitetools({ files, config });
    t.after(server.stop);
    const results = [];
    for (const [tool, call] of calls) results.push(await post(server.url, tool, call));
    await checkEach(t, results);
  });
});

const built = {};
before(async () => Object.assign(built, await startBuilt({ files, config })));
after(() => built.stop?.());

inBrowser("a static build", launchChromium, built, (open) => {
  test("gives the expected results", async (t) => {
    const page = await open(t, "/");
    await checkEach(t, await callTools(page, calls));
  });
});

// Declares the tests that hold a server and a static build to one set of cases.
import { after, before, describe, test } from "node:test";
import { inBrowser, launchChromium, startSitetools } from "./index.mjs";
import { post } from "./query-cases.mjs";
import { schemasOf } from "./schemas.mjs";
import { callTools, startBuilt } from "./static.mjs";

export function holdBothTo({ calls, checkEach, config, files }) {
  async function check(t, url, results) {
    const assertFits = await schemasOf(url);
    for (const [position, [tool]] of calls.entries()) assertFits(tool, results[position]);
    await checkEach(t, results);
  }

  describe("a server", () => {
    test("gives the expected results", async (t) => {
      const server = await startSitetools({ files, config });
      t.after(server.stop);
      const results = [];
      for (const [tool, call] of calls) results.push(await post(server.url, tool, call));
      await check(t, server.url, results);
    });
  });

  const built = {};
  before(async () => Object.assign(built, await startBuilt({ files, config })));
  after(() => built.stop?.());

  inBrowser("a static build", launchChromium, built, (open) => {
    test("gives the expected results", async (t) => {
      const page = await open(t, "/");
      await check(t, built.url, await callTools(page, calls));
    });
  });
}

// The walk-through of the demo, with the site and sitetools on different origins.
import { after, before, describe } from "node:test";
import { plainTag, siteWithTag, withTag } from "./support/beside.mjs";
import { everyTool, source } from "./support/demo-cases.mjs";
import { underStrictPolicy } from "./support/front.mjs";
import { inBrowser, inEachMode, launchFirefox, startSitetools } from "./support/index.mjs";

let demo;
before(async () => {
  // Only its pages are wanted, so it is spared a crawl of its own.
  demo = await startSitetools({ command: "demo", config: "limits.crawl_pages = 1" });
});
after(() => demo?.stop());

describe("beside the demo", () => {
  const site = siteWithTag({ upstream: () => demo.url, config: source("sitetools.toml") });

  describe("with the tag as it is printed", () => {
    inEachMode(site, everyTool);
    inBrowser("Firefox", launchFirefox, site, everyTool);
  });

  describe("with a plain tag, behind a strict nonce policy with Trusted Types", () => {
    before(() => {
      site.dress = (text, response, instructions) =>
        underStrictPolicy(withTag(text, plainTag(instructions)), response, [
          `connect-src 'self' ${instructions.requests}`,
        ]);
    });
    inEachMode(site, everyTool);
    inBrowser("Firefox", launchFirefox, site, everyTool);
  });
});

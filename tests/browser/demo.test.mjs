import { after, before, describe } from "node:test";
import { everyTool, source, withItsOwnTools, withoutConfiguration } from "./support/demo-cases.mjs";
import { startFront, underStrictPolicy } from "./support/front.mjs";
import {
  inBrowser,
  inEachMode,
  launchChromium,
  launchFirefox,
  startSitetools,
} from "./support/index.mjs";

const demo = {};
const plain = {};
before(async () => {
  Object.assign(demo, await startSitetools({ command: "demo" }));
  Object.assign(plain, await startSitetools({ command: "demo", config: "" }));
});
after(() => Promise.all([demo.stop?.(), plain.stop?.()]));

inEachMode(demo, everyTool);
inBrowser("Firefox", launchFirefox, demo, everyTool);

describe("behind a strict nonce policy with Trusted Types", () => {
  const strict = {};
  let origin;
  before(async () => {
    origin = await startFront(plain.url, underStrictPolicy);
    Object.assign(
      strict,
      await startSitetools({ site: origin.url, config: source("sitetools.toml") }),
    );
  });
  after(async () => {
    await strict.stop?.();
    origin?.stop();
  });
  inEachMode(strict, everyTool);
});

inBrowser("with its own tools", launchChromium, demo, withItsOwnTools);
inBrowser("with no configuration", launchChromium, plain, withoutConfiguration);

import { randomUUID } from "node:crypto";
import { after, before, describe } from "node:test";
import { everyTool, source, withItsOwnTools, withoutConfiguration } from "./support/demo-cases.mjs";
import {
  inBrowser,
  inEachMode,
  launchChromium,
  launchFirefox,
  startOrigin,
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
    // The demo as a site of its own: without our tag, and with the policy.
    origin = await startOrigin(async ({ url, method, headers, body }, response) => {
      const passed = Object.entries(headers).filter(([name]) =>
        /^(cookie|content-type|x-csrf-token)$/.test(name),
      );
      const answer = await fetch(plain.url + url, {
        method,
        headers: passed,
        body: body || undefined,
        redirect: "manual",
      });
      const text = (await answer.text()).replace(/<script[^>]*_sitetools[^>]*><\/script>/, "");
      const nonce = randomUUID();
      response.writeHead(answer.status, {
        ...Object.fromEntries(
          [...answer.headers].filter(([name]) => /^(set-cookie|content-type|location)$/.test(name)),
        ),
        "content-security-policy": `default-src 'self'; script-src 'nonce-${nonce}' 'strict-dynamic'; base-uri 'none'; require-trusted-types-for 'script'; trusted-types 'none'`,
      });
      const withNonce = text.replace('<script type="module"', `$& nonce="${nonce}"`);
      response.end(withNonce.replaceAll(plain.url, origin.url));
    });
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

// The demo, saved as files, built, and served by plain nginx under a sub-path.
import { after, before } from "node:test";
import { everyTool, source, withoutConfiguration } from "./support/demo-cases.mjs";
import {
  inBrowser,
  inEachMode,
  launchChromium,
  launchFirefox,
  startSitetools,
} from "./support/index.mjs";
import { startBuilt } from "./support/static.mjs";

const base = "/board";
const basePath = `${base}/`;
const UNLISTED = ["/search", "/saved", "/saved.js", "/robots.txt", "/style.css", "/favicon.svg"];

async function saveDemo() {
  const demo = await startSitetools({
    command: "demo",
    config: `site.base_path = "${basePath}"`,
    basePath,
    ready: false,
  });
  const get = async (path) => (await fetch(demo.url + base + path)).text();
  try {
    const listed = Array.from(
      (await get("/sitemap.xml")).matchAll(/\/board(\/[^<]*)<\/loc>/g),
      ([, path]) => path,
    );
    const files = {};
    for (const path of [...listed, ...UNLISTED]) {
      const text = (await get(path)).replace(/<script[^>]*_sitetools[^>]*><\/script>/, "");
      files[path.includes(".") ? path : `${path}/index.html`] = text.replaceAll(demo.url, "");
    }
    return files;
  } finally {
    await demo.stop();
  }
}

const [built, plain] = [{}, {}];
before(async () => {
  const files = await saveDemo();
  const config = source("sitetools.toml").replace(/(navigate|path) = "\//g, `$1 = "${basePath}`);
  Object.assign(built, await startBuilt({ files, basePath, config }));
  Object.assign(plain, await startBuilt({ files, basePath }));
});
after(() => Promise.all([built.stop?.(), plain.stop?.()]));

const asFiles = (open) =>
  everyTool(open, {
    linked: (path) => base + path,
    indexed: (path) => `${base}${path}/`,
    hasApp: false,
  });
inEachMode(built, asFiles);
inBrowser("Firefox", launchFirefox, built, asFiles);
inBrowser("with no configuration", launchChromium, plain, withoutConfiguration);

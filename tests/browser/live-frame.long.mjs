// A live site in the lab's frame. It names its own address everywhere, and guards itself as live
// sites do.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  html,
  launchChromium,
  launchFirefox,
  openPage,
  sharingBrowser,
  startSitetools,
} from "./support/index.mjs";
import { startSecureOrigin } from "./support/tls.mjs";

const sha256 = (text) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

const origin = await startSecureOrigin((request, response) => {
  const { url, headers, method } = request;
  const own = origin.url;
  const script = `window.held = (path) => "${own}" + path;`;
  const inline = `window.inline = ${JSON.stringify(`${own}/next`).replaceAll("/", "\\/")};`;
  const links = `<a id="link" href="${own}/next">Next</a> <a id="moved" href="/moved">Moved</a>
    <form method="post" action="${own}/post">
      <input type="hidden" name="then" value="${own}/next"><button id="send">Send</button>
    </form><script>${inline}</script>`;
  const head = `<script src="${own}/app.js" integrity="${sha256(script)}"></script>`;
  const policy = {
    "/": `default-src ${own} 'unsafe-inline'; form-action ${own}`,
    "/hashed": `default-src 'self' '${sha256(inline)}'`,
  }[url];
  response.setHeader("strict-transport-security", "max-age=31536000");
  response.setHeader("cache-control", "max-age=600");

  if (policy) {
    response.writeHead(200, {
      "content-encoding": "gzip",
      "content-security-policy": `${policy}; upgrade-insecure-requests; frame-ancestors 'none'`,
      "set-cookie": [
        "wide=1; Domain=localhost; Path=/",
        "safe=2; Secure; SameSite=None; Path=/",
        "__Host-id=3; Secure; HttpOnly; Path=/",
      ],
    });
    response.end(gzipSync(html("Home", links, url === "/" ? head : "")));
  } else if (url === "/app.js") {
    response.writeHead(200, { "content-type": "text/javascript" }).end(script);
  } else if (url === "/data") {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ next: `${own}/next` }));
  } else if (url === "/moved") {
    response.writeHead(302, { location: `http://${origin.host}/next` }).end();
  } else if (method === "POST") {
    const then = new URLSearchParams(request.body).get("then");
    const isOwn = headers.origin === own && headers.referer.startsWith(own) && then.startsWith(own);
    response.writeHead(isOwn ? 303 : 403, { location: then }).end();
  } else {
    response.writeHead(url === "/next" ? 200 : 404).end(html("Next", "<p>The next page.</p>"));
  }
}, "localhost");
const config = "[crawl]\nconcurrency = 4";
const dev = await startSitetools({ command: "dev", site: origin.url, config });
after(async () => {
  await dev.stop();
  origin.stop();
});

const WAYS_ON = {
  "a link": () => document.querySelector("#link").click(),
  "a redirect": () => document.querySelector("#moved").click(),
  "a form": () => document.querySelector("#send").click(),
  "a link that a script has made": () => {
    const link = document.querySelector("#link");
    link.href = window.held("/next");
    link.click();
  },
  "an address in an inline script": () => location.assign(window.inline),
  "an address in a Request": async () => {
    location.assign((await (await fetch(new Request(window.held("/data")))).json()).next);
  },
  "an address in fetched data": async () => {
    location.assign((await (await fetch(window.held("/data"))).json()).next);
  },
};

for (const [name, launch] of [
  ["Chromium", launchChromium],
  ["Firefox", launchFirefox],
]) {
  sharingBrowser(name, launch, (browser) => {
    /** Runs `act` in the frame on `path`, and waits for the next page with its tools. */
    async function goOn(t, path, act) {
      const lab = await openPage(browser(), `${dev.url}/webmcp-lab#${path}`);
      t.after(() => lab.close());
      const hasTools = async (title) => {
        const page = document.querySelector("iframe")?.contentDocument;
        return page?.title === title && (await page.modelContext?.getTools())?.length > 0;
      };
      await lab.waitForFunction(hasTools, { polling: 50 }, "Home");
      const frame = lab.frames().find((frame) => frame !== lab.mainFrame());
      await frame.evaluate(`void setTimeout(${act})`);
      await lab.waitForFunction(hasTools, { polling: 50 }, "Next");
      return lab.evaluate(() => document.querySelector("iframe").contentWindow.location.href);
    }

    for (const [way, act] of Object.entries(WAYS_ON)) {
      test(`${way} stays in the lab`, async (t) => {
        assert.equal(await goOn(t, "/", act), `${dev.url}/next`);
      });
    }

    test("the site gets its cookies, and nothing about our address", async (t) => {
      await goOn(t, "/", WAYS_ON["a form"]);
      const { headers } = origin.requests.findLast(({ method }) => method === "POST");
      assert.deepEqual(headers.cookie.split("; ").sort(), ["__Host-id=3", "safe=2", "wide=1"]);
      assert.doesNotMatch(JSON.stringify(headers), /127\.0\.0\.1/);
    });

    test("a page whose policy has hashes keeps its scripts, and its links stay", async (t) => {
      const act = () => window.inline && document.querySelector("#link").click();
      assert.equal(await goOn(t, "/hashed", act), `${dev.url}/next`);
    });

    if (name === "Chromium") {
      test("a script that navigates stays in the lab", async (t) => {
        const act = () => location.assign(window.held("/next"));
        assert.equal(await goOn(t, "/", act), `${dev.url}/next`);
      });
    }
  });
}

test("nothing of the site outlasts dev in the browser", async () => {
  const { headers } = await fetch(dev.url);
  assert.equal(headers.get("cache-control"), "no-cache");
  assert.equal(headers.get("strict-transport-security"), null);
  const worker = await fetch(`${dev.url}/app.js`, { headers: { "service-worker": "script" } });
  assert.equal(worker.status, 404);
});

test("serve leaves the site's address as it is", async (t) => {
  const serve = await startSitetools({ site: origin.url });
  t.after(serve.stop);
  const response = await fetch(serve.url);
  assert.match(response.headers.get("content-security-policy"), /upgrade-insecure-requests/);
  assert((await response.text()).includes(`href="${origin.url}/next"`));
  const runtime = await (await fetch(`${serve.url}/_sitetools/runtime.js`)).text();
  assert(!runtime.includes(origin.host));
});

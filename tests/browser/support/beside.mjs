// A site that has pasted our tag, and sitetools beside it on another origin.
import { request as send } from "node:http";
import { after, before } from "node:test";
import { startFront } from "./front.mjs";
import { startOrigin, startSitetools } from "./server.mjs";

/** Each answer comes aged, so that a visitor's second page is like one on the next day. */
const A_DAY = 86_400;

/** The line and the policy's sources that `serve --beside` has printed. */
export function instructionsIn(output) {
  return {
    tag: /<script.*<\/script>/.exec(output)[0],
    scripts: /script-src (\S+)/.exec(output)[1],
    requests: /connect-src (\S+)/.exec(output)[1],
  };
}

/** The tag with no more than `defer`, which a browser fetches without CORS. */
export const plainTag = ({ scripts }) => `<script src="${scripts}runtime.js" defer></script>`;

export const withTag = (text, tag) => text.replace("</head>", `${tag}</head>`);

/**
 * What stands in front of our server, as a load balancer does. It keeps the requests. Set its
 * `fault` to `"hangs"` or `"down"`.
 */
export async function startGateway() {
  const gateway = await startOrigin(({ url, method, headers, body }, response) => {
    if (gateway.fault === "hangs") return;
    if (gateway.fault === "down") return response.destroy();
    const passed = send(gateway.target + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, { ...answer.headers, age: A_DAY })),
    );
    passed.on("error", () => response.destroy()).end(body);
  });
  return gateway;
}

/**
 * Runs a site with the pages of `upstream()`, and sitetools beside it, for the length of the suite.
 * `dress(text, response, instructions)` adds the tag, and may be replaced later. `host` names our
 * server: under the site's own name, `127.0.0.1`, a browser takes the site's cookies to be meant
 * for it too.
 */
export function siteWithTag({ upstream, config = "", host = "localhost", dress }) {
  const site = { dress: dress ?? ((text, _, { tag }) => withTag(text, tag)) };
  before(async () => {
    site.gateway = await startGateway();
    site.front = await startFront(await upstream(), (text, response) =>
      site.instructions ? site.dress(text, response, site.instructions) : text,
    );
    site.url = site.front.url;
    site.ownUrl = site.gateway.url.replace("127.0.0.1", host);
    site.sitetools = await startSitetools({
      site: site.url,
      flags: ["--beside"],
      config: `server.url = "${site.ownUrl}"\n${config}`,
    });
    site.gateway.target = site.sitetools.url;
    site.instructions = instructionsIn(site.sitetools.output());
  });
  after(async () => {
    await site.sitetools?.stop();
    site.front?.stop();
    site.gateway?.stop();
  });
  return site;
}

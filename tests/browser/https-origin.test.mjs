// An origin behind TLS, with a certificate made for the test.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:https";
import { test } from "node:test";
import { makeCertificate } from "./support/certificate.mjs";
import { html, startSitetools, until } from "./support/index.mjs";

test("an HTTPS origin is verified, and is asked under its own name", async (t) => {
  const { key, cert, file } = makeCertificate("DNS:localhost");
  const origin = createServer({ key, cert }, ({ headers, url, socket }, response) => {
    // With no length, and no goodbye from TLS.
    if (url === "/abrupt")
      return socket.write("HTTP/1.0 200 OK\r\n\r\nwhole", () => socket.destroy());
    response.setHeader("content-type", "text/html");
    response.end(html("Home", `<p>Asked as ${headers["x-forwarded-proto"]}://${headers.host}</p>`));
  });
  await once(origin.listen(0, "127.0.0.1"), "listening");
  t.after(() => origin.close().closeAllConnections());
  const site = `https://localhost:${origin.address().port}`;

  const untrusting = await startSitetools({ site, ready: false });
  t.after(untrusting.stop);
  await until(() => /is not trusted.*SSL_CERT_FILE/.test(untrusting.output()), "the refusal");
  assert.equal((await fetch(untrusting.url)).status, 502);
  process.env.SSL_CERT_FILE = file;
  const sitetools = await startSitetools({ site });
  t.after(sitetools.stop);
  const page = await (await fetch(sitetools.url)).text();
  assert(page.includes(`Asked as ${site}<`) && page.includes("/_sitetools/runtime.js"), page);
  assert.equal(await (await fetch(`${sitetools.url}/abrupt`)).text(), "whole");
});

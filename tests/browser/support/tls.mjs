// An origin behind TLS on loopback. At an IP address, `sitetools dev` takes it for a live site.
import { once } from "node:events";
import { createServer } from "node:https";
import { makeCertificate } from "./certificate.mjs";

const { key, cert, file } = makeCertificate("DNS:localhost,IP:127.0.0.1");
// Each sitetools that this process starts trusts the certificate. The browsers do not, so a page
// that reaches for the origin itself fails.
process.env.SSL_CERT_FILE = file;

/** As `startOrigin`. An answer is HTML unless `handle` says otherwise. */
export async function startSecureOrigin(handle, name = "127.0.0.1") {
  const requests = [];
  const server = createServer({ key, cert }, async (request, response) => {
    request.body = Buffer.concat(await request.toArray().catch(() => [])).toString();
    requests.push(request);
    response.setHeader("content-type", "text/html; charset=utf-8");
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `${name}:${server.address().port}`;
  const stop = () => server.close().closeAllConnections();
  return { url: `https://${host}`, host, requests, stop };
}

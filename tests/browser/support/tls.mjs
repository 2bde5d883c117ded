// An origin behind TLS on loopback. At an IP address, `sitetools dev` takes it for a live site.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "sitetools-tls-"));
process.once("exit", () => rmSync(folder, { recursive: true }));
const command =
  "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=origin " +
  "-addext subjectAltName=DNS:localhost,IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "ignore" });
const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
// Each sitetools that this process starts trusts the certificate. The browsers do not, so a page
// that reaches for the origin itself fails.
process.env.SSL_CERT_FILE = join(folder, "cert.pem");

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

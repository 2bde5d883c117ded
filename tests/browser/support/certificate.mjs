// A certificate for loopback, made for this process. Nothing trusts it until it is named.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** `names` are the certificate's, such as `DNS:localhost`. `file` is for `SSL_CERT_FILE`. */
export function makeCertificate(names) {
  const folder = mkdtempSync(join(tmpdir(), "sitetools-tls-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const command =
    "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=origin " +
    `-addext subjectAltName=${names} -addext basicConstraints=critical,CA:FALSE`;
  execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "ignore" });
  const file = join(folder, "cert.pem");
  return { key: readFileSync(join(folder, "key.pem")), cert: readFileSync(file), file };
}

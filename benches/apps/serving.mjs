// Puts sitetools before an application, with the configuration that `init` writes for it.
import { execFile, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { stopper, until } from "../../tests/browser/support/server.mjs";

/** If the folder `kept` has an earlier run's configuration and index, nothing is crawled. */
export async function serve(binary, { origin, publicUrl }, kept) {
  const scratch = mkdtempSync(join(tmpdir(), "sitetools-"));
  const cwd = kept ?? scratch;
  const config = join(cwd, "sitetools.toml");
  const env = { ...process.env };
  if (existsSync(config)) {
    env.SITETOOLS_INDEX__READ_ONLY = "true";
  } else {
    if (publicUrl) env.SITETOOLS_SITE__PUBLIC_URL = await publicUrl(origin);
    mkdirSync(cwd, { recursive: true });
    const { stdout } = await promisify(execFile)(binary, ["init", origin], { cwd, env });
    console.error(stdout);
  }

  const address = /^public_url = "(.*)"/m.exec(readFileSync(config, "utf8"))?.[1];
  const listen = address ? new URL(address).host : "127.0.0.1:0";
  const child = spawn(binary, ["serve", "--listen", listen], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stop = stopper(child, scratch);
  let printed = "";
  child.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  const url = await until(() => {
    if (child.exitCode !== null) throw new Error(`sitetools could not serve on ${listen}`);
    return /^Listening on (http:\/\/[^/\s]+)[/\s]/m.exec(printed)?.[1];
  }, "sitetools to listen");
  await until(async () => (await fetch(`${url}/_sitetools/ready`)).ok, "the index");
  return { url, stop };
}

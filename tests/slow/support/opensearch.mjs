// A single OpenSearch node on loopback. scripts/opensearch installs it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, cp, mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { until } from "../../browser/support/server.mjs";

const NOBODY = 65534;

export async function startOpenSearch({ heap = "512m" } = {}) {
  const prefix = process.env.OPENSEARCH_PREFIX;
  if (!prefix) throw new Error("run this through scripts/opensearch, which installs OpenSearch");
  const home = dirname(dirname(await realpath(join(prefix, "bin/opensearch"))));
  const scratch = await mkdtemp(join(tmpdir(), "opensearch-"));
  await cp(join(home, "config"), join(scratch, "config"), { recursive: true });
  await mkdir(join(home, "plugins"), { recursive: true });
  // The JVM writes its own log there, whatever path.logs says.
  await rm(join(home, "logs"), { recursive: true, force: true });
  await mkdir(join(home, "logs"));
  await chmod(join(home, "logs"), 0o1777);
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, scratch]);

  const settings = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": "19200-19299",
    "path.data": join(scratch, "data"),
    "path.logs": join(scratch, "logs"),
    "cluster.routing.allocation.disk.threshold_enabled": false,
  };
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: join(prefix, "lib/jvm"),
    OPENSEARCH_PATH_CONF: join(scratch, "config"),
    OPENSEARCH_JAVA_OPTS: `-Xms${heap} -Xmx${heap}`,
  };
  const flags = Object.entries(settings).map(([key, value]) => `-E${key}=${value}`);
  const child = spawn(join(home, "bin/opensearch"), flags, { ...user, env, cwd: scratch });
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const findAddress = () => {
    if (child.exitCode !== null) throw new Error(`OpenSearch exited:\n${output}`);
    return /publish_address \{(127\.0\.0\.1:192\d\d)\}.*recovered \[0\] indices|recovered \[0\] indices.*publish_address \{(127\.0\.0\.1:192\d\d)\}/s.exec(
      output,
    );
  };
  const [, before, later] = await until(findAddress, "OpenSearch to start", 600_000);
  const stop = async () => {
    kill();
    await closed;
    await rm(scratch, { recursive: true, force: true });
  };
  return { url: `http://${before ?? later}`, pid: child.pid, stop };
}

// Plain nginx on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stopper, until } from "./server.mjs";

export async function freeAddress() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

/** One worker. `server` and `http` go into the blocks of those names. */
export async function startNginx(server, http = "", program = "nginx") {
  const [address, scratch] = await Promise.all([freeAddress(), mkdtemp(join(tmpdir(), "nginx-"))]);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const types =
    "text/html html; text/css css; text/javascript js; application/json json; image/png png; image/svg+xml svg;";
  await writeFile(
    join(scratch, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }
     http { access_log off; log_not_found off; ${folders.join(" ")} types { ${types} } ${http}
       server { listen ${address} backlog=4096; ${server} } }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn(program, ["-p", scratch, "-c", "nginx.conf", "-e", "stderr"], {
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const stop = stopper(child, scratch);
  const url = `http://${address}`;
  await until(() => fetch(url, { method: "HEAD", redirect: "manual" }).catch(() => false), "nginx");
  return { url, pid: child.pid, stop };
}

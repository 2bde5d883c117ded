// Starts the real binary on a site that a test describes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const binary = process.env.SITETOOLS_BIN ?? join(repository, "target/debug/sitetools");

/** Asks `probe` until it gives something truthy, for a state that announces itself by no event. */
export async function until(probe, what, timeout = 180_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await pause(50);
  }
}

/**
 * A function that ends `child` and removes its `scratch` folder. The child also ends with this
 * process.
 */
export function stopper(child, scratch) {
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  return async () => {
    process.off("exit", kill);
    kill();
    await closed;
    await rm(scratch, { recursive: true, force: true });
  };
}

/** A whole HTML page around `body`. */
export function html(title, body, head = "") {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>${head}</head><body>${body}</body></html>`;
}

/**
 * An origin on loopback. `handle(request, response)` finds the text of the body in `request.body`.
 */
export async function startOrigin(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    request.body = Buffer.concat(await request.toArray().catch(() => [])).toString();
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}

/**
 * Runs sitetools on `files` ({path: content}), on `site` (a folder or an origin's address) or, with
 * `command: "demo"`, on the demo. `config` is the text of a configuration file. Resolves once the
 * index is ready.
 */
export async function startSitetools(settings) {
  const {
    command = "serve",
    flags = [],
    files,
    site,
    config,
    basePath = "/",
    ready = true,
    program = binary,
  } = settings;
  if (!existsSync(program))
    throw new Error(`${program} is missing; run \`cargo build\` or set SITETOOLS_BIN`);
  const scratch = await mkdtemp(join(tmpdir(), "sitetools-"));
  const folder = join(scratch, "site");
  const stateDir = settings.stateDir ?? join(scratch, "state");
  for (const [path, content] of Object.entries(files ?? {})) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  const source = files ? folder : site;
  const options = [
    command,
    ...flags,
    ...(source ? [source] : []),
    "--listen",
    "127.0.0.1:0",
    "--state-dir",
    stateDir,
  ];
  if (config !== undefined) {
    await writeFile(join(scratch, "config.toml"), config);
    options.push("--config", join(scratch, "config.toml"));
  }

  const child = spawn(program, options, { cwd: scratch, stdio: ["ignore", "pipe", "pipe"] });
  const stop = stopper(child, scratch);

  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].on("data", (chunk) => {
      printed[stream] += chunk;
    });
  }
  const output = () => printed.stdout + printed.stderr;
  try {
    const url = await until(() => {
      if (child.exitCode !== null) throw new Error(`sitetools exited with ${child.exitCode}`);
      return printed.stdout
        .match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/g)
        ?.find((address) => address !== site);
    }, "sitetools to listen");
    if (ready)
      await until(async () => (await fetch(`${url}${basePath}_sitetools/ready`)).ok, "the index");
    return { url, pid: child.pid, folder, stateDir, output, stop };
  } catch (error) {
    await stop();
    throw new Error(`${error.message}\n${output()}`);
  }
}

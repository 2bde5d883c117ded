// Ollama on loopback, with all-MiniLM-L6-v2 as "all-minilm". scripts/ollama installs both.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stopper, until } from "../../browser/support/server.mjs";

export async function startOllama() {
  const prefix = process.env.OLLAMA_PREFIX;
  if (!prefix) throw new Error("run this through scripts/ollama, which installs Ollama");
  const home = await mkdtemp(join(tmpdir(), "ollama-"));
  const env = { HOME: home, OLLAMA_HOST: "127.0.0.1:0", OLLAMA_NO_CLOUD: "1" };
  const child = spawn(join(prefix, "bin/ollama"), ["serve"], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = once(child, "close");
  const remove = stopper(child, home);
  // Ask it to end, and do not kill it: it must end the process that runs the model.
  const stop = async () => {
    child.kill("SIGTERM");
    await closed;
    await remove();
  };
  let output = "";
  child.stderr.on("data", (chunk) => {
    output += chunk;
  });
  const findAddress = () => {
    if (child.exitCode !== null) throw new Error(`Ollama exited:\n${output}`);
    return /Listening on (127\.0\.0\.1:\d+)/.exec(output)?.[1];
  };
  try {
    const url = `http://${await until(findAddress, "Ollama to start")}`;
    await importModel(url, join(prefix, "all-minilm"));
    return { url: `${url}/v1`, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Uses the API, since `ollama create` leaves out the file in a subfolder that the model needs. */
async function importModel(url, folder) {
  const post = async (route, body) => {
    const response = await fetch(`${url}/api/${route}`, { method: "POST", body });
    assert.ok(response.ok, await response.text());
  };
  const files = {};
  for (const name of await readdir(folder, { recursive: true })) {
    if (!name.includes(".")) continue;
    const bytes = await readFile(join(folder, name));
    files[name] = `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
    await post(`blobs/${files[name]}`, bytes);
  }
  // Use one thread: several wait for each other on a machine that is busy.
  const model = { model: "all-minilm", files, parameters: { num_thread: 1 }, stream: false };
  await post("create", JSON.stringify(model));
}

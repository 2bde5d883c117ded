// One configuration and state folder, which outlive the sitetools processes that run on them.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { binary, until } from "./server.mjs";

/** With this, a deployment takes pushes, and a test may call its tools as fast as it can. */
export const FOR_PUSHES = {
  "server.refresh_token": "an-invented-token-for-tests",
  "limits.calls_per_second": 1_000_000,
  "limits.call_burst": 1_000_000,
};
const PATIENCE = 60_000;

export class Deployment {
  folder = mkdtempSync(join(tmpdir(), "sitetools-"));
  stateDir = join(this.folder, "state");
  /** All that its servers have printed. */
  output = "";
  settings = {};
  url;
  #site;
  #program;
  #server;

  /** `site` is a folder or an origin's address. `settings` are such as {"site.exclude": ["/a"]}. */
  constructor(site, settings = {}, program = binary) {
    this.#site = site;
    this.#program = program;
    this.configure(settings);
  }

  get pid() {
    return this.#server.child.pid;
  }

  /** Changes these settings in the file. `undefined` removes one. */
  configure(settings) {
    Object.assign(this.settings, settings);
    const lines = Object.entries(this.settings)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    writeFileSync(join(this.folder, "sitetools.toml"), lines.join(""));
  }

  /** The arguments that run `command` on this site, configuration and state. */
  options(command) {
    const config = join(this.folder, "sitetools.toml");
    return [command, this.#site, "--config", config, "--state-dir", this.stateDir];
  }

  /** Runs `sitetools index`, and gives its report. */
  async index(...flags) {
    const options = [...this.options("index"), "--json", ...flags];
    const { stdout } = await promisify(execFile)(this.#program, options);
    return JSON.parse(stdout);
  }

  /** Runs `sitetools serve`. Resolves once it listens, which may be before it is ready. */
  async start() {
    const child = spawn(this.#program, [...this.options("serve"), "--listen", "127.0.0.1:0"]);
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    const closed = once(child, "close").finally(() => process.off("exit", kill));
    this.#server = { child, closed };
    const printed = this.#printedFromNow();
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.output += text;
      });
    }
    const address = () => /Listening on (http:\/\/[\d.:]+)\//.exec(printed())?.[1];
    this.url = await this.until(address, "sitetools to listen");
  }

  async stop(signal = "SIGTERM") {
    this.#server?.child.kill(signal);
    await this.#server?.closed;
    this.#server = undefined;
  }

  async remove() {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Has the server read its configuration again. */
  async reload() {
    const printed = this.#printedFromNow();
    this.#server.child.kill("SIGHUP");
    await this.until(() => printed().includes("reloaded the configuration"), "the reload");
  }

  /** The body of `/_sitetools/ready`. */
  async status() {
    return (await fetch(`${this.url}/_sitetools/ready`)).json();
  }

  untilReady() {
    return this.until(async () => (await this.status()).ready, "the index");
  }

  /** Waits until a crawl is in service that began at `time` or later, in Unix milliseconds. */
  untilCrawledSince(time, timeout) {
    const isCrawled = async () => Date.parse((await this.status()).crawled_at) >= time;
    return this.until(isCrawled, "a crawl", timeout);
  }

  /** Posts to the refresh route, and gives its response. Without `paths`, it means the site. */
  askToRefresh(paths) {
    return fetch(`${this.url}/_sitetools/refresh`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${this.settings["server.refresh_token"]}`,
        "content-type": "application/json",
      },
      body: JSON.stringify({ paths }),
    });
  }

  /** As `askToRefresh`, but fails unless that is accepted. */
  async refresh(paths) {
    const response = await this.askToRefresh(paths);
    assert.deepEqual(
      [response.status, await response.json()],
      [202, { accepted: paths?.length ?? "site" }],
    );
  }

  /** Waits for `probe` as long as the server runs. A failure tells what the server printed. */
  async until(probe, what, timeout = PATIENCE) {
    const { child } = this.#server;
    const probeIfRunning = () => {
      const end = child.exitCode ?? child.signalCode;
      if (end !== null) throw new Error(`sitetools ended with ${end}`);
      return probe();
    };
    try {
      return await until(probeIfRunning, what, timeout);
    } catch (error) {
      throw new Error(`${error.message}\n${this.output}`, { cause: error });
    }
  }

  #printedFromNow() {
    const start = this.output.length;
    return () => this.output.slice(start);
  }
}

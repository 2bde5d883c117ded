import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { runSitetools, servePages, toolPage } from "./support/command.mjs";
import { binary, until } from "./support/server.mjs";

const site = await servePages({
  "/": toolPage(`
    tool("wrapped", (input) => ({ content: [{ type: "text", text: JSON.stringify(input) }] }));
    tool("throws", () => { throw new TypeError("no way") });
    tool("leaves", () => new Promise(() => location.assign("/next")));
    tool("waits", () => fetch("/waiting").then(() => new Promise(() => {})));
    tool("counts", () => ({ n: (localStorage.n = Number(localStorage.n ?? 0) + 1) }));`),
  "/next": toolPage(`setTimeout(() => tool("late", () => 1), 800)`),
});
const scratch = await mkdtemp(join(tmpdir(), "call-"));
after(() => rm(scratch, { recursive: true }).then(site.stop));

async function call(...options) {
  const { code, stdout } = await runSitetools(["call", site.url, ...options]);
  return [code, JSON.parse(stdout)];
}

test("a result is unwrapped, a thrown message is kept, and a navigation answers once", async () => {
  assert.deepEqual(await call("wrapped", '{"a":"é"}'), [0, { a: "é" }]);
  assert.deepEqual(await call("throws"), [
    1,
    { isError: true, code: "unavailable", error: "TypeError: no way" },
  ]);
  assert.deepEqual(await call("leaves"), [0, { navigated: `${site.url}/next` }]);
});

test("tools waits for a tool that comes late", async () => {
  const { stdout } = await runSitetools(["tools", `${site.url}/next`, "--json"]);
  assert.equal(JSON.parse(stdout).tools[0].name, "late");
});

test("a kept profile remembers", async () => {
  for (const n of [1, 2])
    assert.deepEqual(await call("counts", "--profile", join(scratch, "kept")), [0, { n }]);
});

test("bad usage exits with 2", async () => {
  for (const options of [
    ["[1]"],
    ["--browser", "/bin/false"],
    ["--browser", join(scratch, "none")],
  ]) {
    assert.equal((await runSitetools(["call", site.url, "wrapped", ...options])).code, 2);
  }
});

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
  test(`no process or file is left after ${signal}`, async () => {
    const folder = await mkdtemp(join(scratch, "t"));
    const isRunning = () => execFileSync("ps", ["-Aww", "-o", "args"]).includes(folder);
    site.requests.length = 0;
    const child = spawn(binary, ["call", site.url, "waits"], {
      env: { ...process.env, TMPDIR: folder },
    });
    await until(() => site.requests.some(({ url }) => url === "/waiting"), "the call");
    assert.ok(isRunning());
    child.kill(signal);
    await until(
      async () => !(await readdir(folder)).length && !isRunning(),
      "the browser to end",
      20_000,
    );
  });
}

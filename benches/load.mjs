// Memory and latency under strain: node benches/load.mjs [idle] [readers] [upload] [flood]
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, createServer, get, request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as pause } from "node:timers/promises";
import { residentMegabytes, scratch, startOrigin, startRelease, wrk } from "./proxy-support.mjs";

const origin = await startOrigin();
const memory = ({ pid }) => residentMegabytes(pid).toFixed(1);

async function idle() {
  const demo = await startRelease({ command: "demo" });
  await pause(15_000);
  console.log(`Idle on the demo, 15 s after indexing it: ${memory(demo)} MB`);
  await demo.stop();
}

async function readers() {
  const proxy = await startRelease({ site: origin.url });
  const agent = new Agent({ keepAlive: true, maxFreeSockets: 1000 });
  const end = Date.now() + 60_000;
  const counts = { whole: 0, failed: 0 };
  const readSlowly = async (path) => {
    const [response] = await once(get(proxy.url + path, { agent }), "response");
    let length = 0;
    for await (const chunk of response) {
      length += chunk.length;
      if (Date.now() < end) await pause(chunk.length / 50);
    }
    assert(response.statusCode === 200 && length === Number(response.headers["content-length"]));
  };
  const visitors = Array.from({ length: 1000 }, async (_, visitor) => {
    await pause(visitor * 2);
    for (let visit = visitor; Date.now() < end; visit++) {
      const path = visit % 2 ? "/1mb.html" : "/100kb.html";
      counts[
        await readSlowly(path).then(
          () => "whole",
          () => "failed",
        )
      ]++;
    }
  });
  const samples = [memory(proxy)];
  while (samples.length <= 6) samples.push(await pause(10_000).then(() => memory(proxy)));
  await Promise.all(visitors);
  console.log(
    `1,000 readers at 50 KB/s for a minute: ${counts.whole} pages, ${counts.failed} failed`,
  );
  console.log(`  memory every 10 s: ${samples.join(", ")} MB`);
  agent.destroy();
  await proxy.stop();
}

async function upload() {
  const sink = createServer(async (incoming, response) => {
    let length = 0;
    for await (const chunk of incoming) length += chunk.length;
    response.setHeader("content-type", "text/html");
    response.end(
      incoming.method === "PUT"
        ? `${length}`
        : "<!doctype html><title>Sink</title><p>It counts bytes.",
    );
  });
  await once(sink.listen(0, "127.0.0.1"), "listening");
  const proxy = await startRelease({ site: `http://127.0.0.1:${sink.address().port}` });
  const [before, samples] = [memory(proxy), []];
  const megabyte = Buffer.alloc(1e6);
  function* gigabyte() {
    for (let sent = 0; sent < 1000; sent++) {
      samples.push(residentMegabytes(proxy.pid));
      yield megabyte;
    }
  }
  const outgoing = request(proxy.url, { method: "PUT" });
  const [[response]] = await Promise.all([
    once(outgoing, "response"),
    pipeline(Readable.from(gigabyte()), outgoing),
  ]);
  assert.equal(await text(response), "1000000000");
  console.log(
    `A 1 GB upload: ${before} MB before, at most ${Math.max(...samples).toFixed(1)} MB during it`,
  );
  await proxy.stop();
  sink.close();
}

/** The flood comes from loopback, which no rate limit applies to. */
async function flood() {
  const proxy = await startRelease({ site: origin.url });
  const script = join(scratch, "search.lua");
  writeFileSync(
    script,
    `wrk.method = "POST"; wrk.headers["Content-Type"] = "application/json"; wrk.body = '{"query": "class"}'`,
  );
  const seconds = 10;
  const pages = () => wrk(`${proxy.url}/20kb.html`, { connections: 8, seconds });
  const describe = ({ requests, failed, p50, p99 }) =>
    `${requests / seconds} a second, ${failed} failed, p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms`;
  console.log(`Pages alone: ${describe(await pages())}`);
  const [flooded, searches, conversions] = await Promise.all([
    pages(),
    wrk(`${proxy.url}/_sitetools/tools/search_site`, {
      connections: 64,
      seconds,
      options: ["-s", script],
    }),
    wrk(`${proxy.url}/100kb.html`, {
      connections: 64,
      seconds,
      options: ["-H", "Accept: text/markdown"],
    }),
  ]);
  console.log(`Pages during the flood: ${describe(flooded)}`);
  console.log(`  searches: ${describe(searches)}\n  Markdown: ${describe(conversions)}`);
  await proxy.stop();
}

const parts = { idle, readers, upload, flood };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts))
  await parts[name]();
await origin.stop();
process.exit();

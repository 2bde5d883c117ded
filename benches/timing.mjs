// Timing calls of a millisecond or so, with a client that adds little to them.
import { once } from "node:events";
import { connect } from "node:net";
import { setFlagsFromString } from "node:v8";
import { listCalls } from "./jobs.mjs";

// Switch off the optimising compiler. Its threads take the cores for 3 ms at a time, so that the
// p99 of any call would be about 4 ms, however little the server does.
setFlagsFromString("--no-opt");

const END_OF_HEAD = "\r\n\r\n";

/** The body of an HTTP answer, once all of it is in `received`. */
function bodyIn(received) {
  const end = received.indexOf(END_OF_HEAD);
  if (end < 0) return undefined;
  const length = Number(/content-length: (\d+)/i.exec(received.toString("latin1", 0, end))[1]);
  const body = received.subarray(end + END_OF_HEAD.length);
  return body.length < length ? undefined : body;
}

/** Speaks HTTP on a plain socket, since Node's client takes longer than a list does. */
export async function connectTo(url) {
  const { host, hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port, noDelay: true });
  await once(socket, "connect");

  /** The milliseconds that a call takes, and its `total`. */
  async function time(tool, call) {
    const json = JSON.stringify(call);
    const head = [
      `POST /_sitetools/tools/${tool} HTTP/1.1`,
      `host: ${host}`,
      "content-type: application/json",
      `content-length: ${Buffer.byteLength(json)}`,
    ];
    const start = performance.now();
    socket.write(head.join("\r\n") + END_OF_HEAD + json);
    const body = await new Promise((resolve, reject) => {
      let received = Buffer.alloc(0);
      socket.removeAllListeners("data").removeAllListeners("error").once("error", reject);
      socket.on("data", (chunk) => {
        received = Buffer.concat([received, chunk]);
        const whole = bodyIn(received);
        if (whole) resolve(whole);
      });
    });
    const took = performance.now() - start;
    const { total } = JSON.parse(body);
    if (total === undefined) throw new Error(`${json} gave ${body}`);
    return { took, total };
  }
  return { time, close: () => socket.destroy() };
}

/** The figures of some timed calls. */
export function latencies(timed) {
  const times = timed.map(({ took }) => took).sort((a, b) => a - b);
  const at = (share) => Number(times[Math.ceil(times.length * share) - 1].toFixed(2));
  const matches = timed.reduce((sum, { total }) => sum + total, 0);
  return { p50ms: at(0.5), p99ms: at(0.99), meanMatches: Math.round(matches / timed.length) };
}

/** Latencies of `listCalls`. */
export const timeLists = (url, calls) => timeCalls(url, "list_jobs", listCalls(), calls);

/** Latencies of a tool's calls, one at a time, after a tenth as many to warm up. */
export async function timeCalls(url, tool, nextCall, calls) {
  const connection = await connectTo(url);
  const timed = [];
  for (let number = -calls / 10; number < calls; number++) {
    const call = nextCall();
    const result = await connection.time(tool, call);
    if (result.total === 0) throw new Error(`${JSON.stringify(call)} matched nothing`);
    if (number >= 0) timed.push(result);
  }
  connection.close();
  return latencies(timed);
}

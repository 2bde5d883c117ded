// Stands between sitetools and a cluster, so that a test can refuse or spoil requests.
import { startOrigin } from "../../browser/support/server.mjs";

/** Sends {method, url, body} to the cluster, and gives [status, parsed answer]. */
export async function send(cluster, { method = "GET", url, body }) {
  const type = url.includes("/_bulk") ? "application/x-ndjson" : "application/json";
  const response = await fetch(cluster.url + url, {
    method,
    headers: { "content-type": type },
    body: body || undefined,
  });
  return [response.status, await response.json()];
}

/** `handle(request)` gives [status, answer], as `send` does. */
export function startGateway(handle) {
  return startOrigin(async (request, response) => {
    const [status, answer] = await handle(request);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
}

/** A gateway that passes all on, but for the time from `failFrom` to `recover`. */
export async function startFailingGateway(cluster) {
  // Fail with a status that is not tried again: sitetools waits out a 503 for half a minute.
  const failure = [500, { error: { reason: "an invented outage" } }];
  let fault;
  let isDown = false;
  const gateway = await startGateway(async (request) => {
    if (isDown) return failure;
    const isFirstToFail = fault && request.method !== "GET" && request.url.includes(fault.endpoint);
    if (!isFirstToFail) return send(cluster, request);
    isDown = true;
    if (fault.isCarriedOut) await send(cluster, request);
    return failure;
  });
  return {
    ...gateway,
    /** The outage begins with the next write to `endpoint`, which may yet be carried out. */
    failFrom(endpoint, { isCarriedOut }) {
      fault = { endpoint, isCarriedOut };
    },
    recover() {
      fault = undefined;
      isDown = false;
    },
  };
}

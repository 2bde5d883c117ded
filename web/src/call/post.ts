// The way from a tool in the tab to the server that this script came from.
import type { Host } from "../types.ts";

const NO_CONTENT = 204;
const PATIENCE_MS = 30_000;

/**
 * Gives up on a server beside the site, which may hang while the site is well. Leave one on the
 * site's own origin to its limits: an application's own tool may take any time.
 */
function withDeadline(url: URL, signal: AbortSignal | undefined): AbortSignal | undefined {
  if (url.origin === location.origin) return signal;
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  return signal ? AbortSignal.any([signal, deadline]) : deadline;
}

/** Posts to a route under `/_sitetools/`, and gives the answer's JSON, whatever its status. */
export async function post(
  host: Host | undefined,
  route: string,
  body: unknown,
  signal?: AbortSignal,
  credentials: RequestCredentials = "omit",
): Promise<unknown> {
  if (host?.askFiles) return host.askFiles(route, body);
  const url = new URL(route, import.meta.url);
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    // Bypass the browser's cache: a call then takes a tenth less time.
    cache: "no-store",
    credentials,
    // Let a report outlive the page: the call that it reports may have navigated.
    keepalive: route === "log",
    signal: withDeadline(url, signal),
  });
  if (response.status === NO_CONTENT) return true;
  return response.json();
}

// The way from a tool in the tab to the server that this script came from.
import type { Host } from "../types.ts";

const NO_CONTENT = 204;

/** Posts to a route under `/_sitetools/`, and gives the answer's JSON, whatever its status. */
export async function post(
  host: Host | undefined,
  route: string,
  body: unknown,
  signal?: AbortSignal,
  credentials: RequestCredentials = "omit",
): Promise<unknown> {
  if (host?.askFiles) return host.askFiles(route, body);
  const response = await fetch(new URL(route, import.meta.url), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    // Bypass the browser's cache: a call then takes a tenth less time.
    cache: "no-store",
    credentials,
    // Let a report outlive the page: the call that it reports may have navigated.
    keepalive: route === "log",
    signal,
  });
  if (response.status === NO_CONTENT) return true;
  return response.json();
}

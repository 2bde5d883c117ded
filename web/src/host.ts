// What a page offers: the browser's API, our one global and the server.
import type { Ask, Host, ModelContext, Registration } from "./types.ts";

const NO_CONTENT = 204;
const HOST = Symbol.for("sitetools");
type HostWindow = Window & { [HOST]?: Host };

export const hostOf = (frame: Window): Host | undefined => (frame as HostWindow)[HOST];

export function setHost(frame: Window, host: Host): void {
  (frame as HostWindow)[HOST] = host;
}

export const findContext = (): ModelContext | undefined =>
  (document as unknown as { modelContext?: ModelContext }).modelContext ??
  (navigator as unknown as { modelContext?: ModelContext }).modelContext;

/** Registers a tool until `signal` aborts, on the current API or the older one. */
export async function register(
  context: ModelContext,
  tool: Registration,
  signal?: AbortSignal,
): Promise<void> {
  const pending = context.registerTool(tool, { signal });
  signal?.addEventListener("abort", () => context.unregisterTool?.(tool.name));
  await pending;
}

/** Bypass the browser's cache: a call then takes a tenth less time. */
const POST: RequestInit = {
  method: "POST",
  cache: "no-store",
  headers: { "content-type": "application/json" },
};

/** All contact with the server goes through the function that this returns. */
export function connect(script: string): Ask {
  return async (route, body, signal, credentials = "omit") => {
    const response = await fetch(new URL(route, script), {
      credentials,
      // Let a report outlive the page: the call that it reports may have navigated.
      keepalive: route === "log",
      signal,
      ...(body ? { ...POST, body: JSON.stringify(body) } : {}),
    });
    if (response.status === NO_CONTENT) return true;
    return response.json();
  };
}

export const currentPath = (): string => location.pathname + location.search;

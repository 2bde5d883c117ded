// What a page offers: the browser's API, our one global and the server.
import type { Ask, Host, ModelContext, Registration } from "./types.ts";

const HOST = Symbol.for("sitetools");
type HostWindow = Window & { [HOST]?: Host };

export const hostOf = (frame: Window): Host | undefined => (frame as HostWindow)[HOST];

export function setHost(host: Host): void {
  (window as HostWindow)[HOST] = host;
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

/** Past the browser's cache, a call takes a tenth less time. */
const POST: RequestInit = {
  method: "POST",
  cache: "no-store",
  headers: { "content-type": "application/json" },
};

/** All contact with the server goes through the function that this returns. */
export const connect =
  (script: string): Ask =>
  async (route, body, signal, credentials = "omit") => {
    const response = await fetch(new URL(route, script), {
      credentials,
      keepalive: route === "log",
      signal,
      ...(body ? { ...POST, body: JSON.stringify(body) } : {}),
    });
    return response.status === 204 || response.json();
  };

export const currentPath = (): string => location.pathname + location.search;

// What a page offers: the browser's API and our one global.
import type { Host, ModelContext, Registration } from "./types.ts";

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

export const currentPath = (): string => location.pathname + location.search;

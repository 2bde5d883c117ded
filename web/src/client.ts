// client.js: validation, errors as values, confirmation and logging for a site's own tools.
import { failure as makeFailure } from "./call/outcome.ts";
import type * as Client from "./client-types.ts";
import { noteConfirming } from "./guarded.ts";
import { findContext, hostOf, register } from "./host.ts";
import type { Definition, Input, Manifest } from "./types.ts";

export const failure: typeof Client.failure = makeFailure;

/**
 * Leaves the polyfill to the runtime if that has started. Otherwise loads it as the runtime would,
 * since a tag manager may add our tag at any later time.
 */
async function awaitPolyfill(): Promise<void> {
  const host = hostOf(window);
  if (host) return host.started;
  try {
    const response = await fetch(new URL("tools.json", import.meta.url), { credentials: "omit" });
    const manifest: Manifest = await response.json();
    if (!findContext() && manifest.polyfill !== "off") await import("./polyfill/index.ts");
  } catch {
    // The page stays without the API, which the caller is told.
  }
}

export const registerTool: typeof Client.registerTool = async (tool, { signal } = {}) => {
  if (typeof tool.execute !== "function")
    throw new TypeError(`${tool.name} needs an execute function`);
  if (!findContext()) await awaitPolyfill();
  const context = findContext();
  if (!context) return false;
  signal?.throwIfAborted();

  const { name, title, description, outputSchema } = tool;
  const { inputSchema = { type: "object", properties: {} } } = tool;
  const consequentialHint = tool.annotations?.consequentialHint ?? !tool.annotations?.readOnlyHint;
  const annotations = { ...tool.annotations, consequentialHint };
  const definition = {
    name,
    title,
    description,
    inputSchema,
    outputSchema,
    annotations,
  } as Definition;
  const execute = async (
    given: Input = {},
    options?: { signal?: AbortSignal },
  ): Promise<unknown> => {
    const caller = await import("./call/index.ts").catch(() => undefined);
    if (!caller) return failure("unavailable", "the tool did not load; reload the page");
    const signal = options?.signal ?? new AbortController().signal;
    return caller.runHandWritten(hostOf(window), definition, given, signal, (input) =>
      tool.execute(input as never, { signal }),
    );
  };
  await register(context, { ...definition, execute }, signal);
  if (consequentialHint) noteConfirming(definition, signal);
  return true;
};

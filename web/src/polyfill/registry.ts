// This document's tools, and the way to those of the same-origin frames around it.
import { fail } from "./platform.ts";
import { nextTask } from "./tasks.ts";
import type { Registration } from "./types.ts";

/** Each frame runs its own copy of the polyfill, and shows the others this much of it. */
export interface Registry {
  window: Window;
  tools: Map<string, Registration>;
  changed(): void;
  run(tool: Registration, inputJson: string, callerSignal?: AbortSignal): Promise<string | null>;
}

/** The number is the version of `Registry`: frames may have cached different releases. */
export const REGISTRY = Symbol.for("sitetools.polyfill.1");

const LEGAL_NAME = /^[\w.-]{1,128}$/;

export const tools = new Map<string, Registration>();

/**
 * Every registry in this tab that is ours to see. The search starts from this window as well as the
 * top, because a frame in a shadow tree cannot be reached from above.
 */
export function registries(): Registry[] {
  return [...new Set([top, window].flatMap(registriesUnder))];
}

function registriesUnder(frame: Window | null | undefined): Registry[] {
  const found: Registry[] = [];
  try {
    const registry = (frame as Window & { [REGISTRY]?: Registry })[REGISTRY];
    if (registry) found.push(registry);
  } catch {
    // A frame of another origin, which may still hold frames of ours.
  }
  try {
    // Count without `length`: a page's own global of that name replaces it.
    for (let i = 0; frame?.[i]; i++) found.push(...registriesUnder(frame[i]));
  } catch {
    // A frame of another origin throws past its last child.
  }
  return found;
}

async function announce(): Promise<void> {
  await nextTask();
  for (const registry of registries()) registry.changed();
}

export function checkName(name: string): void {
  if (!LEGAL_NAME.test(name)) fail("InvalidState", "Invalid tool name");
  if (tools.has(name)) fail("InvalidState", "Duplicate tool name");
}

/** Adds a tool under a checked name, and gives the function that removes it. */
export function add(name: string, registration: Registration): () => void {
  tools.set(name, registration);
  announce();
  return () => {
    tools.delete(name);
    announce();
  };
}

// The tools as `getTools` lists them, in a shape that serves scripts written for Chromium 156 and
// for Chrome 160.
import { type Registry, registries } from "./registry.ts";
import type { ListedTool } from "./types.ts";

/** By code unit, as in Chromium, where `localeCompare` would follow the language. */
function byName(a: ListedTool, b: ListedTool): number {
  if (a.name < b.name) return -1;
  if (a.name > b.name) return 1;
  return 0;
}

/**
 * The members of 156 are own properties, and those that 160 adds do not enumerate. Scripts for 156
 * copy a tool, drop `window` and serialize the rest, which a second window would break.
 */
function listedTool(json: string, registry: Registry): ListedTool {
  const { outputSchema = null, ...members } = JSON.parse(json);
  const tool = { ...members, origin: location.origin, window: registry.window };
  return Object.defineProperties(tool, {
    outputSchema: { value: outputSchema },
    source: { get: () => (registries().includes(registry) ? registry.window : null) },
  });
}

export function listTools(): ListedTool[] {
  const toolsOf = (registry: Registry) =>
    [...registry.tools.values()].map(({ json }) => listedTool(json, registry));
  return registries().flatMap(toolsOf).sort(byName);
}

// Finding and keeping parts of a JSON value by dotted paths, as `src/tools/owner/select.rs` does.
import type { Input } from "../../types.ts";

export const isObject = (value: unknown): value is Input =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * What is left of `path` below `key`, if it leads there. Comparing texts lets a key have dots of
 * its own, as `@odata.count` does.
 */
function below(path: string, key: string): string | undefined {
  if (path === key) return "";
  return path.startsWith(`${key}.`) ? path.slice(key.length + 1) : undefined;
}

/** What `path` leads to, or undefined. Through a list it gives a list of what the rows have. */
export function valueAt(value: unknown, path: string): unknown {
  if (path === "") return value;
  if (Array.isArray(value)) {
    const found = value.map((row) => valueAt(row, path)).filter((part) => part !== undefined);
    const isInNoRow = found.length === 0 && value.length > 0;
    return isInNoRow ? undefined : found.flat();
  }
  if (!isObject(value)) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const rest = below(path, key);
    const found = rest === undefined ? undefined : valueAt(inner, rest);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** `value` in the same shape, with only what `paths` lead to. */
export function keep(value: unknown, paths: string[]): unknown {
  if (paths.includes("")) return value;
  if (Array.isArray(value)) return value.map((row) => keep(row, paths));
  if (!isObject(value)) return value;
  const kept: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) {
    const rests = paths.flatMap((path) => below(path, key) ?? []);
    if (rests.length > 0) kept.push([key, keep(inner, rests)]);
  }
  return Object.fromEntries(kept);
}

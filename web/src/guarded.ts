// Which of a page's tools ask the person by themselves. The hints cannot tell: a site's script may
// set `consequentialHint` on a tool that has no dialog.
import { hostOf } from "./host.ts";
import type { Definition } from "./types.ts";

const CONFIRMING = Symbol.for("sitetools.confirming");
type Marked = { [CONFIRMING]?: Set<Definition> };

/** Notes a tool that client.js has registered behind the dialog, until `signal` aborts. */
export function noteConfirming(tool: Definition, signal?: AbortSignal): void {
  if (signal?.aborted) return;
  const page = document as Marked;
  page[CONFIRMING] ??= new Set();
  page[CONFIRMING].add(tool);
  signal?.addEventListener("abort", () => page[CONFIRMING]?.delete(tool));
}

/** Whether `tool` leaves any change to the person in `frame`, as all of the runtime's tools do. */
export function isGuarded(frame: Window, tool: Definition): boolean {
  const guarded = [...((frame.document as Marked)[CONFIRMING] ?? [])];
  const offered = hostOf(frame)?.offered?.get(tool.name);
  if (offered && !offered.isRefused) guarded.push(JSON.parse(offered.json));
  // Compare the description too: an inner frame may have another tool of the same name.
  return guarded.some(
    ({ name, description }) => name === tool.name && description === tool.description,
  );
}

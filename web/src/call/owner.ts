// The owner's `[[tool]]` entries.
import type { Call, FetchRun, Input } from "../types.ts";
import { confirm } from "./dialog.ts";
import { fail, validated } from "./outcome.ts";
import { appendArguments, expand, navigateAfterAnswer, pathOf, refuseExcluded } from "./paths.ts";
import { describeRequest, resultOf, send } from "./request.ts";

async function confirmIfNeeded(
  { tool, signal }: Call,
  input: Input,
  action?: string,
): Promise<void> {
  if (tool.annotations?.consequentialHint) await confirm(tool, input, signal, action);
}

export async function runFetch(call: Call, run: FetchRun): Promise<unknown> {
  const input = await validated(call.input, call.tool.inputSchema);
  const { url, unused } = expand(run.path, input);
  refuseExcluded(call.host.site, url);
  // The person is not asked about a request that cannot be made. It is described again after the
  // dialog, as the token may have changed meanwhile.
  describeRequest(run, new URL(url), unused);
  await confirmIfNeeded(call, input, `${run.method} ${pathOf(url)}`);
  return resultOf(call, await send(call, url, describeRequest(run, url, unused)));
}

export async function runNavigate(call: Call, template: string): Promise<unknown> {
  const input = await validated(call.input, call.tool.inputSchema);
  const { url, unused } = expand(template, input);
  // An app that routes by the anchor reads its query there too.
  const query =
    url.hash.startsWith("#/") && appendArguments(new URLSearchParams(), unused).toString();
  if (query) url.hash += (url.hash.includes("?") ? "&" : "?") + query;
  else appendArguments(url.searchParams, unused);
  refuseExcluded(call.host.site, url);
  await confirmIfNeeded(call, input, `Open ${pathOf(url)}`);
  navigateAfterAnswer(url, call.signal);
  return { opened: pathOf(url) };
}

export async function runModule(call: Call, template: string): Promise<unknown> {
  const input = await validated(call.input, call.tool.inputSchema);
  const { url } = expand(template, input);
  // Loading a module runs its code, so that too waits for the person.
  await confirmIfNeeded(call, input);
  const { default: execute } = await import(url.href);
  if (typeof execute !== "function")
    fail("unavailable", `${url.pathname} has no function as its default export`);
  return execute(input, { signal: call.signal ?? new AbortController().signal });
}

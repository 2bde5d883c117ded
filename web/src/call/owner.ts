// The owner's `[[tool]]` entries.
import type { Call, Input } from "../types.ts";
import { describeRequest } from "./api/request.ts";
import type { FetchRun } from "./api/types.ts";
import { confirm } from "./consent.ts";
import { fail, validated } from "./outcome.ts";
import { appendArguments, expand, navigateAfterAnswer, pathOf, refuseExcluded } from "./paths.ts";
import { resultOf, send } from "./request.ts";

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
  // Try describing the request first, so that the person is not asked about one that cannot be
  // made. It is described again after the dialog, as the token may have changed meanwhile.
  describeRequest(run, new URL(url), unused);
  await confirmIfNeeded(call, input, `${run.method} ${pathOf(url)}`);
  const request = describeRequest(run, url, unused);
  return resultOf(call, await send(call, url, request));
}

/** Puts the query after a route such as `#/jobs`: an app that routes there reads it there too. */
function appendQuery(url: URL, input: Input): void {
  const query = appendArguments(new URLSearchParams(), input).toString();
  if (query && url.hash.startsWith("#/")) {
    const separator = url.hash.includes("?") ? "&" : "?";
    url.hash += separator + query;
  } else {
    appendArguments(url.searchParams, input);
  }
}

export async function runNavigate(call: Call, template: string): Promise<unknown> {
  const input = await validated(call.input, call.tool.inputSchema);
  const { url, unused } = expand(template, input);
  appendQuery(url, unused);
  refuseExcluded(call.host.site, url);
  await confirmIfNeeded(call, input, `Open ${pathOf(url)}`);
  navigateAfterAnswer(url, call.signal);
  return { opened: pathOf(url) };
}

export async function runModule(call: Call, template: string): Promise<unknown> {
  const input = await validated(call.input, call.tool.inputSchema);
  const { url } = expand(template, input);
  // Ask before the import: loading a module already runs its code.
  await confirmIfNeeded(call, input);
  const { default: execute } = await import(url.href);
  if (typeof execute !== "function")
    fail("unavailable", `${url.pathname} has no function as its default export`);
  return execute(input, { signal: call.signal ?? new AbortController().signal });
}

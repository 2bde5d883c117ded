// The owner's `[[tool]]` entries.
import type { Call, Input } from "../types.ts";
import { tokenInPage, tokenOf } from "./api/csrf.ts";
import { buildRequest } from "./api/request.ts";
import { apiResult } from "./api/result.ts";
import type { FetchRun } from "./api/types.ts";
import { confirm } from "./consent.ts";
import { fail, validated } from "./outcome.ts";
import { appendArguments, expand, navigateAfterAnswer, pathOf, refuseExcluded } from "./paths.ts";
import { exchange } from "./request.ts";

async function confirmIfNeeded(
  { tool, signal }: Call,
  input: Input,
  action?: string,
): Promise<void> {
  if (tool.annotations?.consequentialHint) await confirm(tool, input, signal, action);
}

export async function runFetch(call: Call, run: FetchRun): Promise<unknown> {
  const input = await validated(call.input, call.tool.inputSchema);
  const { csrf } = run;
  const planned = buildRequest(run, input);
  refuseExcluded(call.host.site, planned.url);
  // Look for the token first, so that the person is not asked about a request that cannot be made.
  // It is taken after the dialog, as it may have changed meanwhile.
  if (csrf && !csrf.from_response) tokenInPage(csrf);
  await confirmIfNeeded(call, input, planned.shown);
  const { url, init } = buildRequest(run, input, csrf && (await tokenOf(call, csrf)));
  const isChange = call.tool.annotations?.consequentialHint === true;
  return apiResult(call, await exchange(call, url, init, isChange), run.answer ?? {});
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

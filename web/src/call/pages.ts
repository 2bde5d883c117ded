// The tools that read and open pages, and the way to those that the server runs.

import { hashRoute, routeOf } from "../address.ts";
import { currentPath } from "../host.ts";
import type { Part } from "../markdown/index.ts";
import type { Call, Input, Site } from "../types.ts";
import { hasUnknownQuery, looksLikeAnAction, mayActWhenOpened } from "./caution.ts";
import { confirm } from "./consent.ts";
import { wasCreated } from "./created.ts";
import { fail, failure, isFailure, reported, validated } from "./outcome.ts";
import {
  isExcluded,
  isSessionPath,
  localUrl,
  navigateAfterAnswer,
  pathOf,
  refuseExcluded,
} from "./paths.ts";
import { post } from "./post.ts";
import { documentOf, refuseFailed, send } from "./request.ts";

/** Logs a call that was refused in the tab, which the server would otherwise never hear of. */
function reportRefusal({ host, tool, input }: Call, refusal: unknown): Promise<unknown> {
  return reported(host, tool, input, () => Promise.reject(refusal));
}

/** Has the server run the call, which it also validates and logs. */
export function askServer(
  { tool, input, host, signal }: Call,
  isConfirmed = false,
): Promise<unknown> {
  const query = new URLSearchParams({ page: currentPath(), lang: document.documentElement.lang });
  if (isConfirmed) query.set("confirmed", "1");
  const credentials = tool.run.kind === "session" ? "same-origin" : "omit";
  return post(host, `tools/${tool.name}?${query}`, input, signal, credentials).catch(() =>
    failure("unavailable", "the site's tools did not answer; try again shortly"),
  );
}

/** A tool of the application's own, which the server runs with the visitor's cookies. */
export async function askWithSession(call: Call): Promise<unknown> {
  const { tool, signal } = call;
  if (!tool.annotations?.consequentialHint) return askServer(call);
  let input: Input;
  try {
    input = await validated(call.input, tool.inputSchema);
    await confirm(tool, input, signal);
  } catch (refusal) {
    return reportRefusal(call, refusal);
  }
  return askServer({ ...call, input }, true);
}

/** Runs `work` on the address in the `path` argument, with the call in that address's spelling. */
async function withPath(
  call: Call,
  work: (url: URL, call: Call) => Promise<unknown>,
): Promise<unknown> {
  const { path } = call.input;
  // Leave a missing or mistyped path to the server, whose message says how to correct it.
  if (typeof path !== "string") return askServer(call);
  let url: URL;
  try {
    url = localUrl(path);
    // Judge a path with a `#` here: the server takes a route after it for a mere anchor.
    if (url.hash) refuseExcluded(call.host.site, url);
  } catch (refusal) {
    return reportRefusal(call, refusal);
  }
  return work(url, { ...call, input: { ...call.input, path: pathOf(url) } });
}

/** Whether the page is read with the visitor's cookies. */
const isVisitorsOwn = (site: Site, url: URL): boolean =>
  isSessionPath(site, url) || wasCreated(url);

const isInTab = (url: URL): boolean => routeOf(url) === routeOf(location);

const partOf = (url: URL, { offset }: Input): Part => ({
  offset: (offset ?? undefined) as string | undefined,
  hash: hashRoute(url) ? undefined : url.hash,
});

async function readWithSession(url: URL, call: Call): Promise<unknown> {
  const { tool, input, host, signal } = call;
  const part = partOf(url, await validated(input, tool.inputSchema));
  if (looksLikeAnAction(host.site, url)) {
    fail(
      "confirmation_required",
      `${pathOf(url)} may change something when read; open it, and the person is asked`,
    );
  }
  if (hasUnknownQuery(host.site, url)) {
    // Refuse an excluded address first, so that the person is not asked in vain.
    refuseExcluded(host.site, url);
    await confirm(tool, input, signal, `GET ${url.pathname}${url.search}`);
  }
  const answer = await send(call, url, { cache: "no-cache", headers: { accept: "text/html" } });
  if (!isVisitorsOwn(host.site, answer.url)) {
    fail(
      "not_found",
      `${url.pathname} redirects to ${answer.url.pathname}; the person may need to sign in`,
    );
  }
  await refuseFailed(call, answer);
  if (!answer.type.includes("html")) fail("not_found", `${url.pathname} is not a page`);
  const [{ read }, page] = await Promise.all([import("../markdown/index.ts"), documentOf(answer)]);
  answer.url.hash = url.hash;
  const result = read(page, answer.url, host.site, part);
  // A single-page app sends an empty shell, and draws the page only in the tab.
  return !result.markdown && isInTab(url) ? readShownPage(call, part) : result;
}

async function readAddress(url: URL, call: Call): Promise<unknown> {
  const { tool, input, host } = call;
  if (isVisitorsOwn(host.site, url)) {
    return reported(host, tool, input, () => readWithSession(url, call));
  }
  const result = await askServer(call);
  // Read the tab's own page there if the index lacks it: the person may just have created it.
  const isMissing = isFailure(result) && result.code === "not_found";
  if (!isMissing || !isInTab(url) || isExcluded(host.site, url)) return result;
  return reported(host, tool, input, () => readShownPage(call, partOf(url, input)));
}

function openIfAllowed(url: URL, call: Call, result: unknown): Promise<unknown> {
  const { tool, input, host, signal } = call;
  return reported(host, tool, input, async () => {
    await confirm(tool, input, signal, `Open ${pathOf(url)}`);
    navigateAfterAnswer(url, signal);
    return result;
  });
}

/** Opens a page that the server knows at once, and any other once the person allows it. */
async function openAddress(url: URL, call: Call): Promise<unknown> {
  const result = await askServer(call);
  if (isFailure(result)) {
    if (result.code !== "confirmation_required") return result;
    return openIfAllowed(url, call, { opened: pathOf(url) });
  }
  const indexed = localUrl((result as { opened: string }).opened);
  // Ask about a page of the index too if it may act: the crawl had no session to act on.
  if (mayActWhenOpened(call.host.site, indexed)) return openIfAllowed(indexed, call, result);
  navigateAfterAnswer(indexed, call.signal);
  return result;
}

export const readPage = (call: Call): Promise<unknown> => withPath(call, readAddress);

export const openPage = (call: Call): Promise<unknown> => withPath(call, openAddress);

export async function readShownPage({ host }: Call, part: Part = {}): Promise<Input> {
  refuseExcluded(host.site, location);
  const { read } = await import("../markdown/index.ts");
  return read(document, new URL(location.href), host.site, part);
}

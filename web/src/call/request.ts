// Requests that the tab makes to the site itself, and their answers as results.
import type { ErrorCode } from "../client-types.ts";
import { FIRST_FAULT_STATUS } from "../drive/traffic.ts";
import type { Call, Input } from "../types.ts";
import { howToNarrow, textContent } from "./api/fit.ts";
import { LONGEST_QUOTED_ERROR, parseJson, wholeContent } from "./api/json.ts";
import { fail } from "./outcome.ts";
import { isExcluded, pathOf, refuseExcluded } from "./paths.ts";
import { asksToSignIn, redirectsToSignIn } from "./sign-in.ts";

const CHARSET = /charset="?([\w-]+)/;
/** A content type that is missing, or is some kind of text. */
const TEXT_TYPE = /^$|^text\/|json|xml|javascript/;
const SIGN_IN_STATUSES = [401, 403];
const CODES_BY_STATUS: Record<number, ErrorCode> = {
  400: "invalid_argument",
  404: "not_found",
  410: "not_found",
  422: "invalid_argument",
  429: "rate_limited",
};

export interface Answer {
  url: URL;
  status: number;
  headers: Headers;
  type: string;
  text: string;
  wasRedirected: boolean;
  /** The request was meant to change something, so nothing may invite a second one. */
  isChange: boolean;
}

function charsetOf(type: string): string {
  const declared = CHARSET.exec(type)?.[1];
  if (declared) return declared;
  // Take this page's encoding for another page: one that names it only in its markup most likely
  // shares it.
  return type.includes("html") ? document.characterSet : "utf-8";
}

/** Empty for a body that is no text, which is not downloaded. */
async function textOf(response: Response, type: string): Promise<string> {
  if (!TEXT_TYPE.test(type)) {
    await response.body?.cancel();
    return "";
  }
  return new TextDecoder(charsetOf(type)).decode(await response.arrayBuffer());
}

function failAsUnknown(cause: string): never {
  fail(
    "unknown",
    `${cause}, so the change may or may not have been made; do not send it again, but look at ` +
      "the site or ask the person",
  );
}

/** Makes the request, and judges nothing of its answer. */
export async function receive(url: URL, init: RequestInit, isChange: boolean): Promise<Answer> {
  const response = await fetch(url, { ...init, mode: "same-origin" });
  const { status, headers, redirected } = response;
  const type = headers.get("content-type")?.toLowerCase() ?? "";
  const text = await textOf(response, type);
  const final = new URL(response.url || url);
  return { url: final, status, headers, type, text, wasRedirected: redirected, isChange };
}

/** As `send`, for a caller that knows whether the request changes something, as a GET may. */
export async function exchange(
  { host, signal }: Call,
  url: URL,
  init: RequestInit,
  isChange: boolean,
): Promise<Answer> {
  refuseExcluded(host.site, url);
  const answer = await receive(url, { ...init, signal }, isChange).catch(() => {
    const cause = `${url.pathname} did not answer, or redirected to another site`;
    return isChange ? failAsUnknown(cause) : fail("unavailable", cause);
  });
  if (answer.wasRedirected && redirectsToSignIn(url, answer.url, await pageOf(answer))) {
    fail(
      "not_found",
      `${url.pathname} redirects to ${answer.url.pathname}; the person may need to sign in`,
    );
  }
  // Withhold an excluded page that a change redirects to, but do not fail: the request has had its
  // effect, and an error would invite a second one.
  if (isChange && isExcluded(host.site, answer.url)) return { ...answer, url, type: "", text: "" };
  refuseExcluded(host.site, answer.url);
  return answer;
}

/** Sends a request that cannot leave the site, even by a redirect. */
export function send(call: Call, url: URL, init: RequestInit): Promise<Answer> {
  const isGet = (init.method ?? "GET").toUpperCase() === "GET";
  // Go by the tool too, since a search form may post.
  return exchange(call, url, init, !isGet && !call.tool.annotations?.readOnlyHint);
}

export async function documentOf({ text }: Answer): Promise<Document> {
  const { parse } = await import("../parse.ts");
  return parse(text);
}

/** Undefined unless the answer is a page that can be read. */
async function pageOf(answer: Answer): Promise<Document | undefined> {
  if (!answer.type.includes("html")) return undefined;
  return documentOf(answer).catch(() => undefined);
}

export async function isSignInPage(answer: Answer): Promise<boolean> {
  const page = await pageOf(answer);
  return page !== undefined && asksToSignIn(page);
}

/** Fails with what the site said, unless it answered with success. */
export async function refuseFailed(call: Call, answer: Answer): Promise<void> {
  const { url, status } = answer;
  if (status < 400) return;
  // After a redirect the status is that of another page, and says nothing of the change.
  const leavesDoubt = status >= FIRST_FAULT_STATUS || answer.wasRedirected;
  // Quote nothing of such an answer: an error page often says to try again.
  if (answer.isChange && leavesDoubt) failAsUnknown(`${url.pathname} answered ${status}`);
  const content = await contentOf(call, answer);
  const said = String(content.markdown ?? answer.text).slice(0, LONGEST_QUOTED_ERROR);
  const hint = SIGN_IN_STATUSES.includes(status) ? " (the person may need to sign in)" : "";
  const quote = said ? `: ${said}` : "";
  const code = CODES_BY_STATUS[status] ?? "unavailable";
  fail(code, `${url.pathname} answered ${status}${hint}${quote}`);
}

/** What to say of the rows that are cut from the answer. */
export function adviceFor({ tool }: Call, { isChange }: Answer): string {
  if (isChange) return "use a tool that reads; do not send this change again";
  return howToNarrow(Object.keys(tool.inputSchema?.properties ?? {}));
}

async function contentOf(call: Call, answer: Answer): Promise<Input> {
  const { url, status, type, text } = answer;
  if (!text) return { status };
  if (type.includes("html")) {
    const [{ excerpt }, page] = await Promise.all([
      import("../markdown/index.ts"),
      documentOf(answer),
    ]);
    return { path: pathOf(url), ...excerpt(page, url, call.host.site) };
  }
  const json = type.includes("json") ? parseJson(text) : undefined;
  if (json === undefined) return textContent(text);
  return wholeContent(json, adviceFor(call, answer)) ?? textContent(text);
}

export async function resultOf(call: Call, answer: Answer): Promise<Input> {
  await refuseFailed(call, answer);
  const content = contentOf(call, answer);
  // Do not fail on an answer that cannot be read: the change has had its effect.
  return answer.isChange ? content.catch(() => ({ status: answer.status })) : content;
}

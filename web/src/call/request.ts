// Requests that the tab makes to the site itself, and their answers as results.

import type { ErrorCode } from "../client-types.ts";
import type { Call, Csrf, FetchRun, Input } from "../types.ts";
import { fail } from "./outcome.ts";
import { appendArguments, isExcluded, pathOf, refuseExcluded } from "./paths.ts";

const MOST_CHARACTERS = 7500;
const SIGN_IN = /[/_-](log|sign)[_-]?[io]n($|[/.])/i;
const CODES: Record<number, ErrorCode> = {
  400: "invalid_argument",
  404: "not_found",
  410: "not_found",
  422: "invalid_argument",
  429: "rate_limited",
};

export interface Answer {
  url: URL;
  status: number;
  type: string;
  text: string;
}

/** Sends a request that cannot leave the site, even by a redirect. */
export async function send({ host, signal }: Call, url: URL, init: RequestInit): Promise<Answer> {
  refuseExcluded(host.site, url);
  const response = await fetch(url, { ...init, mode: "same-origin", signal }).catch(() =>
    fail("unavailable", `${url.pathname} did not answer, or redirected to another site`),
  );
  const final = new URL(response.url || url);
  if (SIGN_IN.test(final.pathname) && !SIGN_IN.test(url.pathname)) {
    fail(
      "not_found",
      `${url.pathname} redirects to ${final.pathname}; the person may need to sign in`,
    );
  }
  // The request has had its effect, and an error would invite a second one.
  const isChange = (init.method ?? "GET") !== "GET";
  if (isChange && isExcluded(host.site, final))
    return { url, status: response.status, type: "", text: "" };
  refuseExcluded(host.site, final);
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  // A page that names its encoding only in its markup most likely shares this page's.
  const charset =
    /charset="?([\w-]+)/.exec(type)?.[1] ??
    (type.includes("html") ? document.characterSet : "utf-8");
  const isText = /^$|^text\/|json|xml|javascript/.test(type);
  if (!isText) await response.body?.cancel();
  const text = isText ? new TextDecoder(charset).decode(await response.arrayBuffer()) : "";
  return { url: final, status: response.status, type, text };
}

export async function documentOf({ text }: Answer): Promise<Document> {
  const { parse } = await import("../parse.ts");
  return parse(text);
}

/** Fails with what the site said, unless it answered with success. */
export async function refuseFailed(call: Call, answer: Answer): Promise<void> {
  if (answer.status < 400) return;
  const content = await contentOf(call, answer);
  const said = String(content.markdown ?? answer.text).slice(0, 300);
  const hint = [401, 403].includes(answer.status) ? " (the person may need to sign in)" : "";
  fail(
    CODES[answer.status] ?? "unavailable",
    `${answer.url.pathname} answered ${answer.status}${hint}${said && `: ${said}`}`,
  );
}

/** As a number, a 64-bit id would lose its last digits. */
function keepLongIds(
  _: string,
  value: unknown,
  { source = "" }: { source?: string } = {},
): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? source : value;
}

async function contentOf({ host }: Call, answer: Answer): Promise<Input> {
  const { url, status, type, text } = answer;
  if (!text) return { status };
  if (type.includes("html")) {
    const [{ excerpt }, page] = await Promise.all([
      import("../markdown/index.ts"),
      documentOf(answer),
    ]);
    return { path: pathOf(url), ...excerpt(page, url, host.site) };
  }
  if (type.includes("json")) {
    try {
      const value: unknown = JSON.parse(text, keepLongIds);
      if (JSON.stringify(value).length <= MOST_CHARACTERS) {
        if (Array.isArray(value)) return { items: value };
        return value && typeof value === "object" ? (value as Input) : { value };
      }
    } catch {
      // The request has had its effect, so the agent gets the text rather than an error.
    }
  }
  return {
    text: text.slice(0, MOST_CHARACTERS),
    truncated: text.length > MOST_CHARACTERS || undefined,
  };
}

export async function resultOf(call: Call, answer: Answer): Promise<Input> {
  await refuseFailed(call, answer);
  return contentOf(call, answer);
}

function csrfToken({ meta, cookie, field }: Csrf): string {
  const named = (tag: string, name: string): string => `${tag}[name="${CSS.escape(name)}"]`;
  const stored = document.cookie.split("; ").find((pair) => pair.startsWith(`${cookie}=`));
  const token =
    (meta && document.querySelector<HTMLMetaElement>(named("meta", meta))?.content) ||
    (field && document.querySelector<HTMLInputElement>(named("input", field))?.value) ||
    (cookie && stored && decodeURIComponent(stored.slice(cookie.length + 1)));
  return (
    token ||
    fail(
      "unavailable",
      `this page has no CSRF token ${meta ?? cookie ?? field}; the person may need to sign in`,
    )
  );
}

/** The request of a `fetch` tool. Arguments that its path did not use go in the query of a GET, else in the body. */
export function describeRequest(
  { method, body, csrf }: FetchRun,
  url: URL,
  unused: Input,
): RequestInit {
  const headers = new Headers({ accept: "application/json, text/html;q=0.9, */*;q=0.1" });
  const values = { ...unused };
  if (csrf) {
    const token = csrfToken(csrf);
    const parameter = csrf.param ?? (csrf.header ? undefined : csrf.field);
    if (csrf.header) headers.set(csrf.header, token);
    if (parameter) values[parameter] = token;
  }
  if (method === "GET") {
    appendArguments(url.searchParams, values);
    return { headers };
  }
  if (body === "form")
    return { method, headers, body: appendArguments(new URLSearchParams(), values) };
  headers.set("content-type", "application/json");
  return { method, headers, body: JSON.stringify(values) };
}

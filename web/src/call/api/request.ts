// The request of one of the owner's `fetch` tools.
import type { Input } from "../../types.ts";
import { fail } from "../outcome.ts";
import { appendArguments } from "../paths.ts";
import type { Csrf, FetchRun } from "./types.ts";

function namedElement<Tag extends "meta" | "input">(
  tag: Tag,
  name: string,
): HTMLElementTagNameMap[Tag] | null {
  return document.querySelector(`${tag}[name="${CSS.escape(name)}"]`);
}

function cookieValue(name: string): string | undefined {
  const prefix = `${name}=`;
  const pair = document.cookie.split("; ").find((pair) => pair.startsWith(prefix));
  return pair && decodeURIComponent(pair.slice(prefix.length));
}

function csrfToken({ meta, cookie, field }: Csrf): string {
  let token: string | undefined;
  if (meta) token = namedElement("meta", meta)?.content;
  if (!token && field) token = namedElement("input", field)?.value;
  if (!token && cookie) token = cookieValue(cookie);
  if (!token) {
    fail(
      "unavailable",
      `this page has no CSRF token ${meta ?? cookie ?? field}; the person may need to sign in`,
    );
  }
  return token;
}

/** Puts the arguments that the path left `unused` in the query of `url` (GET), or in the body. */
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

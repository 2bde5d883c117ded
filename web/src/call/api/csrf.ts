// The token that a site wants with a request.
import type { Call, Input } from "../../types.ts";
import { fail } from "../outcome.ts";
import { localUrl } from "../paths.ts";
import { send } from "../request.ts";
import type { Token } from "./request.ts";
import type { Csrf } from "./types.ts";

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

function globalValue(path: string): string | undefined {
  let value: unknown = window;
  for (const key of path.split(".")) value = (value as Input | undefined)?.[key];
  // Take only text: an element whose id is that name is a property of `window` too.
  return typeof value === "string" ? value : undefined;
}

export function tokenInPage({ meta, cookie, field, global }: Csrf): string {
  let token: string | undefined;
  if (meta) token = namedElement("meta", meta)?.content;
  if (field) token = namedElement("input", field)?.value;
  if (cookie) token = cookieValue(cookie);
  if (global) token = globalValue(global);
  if (!token) {
    const name = meta ?? cookie ?? field ?? global;
    fail("unavailable", `this page has no CSRF token ${name}; the person may need to sign in`);
  }
  return token;
}

async function tokenInResponse(call: Call, path: string, header: string): Promise<string> {
  // Pass the cache by, since a stored answer has the token of an earlier session.
  const { url, status, headers } = await send(call, localUrl(path), { cache: "no-store" });
  const token = headers.get(header);
  if (!token) {
    fail(
      "unavailable",
      `nothing was sent: ${url.pathname} answered ${status} without the CSRF token ${header}; ` +
        "the person may need to sign in",
    );
  }
  return token;
}

export async function tokenOf(call: Call, csrf: Csrf): Promise<Token> {
  const source = csrf.from_response;
  const value = source
    ? await tokenInResponse(call, source.path, source.header)
    : tokenInPage(csrf);
  if (csrf.header || csrf.param) return { value, header: csrf.header, parameter: csrf.param };
  return { value, header: source?.header, parameter: csrf.field };
}

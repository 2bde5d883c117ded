// Requests that the tab makes to the site itself, and their answers as results.
import type { ErrorCode } from "../client-types.ts";
import type { Call, Input } from "../types.ts";
import { fail } from "./outcome.ts";
import { isExcluded, pathOf, refuseExcluded } from "./paths.ts";

const MOST_CHARACTERS = 7500;
const LONGEST_QUOTED_ERROR = 300;
const CHARSET = /charset="?([\w-]+)/;
/** A content type that is missing, or is some kind of text. */
const TEXT_TYPE = /^$|^text\/|json|xml|javascript/;
const WHOLE_NUMBER = /^-?\d+$/;
/** A path such as `/login`, `/users/sign_in` or `/wp-login.php`. */
const SIGN_IN = /[/_-](log|sign)[_-]?[io]n($|[/.])/i;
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
  isRedirected?: boolean;
  headers: Headers;
  type: string;
  text: string;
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
  // Withhold an excluded page that a change redirects to, but do not fail: the request has had its
  // effect, and an error would invite a second one.
  const isChange = (init.method ?? "GET") !== "GET";
  const { status, headers } = response;
  if (isChange && isExcluded(host.site, final))
    return { url, status, isRedirected: true, headers, type: "", text: "" };
  refuseExcluded(host.site, final);
  const type = headers.get("content-type")?.toLowerCase() ?? "";
  return {
    url: final,
    status,
    isRedirected: response.redirected,
    headers,
    type,
    text: await textOf(response, type),
  };
}

export async function documentOf({ text }: Answer): Promise<Document> {
  const { parse } = await import("../parse.ts");
  return parse(text);
}

/** Fails with what the site said, unless it answered with success. */
export async function refuseFailed(call: Call, answer: Answer): Promise<void> {
  if (answer.status < 400) return;
  const content = await contentOf(call, answer);
  const said = String(content.markdown ?? answer.text).slice(0, LONGEST_QUOTED_ERROR);
  const hint = SIGN_IN_STATUSES.includes(answer.status) ? " (the person may need to sign in)" : "";
  const quote = said ? `: ${said}` : "";
  fail(
    CODES_BY_STATUS[answer.status] ?? "unavailable",
    `${answer.url.pathname} answered ${answer.status}${hint}${quote}`,
  );
}

/** Keeps a long whole number as text: as a number, a 64-bit id would lose its last digits. */
function keepLongIds(
  _: string,
  value: unknown,
  { source = "" }: { source?: string } = {},
): unknown {
  const wouldLoseDigits = WHOLE_NUMBER.test(source) && !Number.isSafeInteger(value);
  return wouldLoseDigits ? source : value;
}

/** JSON as an object, or undefined if it is too long or malformed. */
function jsonContent(text: string): Input | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text, keepLongIds);
    if (JSON.stringify(value).length > MOST_CHARACTERS) return undefined;
  } catch {
    // Do not fail: the request has had its effect, so the agent gets the text instead.
    return undefined;
  }
  if (Array.isArray(value)) return { items: value };
  if (value && typeof value === "object") return value as Input;
  return { value };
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
    const content = jsonContent(text);
    if (content) return content;
  }
  return {
    text: text.slice(0, MOST_CHARACTERS),
    truncated: text.length > MOST_CHARACTERS ? true : undefined,
  };
}

export async function resultOf(call: Call, answer: Answer): Promise<Input> {
  await refuseFailed(call, answer);
  return contentOf(call, answer);
}

// A site made of another server's answers, with pages and headers of a test's choosing.
import { randomUUID } from "node:crypto";
import { startOrigin } from "./server.mjs";

const REQUEST_HEADERS = /^(cookie|content-type|x-csrf-token)$/;
const RESPONSE_HEADERS = /^(set-cookie|content-type|location)$/;
const OUR_TAG = /<script[^>]*_sitetools[^>]*><\/script>/;

/**
 * Gives the pages of `upstream` without any tag of ours. `dress(text, response)` then gives each
 * one as it is sent, and may set headers.
 */
export async function startFront(upstream, dress) {
  const front = await startOrigin(async ({ url, method, headers, body }, response) => {
    const answer = await fetch(upstream + url, {
      method,
      headers: Object.entries(headers).filter(([name]) => REQUEST_HEADERS.test(name)),
      body: body || undefined,
      redirect: "manual",
    });
    response.statusCode = answer.status;
    for (const [name, value] of answer.headers) {
      if (RESPONSE_HEADERS.test(name)) response.appendHeader(name, value);
    }
    const text = (await answer.text()).replace(OUR_TAG, "").replaceAll(upstream, front.url);
    const isPage = answer.headers.get("content-type")?.includes("html");
    response.end(isPage ? dress(text, response) : text);
  });
  return front;
}

/** Puts a page under a nonce policy with Trusted Types. `more` are further directives. */
export function underStrictPolicy(text, response, more = []) {
  const nonce = randomUUID();
  const directives = [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    "base-uri 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
    ...more,
  ];
  response.setHeader("content-security-policy", directives.join("; "));
  return text.replaceAll("<script", `$& nonce="${nonce}"`);
}

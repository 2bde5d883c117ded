// The answer to one of the owner's `fetch` tools as its result.
import { decode } from "../../address.ts";
import type { Call, Input } from "../../types.ts";
import { noteCreated } from "../created.ts";
import { fold } from "../matching.ts";
import { fail } from "../outcome.ts";
import { isExcluded } from "../paths.ts";
import { type Answer, adviceFor, isSignInPage, refuseFailed, resultOf } from "../request.ts";
import { parseJson, reportedError, select, selectedContent } from "./json.ts";
import { isObject } from "./select.ts";
import type { AnswerRules } from "./types.ts";

/** Such as `url`, `html_url`, `webUrl` and `permalink`. */
const ADDRESS_KEY = /^((html|web|view|page|public|short|redirect)_?)?(url|uri|link)$/i;
const OTHER_ADDRESS_KEYS = ["permalink", "href", "location", "redirect"];
const ADDRESS = /^(\/|https?:\/\/)/;

function addressesIn(json: unknown): string[] {
  if (!isObject(json)) return [];
  const addresses: string[] = [];
  for (const [key, value] of Object.entries(json)) {
    const namesAddress = ADDRESS_KEY.test(key) || OTHER_ADDRESS_KEYS.includes(key);
    if (namesAddress && typeof value === "string" && ADDRESS.test(value)) addresses.push(value);
  }
  return addresses;
}

/**
 * Whether the call itself gave every part of the path, however spelled. An answer that repeats its
 * arguments must not open any of the visitor's pages to the agent.
 */
function isMadeOf(input: Input, url: URL): boolean {
  const lettersOf = (text: string): string =>
    fold(decode(decode(text))).replace(/[^\p{L}\d]/gu, "");
  // Drop what JSON escapes too, since a URL ignores tabs and line breaks.
  const given = lettersOf(JSON.stringify(input).replace(/\\[tnr]/g, ""));
  return url.pathname.split("/").every((segment) => given.includes(lettersOf(segment)));
}

/** Lets `read_page` read the pages that a change has led to, or that its answer names. */
function noteNewPages({ host, input }: Call, answer: Answer, json: unknown): void {
  const addresses = addressesIn(json);
  const location = answer.headers.get("location");
  if (location) addresses.push(location);
  if (answer.wasRedirected && answer.text) addresses.push(answer.url.href);
  for (const address of addresses) {
    if (!URL.canParse(address, answer.url)) continue;
    const url = new URL(address, answer.url);
    if (!isMadeOf(input, url) && !isExcluded(host.site, url)) noteCreated(url);
  }
}

export async function apiResult(call: Call, answer: Answer, rules: AnswerRules): Promise<Input> {
  const { url, status, isChange } = answer;
  // Look at the page itself too: some sites show their sign-in form without a redirect.
  if (!answer.wasRedirected && (await isSignInPage(answer))) {
    fail("not_found", `${url.pathname} asks for a password; the person may need to sign in`);
  }
  await refuseFailed(call, answer);
  // Ignore the content type, since many scripts send JSON as text/html.
  const json = parseJson(answer.text);
  const words = rules.error_when && reportedError(json, rules.error_when);
  if (words) {
    fail(isChange ? "rejected" : "unavailable", `${url.pathname} reports an error: ${words}`);
  }
  if (isChange) noteNewPages(call, answer, json);
  if (json === undefined || !(rules.result || rules.error_when)) return resultOf(call, answer);
  if (!rules.result) return resultOf(call, { ...answer, type: "application/json" });

  const selected = select(json, rules.result);
  if ("parts" in selected) return selectedContent(selected.parts, adviceFor(call, answer));
  const problem = `the answer of ${url.pathname} has no ${selected.missing}`;
  // Do not fail after a change: it has had its effect, and an error would invite a second one.
  if (isChange) return { status, note: `the site took the request, but ${problem}` };
  return fail("unavailable", problem);
}

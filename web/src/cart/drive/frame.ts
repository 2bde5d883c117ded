// Opens a shop's page out of sight, in the visitor's session and with its scripts running.
//
// The page is fetched and written into an empty frame. Many shops forbid frames to load their
// pages, and this way we also know its status, and watch it from before its first script.
import { fail } from "../../call/outcome.ts";
import { pathOf } from "../../call/paths.ts";
import { type Answer, send } from "../../call/request.ts";
import { until } from "../../drive/timers.ts";
import { FIRST_ERROR_STATUS, type View } from "../../drive/traffic.ts";
import { ANSWER_MS, Watch } from "../../drive/watch.ts";
import { setHost } from "../../host.ts";
import type { Call } from "../../types.ts";
import { matters } from "./requests.ts";

/** A page of the shop that is ready for use. */
export interface ShopPage {
  view: View;
  document: Document;
  watch: Watch;
  close(): void;
}

/** A page whose pictures or counters take longer is used without them. */
const LOADING_MS = 4000;
/**
 * Stay in the viewport and as wide as a desk's screen: a page draws only what it thinks is seen.
 */
const OUT_OF_SIGHT = `all: initial; position: fixed; inset: 0 auto auto 0; z-index: -1;
  width: 1280px; height: 2000px; opacity: 0; pointer-events: none`;
const MISSING_STATUSES = [404, 410];
const NONCE = /'nonce-([^']+)'/;
/** Directives that only a header may have. */
const HEADER_ONLY = /(^|;)\s*(frame-ancestors|report-uri|sandbox)\b[^;]*/gi;
/** A written page is bound by the tab's policy too, which has the hashes of other scripts. */
const FITS_ONE_PAGE = /'sha\d+-|require-trusted-types-for/;
const POLICY_IN_MARKUP = /<meta[^>]+content-security-policy[^>]*>/i;

const policyOf = ({ headers }: Answer): string => headers.get("content-security-policy") ?? "";

export function requestPage(call: Call, url: URL, init: RequestInit = {}): Promise<Answer> {
  const signals = [AbortSignal.timeout(ANSWER_MS), ...(call.signal ? [call.signal] : [])];
  const asPage: RequestInit = { cache: "no-store", headers: { accept: "text/html,*/*" }, ...init };
  return send({ ...call, signal: AbortSignal.any(signals) }, url, asPage);
}

/** Its errors quote nothing, since the page may be the visitor's own. */
export async function fetchPage(call: Call, url: URL, init?: RequestInit): Promise<Answer> {
  const answer = await requestPage(call, url, init);
  const { status, type } = answer;
  if (status >= FIRST_ERROR_STATUS && !MISSING_STATUSES.includes(status)) {
    fail("unavailable", `${pathOf(url)} answered ${status}`);
  }
  if (status >= FIRST_ERROR_STATUS || !type.includes("html")) {
    fail("not_found", `there is no page at ${pathOf(url)}`);
  }
  return answer;
}

function mustLoadItself(answer: Answer): boolean {
  const policy = `${policyOf(answer)};${POLICY_IN_MARKUP.exec(answer.text)?.[0]}`;
  const sourcesOf = (directive: string): string | undefined =>
    new RegExp(`${directive} ([^;,"]*)`, "i").exec(policy)?.[1];
  const isDenied = /deny/i.test(answer.headers.get("x-frame-options") ?? "");
  const mayBeFramed = sourcesOf("frame-ancestors")?.includes("'self'") ?? !isDenied;
  const framed = sourcesOf("frame-src") ?? sourcesOf("child-src") ?? sourcesOf("default-src");
  return FITS_ONE_PAGE.test(policy) && mayBeFramed && /'self'|\*/.test(framed ?? "*");
}

function load(frame: HTMLIFrameElement, address: string): Promise<boolean> {
  let isLoaded = false;
  frame.onload = () => {
    isLoaded = true;
  };
  frame.contentWindow?.location.replace(address);
  return until(() => isLoaded, ANSWER_MS);
}

/** The page's own policy stays in force, with its nonce turned into that of the tab's. */
function write(page: Document, answer: Answer): void {
  const theirs = NONCE.exec(policyOf(answer))?.[1];
  const ours = document.querySelector<HTMLElement>("script[nonce]")?.nonce;
  const adopt = (text: string): string => (theirs && ours ? text.replaceAll(theirs, ours) : text);
  const trusted = trustedWriter(page, answer);
  page.write(trusted("<!doctype html><head>"));
  for (const policy of policyOf(answer).split(",").filter(Boolean)) {
    const meta = page.createElement("meta");
    meta.httpEquiv = "content-security-policy";
    meta.content = adopt(policy).replace(HEADER_ONLY, "");
    page.head.appendChild(meta).remove();
  }
  // Firefox goes on resolving links against the tab's address.
  if (page.baseURI !== page.URL && !/<base\s/i.test(answer.text)) {
    page.head.appendChild(page.createElement("base")).href = page.URL;
  }
  page.write(trusted(adopt(answer.text)));
  page.close();
}

interface TrustedTypes {
  createPolicy(
    name: string,
    rules: { createHTML(html: string): string },
  ): { createHTML(html: string): string };
}

/** Makes a policy only where one is needed: to try a name that the site forbids is a violation. */
function trustedWriter(page: Document, answer: Answer): (html: string) => string {
  const { trustedTypes } = page.defaultView as { trustedTypes?: TrustedTypes };
  const keep = (html: string): string => html;
  if (!trustedTypes || !policyOf(answer).includes("require-trusted-types-for")) return keep;
  const policy = trustedTypes.createPolicy("sitetools", { createHTML: keep });
  return (html) => policy.createHTML(html);
}

/**
 * Keeps the page from opening windows, from adding to the tab's history and from taking the tab.
 */
function confine(view: View, signal: AbortSignal): void {
  view.open = () => null;
  view.history.pushState = view.history.replaceState;
  const refuseBreakOut = (event: NavigateEvent): void => {
    const { destination, userInitiated } = event;
    const isBreakOut =
      !userInitiated && !destination.sameDocument && destination.url === view.location.href;
    if (isBreakOut) event.preventDefault();
  };
  window.navigation?.addEventListener("navigate", refuseBreakOut, { signal });
}

/** The frame is removed when `signal` aborts, or the page is closed. */
export async function openInFrame(call: Call, url: URL, signal: AbortSignal): Promise<ShopPage> {
  const answer = await fetchPage(call, url);
  answer.url.hash = url.hash;
  signal.throwIfAborted();

  const frame = document.createElement("iframe");
  frame.style.cssText = OUT_OF_SIGHT;
  frame.inert = true;
  document.documentElement.append(frame);
  signal.addEventListener("abort", () => frame.remove());
  const loadsItself = mustLoadItself(answer);
  // Leave the frame's first document even for a blank one: the first reports no navigations.
  // Add no query to that address, or Firefox withholds the visitor's cookies from the frame.
  await load(frame, loadsItself ? answer.url.href : "about:blank");
  const page = frame.contentDocument;
  const view = page?.defaultView;
  if (!page || !view) fail("unavailable", `the site's policy keeps ${url.pathname} out of frames`);

  if (!loadsItself) {
    page.open();
    view.history.replaceState(null, "", answer.url);
    // Our runtime is in that page too, and does not start where it finds one running.
    setHost(view, call.host);
  }
  confine(view, signal);
  const watch = new Watch(view, matters);
  if (!loadsItself) write(page, answer);
  await until(() => page.readyState !== "loading", ANSWER_MS);
  await until(() => page.readyState === "complete", LOADING_MS);
  await watch.rest();
  const close = (): void => {
    watch.stop();
    frame.remove();
  };
  return { view, document: page, watch, close };
}

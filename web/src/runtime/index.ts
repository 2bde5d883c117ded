// runtime.js: offers the tools that fit the page, and follows the page as it changes. Running a
// tool is left to call.js.
import { connect, currentPath, findContext, hostOf, setHost } from "../host.ts";
import { remembered } from "../memory.ts";
import { connectFiles } from "../static/connect.ts";
import type { Host, Manifest, ModelContext, Tool } from "../types.ts";
import { reconcile, yieldToForms, yieldToScripts } from "./registry.ts";

/** Set when bundling: a static build has files in place of a server. */
declare const IS_STATIC: boolean;

const MANIFEST_VERSION = 1;
/** Changes to the page within this time make one update. */
const SETTLE_MS = 100;
const FIRST_RETRY_MS = 500;
const RETRY_GROWTH = 1.5;
const LONGEST_RETRY_MS = 30_000;

/** The path of an app's route after the `#`. Its query stays in the tab, as it may hold a token. */
const ROUTE_PATH = /^#!?(\/[^?]*)/;

/** The query that tells the server which page wants its tools. */
function whereabouts(): string {
  const page = `page=${encodeURIComponent(currentPath())}`;
  const route = ROUTE_PATH.exec(location.hash)?.[1];
  return route ? `${page}&route=${encodeURIComponent(route)}` : page;
}

/** Whether this is a frame in a page that has the runtime too. */
function isInsideOurPage(): boolean {
  try {
    return parent !== window && !!hostOf(parent);
  } catch {
    // The parent is of another origin.
    return false;
  }
}

/** Calls `schedule` whenever the page's markup, address or tools change. */
function watchPage(context: ModelContext, schedule: () => void): void {
  yieldToScripts(context, schedule);
  new MutationObserver(() => {
    yieldToForms();
    schedule();
  }).observe(document, { subtree: true, childList: true, attributes: true });
  // Without the Navigation API, a new route is noticed by the changes that it makes to the page.
  window.navigation?.addEventListener?.("currententrychange", schedule);
  addEventListener("popstate", schedule);
}

function start(script: string): void {
  const host: Host = { ask: IS_STATIC ? connectFiles(script) : connect(script), site: {} };
  let context: ModelContext | undefined;
  let tools: Tool[] = [];
  let route: string | undefined;
  let retryDelay = FIRST_RETRY_MS;
  let retryTimer: number | undefined;
  let isScheduled = false;

  function update(): void {
    isScheduled = false;
    if (route !== whereabouts()) {
      void load();
    } else if (context) {
      // In a frame, offer only its forms: the browser lists a frame's tools beside its parent's,
      // which would show the others twice.
      const offered = isInsideOurPage() ? tools.filter((tool) => tool.run.kind === "form") : tools;
      reconcile(context, host, offered);
    }
  }

  function schedule(): void {
    if (!isScheduled) setTimeout(update, SETTLE_MS);
    isScheduled = true;
  }

  /** Fetches the tools for this address, and again later until the server's index is ready. */
  async function load(): Promise<void> {
    const page = whereabouts();
    route = page;
    clearTimeout(retryTimer);
    try {
      const manifest = (await host.ask(`tools.json?${page}`)) as Manifest;
      if (manifest.version > MANIFEST_VERSION) {
        const versions = `version ${manifest.version}, not ${MANIFEST_VERSION}`;
        console.warn(`sitetools: tools.json is ${versions}; reload the page`);
        return;
      }
      if (!findContext() && manifest.polyfill !== "off") await import("../polyfill/index.ts");
      if (route !== page) return;
      tools = [...manifest.tools];
      host.site = manifest.site;
      if (!context) {
        context = findContext();
        if (!context) return;
        watchPage(context, schedule);
      }
      update();
      if (manifest.ready) return;
    } catch {
      // Try again in silence: the server may be restarting, which is no fault of the page's.
    }
    retryTimer = setTimeout(load, retryDelay);
    retryDelay = Math.min(retryDelay * RETRY_GROWTH, LONGEST_RETRY_MS);
  }

  // Have the dialog's bundle tell the person how the form on the last page ended.
  if (remembered("outcome")) void import("../dialog/index.ts");
  setHost(window, host);
  host.started = load();
}

// Take only the path of `src`: it resolves against a <base> that came after the tag.
const script = document.currentScript as HTMLScriptElement | null;
if (script && !hostOf(window)) start(location.origin + new URL(script.src).pathname);

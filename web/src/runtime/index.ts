// runtime.js: offers the tools that fit the page, and follows the page as it changes. Running a
// tool is left to call.js.
import { currentPath, findContext, hostOf, setHost } from "../host.ts";
import { remembered } from "../memory.ts";
import { connectFiles } from "../static/connect.ts";
import type { Host, Manifest, ModelContext, Tool } from "../types.ts";
import { loadPart, scriptAddress } from "./parts.ts";
import { entries, reconcile, yieldToForms, yieldToScripts } from "./registry.ts";

/** Set when bundling: a static build has files in place of a server. */
declare const IS_STATIC: boolean;

const MANIFEST_VERSION = 1;
/** Changes to the page within this time make one update. */
const SETTLE_MS = 100;
/** A server that is silent for this long is asked anew. */
const PATIENCE_MS = 15_000;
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

/** Whether this is a frame in a page that has the runtime too. Another origin's has no element. */
const isInsideOurPage = (): boolean => !!frameElement && !!hostOf(parent);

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

async function fetchManifest(host: Host, page: string): Promise<Manifest> {
  const route = `tools.json?${page}`;
  if (IS_STATIC) return (await host.askFiles?.(route)) as Manifest;
  const response = await fetch(new URL(route, scriptAddress), {
    credentials: "omit",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  return response.json();
}

/** Has an agent wait for the tools that `loading` brings, where the browser can tell it to. */
function announce(loading: Promise<void>): Promise<void> {
  try {
    findContext()?.waitForToolsUntil?.(loading);
  } catch {
    // The page's policy forbids tools, which is no fault of its scripts.
  }
  return loading;
}

function start(): void {
  const host: Host = { site: {}, offered: entries };
  if (IS_STATIC) host.askFiles = connectFiles(scriptAddress);
  let context: ModelContext | undefined;
  let tools: Tool[] = [];
  let route: string | undefined;
  let retryDelay = FIRST_RETRY_MS;
  let retryTimer: number | undefined;
  let isScheduled = false;

  function update(): void {
    isScheduled = false;
    if (route !== whereabouts()) {
      void announce(load());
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
      const manifest = await fetchManifest(host, page);
      if (manifest.version > MANIFEST_VERSION) {
        const versions = `version ${manifest.version}, not ${MANIFEST_VERSION}`;
        console.warn(`sitetools: tools.json is ${versions}; reload the page`);
        return;
      }
      if (!findContext() && manifest.polyfill !== "off") await loadPart("polyfill.js");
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
  if (remembered("outcome")) loadPart("dialog.js").catch(() => undefined);
  setHost(window, host);
  host.started = announce(load());
}

if (scriptAddress && !hostOf(window)) start();

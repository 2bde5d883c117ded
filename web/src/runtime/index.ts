// runtime.js: offers the tools that fit the page, and follows it as it changes. Running one is left to call.js.
import { connect, currentPath, findContext, hostOf, setHost } from "../host.ts";
import { connectFiles } from "../static/connect.ts";
import type { Host, Manifest, ModelContext, Tool } from "../types.ts";
import { reconcile, yieldToForms, yieldToScripts } from "./registry.ts";

/** Set when bundling: a static build has files in place of a server. */
declare const IS_STATIC: boolean;

const MANIFEST_VERSION = 1;
const SETTLE_MS = 100;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;

/** The browser lists a frame's tools beside its parent's, which would show ours twice. */
function isInsideOurPage(): boolean {
  try {
    return parent !== window && !!hostOf(parent);
  } catch {
    return false;
  }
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
    if (route !== currentPath()) void load();
    else if (context)
      reconcile(
        context,
        host,
        isInsideOurPage() ? tools.filter(({ run }) => run.kind === "form") : tools,
      );
  }

  function schedule(): void {
    if (!isScheduled) setTimeout(update, SETTLE_MS);
    isScheduled = true;
  }

  async function load(): Promise<void> {
    const page = currentPath();
    route = page;
    clearTimeout(retryTimer);
    try {
      const manifest = (await host.ask(`tools.json?page=${encodeURIComponent(page)}`)) as Manifest;
      if (manifest.version > MANIFEST_VERSION) {
        console.warn(
          `sitetools: tools.json is version ${manifest.version}, not ${MANIFEST_VERSION}; reload the page`,
        );
        return;
      }
      if (!findContext() && manifest.polyfill !== "off") await import("../polyfill/index.ts");
      if (route !== page) return;
      tools = [...manifest.tools];
      host.site = manifest.site;
      if (!context) {
        context = findContext();
        if (!context) return;
        yieldToScripts(context, schedule);
        new MutationObserver(() => {
          yieldToForms();
          schedule();
        }).observe(document, { subtree: true, childList: true, attributes: true });
        // Without the Navigation API, a new route is noticed through the changes that it makes to the page.
        (window as { navigation?: EventTarget }).navigation?.addEventListener?.(
          "currententrychange",
          schedule,
        );
        addEventListener("popstate", schedule);
      }
      update();
      if (manifest.ready) return;
    } catch {
      // The server may be restarting; the page must not notice.
    }
    retryTimer = setTimeout(load, retryDelay);
    retryDelay = Math.min(retryDelay * 1.5, LAST_RETRY_MS);
  }

  setHost(host);
  host.started = load();
}

// `src` resolves against a <base> that came after the tag, so only its path can be trusted.
const script = document.currentScript as HTMLScriptElement | null;
if (script && !hostOf(window)) start(location.origin + new URL(script.src).pathname);

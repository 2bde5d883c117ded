// The site in its frame, and its tools as an agent in that page finds them.
import type { Definition, Input } from "../types.ts";
import { badge, button, fill, h } from "./dom.ts";
import { type Listed, readTool, type Tool } from "./listed.ts";
import { basePath } from "./server.ts";
import { estimateTokens } from "./tokens.ts";
import { Trail } from "./trail.ts";

const WATCH_MS = 250;
const FIRST_ERROR_STATUS = 400;

/** The parts of a tool that a model is shown. */
export function definitionOf({ name, description, inputSchema }: Tool): Definition {
  return { name, description, inputSchema };
}

interface Context extends EventTarget {
  getTools(): Promise<Listed[]>;
  executeTool(
    tool: Listed,
    input: Input,
    options: { signal?: AbortSignal },
  ): Promise<string | null>;
}

export interface Api {
  kind: "native" | "polyfilled" | "blocked" | "absent" | "loading";
  why: string;
  /** Why a page that has the API lacks tools, if that is known. */
  whyNoTools?: string;
}

export interface Outcome {
  /** Exactly what an agent gets. */
  text: string;
  value: unknown;
  isError: boolean;
  ms: number;
  /** The page that the call was made on, and the estimated cost of its HTML. */
  path: string;
  pageTokens: number;
}

const LEFT_SITE = "The frame has left the site, or the page is sandboxed. Reload to return.";
const NO_API =
  "This page has no document.modelContext. Its policy blocks the script, " +
  "browser.polyfill is off, or the browser has only the older API on navigator. " +
  "The terminal names a blocking header.";
const CANCELLED = "the call was cancelled; what it had done by then is not undone";
const PAGE_LEFT = "the page was left before the tool answered; what it had done is not undone";
/** The header that makes `getTools` fail with an error of each name. */
const BLOCKING_HEADERS: Record<string, string> = {
  NotAllowedError: "Permissions-Policy: tools=()",
  SecurityError: "Origin-Agent-Cluster: ?0",
};

/** The HTTP status of `page`, if that is an error and the browser tells it. */
function errorStatusOf(page: Document | null): number | undefined {
  const entries = page?.defaultView?.performance.getEntriesByType("navigation");
  const load = entries?.[0] as PerformanceNavigationTiming | undefined;
  if (!page || !load) return undefined;
  // The status is of the address that was loaded, which a script may have left since.
  const isSamePage = load.name.split("#")[0] === page.URL.split("#")[0];
  return isSamePage && load.responseStatus >= FIRST_ERROR_STATUS ? load.responseStatus : undefined;
}

function whyNoTools(page: Document): string | undefined {
  const status = errorStatusOf(page);
  if (status) return `The site answered ${status} for this address, so it has no tools.`;
  if (page.contentType === "text/html") return undefined;
  return `This is ${page.contentType}, and only HTML pages have tools.`;
}

function describeRefusal({ name, message }: Error): Api {
  const header = BLOCKING_HEADERS[name];
  const cause = header ? `look for ${header}` : message;
  return { kind: "blocked", why: `The browser refuses the tools: ${cause}` };
}

function describe(context: Context): Api {
  if (`${context.getTools}`.includes("[native code]")) {
    return {
      kind: "native",
      why: "This browser has WebMCP switched on, so its own agent sees these tools too.",
    };
  }
  return {
    kind: "polyfilled",
    why:
      "This browser has no WebMCP of its own, or has it switched off, so a script supplies it. " +
      "For the native API, start Chrome with --enable-features=WebMCP.",
  };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The text inside a result in MCP's form, which a site's own tool may answer in. */
function unwrapped(value: unknown): unknown {
  const { content } = (value ?? {}) as { content?: ({ type?: string; text?: string } | null)[] };
  const isText =
    Array.isArray(content) &&
    content.length > 0 &&
    content.every((block) => block?.type === "text");
  return isText ? parsed(content.map((block) => block?.text).join("\n")) : value;
}

/** Fires `change` when the tools or the API are other than they were. */
export class Site extends EventTarget {
  tools: Tool[] = [];
  api: Api = { kind: "loading", why: "The page is loading." };
  path = "";
  readonly element: HTMLElement;
  readonly #frame = h("iframe", { title: "The site", onload: () => this.refresh() });
  readonly #address = h("input", {
    "aria-label": "Path on the site",
    spellcheck: "false",
    autocomplete: "off",
  });
  readonly #back = button("←", () => this.#goBack(), { "aria-label": "Back", disabled: true });
  readonly #status = h("span", { role: "status" });
  readonly #trail = new Trail();
  readonly #watched = new WeakSet<Context>();
  #described = "";
  #refreshes = 0;

  constructor() {
    super();
    const onsubmit = (event: Event): void => {
      event.preventDefault();
      this.open(this.#address.value);
    };
    const bar = h(
      "form",
      { class: "address", onsubmit },
      this.#back,
      button("↻", () => this.#reload(), { "aria-label": "Reload" }),
      this.#address,
      this.#status,
    );
    this.#address.oninput = () => this.#address.setCustomValidity("");
    this.element = h("section", { class: "site", "aria-label": "Site" }, bar, this.#frame);
    const start = this.local(location.hash.slice(1) || basePath);
    this.#frame.src = (start ?? new URL(basePath, location.href)).href;
    addEventListener("hashchange", () => this.open(location.hash.slice(1)));
    // Poll as well: not every browser has an event for `pushState` or for a late polyfill.
    setInterval(() => this.refresh(), WATCH_MS);
  }

  get #page(): Document | null {
    return this.#frame.contentDocument;
  }

  get #context(): Context | undefined {
    return (this.#page as { modelContext?: Context } | null)?.modelContext;
  }

  /** The address of `path`, if that is a page of the site. */
  local(path: string): URL | undefined {
    const here = location.origin + (this.path || basePath);
    if (!URL.canParse(path, here)) return undefined;
    const url = new URL(path, here);
    const isOnSite = url.protocol === location.protocol && url.host === location.host;
    return isOnSite ? url : undefined;
  }

  open(path: string): void {
    const url = this.local(path);
    this.#address.setCustomValidity(url ? "" : "Give a path on this site, such as /about");
    if (url) this.#frame.src = url.href;
    else this.#address.reportValidity();
  }

  #goBack(): void {
    // From outside the site, return to its last page.
    const path = this.#page ? this.#trail.back() : this.path;
    const url = path && this.local(path);
    if (url) this.#frame.contentWindow?.location.replace(url);
  }

  #reload(): void {
    if (this.#page) this.#page.location.reload();
    else this.open(this.path);
  }

  async refresh(): Promise<void> {
    this.#refreshes += 1;
    const refresh = this.#refreshes;
    const { api, tools } = await this.#read();
    const isOvertaken = refresh !== this.#refreshes;
    if (isOvertaken) return;
    this.#followAddress();
    this.#showBar();
    this.api = api;
    this.tools = tools;
    const described = JSON.stringify([api, tools]);
    if (described !== this.#described) this.dispatchEvent(new Event("change"));
    this.#described = described;
  }

  async #read(): Promise<{ api: Api; tools: Tool[] }> {
    const page = this.#page;
    const context = this.#context;
    if (!page) return { api: { kind: "absent", why: LEFT_SITE }, tools: [] };
    const isLoading = page.URL === "about:blank" || (!context && page.readyState !== "complete");
    if (isLoading) return { api: this.api, tools: [] };
    if (!context) return { api: { kind: "absent", why: whyNoTools(page) ?? NO_API }, tools: [] };
    if (!this.#watched.has(context)) {
      context.addEventListener?.("toolchange", () => this.refresh());
      this.#watched.add(context);
    }
    try {
      const api = { ...describe(context), whyNoTools: whyNoTools(page) };
      return { api, tools: Array.from(await context.getTools(), readTool) };
    } catch (error) {
      return { api: describeRefusal(error as Error), tools: [] };
    }
  }

  #followAddress(): void {
    const shown = this.#page?.location;
    const path = shown?.host ? shown.pathname + shown.search + shown.hash : this.path;
    if (path === this.path) return;
    const isBeingEdited =
      document.activeElement === this.#address && this.#address.value !== this.path;
    if (!isBeingEdited) this.#address.value = path;
    this.path = path;
    this.#trail.arrive(path, this.#page?.defaultView?.navigation?.currentEntry?.key);
  }

  #showBar(): void {
    this.#back.disabled = !!this.#page && !this.#trail.hasEarlierPage;
    const status = errorStatusOf(this.#page);
    const label = status ? `HTTP ${status}` : "";
    if (label !== this.#status.textContent) fill(this.#status, label && badge(label, "bad"));
  }

  /**
   * Rejects as soon as `signal` is aborted. The browser's own promise belongs to the page, and
   * never settles once that is gone.
   */
  #execute(tool: Tool, input: Input, signal: AbortSignal): Promise<string | null> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      const context = this.#context;
      if (!context) throw new Error(`this page has no tool ${tool.name}`);
      context.executeTool(tool.listed(), input, { signal }).then(resolve, reject);
    });
  }

  /** Never rejects: a failure is a result. A call is cancelled if its page is left first. */
  async call(name: string, input: Input, signal?: AbortSignal): Promise<Outcome> {
    const { path } = this;
    const html = this.#page?.documentElement?.outerHTML ?? "";
    const tool = this.tools.find((tool) => tool.name === name);
    const cancellation = new AbortController();
    const cancel = (): void => cancellation.abort(new Error(CANCELLED));
    const cancelOnLeaving = (): void => cancellation.abort(new Error(PAGE_LEFT));
    const listening = new AbortController();
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel, listening);
    this.#page?.defaultView?.addEventListener("pagehide", cancelOnLeaving, listening);
    const start = performance.now();
    let text: string;
    try {
      if (!tool) throw new Error(`this page has no tool ${name}`);
      text = (await this.#execute(tool, input, cancellation.signal)) ?? "null";
    } catch (error) {
      const code = cancellation.signal.aborted ? "cancelled" : "unavailable";
      text = JSON.stringify({ isError: true, code, error: (error as Error).message });
    }
    listening.abort();
    const ms = performance.now() - start;
    const value = parsed(text);
    const isError = (value as { isError?: unknown } | null)?.isError === true;
    return { text, value: unwrapped(value), isError, ms, path, pageTokens: estimateTokens(html) };
  }
}

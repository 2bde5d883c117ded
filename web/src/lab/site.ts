// The site in its frame, and its tools as an agent in that page finds them.
import type { Definition, Input } from "../types.ts";
import { button, h } from "./dom.ts";
import { basePath } from "./server.ts";
import { estimateTokens } from "./tokens.ts";

const WATCH_MS = 250;

export interface Tool extends Definition {
  window: Window;
}

interface Context extends EventTarget {
  getTools(): Promise<Tool[]>;
  executeTool(tool: Tool, input: Input, options: { signal?: AbortSignal }): Promise<string | null>;
}

export interface Api {
  kind: "native" | "polyfilled" | "blocked" | "absent" | "loading";
  why: string;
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

const ABSENT =
  "This page has no document.modelContext. It is not HTML, its policy blocks the script, browser.polyfill is off, " +
  "or the browser has only the older API on navigator. The terminal names a blocking header.";

function describe(context: Context): Api {
  if (/\[native code\]/.test(`${context.getTools}`)) {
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

/** A site's own tool may answer in MCP's form. */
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
      button("←", () => history.back(), { "aria-label": "Back" }),
      button("↻", () => (this.#page ? this.#page.location.reload() : this.open(this.path)), {
        "aria-label": "Reload",
      }),
      this.#address,
    );
    this.#address.oninput = () => this.#address.setCustomValidity("");
    this.element = h("section", { class: "site", "aria-label": "Site" }, bar, this.#frame);
    this.#frame.src = (
      this.local(location.hash.slice(1) || basePath) ?? new URL(basePath, location.href)
    ).href;
    addEventListener("hashchange", () => this.open(location.hash.slice(1)));
    // No event tells of `pushState` or a late polyfill in every browser.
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
    const url = URL.canParse(path, here) ? new URL(path, here) : undefined;
    return url?.protocol === location.protocol && url.host === location.host ? url : undefined;
  }

  open(path: string): void {
    const url = this.local(path);
    this.#address.setCustomValidity(url ? "" : "Give a path on this site, such as /about");
    if (url) this.#frame.src = url.href;
    else this.#address.reportValidity();
  }

  async refresh(): Promise<void> {
    const refresh = ++this.#refreshes;
    const [api, tools] = await this.#read();
    if (refresh !== this.#refreshes) return;
    this.#followAddress();
    [this.api, this.tools] = [api, tools];
    const described = JSON.stringify([api, tools.map((tool) => ({ ...tool, window: undefined }))]);
    if (described !== this.#described) this.dispatchEvent(new Event("change"));
    this.#described = described;
  }

  async #read(): Promise<[Api, Tool[]]> {
    const context = this.#context;
    if (!this.#page) {
      return [
        {
          kind: "absent",
          why: "The frame has left the site, or the page is sandboxed. Reload to return.",
        },
        [],
      ];
    }
    if (this.#page.URL === "about:blank" || (!context && this.#page.readyState !== "complete"))
      return [this.api, []];
    if (!context) return [{ kind: "absent", why: ABSENT }, []];
    if (!this.#watched.has(context)) context.addEventListener?.("toolchange", () => this.refresh());
    this.#watched.add(context);
    try {
      return [describe(context), [...(await context.getTools())]];
    } catch (error) {
      const { name, message } = error as Error;
      const cause = {
        NotAllowedError: "Permissions-Policy: tools=()",
        SecurityError: "Origin-Agent-Cluster: ?0",
      }[name];
      return [
        {
          kind: "blocked",
          why: `The browser refuses the tools: ${cause ? `look for ${cause}` : message}`,
        },
        [],
      ];
    }
  }

  #followAddress(): void {
    const shown = this.#page?.location;
    const path = shown?.host ? shown.pathname + shown.search + shown.hash : this.path;
    if (path === this.path) return;
    // What the person is typing stays.
    if (document.activeElement !== this.#address || this.#address.value === this.path)
      this.#address.value = path;
    this.path = path;
    history.replaceState(null, "", `#${path}`);
  }

  /** Never rejects: a failure is a result. */
  async call(name: string, input: Input, signal?: AbortSignal): Promise<Outcome> {
    const { path } = this;
    const html = this.#page?.documentElement?.outerHTML ?? "";
    const tool = this.tools.find((tool) => tool.name === name);
    const start = performance.now();
    let text: string;
    try {
      if (!tool) throw new Error(`this page has no tool ${name}`);
      text = (await this.#context?.executeTool(tool, input, { signal })) ?? "null";
    } catch (error) {
      const code = signal?.aborted ? "cancelled" : "unavailable";
      text = JSON.stringify({ isError: true, code, error: (error as Error).message });
    }
    const ms = performance.now() - start;
    const value = parsed(text);
    const isError = (value as { isError?: unknown } | null)?.isError === true;
    return { text, value: unwrapped(value), isError, ms, path, pageTokens: estimateTokens(html) };
  }
}

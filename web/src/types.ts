// What the runtime and its lazily loaded parts agree on.
import type { FetchRun } from "./call/api/types.ts";
import type { Pattern } from "./patterns.ts";

export type Input = Record<string, unknown>;

export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  [keyword: string]: unknown;
}

/** Tells a form that pays: an expression for its button, and a selector for a provider's frame. */
export interface Payment {
  words: string;
  frames: string;
}

export interface FormRun {
  kind: "form" | "search_form";
  selector?: string;
  readOnly?: boolean;
  declarative?: boolean;
  /** Send the form once the person has agreed. */
  confirms?: boolean;
  /** Comes with `confirms`. */
  payment?: Payment;
  fields?: Record<string, string>;
}

export interface CartRun {
  kind: "add_to_cart" | "get_cart" | "update_cart" | "apply_coupon" | "proceed_to_checkout";
  /** What the tab must have seen before it offers the tool. */
  awaits?: "cart" | "coupon";
}

export type Run =
  | { kind: "server" | "session" | "read_page" | "open_page" | "current_page" }
  | { kind: "navigate" | "module"; path: string }
  | CartRun
  | FetchRun
  | FormRun;

export interface Definition {
  name: string;
  title?: string;
  description: string;
  inputSchema?: Schema;
  annotations?: {
    readOnlyHint?: boolean;
    untrustedContentHint?: boolean;
    consequentialHint?: boolean;
  };
}

export interface Tool extends Definition {
  run: Run;
}

/** Where the pages of one template have their content. `requires`, `root` and `menus` are selectors. */
export interface Layout {
  when: Pattern[];
  requires: string | null;
  root: string | null;
  menus: string[];
  repeats: [tag: string, classes: string, stamp: number][];
}

/** `carts` and `checkout` are paths. `list` and `read` name the tools that know the products. */
export interface Shop {
  carts: string[];
  checkout?: string;
  /** The owner gave `checkout`, so it beats the cart page's own link. */
  isCheckoutSet?: boolean;
  currencies?: string[];
  list?: string;
  read?: string;
}

/** How the forms in a page's content become tools. */
export interface PageForms {
  /** What they all are like. The form's own words complete its name and description. */
  tool: Tool;
  selector: string;
  /** An expression for what a form is called that signs in, pays, deletes or the like. */
  refusedWords: string;
  /** The same for its fields' names, which are joined by commas. */
  refusedFields: string;
}

/** `keep` and `drop` are selectors. */
export interface Site {
  name?: string;
  basePath?: string;
  shop?: Shop;
  forms?: PageForms;
  exclude?: Pattern[];
  sessionPaths?: Pattern[];
  keep?: string[];
  drop?: string[];
  layouts?: Layout[];
}

export interface Manifest {
  version: number;
  ready: boolean;
  polyfill: "deferred" | "early" | "off";
  site: Site;
  tools: Tool[];
}

/** Answers a route under `/_sitetools/` from a static build's files, as a server would. */
export type AskFiles = (route: string, body?: unknown) => Promise<unknown>;

export interface Registration extends Definition {
  execute(input?: Input, options?: { signal?: AbortSignal }): Promise<unknown>;
}

/** The older API on `navigator` registers synchronously, ignores `signal` and has no events. */
export interface ModelContext extends Partial<EventTarget> {
  registerTool(tool: Registration, options?: { signal?: AbortSignal }): Promise<void> | undefined;
  unregisterTool?(name: string): void;
  /** From Chrome 160: tells an agent that more tools are to come until `promise` settles. */
  waitForToolsUntil?(promise: Promise<unknown>): void;
}

/** The running runtime, as `client.js` and the lazy parts see it. */
export interface Host {
  /** Only in a static build. */
  askFiles?: AskFiles;
  site: Site;
  /** Settles once the polyfill has had its chance to load. */
  started?: Promise<void>;
  /** The runtime's tools by name, for the lab. */
  offered?: ReadonlyMap<string, { json: string; isRefused?: boolean }>;
}

/** One use of a tool. */
export interface Call {
  tool: Tool;
  input: Input;
  host: Host;
  signal?: AbortSignal;
  form?: HTMLFormElement;
}

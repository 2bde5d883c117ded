// The lab's routes on the server.

export interface LoggedCall {
  at: string;
  tool: string;
  source: "server" | "page";
  outcome: string;
  ms: number;
  bytes: number;
  arguments: unknown;
}

/** Pages that share a template. */
export interface Group {
  when: string[];
  pages: number;
  example: string;
  has_layout: boolean;
  content: string | null;
  dropped: number;
  collection: string | null;
  fields: { name: string; type: string; place: string; samples: string[] }[];
}

export interface Skipped {
  count: number;
  examples: string[];
}

/** Some of the addresses that are left out for one reason. */
export interface LeftOut {
  paths: string[];
  total: number;
}

export interface Crawl {
  groups: Group[];
  pages: number;
  collections: Record<string, number>;
  skipped: Record<string, Skipped>;
  warnings: string[];
  moreWarnings: number;
}

export interface Unfinished {
  /** In addresses. */
  progress: { visited: number; known: number } | null;
  problem: string | null;
}

export interface Problems {
  /** Why the last crawl failed, or was held back. */
  crawl: string | null;
  /** Why the configuration's last edit is not in use. */
  config: string | null;
  /** Why the calls cannot be read. */
  log: string | null;
}

export interface State {
  site: string | null;
  crawl: Crawl | null;
  /** Until the first crawl has ended. `crawl` then has only the pages so far. */
  unfinished: Unfinished | null;
  problems: Problems;
  /** The host of a site that is in public use. */
  liveSite: string | null;
  model: { name?: string; problem?: string };
  calls: LoggedCall[];
}

export type MarkdownNode =
  string | [tag: string, attributes: { href?: string; start?: number }, ...MarkdownNode[]];

export const basePath: string = new URL("..", import.meta.url).pathname;

interface Sending {
  /** With a body, the request is a POST. */
  body?: unknown;
  accept?: string;
  signal?: AbortSignal;
}

/** Fetches one of the routes. A refusal is thrown, in the server's words. */
export async function send(route: string, sending: Sending): Promise<Response> {
  const { body, accept = "*/*", signal } = sending;
  const options: RequestInit = { credentials: "omit", headers: { accept }, signal };
  if (body !== undefined) {
    options.method = "POST";
    options.headers = { accept, "content-type": "application/json" };
    options.body = JSON.stringify(body);
  }
  const response = await fetch(`${basePath}_sitetools/lab/${route}`, options);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `sitetools answered ${response.status}`);
}

export async function request<Answer>(route: string, body?: unknown): Promise<Answer> {
  const response = await send(route, { body });
  return response.json();
}

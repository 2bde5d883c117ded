// The lab's routes on the server.
import type { Input } from "../types.ts";

export interface LoggedCall {
  at: string;
  tool: string;
  source: "server" | "page";
  outcome: string;
  ms: number;
  bytes: number;
  arguments: unknown;
}

export interface Crawl {
  pages: number;
  collections: Record<string, number>;
  skipped: Record<string, { count: number; examples: string[] }>;
  warnings: string[];
  moreWarnings: number;
}

export interface State {
  site: string | null;
  crawl: Crawl | null;
  model: { name?: string; problem?: string };
  calls: LoggedCall[];
}

export interface Reply {
  message: unknown;
  text: string;
  calls: { id: string; name: string; arguments: Input | string }[];
  tokens: number;
}

export type MarkdownNode =
  string | [tag: string, attributes: { href?: string; start?: number }, ...MarkdownNode[]];

export const basePath: string = new URL("..", import.meta.url).pathname;

export async function ask<Answer>(
  route: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Answer> {
  const sending = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const options = { credentials: "omit" as const, signal, ...(body === undefined ? {} : sending) };
  const response = await fetch(`${basePath}_sitetools/lab/${route}`, options);
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `sitetools answered ${response.status}`);
  return answer;
}

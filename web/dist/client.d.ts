// The types of /_sitetools/client.js.

export type ErrorCode =
  | "invalid_argument"
  | "not_found"
  | "not_ready"
  | "declined"
  | "confirmation_required"
  | "rate_limited"
  | "rejected"
  | "unknown"
  | "unavailable";

export interface Failure {
  isError: true;
  code: ErrorCode;
  error: string;
}

export interface Tool<Input = Record<string, unknown>> {
  name: string;
  title?: string;
  description: string;
  /** A JSON Schema (2020-12). Arguments that it does not list are refused. */
  inputSchema?: object;
  /** A JSON Schema for what `execute` returns. It is passed on to the browser, and not checked. */
  outputSchema?: object;
  /** The person confirms a call unless `readOnlyHint` is true or `consequentialHint` is false. */
  annotations?: {
    readOnlyHint?: boolean;
    untrustedContentHint?: boolean;
    consequentialHint?: boolean;
    /** The tool is for the site's developers, and not for its visitors' agents. */
    debugging?: boolean;
  };
  /** Gets valid arguments only. What it throws reaches the agent as a `Failure`. */
  execute(input: Input, options: { signal: AbortSignal }): unknown;
}

/**
 * Registers a tool until `signal` aborts. Resolves to false where the page has no WebMCP, and
 * rejects as `document.modelContext.registerTool` does.
 */
export declare function registerTool<Input = Record<string, unknown>>(
  tool: Tool<Input>,
  options?: { signal?: AbortSignal },
): Promise<boolean>;

/** A failure for `execute` to return or throw. The message should say how to correct the call. */
export declare function failure(code: ErrorCode, error: string): Failure;

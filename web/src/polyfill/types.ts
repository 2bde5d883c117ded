export type Input = Record<string, unknown>;

export interface Tool {
  name: string;
  description: string;
  title?: string;
  inputSchema?: object;
  outputSchema?: object;
  annotations?: Record<string, unknown>;
  execute(input: Input, options: { signal: AbortSignal }): unknown;
}

/** A tool as `getTools` lists it. */
export interface ListedTool extends Omit<Tool, "execute" | "outputSchema"> {
  outputSchema: object | null;
  origin: string;
  /** Null once the tool's document has gone. */
  source: Window | null;
  /** What Chromium 156 has in place of `source`. */
  window: Window;
}

/** Starts a tool. A rejection's message reaches the caller. */
export type Run = (input: Input, signal: AbortSignal) => Promise<string | null>;

export interface Registration {
  /** The definition as JSON, so that each reader gets a copy of its own. */
  json: string;
  /** Awaited before each call, because the code that runs a form is fetched on first use. */
  load(): Run | Promise<Run>;
}

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The controls that share a name. */
export type Group = [Control, ...Control[]];

export interface FormTool {
  form: HTMLFormElement;
  /**
   * The definition without label text, which may change without a new registration. Empty if the
   * form is no tool.
   */
  outline?: string;
  remove?: () => void;
  /** Tells the call that is under way of a new outline. */
  onRedefined?: (before: string | undefined, after: string) => void;
}

/** What polyfill.js lends to the bundles that it fetches, since it holds the state. */
export interface Core {
  checkName(name: string): void;
  add(name: string, registration: Registration): () => void;
  nextTask(): Promise<void>;
}

// `document.modelContext`: the imperative API, with Chromium's checks in Chromium's order.
import { formsLoaded } from "./discovery.ts";
import { listTools } from "./listing.ts";
import { fail, isObject, resultText } from "./platform.ts";
import { add, checkName, REGISTRY, type Registry, registries, tools } from "./registry.ts";
import { nextTask } from "./tasks.ts";
import type { ListedTool, Run, Tool } from "./types.ts";

interface Options {
  signal?: AbortSignal;
  exposedTo?: Iterable<string>;
  fromOrigins?: Iterable<string>;
}

const HINTS = ["consequentialHint", "debugging", "readOnlyHint", "untrustedContentHint"];
/** HTTPS, WSS, or any scheme on this machine. */
const SECURE_ORIGIN = /^(http|ws)s:|\/\/((.*\.)?localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

function expect(condition: unknown, what: string): asserts condition {
  if (!condition) throw new TypeError(`Invalid ${what}`);
}

function optionalObject<T>(value: T, what: string): T {
  expect(value === undefined || isObject(value), what);
  return value;
}

function signalOf(options?: Options | null): AbortSignal | undefined {
  const signal = options?.signal;
  // Let the browser check the type: `instanceof` would refuse a signal from another frame.
  if (signal !== undefined) AbortSignal.any([signal]);
  return signal;
}

function originsOf(list?: Iterable<string>): string[] {
  return [...(optionalObject(list, "origins") ?? [])];
}

function checkSecure(urls: string[]): void {
  const areSecure = urls.every(
    (url) => URL.canParse(url) && SECURE_ORIGIN.test(new URL(url).origin),
  );
  if (!areSecure) fail("Security", "Only secure origins are allowed");
}

function toJson(value: unknown, what: string): string {
  const json = isObject(value) && JSON.stringify(value);
  expect(json, what);
  return json;
}

function copyOf(schema: object | undefined, what: string): unknown {
  return schema && JSON.parse(toJson(schema, what));
}

class ToolEvent extends Event {
  readonly toolName: string;

  constructor(type: string, init?: EventInit & { toolName?: string }) {
    super(type, init);
    this.toolName = init?.toolName ?? "";
  }
}
class ToolActivatedEvent extends ToolEvent {}
class ToolCancelEvent extends ToolEvent {}

class ModelContext extends EventTarget {
  constructor() {
    super();
    // Allow only our one instance: a page cannot construct the native class either.
    expect(!context, "constructor");
  }

  async registerTool(tool: Tool, options?: Options | null): Promise<void> {
    const { name, description, execute, title = "", inputSchema, outputSchema, annotations } = tool;
    const signal = signalOf(options);
    const exposedTo = originsOf(options?.exposedTo);
    optionalObject(inputSchema, "inputSchema");
    optionalObject(outputSchema, "outputSchema");
    expect(
      name !== undefined && description !== undefined,
      "tool: it needs a name and a description",
    );
    expect(typeof execute === "function", "tool: execute must be a function");

    checkName(`${name}`);
    if (description === "") fail("InvalidState", "Description is required");
    const json = JSON.stringify({
      annotations:
        annotations && Object.fromEntries(HINTS.map((hint) => [hint, !!annotations[hint]])),
      description: `${description}`,
      inputSchema: copyOf(inputSchema, "inputSchema"),
      name: `${name}`,
      outputSchema: copyOf(outputSchema, "outputSchema"),
      title: `${title}`,
    });
    signal?.throwIfAborted();
    checkSecure(exposedTo);

    const run: Run = async (input, signal) => {
      try {
        return resultText(await execute(input, { signal })) || "Operation succeeded";
      } catch {
        fail("Unknown", "Tool was executed but the invocation failed");
      }
    };
    const remove = add(`${name}`, { json, load: () => run });
    signal?.addEventListener("abort", remove);
    await nextTask();
    signal?.throwIfAborted();
  }

  /**
   * Only takes the promise. It tells a browser's own agent when to look, and that agent never sees
   * these tools. `getTools` must not wait for it: the promise may itself be waiting for `getTools`.
   */
  waitForToolsUntil(...promise: [unknown]): void {
    expect(promise.length, "call: it needs a promise");
    // Count a rejection as handled, as the browser does.
    Promise.allSettled(promise);
  }

  async getTools(options?: Options | null): Promise<ListedTool[]> {
    checkSecure(originsOf(options?.fromOrigins));
    await formsLoaded;
    await nextTask();
    return listTools();
  }

  async executeTool(
    tool: ListedTool,
    input: object | string = {},
    options?: Options,
  ): Promise<string | null> {
    const { name, description, origin } = tool;
    const frame = tool.source ?? tool.window;
    const signal = signalOf(options);
    const isComplete =
      name !== undefined && description !== undefined && origin !== undefined && frame?.window;
    expect(isComplete, "tool: pass one from getTools()");
    const inputJson = toJson(typeof input === "string" ? parseOlderInput(input) : input, "input");
    signal?.throwIfAborted();

    const owner = registries().find(({ window }) => window === frame && origin === location.origin);
    const registration = owner?.tools.get(name);
    if (!owner || !registration) fail("Unknown", "No such tool is registered");

    const finished = new AbortController();
    return new Promise<string | null>((resolve, reject) => {
      const failWith = (message: string) => reject(new DOMException(message, "UnknownError"));
      signal?.addEventListener("abort", () => reject(signal.reason), finished);
      if (frame !== window)
        frame.addEventListener("pagehide", () => failWith("The tool's frame is gone"), finished);
      owner
        .run(registration, inputJson, signal)
        .then(resolve, (error: Error) => failWith(error.message));
    }).finally(() => finished.abort());
  }
}

/** Earlier drafts of the API took the arguments as JSON text, and some agents still send that. */
function parseOlderInput(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export const context: ModelContext = new ModelContext();

// Handler properties, such as `ontoolchange`.
for (const type of ["toolchange", "toolactivated", "toolcancel"]) {
  const handlers = context as unknown as Record<string, EventListener | null>;
  handlers[`on${type}`] = null;
  context.addEventListener(type, (event) => handlers[`on${type}`]?.(event));
}

const registry: Registry = {
  window,
  tools,
  changed: () => context.dispatchEvent(new Event("toolchange")),

  async run({ json, load }, inputJson, callerSignal) {
    const toolName: string = JSON.parse(json).name;
    const running = new AbortController();
    let isSettled = false;
    const cancel = async () => {
      await nextTask();
      if (isSettled) return;
      running.abort();
      context.dispatchEvent(new ToolCancelEvent("toolcancel", { toolName }));
    };

    const run = await load();
    await nextTask();
    // A call that was aborted meanwhile still starts, and is then cancelled.
    if (callerSignal?.aborted) cancel();
    callerSignal?.addEventListener("abort", cancel);
    try {
      const result = run(JSON.parse(inputJson), running.signal);
      context.dispatchEvent(new ToolActivatedEvent("toolactivated", { toolName }));
      return await result;
    } finally {
      isSettled = true;
      callerSignal?.removeEventListener("abort", cancel);
    }
  },
};

export const globals = { ModelContext, ToolActivatedEvent, ToolCancelEvent, [REGISTRY]: registry };

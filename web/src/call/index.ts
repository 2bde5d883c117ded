// call.js: runs a tool. It is loaded by the first call.
import type { Call, Definition, Host, Input } from "../types.ts";
import { confirm } from "./consent.ts";
import { runForm } from "./forms/index.ts";
import { asValue, fail, reported, validated } from "./outcome.ts";
import { runFetch, runModule, runNavigate } from "./owner.ts";
import { askServer, askWithSession, openPage, readPage, readShownPage } from "./pages.ts";

async function runInTab(call: Call): Promise<unknown> {
  const { run, inputSchema } = call.tool;
  switch (run.kind) {
    case "current_page": {
      const { offset } = await validated(call.input, inputSchema);
      return readShownPage(call, { offset: offset as string | undefined });
    }
    case "form":
    case "search_form":
      return runForm(call, call.form as HTMLFormElement, run);
    case "add_to_cart":
    case "get_cart":
    case "update_cart":
    case "apply_coupon":
    case "proceed_to_checkout":
      return (await import("../cart/index.ts")).runCart(call, run);
    case "fetch":
      return runFetch(call, run);
    case "navigate":
      return runNavigate(call, run.path);
    case "module":
      return runModule(call, run.path);
    default:
      return fail(
        "unavailable",
        `this page's script is too old for a ${run.kind} tool; reload the page`,
      );
  }
}

/** A form that the site did not take is no error to the agent, but the owner should see it. */
function outcomeOfForm(result: unknown): string {
  const { status } = result as Input;
  return status === "rejected" || status === "unknown" ? status : "ok";
}

/** Never rejects: a failure is a result. */
export function run(call: Call): Promise<unknown> {
  const { tool, input, host } = call;
  // The server logs the calls that reach it, so only those that stay in the tab are reported here.
  switch (tool.run.kind) {
    case "server":
      return asValue(() => askServer(call));
    case "session":
      return asValue(() => askWithSession(call));
    case "read_page":
      return asValue(() => readPage(call));
    case "open_page":
      return asValue(() => openPage(call));
    // Keep the code out of the log: it may be a gift card's.
    case "apply_coupon":
      return reported(host, tool, { code: "[redacted]" }, () => runInTab(call));
    case "form":
      return reported(host, tool, input, () => runInTab(call), outcomeOfForm);
    default:
      return reported(host, tool, input, () => runInTab(call));
  }
}

/** Runs a tool that the site registered through client.js. */
export function runHandWritten(
  host: Host | undefined,
  tool: Definition,
  given: Input,
  signal: AbortSignal,
  execute: (input: Input) => unknown,
): Promise<unknown> {
  return reported(host, tool, given, async () => {
    const input = await validated(given, tool.inputSchema);
    if (tool.annotations?.consequentialHint) await confirm(tool, input, signal);
    return execute(input);
  });
}

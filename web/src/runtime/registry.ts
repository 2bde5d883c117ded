// Keeps our registrations equal to the tools that fit the page, and out of the way of the site's own.
import { formSchema } from "../fields.ts";
import { register } from "../host.ts";
import type { FormRun, Host, ModelContext, Tool } from "../types.ts";
import { declare, findForm, forms } from "./forms.ts";

interface Entry {
  json: string;
  form?: HTMLFormElement;
  controller: AbortController;
  isRefused?: boolean;
}

const entries = new Map<string, Entry>();
let isOurTurn = false;

function withdraw(name: string): void {
  entries.get(name)?.controller.abort();
  entries.delete(name);
}

/** The browser keeps the earlier of two tools with one name, so ours must go before it meets the site's form. */
export function yieldToForms(): (string | undefined)[] {
  return [...forms].map((form) => {
    const name = form.getAttribute("toolname");
    if (!name || entries.get(name)?.form === form) return undefined;
    withdraw(name);
    return name;
  });
}

/** Withdraws our tool just before the site registers one of the same name, and tries again when tools change. */
export function yieldToScripts(context: ModelContext, schedule: () => void): void {
  const original = context.registerTool;
  context.registerTool = (tool, options) => {
    if (!isOurTurn) withdraw(tool?.name);
    return original.call(context, tool, options);
  };
  context.addEventListener?.("toolchange", () => {
    for (const [name, entry] of entries) if (entry.isRefused) entries.delete(name);
    schedule();
  });
}

function offer(context: ModelContext, host: Host, entry: Entry): void {
  const { form, json, controller } = entry;
  const tool: Tool = JSON.parse(json);
  if (form && (tool.run as FormRun).declarative) {
    declare(form, tool, controller.signal);
    return;
  }
  const execute = (input = {}, options?: { signal?: AbortSignal }): Promise<unknown> =>
    import("../call/index.ts").then(
      ({ run }) => run({ tool, input, host, form, signal: options?.signal }),
      () => ({
        isError: true,
        code: "unavailable",
        error: "the tool did not load; reload the page",
      }),
    );
  isOurTurn = true;
  register(context, { ...tool, execute }, controller.signal).catch(() => {
    entry.isRefused = true;
  });
  isOurTurn = false;
}

export function reconcile(context: ModelContext, host: Host, tools: Tool[]): void {
  const taken = yieldToForms();
  const stale = new Set(entries.keys());
  for (const tool of tools) {
    const run = tool.run as FormRun;
    const isForm = run.kind.endsWith("form");
    const form = isForm ? findForm(run, tools) : undefined;
    const previous = entries.get(tool.name);
    const isTheSites =
      form?.hasAttribute("toolname") && !(run.declarative && previous?.form === form);
    if (taken.includes(tool.name) || (isForm && !form) || isTheSites) continue;
    stale.delete(tool.name);
    const json = JSON.stringify(
      form ? { ...tool, inputSchema: formSchema(form, run.fields) } : tool,
    );
    if (previous?.json === json && previous.form === form) continue;
    withdraw(tool.name);
    const entry = { json, form, controller: new AbortController() };
    entries.set(tool.name, entry);
    offer(context, host, entry);
  }
  stale.forEach(withdraw);
}

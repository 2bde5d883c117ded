// Keeps the tools that fit the page registered, and out of the way of the site's own.
import { formSchema } from "../fields/schema.ts";
import { register } from "../host.ts";
import { hasSeen } from "../shop-signs.ts";
import type { CartRun, FormRun, Host, ModelContext, Tool } from "../types.ts";
import { declare, findForm, forms } from "./forms.ts";
import { addPageForms } from "./page-forms.ts";
import { loadPart } from "./parts.ts";

interface Entry {
  /** The tool as it was registered. */
  json: string;
  form?: HTMLFormElement;
  controller: AbortController;
  /** The browser would not register it, most likely because its name is taken. */
  isRefused?: boolean;
}

export const entries = new Map<string, Entry>();
/** Tells our own calls of `registerTool` from the site's. */
let isRegistering = false;

function withdraw(name: string): void {
  entries.get(name)?.controller.abort();
  entries.delete(name);
}

/**
 * Withdraws our tools whose names the site's forms have, and gives the names of those forms. Ours
 * must go first, because the browser keeps the earlier of two tools with one name.
 */
export function yieldToForms(): string[] {
  const names = [];
  for (const form of forms) {
    const name = form.getAttribute("toolname");
    if (name && entries.get(name)?.form !== form) {
      withdraw(name);
      names.push(name);
    }
  }
  return names;
}

/**
 * Withdraws our tool just before the site registers one of the same name. Whenever the page's tools
 * change, those that were refused get another try.
 */
export function yieldToScripts(context: ModelContext, schedule: () => void): void {
  const original = context.registerTool;
  context.registerTool = (tool, options) => {
    if (!isRegistering) withdraw(tool?.name);
    return original.call(context, tool, options);
  };
  context.addEventListener?.("toolchange", () => {
    for (const [name, entry] of entries) {
      if (entry.isRefused) entries.delete(name);
    }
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
    loadPart<typeof import("../call/index.ts")>("call.js").then(
      ({ run }) => run({ tool, input, host, form, signal: options?.signal }),
      () => ({
        isError: true,
        code: "unavailable",
        error: "the tool did not load; reload the page",
      }),
    );
  isRegistering = true;
  register(context, { ...tool, execute }, controller.signal).catch(() => {
    entry.isRefused = true;
  });
  isRegistering = false;
}

/** Registers those of `tools` that are new or have changed, and withdraws all that are gone. */
export function reconcile(context: ModelContext, host: Host, tools: Tool[]): void {
  const sitesNames = yieldToForms();
  const stale = new Set(entries.keys());
  const formsByTool = new Map(tools.map((tool) => [tool, findForm(tool, tools)]));
  if (host.site.forms) addPageForms(formsByTool, host.site.forms);
  for (const [tool, form] of formsByTool) {
    const { awaits } = tool.run as CartRun;
    if (sitesNames.includes(tool.name) || (awaits && !hasSeen(awaits))) continue;
    const run = tool.run as FormRun;
    const previous = entries.get(tool.name);
    let definition = tool;
    if (run.kind.endsWith("form")) {
      if (!form) continue;
      // Leave a form with a `toolname` alone, unless we set it: it is the site's own tool.
      const isDeclaredByUs = run.declarative && previous?.form === form;
      if (form.hasAttribute("toolname") && !isDeclaredByUs) continue;
      definition = { ...tool, inputSchema: formSchema(form, run.fields, tool.inputSchema) };
    }
    stale.delete(tool.name);

    const json = JSON.stringify(definition);
    if (previous?.json === json && previous.form === form) continue;
    withdraw(tool.name);
    const entry = { json, form, controller: new AbortController() };
    entries.set(tool.name, entry);
    offer(context, host, entry);
  }
  stale.forEach(withdraw);
}

// polyfill-forms.js: keeps a tool registered for each connected form that has `toolname` and
// `tooldescription`.
import { attribute, formProperty } from "./controls.ts";
import { formSchema, labelText } from "./schema.ts";
import type { Control, Core, FormTool } from "./types.ts";

function definition(form: HTMLFormElement, label: (control: Control) => string): string {
  return JSON.stringify({
    description: attribute(form, "tooldescription"),
    inputSchema: formSchema(form, label),
    name: attribute(form, "toolname"),
    title: attribute(form, "tooltitle") ?? "",
  });
}

function outlineOf(form: HTMLFormElement): string {
  if (!formProperty(form, "isConnected") || attribute(form, "tooldescription") === null) return "";
  return definition(form, () => "") + attribute(form, "toolautosubmit");
}

function register(tool: FormTool, { add, checkName, nextTask }: Core): void {
  const name = attribute(tool.form, "toolname") ?? "";
  try {
    checkName(name);
  } catch {
    // Pass over a form with an illegal or taken name in silence, as Chromium does.
    return;
  }
  tool.remove = add(name, {
    json: definition(tool.form, labelText),
    load: async () => (await import("./form-call.ts")).runner(tool, nextTask),
  });
}

export function refresh(watched: Map<HTMLFormElement, FormTool>, core: Core): void {
  const changed: FormTool[] = [];
  for (const [form, tool] of watched) {
    if (!formProperty(form, "isConnected")) watched.delete(form);
    const outline = outlineOf(form);
    if (outline === tool.outline) continue;
    tool.onRedefined?.(tool.outline, outline);
    tool.remove?.();
    tool.remove = undefined;
    tool.outline = outline;
    if (outline) changed.push(tool);
  }
  // Register after all the removals, so that a form which replaces another finds the name free.
  for (const tool of changed) register(tool, core);
}

// The Tools panel: pick one of the page's tools, run it, and read its result.
import type { Input } from "../types.ts";
import { type Editor, formEditor, jsonEditor } from "./arguments.ts";
import type { Cases } from "./cases.ts";
import { badge, button, choice, count, fill, h, note, type Panel } from "./dom.ts";
import { costs, json, preview } from "./result.ts";
import type { Outcome, Site, Tool } from "./site.ts";
import { estimateTokens } from "./tokens.ts";

const HINTS = [
  ["readOnlyHint", "read-only", "good"],
  ["consequentialHint", "consequential", "warn"],
  ["untrustedContentHint", "untrusted content", ""],
] as const;

const definitionOf = ({ name, description, inputSchema }: Tool) => ({
  name,
  description,
  inputSchema,
});

export function toolsPanel(site: Site, cases: Cases): Panel {
  const counter = h("small");
  const list = h("div", { class: "picker" });
  const heading = h("header");
  const editing = h("div");
  const problem = h("p", { class: "problem", role: "alert" });
  const status = h("span", { class: "note", role: "status" });
  const runner = h("button", { class: "primary", title: "Ctrl+Enter" }, "Run");
  const result = h("section", {
    class: "card",
    id: "result",
    "aria-label": "Result",
    hidden: true,
  });
  const drafts = new Map<string, Input>();
  let mode = "Form";
  let view = "Preview";
  let wanted: string | undefined;
  let shown: { tool: Tool; editor: Editor; described: string } | undefined;
  let running: AbortController | undefined;

  /** Keeps what was typed. Gives `undefined`, and says why, if that cannot be read. */
  function readDraft(): Input | undefined {
    try {
      const input = shown?.editor.read();
      if (shown && input) drafts.set(shown.tool.name, input);
      fill(problem);
      return input;
    } catch (error) {
      fill(problem, (error as Error).message);
      return undefined;
    }
  }

  function showTool(): void {
    const tool =
      site.tools.find(({ name }) => name === wanted) ??
      site.tools.find(({ name }) => /list_|search_site/.test(name)) ??
      site.tools[0];
    for (const radio of list.querySelectorAll("input")) radio.checked = radio.value === tool?.name;
    form.hidden = !tool && !running;
    const described = JSON.stringify([tool && definitionOf(tool), tool?.annotations, mode]);
    if (!tool || described === shown?.described) return;
    readDraft();
    fill(problem);
    const draft = drafts.get(tool.name) ?? {};
    const editor =
      mode === "Schema"
        ? { element: json(tool.inputSchema ?? {}), read: () => draft }
        : mode === "JSON"
          ? jsonEditor(draft)
          : formEditor(tool.inputSchema, draft);
    shown = { tool, editor, described };
    const hints = HINTS.map(
      ([hint, label, tone]) => tool.annotations?.[hint] && badge(label, tone),
    );
    const cost = `≈ ${count(estimateTokens(JSON.stringify(definitionOf(tool))))} tokens to define`;
    fill(
      heading,
      h("h2", {}, tool.name),
      ...hints,
      h("small", { class: "cost" }, cost),
      h("p", {}, tool.description),
    );
    fill(editing, editor.element);
  }

  function showList(): void {
    const hadFocus = list.contains(document.activeElement);
    const names = [...new Set(site.tools.map(({ name }) => name))];
    const none =
      site.api.kind === "native" || site.api.kind === "polyfilled"
        ? "This page has no tools."
        : site.api.why;
    fill(counter, `${names.length}`);
    const picker = choice("Tool", names, "", (name) => {
      wanted = name;
      showTool();
    });
    fill(list, names.length ? picker : note(none));
    showTool();
    if (hadFocus) list.querySelector<HTMLElement>(":checked")?.focus();
  }

  function showResult(name: string, input: Input, outcome: Outcome): void {
    const body = h("div", { class: "body" });
    function show(chosen: string): void {
      view = chosen;
      fill(
        body,
        ...(view === "Raw"
          ? [h("pre", {}, outcome.text)]
          : view === "JSON"
            ? [json(outcome.value)]
            : preview(site, outcome)),
      );
    }
    show(view);
    const save = button("Save as eval case", () => cases.offer([{ name, input, outcome }]));
    const views = choice("Result view", ["Preview", "JSON", "Raw"], view, show);
    const title = h("h2", { class: "called" }, `${name} `, h("span", {}, JSON.stringify(input)));
    fill(result, h("div", { class: "row" }, title, views, save), costs(outcome), body).hidden =
      false;
    result.scrollIntoView({ block: "nearest" });
  }

  async function run(event: Event): Promise<void> {
    event.preventDefault();
    if (running) return running.abort();
    const [name, input] = [shown?.tool.name, readDraft()];
    if (!name || !input) return;
    wanted = name;
    running = new AbortController();
    fill(runner, "Cancel");
    fill(status, "Running. The page may be waiting for you.");
    const outcome = await site.call(name, input, running.signal);
    running = undefined;
    fill(runner, "Run");
    fill(status, `${name} ${outcome.isError ? "failed" : "answered"}.`);
    showResult(name, input, outcome);
  }

  const modes = choice("Arguments as", ["Form", "JSON", "Schema"], mode, (chosen) => {
    // Text that cannot be read would be lost in the other mode.
    if (readDraft()) mode = chosen;
    for (const radio of modes.querySelectorAll("input")) radio.checked = radio.value === mode;
    showTool();
  });
  const onkeydown = (event: KeyboardEvent) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(event);
  const actions = h("div", { class: "row" }, runner, status, modes);
  const form = h(
    "form",
    { class: "card", onsubmit: run, onkeydown },
    heading,
    editing,
    problem,
    actions,
  );
  site.addEventListener("change", showList);
  showList();
  return { name: "Tools", counter, element: h("div", {}, list, form, result) };
}

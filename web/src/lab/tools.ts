// The Tools panel: pick one of the page's tools, run it, and read its result.
import type { Input } from "../types.ts";
import { type Editor, formEditor, isObject, jsonEditor } from "./arguments.ts";
import type { Cases } from "./cases.ts";
import {
  badge,
  button,
  type Child,
  choice,
  count,
  fill,
  h,
  ignoreSecondClick,
  note,
  type Panel,
  setChoice,
} from "./dom.ts";
import type { Tool } from "./listed.ts";
import { costs, json, preview } from "./result.ts";
import { definitionOf, type Outcome, type Site } from "./site.ts";
import { estimateTokens } from "./tokens.ts";

const HINTS = [
  ["readOnlyHint", "read-only", "good"],
  ["consequentialHint", "consequential", "warn"],
  ["untrustedContentHint", "untrusted content", ""],
  ["debugging", "debugging", "warn"],
] as const;

function schemasOf({ inputSchema = {}, outputSchema }: Tool): HTMLElement {
  if (!outputSchema) return json(inputSchema);
  return h("div", {}, note("Arguments"), json(inputSchema), note("Result"), json(outputSchema));
}

function editorFor(tool: Tool, mode: string, draft: Input): Editor {
  if (mode === "Schema") return { element: schemasOf(tool), read: () => draft };
  if (mode === "JSON") return jsonEditor(draft);
  return formEditor(tool.inputSchema, draft);
}

function headingOf(tool: Tool): Child[] {
  const hints = HINTS.filter(([hint]) => tool.annotations?.[hint]);
  const tokens = estimateTokens(JSON.stringify(definitionOf(tool)));
  return [
    h("h2", {}, tool.name),
    tool.title && h("span", { class: "title" }, tool.title),
    ...hints.map(([, label, tone]) => badge(label, tone)),
    h("small", { class: "cost" }, `≈ ${count(tokens)} tokens to define`),
    h("p", {}, tool.description),
  ];
}

function resultAs(view: string, site: Site, outcome: Outcome): Child[] {
  if (view === "Raw") return [h("pre", {}, outcome.text)];
  if (view === "JSON") return [json(outcome.value)];
  return preview(site, outcome);
}

function endingOf({ isError, value }: Outcome): string {
  if (!isError) return "answered";
  return isObject(value) && value.code === "cancelled" ? "was cancelled" : "failed";
}

export function toolsPanel(site: Site, cases: Cases): Panel {
  const counter = h("small");
  const list = h("div", { class: "picker" });
  const heading = h("header");
  const editing = h("div");
  const problem = h("p", { class: "problem", role: "alert" });
  const status = h("span", { class: "note", role: "status" });
  const runner = h("button", { class: "primary", title: "Ctrl+Enter", onclick: cancel }, "Run");
  const absence = note();
  // A narrow screen has the page, and any dialog that it shows, out of sight below the panel.
  const toPage = button("Show the page", () => site.element.scrollIntoView(), {
    class: "to-page",
    hidden: true,
  });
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

  function toolToShow(): Tool | undefined {
    const picked = site.tools.find(({ name }) => name === wanted);
    // Put no other tool's form over a call or its result, as when a tool has led to another page.
    if (picked || running || !result.hidden) return picked;
    // Until the person picks a tool, show a list or the search, which have results to look at.
    return site.tools.find(({ name }) => /list_|search_site/.test(name)) ?? site.tools[0];
  }

  function showTool(): void {
    const tool = toolToShow();
    setChoice(list, tool?.name);
    form.hidden = !tool && !running;
    absence.hidden = !form.hidden || site.tools.length === 0;
    fill(absence, !absence.hidden && `This page has no ${wanted}. Its last result is below.`);
    if (!tool) return;
    const described = JSON.stringify([tool, mode]);
    if (described === shown?.described) return;
    readDraft();
    fill(problem);
    if (tool.name !== shown?.tool.name) fill(status);
    const editor = editorFor(tool, mode, drafts.get(tool.name) ?? {});
    shown = { tool, editor, described };
    fill(heading, ...headingOf(tool));
    fill(editing, editor.element);
  }

  function showList(): void {
    const hadFocus = list.contains(document.activeElement);
    const names = [...new Set(site.tools.map(({ name }) => name))];
    const hasApi = site.api.kind === "native" || site.api.kind === "polyfilled";
    const none = hasApi ? (site.api.whyNoTools ?? "This page has no tools.") : site.api.why;
    fill(counter, `${names.length}`);
    const picker = choice("Tool", names, "", (name) => {
      wanted = name;
      result.hidden = true;
      fill(result);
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
      fill(body, ...resultAs(view, site, outcome));
    }
    show(view);
    const save = button("Save as eval case", () => cases.offer([{ name, input, outcome }]));
    const views = choice("Result view", ["Preview", "JSON", "Raw"], view, show);
    const title = h("h2", { class: "called" }, `${name} `, h("span", {}, JSON.stringify(input)));
    fill(result, h("div", { class: "row" }, title, views, save), costs(outcome), body);
    result.hidden = false;
    result.scrollIntoView({ block: "nearest" });
  }

  /** Only the button cancels. Enter in a field would too, if that stayed a submit button. */
  function showRunning(isRunning: boolean): void {
    runner.type = isRunning ? "button" : "submit";
    fill(runner, isRunning ? "Cancel" : "Run");
    // Stay with this tool, so that its result appears under its own form.
    list.inert = isRunning;
    toPage.hidden = !isRunning;
  }

  function cancel(event: Event): void {
    if (!running) return;
    event.preventDefault();
    running.abort();
  }

  async function run(event: Event): Promise<void> {
    event.preventDefault();
    if (running) return;
    const name = shown?.tool.name;
    const input = readDraft();
    if (!name || !input) return;
    wanted = name;
    running = new AbortController();
    showRunning(true);
    fill(status, "Running. The page may be waiting for you.");
    const outcome = await site.call(name, input, running.signal);
    running = undefined;
    showRunning(false);
    fill(status, `${name} ${endingOf(outcome)}.`);
    showResult(name, input, outcome);
    showTool();
  }

  const modes = choice("Arguments as", ["Form", "JSON", "Schema"], mode, (chosen) => {
    // Stay in this mode while its text cannot be read, since the text would be lost.
    if (readDraft()) mode = chosen;
    setChoice(modes, mode);
    showTool();
  });
  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void run(event);
  }
  const actions = h("div", { class: "row" }, runner, status, modes, toPage);
  const form = h(
    "form",
    { class: "card", onsubmit: run, onkeydown },
    heading,
    editing,
    actions,
    problem,
  );
  ignoreSecondClick(runner);
  site.addEventListener("change", showList);
  showList();
  return { name: "Tools", counter, element: h("div", {}, list, absence, form, result) };
}

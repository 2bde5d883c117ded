// An agent in a tab, and the visitor beside it who allows its changes and sends its forms.
import { setTimeout as pause } from "node:timers/promises";
import { callTool, listTools, waitForTool } from "../../tests/browser/support/browser.mjs";
import { DIALOG } from "../../tests/browser/support/site.mjs";
import { Cannot, startCalling } from "../tasks/calling.mjs";

/** Calls a tool, and presses Allow if it asks. */
async function callAllowing(page, name, input) {
  const answered = new AbortController();
  const options = { signal: answered.signal, timeout: 0 };
  async function allow() {
    const dialog = await page.waitForSelector(DIALOG, options);
    await (await dialog.waitForSelector("button[value=allow]:enabled", options)).click();
  }
  // Most calls ask nothing, and their answer ends the wait with an error.
  allow().catch(() => {});
  return callTool(page, name, input).finally(() => answered.abort());
}

/** The page's tools, once no more are being added. */
async function settledTools(page) {
  await waitForTool(page, "current_page");
  let tools = [];
  for (let before = -1; tools.length !== before; ) {
    before = tools.length;
    await pause(750);
    tools = await listTools(page);
  }
  return tools;
}

/** `definitions` has those of every page that the agent has been on, each once. */
export async function startAgent(page, ask) {
  const definitions = new Map();
  async function lookAtTools() {
    const tools = await settledTools(page);
    for (const tool of tools) definitions.set(tool.name, tool);
    return tools;
  }
  await lookAtTools();

  async function invoke(page, name, input) {
    const isOffered = (tools) => tools.some((tool) => tool.name === name);
    if (!definitions.has(name) && !isOffered(await lookAtTools()))
      throw new Cannot(`there is no ${name}`);
    return callAllowing(page, name, input);
  }
  const calling = startCalling(page, ask, invoke);

  async function open(path) {
    const loaded = page.waitForNavigation();
    // A refused call navigates nowhere.
    loaded.catch(() => {});
    await calling.call("open_page", { path });
    await loaded;
    await lookAtTools();
  }

  const argumentsOf = (tool) => Object.keys(tool?.inputSchema.properties ?? {});
  const argumentOf = (name, pattern) =>
    argumentsOf(definitions.get(name)).find((key) => pattern.test(key));

  /** Fills in the form that has these fields. The visitor then presses its button. */
  async function fill(values, button) {
    const forms = (await listTools(page)).filter(({ name }) => name.startsWith("fill_"));
    const keys = Object.keys(values);
    const form = forms.find((tool) => keys.every((key) => argumentsOf(tool).includes(key)));
    if (!form) {
      const offered = forms.map((tool) => `${tool.name}(${argumentsOf(tool).join(", ")})`);
      throw new Cannot(
        `no tool takes ${keys.join(", ")}; there is ${offered.join(", ") || "none"}`,
      );
    }
    const { status } = await calling.call(form.name, values);
    if (status !== "awaiting_user") return;
    await Promise.all([
      page.waitForNavigation(),
      page.locator(`::-p-aria([name="${button}"][role="button"])`).click(),
    ]);
  }

  return { ...calling, definitions, open, fill, argumentOf };
}

// What a page has in the stand-in for Chrome 160.
import { readFileSync } from "node:fs";

/** The W3C's polyfill as a classic script. It has the API of the draft that Chrome 160 follows. */
export const API_OF_160 = readFileSync(
  new URL("../../../node_modules/@w3c/webmcp-polyfill/dist/polyfill.js", import.meta.url),
  "utf8",
);

/** Reports the top frame's tools as the protocol's events, and runs them. Runs in the page. */
export function installAgent(frameId) {
  const context = document.modelContext;
  if (!context || window !== top) return;
  const report = (event, params) =>
    window.reportEvent(JSON.stringify({ method: `WebMCP.${event}`, params }));
  const find = async (name) => (await context.getTools()).find((tool) => tool.name === name);
  const toolsById = new Map();

  const registerTool = context.registerTool.bind(context);
  context.registerTool = async (given, options) => {
    await registerTool(given, options);
    const tool = await find(given.name);
    if (options?.signal?.aborted) return;
    const toolId = crypto.randomUUID();
    toolsById.set(toolId, tool);
    const identity = { toolId, name: tool.name, frameId };
    const hints = Object.entries(tool.annotations ?? {});
    const added = {
      ...identity,
      description: tool.description,
      inputSchema: tool.inputSchema ?? undefined,
      outputSchema: tool.outputSchema ?? undefined,
      annotations: Object.fromEntries(hints.map(([hint, on]) => [hint.replace("Hint", ""), on])),
    };
    report("toolsAdded", { tools: [added] });
    options?.signal?.addEventListener("abort", () => report("toolsRemoved", { tools: [identity] }));
  };

  window.invokeTool = async ({ invocationId, toolId, input }) => {
    const outcome = await context.executeTool(toolsById.get(toolId), input).then(
      (text) => ({ status: "Completed", output: JSON.parse(text) }),
      (error) => ({ status: "Error", errorText: error.message }),
    );
    report("toolResponded", { invocationId, ...outcome });
  };
}

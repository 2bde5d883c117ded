// Runs the commands that drive a browser, on pages that a test describes.
import { execFile } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary, html, startOrigin } from "./server.mjs";

export function runSitetools(options, settings = {}) {
  return new Promise((resolve) =>
    execFile(binary, options, settings, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

/**
 * A page whose `script` can register with `tool(name, execute, more)`, read-only unless `more` says
 * otherwise.
 */
export function toolPage(script, body = "") {
  const helper = `const tool = (name, execute, more) => document.modelContext.registerTool(
    { name, description: "A tool.", execute, annotations: { readOnlyHint: true }, ...more });`;
  return html("Tools", `${body}<script>${helper}${script}</script>`);
}

/** Serves `{path: html}` or `{path: [html, headers]}`. */
export function servePages(pages) {
  return startOrigin((request, response) => {
    const [body, headers] = [pages[request.url.split("?")[0]]].flat();
    response.writeHead(body ? 200 : 404, { "content-type": "text/html", ...headers }).end(body);
  });
}

/** The official MCP client, connected to a server on standard input and output. */
export async function connectTo(command, args, { capabilities, ...settings } = {}) {
  const client = new Client({ name: "sitetools-tests", version: "1" }, { capabilities });
  await client.connect(new StdioClientTransport({ command, args, ...settings }));
  return client;
}

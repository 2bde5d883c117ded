// Holds results to the output schemas that a site publishes, and connects the official MCP client.
import assert from "node:assert/strict";
import { Validator } from "@cfworker/json-schema";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/** Gives `assertFits(tool, result)` for the server or the static build at `url`. */
export async function schemasOf(url) {
  const { tools } = await (await fetch(`${url}/.well-known/webmcp`)).json();
  const validators = new Map(
    tools.map(({ name, outputSchema }) => [name, new Validator(outputSchema, "2020-12")]),
  );
  return (tool, result) => {
    assert.ok(validators.has(tool), `${tool} has no schema`);
    const { errors } = validators.get(tool).validate(result);
    assert.deepEqual(errors, [], `${tool} gave ${JSON.stringify(result)}`);
  };
}

/** Gives `fit(call, tool, input)`, which makes a call in `page` that must succeed and fit. */
export async function fittingCalls(page) {
  const assertFits = await schemasOf(new URL(page.url()).origin);
  return async (call, tool, input) => {
    const result = await call(page, tool, input);
    assert.equal(result.isError, undefined, result.error);
    assertFits(tool, result);
    return result;
  };
}

/**
 * A client that has listed the `tools`, and so throws on a result that does not fit its schema.
 * `call` gives a result, or a failure as the value that a page would give.
 */
export async function connectMcp(t, url, endpoint = "mcp") {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/_sitetools/${endpoint}`)));
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name, input) => {
    const { content, structuredContent, isError } = await client.callTool({
      name,
      arguments: input,
    });
    assert.equal(content.length, 1);
    const result = JSON.parse(content[0].text);
    assert.deepEqual(structuredContent, isError ? undefined : result);
    return result;
  };
  return { tools, call };
}

#!/usr/bin/env node
// Stands in for Chrome 160, as the program that `--browser` names. It runs Chromium without its own
// WebMCP, gives each page the W3C's polyfill, and answers the protocol's WebMCP domain from that.
// It is stricter than Chrome in one way: it refuses the deprecated `toolName`.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Socket } from "node:net";
import { findChromium } from "../support/browser.mjs";
import { API_OF_160, installAgent } from "./page.mjs";

const switches = process.argv.slice(2).filter((given) => given !== "--enable-features=WebMCP");
const chromium = spawn(findChromium(), switches, {
  stdio: ["ignore", "inherit", "inherit", "pipe", "pipe"],
});
const [toChromium, fromChromium] = chromium.stdio.slice(3);
const fromClient = new Socket({ fd: 3, readable: true, writable: false });
const toClient = new Socket({ fd: 4, readable: false, writable: true });
fromClient.on("end", () => toChromium.end());
chromium.on("exit", () => process.exit());

/** Our own commands get ids that the client never reaches. */
let lastId = 1_000_000;
const replies = new Map();
const registered = new Set();

const write = (pipe, message) => pipe.write(`${JSON.stringify(message)}\0`);

function onMessage(pipe, handle) {
  let rest = "";
  pipe.setEncoding("utf8").on("data", (text) => {
    const messages = (rest + text).split("\0");
    rest = messages.pop();
    for (const message of messages) handle(JSON.parse(message));
  });
}

function send(sessionId, method, params = {}) {
  lastId += 1;
  write(toChromium, { id: lastId, sessionId, method, params });
  return new Promise((resolve) => replies.set(lastId, resolve));
}

async function enable({ id, sessionId }) {
  const { frameTree } = await send(sessionId, "Page.getFrameTree");
  const source = `${API_OF_160};(${installAgent})(${JSON.stringify(frameTree.frame.id)})`;
  await send(sessionId, "Runtime.enable");
  await send(sessionId, "Runtime.addBinding", { name: "reportEvent" });
  await send(sessionId, "Page.addScriptToEvaluateOnNewDocument", { source });
  write(toClient, { id, sessionId, result: {} });
}

function invoke({ id, sessionId, params: { toolId, toolName, input } }) {
  if (toolName !== undefined || !registered.has(toolId)) {
    write(toClient, { id, sessionId, error: { message: "No tool has this toolId" } });
    return;
  }
  const invocationId = randomUUID();
  write(toClient, { id, sessionId, result: { invocationId } });
  const expression = `invokeTool(${JSON.stringify({ invocationId, toolId, input })})`;
  send(sessionId, "Runtime.evaluate", { expression });
}

onMessage(fromClient, (command) => {
  if (command.method === "WebMCP.enable") return enable(command);
  if (command.method === "WebMCP.invokeTool") return invoke(command);
  // Run the client's scripts in the page's own world, the only one that has the polyfill.
  if (command.method === "Runtime.evaluate") command.params.contextId = undefined;
  write(toChromium, command);
});

onMessage(fromChromium, (message) => {
  if (replies.has(message.id)) return replies.get(message.id)(message.result);
  if (message.method !== "Runtime.bindingCalled") return write(toClient, message);
  const event = JSON.parse(message.params.payload);
  for (const { toolId } of event.params.tools ?? []) {
    if (event.method === "WebMCP.toolsAdded") registered.add(toolId);
    else registered.delete(toolId);
  }
  write(toClient, { ...event, sessionId: message.sessionId });
});

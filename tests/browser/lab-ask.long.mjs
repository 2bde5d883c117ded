// The lab's Ask panel, against a scripted model.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { runSitetools } from "./support/command.mjs";
import {
  DIALOG,
  html,
  launchChromium,
  sharingBrowser,
  startOrigin,
  startSitetools,
  until,
} from "./support/index.mjs";
import { casesWith, openLab, press, shows, textOf } from "./support/lab.mjs";
import { calls, endedBy, HANGS, refuses, says, startModel } from "./support/model.mjs";
import { geminiError, likeOpenAi } from "./support/providers.mjs";

const ownTools = `import { registerTool } from "/_sitetools/client.js";
  const send = (path) => () => fetch(path, { method: "POST" }).then(() => "done");
  await registerTool({ name: "order", description: "Order it.", execute: send("/order") });
  await registerTool({ name: "star", description: "Star it.", execute: send("/star"),
    annotations: { consequentialHint: false } });
  const add = (tool) => document.modelContext.registerTool({ description: "A tool.", ...tool });
  add({ name: "buy", execute: send("/buy") });
  add({ name: "erase", execute: send("/erase"), annotations: { consequentialHint: true } });
  add({ name: "look", execute: () => ({ total: 2 }), annotations: { readOnlyHint: true },
    inputSchema: { anyOf: [{ properties: { tags: { type: "array" } } }] } });`;
const config = `[[tool]]
name = "subscribe"
description = "Subscribe to the news."
fetch = { method = "POST", path = "/subscribe" }`;

const CHANGING_TOOLS = ["subscribe", "order", "buy", "erase", "star"];
const callsThenAnswers =
  (...made) =>
  (request) =>
    request.messages.at(-1).role === "user" ? calls(...made) : says("Finished");
const model = await startModel({
  Hang: [HANGS],
  Busy: [
    { status: 429, headers: { "retry-after": "0" } },
    geminiError(429, "Quota exceeded.", [{ retryDelay: "50s" }]),
  ],
  Recover: [{ status: 503, headers: { "retry-after": "0" }, body: "Loading model" }, HANGS],
  Refuse: [refuses("I cannot help with that.")],
  Ramble: [endedBy("length", says("The first half"))],
  Stammer: [endedBy("length", calls(["look", {}]))],
  Offend: [endedBy("content_filter", says(null))],
  Mute: [says("")],
  Hello: [says("Good day")],
  Twice: [HANGS],
  First: [calls(["look", {}]), says("There are two")],
  Second: [says("Both are red")],
  Anew: [says("A clean slate")],
  Strict: [likeOpenAi(says("Accepted"))],
  "Decline here": [callsThenAnswers(["buy", {}])],
  "Decline there": [callsThenAnswers(["subscribe", {}])],
  Reload: [callsThenAnswers(["order", {}])],
  Interrupt: [calls(["order", {}], ["buy", {}])],
  ...Object.fromEntries(CHANGING_TOOLS.map((name) => [name, [callsThenAnswers([name, {}])]])),
});
Object.assign(process.env, {
  OPENAI_BASE_URL: model.endpoint,
  SITETOOLS_MODEL: "scripted",
  SITETOOLS_MODEL_PARAMETERS: '{"reasoning_effort": "none"}',
});
const origin = await startOrigin(({ url, method }, response) => {
  if (method === "POST") response.setHeader("content-type", "application/json").end("{}");
  else if (url === "/own.js") response.setHeader("content-type", "text/javascript").end(ownTools);
  else if (url !== "/") response.writeHead(404).end();
  else {
    const body = '<p>Welcome home.</p><script type="module" src="/own.js"></script>';
    response.setHeader("content-type", "text/html").end(html("Home", body));
  }
});
const dev = await startSitetools({ command: "dev", site: origin.url, config });
after(() => Promise.all([dev.stop(), origin.stop(), model.stop()]));

const timesSent = (name) => origin.requests.filter(({ url }) => url === `/${name}`).length;
/** The last request's conversation, without the system's message. */
const lastSent = (prompt) => JSON.parse(model.asked(prompt).at(-1).body).messages.slice(1);
const isIdle = (page) => page.waitForSelector("#ask .activity", { hidden: true });

async function ask(page, prompt) {
  await page.locator("#ask input").fill(prompt);
  await press(page, "#ask", "Ask");
  await shows(page, "#ask .transcript", prompt);
}

async function answerInPage(page, choice) {
  const dialog = await page.frames()[1].waitForSelector(DIALOG);
  await (await dialog.waitForSelector(`button[value=${choice}]:enabled`)).click();
}

/** Saves the latest question, and gives its case. */
async function saveCase(page, prompt) {
  await isIdle(page);
  await press(page, "#ask .transcript > :last-child", "Save as eval case");
  await press(page, "dialog", "Save");
  return (await casesWith(page, `"name": "${prompt}"`)).find(({ name }) => name === prompt);
}

async function evaluate(saved) {
  const file = join(dev.stateDir, "asked.json");
  await writeFile(file, JSON.stringify(saved));
  return (await runSitetools(["eval", dev.url, file])).stdout;
}

sharingBrowser("Ask", launchChromium, (browser) => {
  async function openAsk(t) {
    const page = await openLab(t, browser(), dev, "look");
    await shows(page, ".picker", "subscribe");
    await page.click("#ask-tab");
    return page;
  }

  test("counts the wait for a model that hangs, and Cancel ends the server's request", async (t) => {
    const page = await openAsk(t);
    await ask(page, "Hang");
    await page.waitForFunction(() =>
      /Waiting for the model… [1-9]\d* s/.test(document.querySelector(".activity").textContent),
    );
    const request = await until(() => model.asked("Hang")[0], "the question");
    assert.ok(!request.isClosed);
    await press(page, "#ask", "Cancel");
    await shows(page, "#ask .transcript", "Cancelled.");
    await until(() => request.isClosed, "the request to end", 20_000);
    assert.equal(await page.$eval("#ask input", (input) => input.value), "Hang");
    await ask(page, "Hello");
    await shows(page, "#ask .transcript", "Good day");
    assert.deepEqual(lastSent("Hello"), [{ role: "user", content: "Hello" }]);
  });

  test("says why and when it asks a busy model again", async (t) => {
    const page = await openAsk(t);
    await ask(page, "Busy");
    await shows(page, "#ask .activity", "Retry 2 of 4");
    assert.match(
      await textOf(page, "#ask .activity"),
      /429 Too Many Requests: Quota exceeded\. Retry 2 of 4 in [2-5]\d s/,
    );
    await press(page, "#ask", "Cancel");
    await isIdle(page);
    await ask(page, "Recover");
    await shows(page, "#ask .activity", "Loading model. Retry 1 of 4: waiting for the model");
  });

  test("does not show a refused, cut, filtered or empty reply as an answer", async (t) => {
    const page = await openAsk(t);
    for (const [prompt, shown] of [
      ["Refuse", "I cannot help with that.The model refused."],
      ["Ramble", "The first halfThe model's reply was cut off at its length limit."],
      ["Stammer", "The model's reply was cut off at its length limit."],
      ["Offend", "The provider's content filter stopped the reply."],
      ["Mute", "The model's reply is empty."],
    ]) {
      await ask(page, prompt);
      await isIdle(page);
      assert.equal(await textOf(page, "#ask .transcript"), prompt + shown);
      await press(page, "#ask", "New conversation");
    }
  });

  test("sends the owner's parameters, and schemas that a provider takes", async (t) => {
    const page = await openAsk(t);
    await ask(page, "Strict");
    await isIdle(page);
    assert.match(await textOf(page, "#ask .transcript"), /Accepted/);
  });

  test("takes a double click as one question", async (t) => {
    const page = await openAsk(t);
    await page.type("#ask input", "Twice");
    await page.click("#ask form button", { count: 2 });
    await until(() => model.asked("Twice").length > 0, "the question");
    await shows(page, "#ask .activity", "Waiting for the model");
    assert.equal(await textOf(page, "#ask .transcript"), "Twice");
    assert.deepEqual(
      model.asked("Twice").map(({ isClosed }) => !isClosed),
      [true],
    );
  });

  test("makes a conversation of a follow-up, saves it whole, and can start anew", async (t) => {
    const page = await openAsk(t);
    await ask(page, "First");
    await isIdle(page);
    await ask(page, "Second");
    const saved = await saveCase(page, "Second");
    assert.match(await textOf(page, "#ask .transcript"), /First.*two.*Second.*Both are red/s);
    const conversation = [
      ["user", "First"],
      ["assistant", null],
      ["tool", '{"total":2}'],
      ["assistant", "There are two"],
      ["user", "Second"],
    ];
    const lastConversation = () => lastSent("Second").map(({ role, content }) => [role, content]);
    assert.deepEqual(lastConversation(), conversation);
    assert.equal(saved.expectedCall, null);
    assert.match(await evaluate([saved]), /1 of 1 run passed/);
    assert.deepEqual([model.asked("Second").length, lastConversation()], [2, conversation]);

    await press(page, "#ask", "New conversation");
    await ask(page, "Anew");
    await isIdle(page);
    assert.doesNotMatch(await textOf(page, "#ask .transcript"), /First/);
    assert.deepEqual(lastSent("Anew"), [{ role: "user", content: "Anew" }]);
  });

  test("saves a declined call as expected, and the eval does not make it", async (t) => {
    const page = await openAsk(t);
    const before = [timesSent("buy"), timesSent("subscribe")];
    await ask(page, "Decline here");
    await press(page, "#ask .transcript .card", "Decline");
    const here = await saveCase(page, "Decline here");
    await ask(page, "Decline there");
    await answerInPage(page, "decline");
    const there = await saveCase(page, "Decline there");
    const expected = [...here.expectedCall, ...there.expectedCall];
    assert.deepEqual(
      expected.map(({ functionName, mockOutput }) => [functionName, mockOutput.code]),
      [
        ["buy", "declined"],
        ["subscribe", "declined"],
      ],
    );
    assert.match(await evaluate([here, there]), /2 of 2 runs passed/);
    assert.deepEqual([timesSent("buy"), timesSent("subscribe")], before);
  });

  test("has a changing tool allowed once: in its own dialog, or else in the panel", async (t) => {
    const page = await openAsk(t);
    const hasDialog = ["subscribe", "order"];
    for (const name of CHANGING_TOOLS) {
      await ask(page, name);
      if (hasDialog.includes(name)) {
        await answerInPage(page, "allow");
      } else {
        await shows(page, "#ask .activity", "your decision");
        assert.equal(timesSent(name), 0, name);
        await press(page, "#ask", "Allow");
      }
      await isIdle(page);
      assert.equal(timesSent(name), 1, name);
      await press(page, "#ask", "New conversation");
    }
  });

  test("goes on when the frame reloads during a call", async (t) => {
    const page = await openAsk(t);
    await ask(page, "Reload");
    await page.frames()[1].waitForSelector(DIALOG);
    await page.click('.address [aria-label="Reload"]');
    await shows(page, "#ask .transcript", "Finished");
    assert.equal(JSON.parse(lastSent("Reload").at(-1).content).code, "cancelled");
    const { tools } = JSON.parse(model.asked("Reload").at(-1).body);
    assert.ok(tools.length > 0);
  });

  test("gives every call of a cancelled turn a result, so that the conversation can go on", async (t) => {
    const page = await openAsk(t);
    await ask(page, "Interrupt");
    await page.frames()[1].waitForSelector(DIALOG);
    await press(page, "#ask", "Cancel");
    await page.frames()[1].waitForSelector(DIALOG, { hidden: true });
    await ask(page, "Hello");
    await isIdle(page);
    const results = lastSent("Hello").filter(({ role }) => role === "tool");
    assert.deepEqual(
      results.map(({ content }) => JSON.parse(content).code),
      ["cancelled", "cancelled"],
    );
  });
});

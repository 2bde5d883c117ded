// `sitetools eval` on a page with tools of its own, against a scripted model.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { binary, html, startOrigin } from "./support/index.mjs";
import { calls, endedBy, refuses, says, startModel } from "./support/model.mjs";
import { geminiError, likeGemini, likeOpenAi } from "./support/providers.mjs";

const KEY = "sk-invented-0123456789";
const text = { type: "string" };
const AWKWARD_SCHEMAS = {
  either: {
    properties: { note: text },
    oneOf: [
      { properties: { by: { const: "id" }, id: text }, required: ["by", "id"] },
      { properties: { by: { const: "name" }, name: text }, required: ["by", "name"] },
    ],
  },
  both: {
    $defs: { base: { properties: { id: text }, required: ["id"], allOf: [{ $ref: "#" }] } },
    allOf: [{ $ref: "#/$defs/base" }, { properties: { id: { maxLength: 5 } } }],
    not: { required: ["other"] },
  },
  lists: {
    properties: {
      tags: { type: ["array", "null"] },
      rows: { anyOf: [{ type: "array", items: { type: "array" } }] },
      shape: { type: "object", default: { type: "array" } },
    },
  },
};
const tools = `<script>
  const add = (name, readOnlyHint, execute) =>
    document.modelContext.registerTool({ name, description: name, annotations: { readOnlyHint }, execute });
  add("find", true, ({ query }) => ({ total: 2, query, page: location.pathname }));
  add("shop.price", true, () => ({ content: [{ type: "text", text: '{"price":5}' }] }));
  add("broken", true, () => { throw new Error("out of order"); });
  add("buy", false, () => fetch("/bought").then(() => "bought"));
  add("go", false, () => { setTimeout(() => location.assign("/next"), 20); return "going"; });
  const strict = (name) => ({ days }) => fetch("/" + name).then(() =>
    typeof days === "number" ? { days } : { isError: true, code: "invalid_argument", error: "days must be a number" });
  add("recent", true, strict("recent"));
  add("extend", false, strict("extend"));
  if (location.pathname === "/awkward") {
    for (const [name, inputSchema] of Object.entries(${JSON.stringify(AWKWARD_SCHEMAS)}))
      document.modelContext.registerTool({ name, description: name, inputSchema, execute: () => "done" });
  }
  if (location.pathname === "/next") add("only_there", true, () => "here");
</script>`;
const site = await startOrigin((_, response) =>
  response.setHeader("content-type", "text/html").end(html("Shop", tools)),
);
const scratch = await mkdtemp(join(tmpdir(), "sitetools-"));
after(() => Promise.all([site.stop(), rm(scratch, { recursive: true })]));

const asking = (content, expectedCall, more) => ({
  messages: [{ role: "user", type: "message", content }],
  expectedCall,
  ...more,
});
const find = (input, more) => ({ functionName: "find", arguments: input, ...more });
const outcomes = ({ cases }) =>
  Object.fromEntries(cases.map(({ name, runs: [run] }) => [name, run.reason ?? run.verdict]));

async function evaluate(cases, ...flags) {
  await writeFile(
    join(scratch, "cases.json"),
    Array.isArray(cases) ? JSON.stringify(cases) : cases,
  );
  const env = {
    ...process.env,
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: undefined,
    SITETOOLS_MODEL: undefined,
    SITETOOLS_MODEL_PARAMETERS: undefined,
  };
  const finished = await new Promise((resolve) =>
    execFile(
      binary,
      ["eval", site.url, "cases.json", ...flags],
      { cwd: scratch, env },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
  assert.ok(!(finished.stdout + finished.stderr).includes(KEY), "the key was printed");
  return finished;
}

async function withModel(t, scripts) {
  const model = await startModel(scripts);
  t.after(model.stop);
  return [model, ["--endpoint", model.endpoint, "--model", "scripted"]];
}

test("--smoke makes the expected calls, from a file with a BOM and CRLF", async () => {
  const cases = [
    asking("a", [
      find({ query: { $pattern: "(?i)tea" } }, { result: { total: { $gte: 2 }, query: "tea" } }),
    ]),
    asking("b", [
      { functionName: "go" },
      { unordered: [{ functionName: "only_there", result: "here" }] },
    ]),
    asking(
      "c",
      [
        find({}, { result: { page: "/next" } }),
        { functionName: "shop.price", result: { price: 5 } },
      ],
      {
        path: "/next",
      },
    ),
    asking("d", [{ functionName: "buy", mockOutput: "bought" }]),
    asking("e", null),
  ];
  const { code, stdout } = await evaluate(
    `\ufeff${JSON.stringify(cases, null, 2).replaceAll("\n", "\r\n")}`,
    "--smoke",
  );
  assert.match(stdout, /4 of 4 runs passed, 1 skipped/);
  assert.equal(code, 0);
  assert.ok(!site.requests.some(({ url }) => url === "/bought"));
});

test("--smoke fails a wrong result, an unknown operator, a throw, a missing tool and a path off the site", async () => {
  const { code, stdout } = await evaluate(
    [
      asking("wrong", [find({}, { result: { total: 3 } })]),
      asking("operator", [find({}, { result: { total: { $between: [1, 3] } } })]),
      asking("throws", [{ functionName: "broken" }]),
      asking("missing", [{ functionName: "absent" }]),
      asking("away", [find({})], { path: "about:blank" }),
    ],
    "--smoke",
    "--json",
  );
  const found = outcomes(JSON.parse(stdout));
  assert.equal(found.wrong, "result.total: expected 3, got 2");
  assert.match(found.operator, /result\.total: \$between is not an operator/);
  assert.match(found.throws, /broken failed: .*out of order/);
  assert.match(found.missing, /absent failed/);
  assert.match(found.away, /must stay on the site/);
  assert.equal(code, 1);
});

test("a file that would check nothing is refused, and so is a run without a model", async () => {
  for (const [cases, problem] of [
    ["[{", /line 1/],
    [[], /no cases/],
    [[{ messages: [] }], /missing field `expectedCall`/],
    [[asking("a", [find({}, { results: 1 })])], /unknown field `results`/],
    [[asking("a", null)], /no model is set.*--smoke/],
  ]) {
    const { code, stderr } = await evaluate(cases);
    assert.match(stderr, problem);
    assert.equal(code, 2);
  }
});

test("a model's calls are judged, and only the expected ones reach the site", async (t) => {
  const [model, flags] = await withModel(t, {
    steps: [
      calls(["shop_price", ""], ["find", { query: "Tea", limit: 1 }]),
      calls(["go", {}]),
      calls(["only_there", {}]),
    ],
    mocked: [calls(["buy", {}]), calls(["find", {}])],
    quiet: [says("Hello")],
    eager: [calls(["buy", {}])],
    lazy: [says("No idea")],
    cut: [calls(["find", '{"query": "te'])],
    nameless: [{ message: { tool_calls: [5] } }],
  });
  const history = [
    { role: "model", type: "functioncall", name: "find", arguments: { query: "x" } },
    { role: "user", type: "functionresponse", name: "find", response: { total: 0 } },
    { role: "user", type: "message", content: "quiet" },
  ];
  const either = {
    unordered: [find({ query: { $pattern: "(?i)tea" } }), { functionName: "shop.price" }],
  };
  const cases = [
    asking("steps", [
      either,
      { functionName: "go" },
      { functionName: "only_there", result: "here" },
    ]),
    asking("mocked", [{ functionName: "buy", mockOutput: { order: 7 } }, find({})]),
    { messages: history, expectedCall: null },
    asking("eager", null),
    ...["lazy", "cut", "nameless"].map((prompt) => asking(prompt, [find({})])),
  ];
  const { code, stdout } = await evaluate(cases, ...flags, "--json");
  assert.deepEqual(outcomes(JSON.parse(stdout)), {
    steps: "pass",
    mocked: "pass",
    quiet: "pass",
    eager: "called buy where no call was expected",
    lazy: "the model answered without the expected call",
    cut: "the model's call of find is malformed: its arguments are no JSON object",
    nameless: "called (no name) instead of find",
  });
  assert.equal(code, 1);
  assert.ok(!site.requests.some(({ url }) => url === "/bought"));

  const sent = (prompt) => JSON.parse(model.asked(prompt).at(-1).body);
  assert.deepEqual(sent("mocked").messages.at(-1), {
    role: "tool",
    tool_call_id: "c0",
    content: '{"order":7}',
  });
  assert.ok(sent("steps").tools.some((tool) => tool.function.name === "only_there"));
  const [, call, response] = sent("quiet").messages;
  assert.equal(response.tool_call_id, call.tool_calls[0].id);
  assert.deepEqual(
    [model.requests[0].url, model.requests[0].headers.authorization],
    ["/v1/chat/completions", `Bearer ${KEY}`],
  );
});

test("a busy endpoint is asked again, and each repeat's miss shows expected against actual", async (t) => {
  const busy = {
    status: 429,
    headers: { "retry-after": "0" },
    body: `{"error":{"message":"slow down, ${KEY}"}}`,
  };
  const [model, flags] = await withModel(t, {
    flaky: [
      busy,
      { body: "<h1>Gateway</h1>" },
      calls(["find", { query: "tea" }]),
      calls(["find", { query: "gin" }]),
    ],
    never: [busy],
  });
  const cases = ["flaky", "never"].map((prompt) => asking(prompt, [find({ query: "tea" })]));
  const { code, stdout } = await evaluate(cases, ...flags, "--repeats", "2", "--retries", "2");
  assert.match(
    stdout,
    /MISS +flaky \(1 of 2\)\n.*expected "tea", got "gin"\n +expected +find {"query":"tea"}\n +actual +find {"query":"gin"}/,
  );
  assert.match(stdout, /ERROR never \(0 of 2\)\n.*after 2 retries.*429.*slow down/);
  assert.match(stdout, /1 of 4 runs passed, 2 could not be judged/);
  assert.equal(model.asked("never").length, 6);
  assert.equal(code, 1);
});

test("a refused key ends the run at once", async (t) => {
  const [model, flags] = await withModel(t, {
    a: [{ status: 401, body: `{"error":{"message":"${KEY} is wrong"}}` }],
  });
  const { code, stderr } = await evaluate([asking("a", null), asking("a", null)], ...flags);
  assert.match(stderr, /401.*\[key\] is wrong; check OPENAI_API_KEY/);
  assert.deepEqual([code, model.requests.length], [2, 1]);
});

test("only a whole answer passes a case that expects no call", async (t) => {
  const scripts = {
    cut: [endedBy("length", says(""))],
    halfway: [endedBy("length", says("Let me call"))],
    refused: [refuses("I cannot help with that.")],
    filtered: [endedBy("content_filter", {})],
    empty: [endedBy("stop", says(" "))],
    parts: [endedBy("stop", says([{ type: "text", text: "Hello" }]))],
  };
  const [, flags] = await withModel(t, scripts);
  const cases = Object.keys(scripts).map((prompt) => asking(prompt, null));
  const { code, stdout } = await evaluate(cases, ...flags, "--json");
  assert.deepEqual(outcomes(JSON.parse(stdout)), {
    cut: "the model's reply was cut off at its length limit",
    halfway: "the model's reply was cut off at its length limit",
    refused: "the model refused",
    filtered: "the provider's content filter stopped the reply",
    empty: "the model's reply is empty",
    parts: "pass",
  });
  assert.equal(code, 1);
});

test("a call that is corrected after the tool's error is a miss, and is counted on its own", async (t) => {
  const wrong = ["recent", { days: "week" }];
  const right = ["recent", { days: 7 }];
  const [model, flags] = await withModel(t, {
    learns: [calls(wrong), calls(right)],
    loose: [calls(wrong), calls(right)],
    stubborn: [calls(wrong), calls(wrong), calls(right)],
    guesses: [calls(wrong, right), says("Sorry")],
    valid: [calls(["recent", { days: 3 }]), calls(right)],
    drops: [calls(wrong), says("Never mind")],
    changing: [calls(["extend", { days: "week" }]), calls(["extend", { days: 7 }])],
  });
  const week = { functionName: "recent", arguments: { days: 7 } };
  const cases = [
    ...["learns", "stubborn", "guesses", "valid"].map((prompt) => asking(prompt, [week])),
    asking("loose", [{ functionName: "recent" }]),
    asking("drops", [{ ...week, optional: true }]),
    asking("changing", [{ ...week, functionName: "extend" }]),
  ];
  const { code, stdout } = await evaluate(cases, ...flags, "--json");
  const report = JSON.parse(stdout);
  assert.deepEqual([code, report.passed, report.missed, report.corrected], [1, 0, 7, 2]);
  const corrected = report.cases.filter(({ runs }) => runs[0].corrected).map(({ name }) => name);
  assert.deepEqual(corrected, ["learns", "loose"]);
  const [{ reason, expected, actual }] = report.cases[0].runs;
  assert.equal(reason, 'arguments.days: expected 7, got "week"');
  assert.deepEqual([expected, actual.length], [[week], 2]);
  assert.match(JSON.parse(model.asked("learns")[1].body).messages.at(-1).content, /be a number/);
  const turns = ["stubborn", "valid", "changing"].map((prompt) => model.asked(prompt).length);
  assert.deepEqual(turns, [2, 1, 1]);
  assert.ok(!site.requests.some(({ url }) => url === "/extend"));

  const [, again] = await withModel(t, { learns: [calls(wrong), calls(right)] });
  const printed = (await evaluate([cases[0]], ...again)).stdout;
  assert.match(printed, /^MISS +learns\n(.*\n)+ +corrected after the tool's error\n/);
  assert.match(printed, /0 of 1 run passed, 1 corrected after the tool's error/);
});

test("a provider gets schemas that it takes, and the owner's parameters", async (t) => {
  const [model, flags] = await withModel(t, { a: [likeOpenAi(calls(["either", { id: "1" }]))] });
  const cases = [asking("a", [{ functionName: "either" }], { path: "/awkward" })];
  assert.match((await evaluate(cases, ...flags)).stdout, /ERROR a\n.*400.*reasoning_effort/);
  const parameters = '{"reasoning_effort": "none"}';
  assert.match((await evaluate(cases, ...flags, "--parameters", parameters)).stdout, /^pass +a/);

  const { tools } = JSON.parse(model.requests.at(-1).body);
  const sent = (name) => tools.find((tool) => tool.function.name === name).function.parameters;
  assert.deepEqual(sent("either"), {
    type: "object",
    description: "Give by and id, or by and name.",
    properties: {
      note: text,
      by: { anyOf: [{ const: "id" }, { const: "name" }] },
      id: text,
      name: text,
    },
    required: ["by"],
  });
  assert.deepEqual(sent("both").properties, { id: { type: "string", maxLength: 5 } });
  assert.deepEqual(sent("both").required, ["id"]);
  assert.deepEqual(sent("lists").properties.shape.default, { type: "array" });

  for (const [written, problem] of [
    ["temperature=0", /no JSON object/],
    ["[]", /no JSON object/],
    ['{"stream": true}', /cannot set `stream`/],
  ]) {
    const { code, stderr } = await evaluate(cases, ...flags, "--parameters", written);
    assert.match(stderr, problem);
    assert.equal(code, 2);
  }
});

test("Gemini's retry delay, thought signatures and bad key are understood", async (t) => {
  const retryInfo = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.125s" };
  const signed = calls(["find", {}]);
  signed.message.tool_calls[0].extra_content = { google: { thought_signature: "its own" } };
  const [model, flags] = await withModel(t, {
    busy: [geminiError(429, "You exceeded your current quota.", [retryInfo]), says("Hello")],
    scripted: [likeGemini(signed)],
    never: [geminiError(400, "Function call is missing a thought_signature.")],
    key: [geminiError(400, "API key not valid. Please pass a valid API key.")],
  });
  const messages = [
    { role: "user", type: "message", content: "scripted" },
    { role: "model", type: "functioncall", name: "find", arguments: {} },
    { role: "user", type: "functionresponse", name: "find", response: { total: 0 } },
  ];
  const { code, stdout, stderr } = await evaluate(
    [
      asking("busy", null),
      { messages, expectedCall: [find({}), find({})] },
      ...["never", "key", "key"].map((prompt) => asking(prompt, null)),
    ],
    ...flags,
  );
  assert.match(stdout, /pass +busy\npass +scripted\nERROR never\n.*thought_signature/);
  assert.match(stderr, /again in 125ms/);
  const signatures = model.asked("scripted").map(({ body }) =>
    JSON.parse(body)
      .messages.flatMap(({ tool_calls = [] }) => tool_calls)
      .map((call) => call.extra_content?.google.thought_signature),
  );
  const standIn = "skip_thought_signature_validator";
  assert.deepEqual(signatures, [[undefined], [standIn], [standIn, "its own"]]);
  assert.match(stderr, /400.*API key not valid.*check OPENAI_API_KEY/);
  assert.deepEqual([code, model.asked("key").length], [2, 1]);
});

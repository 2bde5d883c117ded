// A chat completions endpoint that answers from a script.
import { startOrigin } from "./server.mjs";

export const says = (content) => ({ message: { role: "assistant", content } });

export const endedBy = (finish_reason, answer) => ({ ...answer, finish_reason });

export const refuses = (refusal) => ({ message: { role: "assistant", content: null, refusal } });

/** No answer comes. The request's `isClosed` tells when the caller has given up. */
export const HANGS = {};

/** Each call is `[name, arguments]`. Arguments that are a string are sent as they are. */
export const calls = (...made) => ({
  message: {
    role: "assistant",
    content: null,
    tool_calls: made.map(([name, input], at) => ({
      id: `c${at}`,
      type: "function",
      function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
    })),
  },
});

/**
 * `scripts` gives, for each prompt, the answers in order; the last one repeats. An answer is
 * `says(…)`, `calls(…)`, `{status, headers, body}`, `HANGS`, or a function that makes one from the
 * request's JSON. `asked(prompt)` gives the requests so far.
 */
export async function startModel(scripts) {
  const promptOf = (request) =>
    JSON.parse(request.body).messages.findLast(({ role }) => role === "user").content;
  const asked = (prompt) => origin.requests.filter((request) => promptOf(request) === prompt);
  const origin = await startOrigin((request, response) => {
    const script = scripts[promptOf(request)];
    const step = script[asked(promptOf(request)).length - 1] ?? script.at(-1);
    const answer = typeof step === "function" ? step(JSON.parse(request.body)) : step;
    response.on("close", () => {
      request.isClosed = true;
    });
    if (answer === HANGS) return;
    const { status = 200, headers, body, message, finish_reason } = answer;
    const choices = [{ message, finish_reason }];
    response.writeHead(status, headers);
    response.end(body ?? JSON.stringify({ choices, usage: { total_tokens: 10 } }));
  });
  return { ...origin, endpoint: `${origin.url}/v1`, asked };
}

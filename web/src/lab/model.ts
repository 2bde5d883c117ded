// One turn of the model. The server asks it, and keeps the key.
import type { Definition, Input } from "../types.ts";
import { send } from "./server.ts";

export interface Reply {
  message: unknown;
  text: string;
  calls: { id: string; name: string; arguments: Input | string }[];
  tokens: number;
  /** Why this is no whole answer, such as "the model refused". */
  flaw: string | null;
}

/** A pause before the server asks again. */
export interface Retry {
  problem: string;
  seconds: number;
  number: number;
  most: number;
}

interface Question {
  page: string;
  tools: Definition[];
  messages: unknown[];
}

interface Line {
  retry?: Retry;
  reply?: Reply;
  error?: string;
}

async function* linesOf(response: Response): AsyncGenerator<Line> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Aborting `signal` also ends the server's request to the model. */
export async function askModel(
  question: Question,
  signal: AbortSignal,
  onretry: (retry: Retry) => void,
): Promise<Reply> {
  try {
    const response = await send("ask", { body: question, accept: "application/x-ndjson", signal });
    for await (const { retry, reply, error } of linesOf(response)) {
      if (reply) return reply;
      if (error) throw new Error(error);
      if (retry) onretry(retry);
    }
  } catch (error) {
    // A lost connection is a TypeError, whose words differ by browser and explain nothing.
    if (!(error instanceof TypeError)) throw error;
  }
  throw new Error("the connection to sitetools was lost before the model answered");
}

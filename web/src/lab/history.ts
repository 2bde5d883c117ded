// What has been said in Ask, both as the model is sent it and as an eval case holds it.
import type { Reply } from "./model.ts";

export class History {
  /** In the chat completions format. */
  readonly messages: unknown[] = [];
  /** In the format of an eval file. */
  readonly caseMessages: unknown[] = [];

  addQuestion(content: string): void {
    this.messages.push({ role: "user", content });
    this.caseMessages.push({ role: "user", type: "message", content });
  }

  /** Takes back the last question, which must be the last message. */
  dropQuestion(): void {
    this.messages.pop();
    this.caseMessages.pop();
  }

  addReply({ message, text, flaw }: Reply): void {
    // Keep only the words of a flawed reply: endpoints refuse calls that have no results.
    this.messages.push(flaw ? { role: "assistant", content: text } : message);
    if (text) this.caseMessages.push({ role: "model", type: "message", content: text });
  }

  addResult({ id, name, arguments: input }: Reply["calls"][number], text: string): void {
    this.messages.push({ role: "tool", tool_call_id: id, content: text });
    this.caseMessages.push(
      { role: "model", type: "functioncall", name, arguments: input },
      { role: "user", type: "functionresponse", name, response: text },
    );
  }
}

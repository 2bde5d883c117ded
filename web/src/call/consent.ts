// The way to the dialog, which is loaded by the first call that needs it.
import type { Question } from "../dialog/view.ts";
import type { Definition, Input } from "../types.ts";

export const dialog = (): Promise<typeof import("../dialog/index.ts")> =>
  import("../dialog/index.ts");

/** Resolves after a real click on Allow, and otherwise rejects with the call's failure. */
export async function ask(
  tool: Definition,
  question: Question,
  signal: AbortSignal | undefined,
): Promise<void> {
  return (await dialog()).ask(tool, question, signal);
}

/** Asks whether the tool may run with these arguments. `request` is what it will then send. */
export async function confirm(
  tool: Definition,
  input: Input,
  signal: AbortSignal | undefined,
  request?: string,
): Promise<void> {
  const { ask, questionAbout } = await dialog();
  return ask(tool, questionAbout(tool, input, request), signal);
}

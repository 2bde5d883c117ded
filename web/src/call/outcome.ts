// The steps around any tool that runs in the tab: validation, errors as values and the log.
import type { ErrorCode, Failure } from "../client-types.ts";
import type { Definition, Host, Input, Schema } from "../types.ts";
import { post } from "./post.ts";

export const failure = (code: ErrorCode, error: string): Failure => ({
  isError: true,
  code,
  error,
});

export const isFailure = (value: unknown): value is Failure =>
  (value as Failure | undefined)?.isError === true;

/** Ends the call with this failure as its result. */
export function fail(code: ErrorCode, error: string): never {
  throw failure(code, error);
}

/** Makes a result of whatever `work` throws: browsers drop a thrown message. */
export async function asValue(work: () => Promise<unknown>): Promise<unknown> {
  try {
    const result = (await work()) ?? { ok: true };
    // Fail here on a result that is not JSON: the browser would do so later, without a message.
    JSON.stringify(result);
    return result;
  } catch (error) {
    if (isFailure(error)) return error;
    return failure("unavailable", error instanceof Error ? error.message : String(error));
  }
}

/**
 * Runs `work` and reports the call to the server's log, which redacts the arguments. `outcomeOf`
 * judges a result that is no failure.
 */
export async function reported(
  host: Host | undefined,
  tool: Definition,
  input: Input,
  work: () => Promise<unknown>,
  outcomeOf = (_: unknown): string => "ok",
): Promise<unknown> {
  const start = performance.now();
  const result = await asValue(work);
  post(host, "log", {
    tool: tool.name,
    outcome: isFailure(result) ? (result.code ?? "unavailable") : outcomeOf(result),
    ms: Math.round(performance.now() - start),
    bytes: new Blob([JSON.stringify(result)]).size,
    arguments: input,
  }).catch(() => undefined);
  return result;
}

/** Whether the schema names `null` as a type or a value, as for clearing a field of an API. */
const takesNull = ({ type, enum: values, anyOf, oneOf }: Schema = {}): boolean =>
  [type].flat().includes("null") ||
  !!values?.includes(null) ||
  [anyOf, oneOf].flat().some((other) => other && takesNull(other as Schema));

/** Takes `null` as left out, since models send it for an argument that they do not want. */
export function withoutNulls(input: Input, schema: Schema = {}): Input {
  // Leave anything but an object for validation to refuse.
  if (typeof input !== "object" || !input || Array.isArray(input)) return input;
  const isMeant = ([name, value]: [string, unknown]): boolean =>
    value !== null || takesNull(schema.properties?.[name]);
  return Object.fromEntries(Object.entries(input).filter(isMeant));
}

/** The arguments with the schema's defaults, if they are valid. */
export async function validated(given: Input, schema: Schema = {}): Promise<Input> {
  const { findProblem } = await import("../validate.ts");
  const input = withoutNulls(given, schema);
  const problem = findProblem(schema, input);
  if (problem) fail("invalid_argument", problem);
  const defaults = Object.entries(schema.properties ?? {}).filter(
    ([, property]) => property.default !== undefined,
  );
  return {
    ...Object.fromEntries(defaults.map(([name, property]) => [name, property.default])),
    ...input,
  };
}

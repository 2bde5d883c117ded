// Small helpers over the web platform.

/** Throws the DOMException whose name is `kind` plus "Error". */
export function fail(kind: "InvalidState" | "Security" | "Unknown", message: string): never {
  throw new DOMException(message, `${kind}Error`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return Object(value) === value;
}

/** A tool's answer as the text that its caller gets. */
export function resultText(value: unknown): string {
  return String(isObject(value) ? JSON.stringify(value) : value);
}

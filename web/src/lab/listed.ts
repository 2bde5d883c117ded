// A tool as `getTools()` gives it, and all that differs in that between browsers:
//
//                     Chromium 156, our polyfill    Chrome 160
//   The object        Plain                         Has getters only, so a spread copies nothing
//   An absent member  Undefined                     Null
//   Its frame         `window`                      `source`
//   `executeTool`     Takes a copy too              Takes only the object itself
import type { Definition, Schema } from "../types.ts";

type Hints = Definition["annotations"] & { debugging?: boolean };

/** What the browser gives. Read it only through `readTool`. */
export interface Listed {
  name: string;
  title?: string;
  description: string;
  inputSchema?: Schema | null;
  outputSchema?: Schema | null;
  annotations?: Hints | null;
}

/** Plain data, which may be copied and compared as JSON. */
export interface Tool extends Definition {
  outputSchema?: Schema;
  annotations?: Hints;
  /** The browser's own object, for `executeTool`. A function, so that JSON leaves it out. */
  listed(): Listed;
}

export function readTool(listed: Listed): Tool {
  return {
    name: listed.name,
    title: listed.title || undefined,
    description: listed.description,
    inputSchema: listed.inputSchema ?? undefined,
    outputSchema: listed.outputSchema ?? undefined,
    annotations: listed.annotations ?? undefined,
    listed: () => listed,
  };
}

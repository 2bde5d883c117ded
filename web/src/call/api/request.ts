// The request of one of the owner's `fetch` tools.
//
// `src/tools/owner/request.rs` does the same for a public tool. Both are tested against
// `tests/cases/apis.json`.
import type { Input } from "../../types.ts";
import { fail } from "../outcome.ts";
import { appendArguments, argumentText, expand } from "../paths.ts";
import { isObject } from "./select.ts";
import type { Argument, FetchRun } from "./types.ts";

const ACCEPT = "application/json, text/html;q=0.9, */*;q=0.1";
const PRINTABLE_ASCII = /^[ -~]*$/;

type Entry = [name: string, value: unknown];

/** A CSRF token, and the names that it is sent under. */
export interface Token {
  value: string;
  header?: string;
  parameter?: string;
}

export interface ApiRequest {
  url: URL;
  init: RequestInit;
  /** The request line, the headers that arguments made, and the body. */
  shown: string;
}

function ruleFor(run: FetchRun, name: string): Argument {
  const rules = run.arguments ?? {};
  return Object.hasOwn(rules, name) ? (rules[name] as Argument) : {};
}

function joined(value: unknown, separator: string): string {
  const items = [value].flat().filter((item) => item !== null);
  return items.map(argumentText).join(separator);
}

function withListsJoined(run: FetchRun, input: Input): Input {
  const entries = Object.entries(input).map(([name, value]): Entry => {
    const { separator } = ruleFor(run, name);
    const isJoined = Array.isArray(value) && separator !== undefined;
    return [name, isJoined ? joined(value, separator) : value];
  });
  return Object.fromEntries(entries);
}

function headerText(name: string, value: unknown): string {
  const text = joined(value, ",");
  if (!PRINTABLE_ASCII.test(text)) {
    fail("invalid_argument", `${name} must be one line of printable ASCII`);
  }
  return text.trim();
}

/** Sorts the arguments that the path left `unused` by where they go, under the site's names. */
function place(run: FetchRun, unused: Input): Record<"query" | "header" | "body", Entry[]> {
  const places = { query: [] as Entry[], header: [] as Entry[], body: [] as Entry[] };
  const hasRoomInBody = run.method !== "GET" && run.body_from === undefined;
  const usualPlace = hasRoomInBody ? "body" : "query";
  for (const [argument, value] of Object.entries(unused)) {
    if (argument === run.body_from) continue;
    const { in: where = usualPlace, name = argument } = ruleFor(run, argument);
    places[where].push([name, where === "header" ? headerText(argument, value) : value]);
  }
  return places;
}

/** The body in the tool's encoding, and as it is shown. It completes the `headers` to match. */
function encode(run: FetchRun, content: unknown, headers: Headers): [BodyInit, string] {
  if (run.body === "json") {
    const type = headers.get("content-type") ?? "application/json";
    headers.set("content-type", type);
    const isPlainText = typeof content === "string" && !type.includes("json");
    const text = isPlainText ? content : JSON.stringify(content);
    return [text, text];
  }
  if (!isObject(content)) fail("invalid_argument", `${run.body_from} must be an object`);
  const fields = appendArguments(new URLSearchParams(), content);
  if (run.body === "form") return [fields, fields.toString()];

  // Leave the type to the browser, which alone knows the boundary between the parts.
  headers.delete("content-type");
  const parts = new FormData();
  const lines: string[] = [];
  for (const [name, value] of fields) {
    parts.append(name, value);
    // Quote both, so that a line break in one cannot pass for another part.
    lines.push(`${JSON.stringify(name)}: ${JSON.stringify(value)}`);
  }
  return [parts, lines.join("\n")];
}

export function buildRequest(run: FetchRun, input: Input, token?: Token): ApiRequest {
  const { method } = run;
  const { url, unused } = expand(run.path, withListsJoined(run, input));
  const places = place(run, unused);
  if (token?.parameter) {
    const carrier = method === "GET" ? places.query : places.body;
    carrier.push([token.parameter, token.value]);
  }
  appendArguments(url.searchParams, Object.fromEntries(places.query));
  const lines = [`${method} ${url.pathname}${url.search}`];

  const headers = new Headers(run.headers);
  if (!headers.has("accept")) headers.set("accept", ACCEPT);
  for (const [name, value] of places.header) {
    headers.set(name, String(value));
    lines.push(`${name}: ${value}`);
  }
  if (token?.header) headers.set(token.header, token.value);

  const init: RequestInit = { method, headers };
  if (run.anonymous) init.credentials = "omit";
  const content = run.body_from ? unused[run.body_from] : Object.fromEntries(places.body);
  if (method !== "GET" && content !== undefined) {
    const [body, shownBody] = encode(run, content, headers);
    init.body = body;
    if (shownBody) lines.push(shownBody);
  }
  return { url, init, shown: lines.join("\n") };
}

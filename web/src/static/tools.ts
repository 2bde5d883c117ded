// tools.js: the tools that a server would run. It is loaded by the first call of one.
import { failure, isFailure } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import { type Context, checked, type Tab } from "./arguments.ts";
import type { Build, Rule, SiteFacts } from "./data.ts";
import { list } from "./list.ts";
import { currentItem, open, read } from "./pages.ts";
import { search } from "./search/index.ts";
import { quoted } from "./text.ts";

function run(context: Context, rule: Rule): Promise<Input> {
  switch (rule.kind) {
    case "search":
      return search(context);
    case "read":
      return read(context);
    case "open":
      return open(context);
    case "list":
      return list(context, rule);
    case "item":
      return currentItem(context, rule);
  }
}

/** A wrong call gives a failure as its result. It rejects only if a file cannot be had. */
export async function callTool(
  build: Build,
  name: string,
  given: Input,
  tab: Tab,
): Promise<unknown> {
  const site = await build.file<SiteFacts>("site.json");
  const names = Object.keys(site.tools);
  if (!names.includes(name))
    return failure("not_found", `there is no tool ${quoted(name)}; use ${names.join(", ")}`);
  const rule = site.tools[name] as Rule;
  try {
    return await run({ build, site, tab, input: checked(rule.schema, given) }, rule);
  } catch (error) {
    if (isFailure(error)) return error;
    throw error;
  }
}

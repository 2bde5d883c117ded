// Answers the runtime's questions from the files of a static build, as a server would.
import { decode, isExcluded, matches } from "../call/paths.ts";
import type { Ask, Input, Tool } from "../types.ts";
import { locateTab } from "./addresses.ts";
import { type Build, openBuild } from "./data.ts";

async function manifestFor(build: Build, page: string): Promise<unknown> {
  const { tools, site, files } = build.manifest;
  const url = new URL(location.origin + page);
  const isHidden = isExcluded(site, url);
  const hasItems = !isHidden && Object.keys(files.subjects).length > 0;
  const subjects = (hasItems && (await locateTab(build, page))?.subjects) || [];
  const fits = ({ name, run }: Tool) =>
    !(isHidden && (run.kind === "current_page" || run.kind === "search_form")) &&
    (!Object.hasOwn(files.subjects, name) || subjects.includes(files.subjects[name] as string)) &&
    (!Object.hasOwn(files.when, name) || matches(files.when[name], decode(url.pathname)));
  return { ...build.manifest, tools: tools.filter(fits) };
}

export function connectFiles(script: string): Ask {
  let opened: Promise<Build> | undefined;
  async function answer(route: string, input: unknown): Promise<unknown> {
    const [name = "", query] = route.split("?");
    const parameters = new URLSearchParams(query);
    const tab = { page: parameters.get("page") ?? "/", language: parameters.get("lang") ?? "" };
    try {
      opened ??= openBuild(script);
      if (name === "tools.json") return await manifestFor(await opened, tab.page);
      const [build, { callTool }] = await Promise.all([opened, import("./tools.ts")]);
      return await callTool(build, name.slice("tools/".length), input as Input, tab);
    } catch (error) {
      opened = undefined;
      throw error;
    }
  }
  // A new build removes the files of the last one, so a failure gets a second try from a fresh tools.json.
  return async (route, input) =>
    route === "log" || answer(route, input).catch(() => answer(route, input));
}

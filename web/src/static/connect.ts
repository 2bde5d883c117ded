// Answers the runtime's questions from the files of a static build, as a server would.
import { isExcluded } from "../call/paths.ts";
import { matches } from "../patterns.ts";
import type { AskFiles, Input, Tool } from "../types.ts";
import { locateTab } from "./addresses.ts";
import { type Build, openBuild } from "./data.ts";

async function manifestFor(build: Build, page: string, route: string): Promise<unknown> {
  const { tools, site, files } = build.manifest;
  const url = new URL(location.origin + page);
  const isHidden = isExcluded(site, url);
  const hasItemTools = Object.keys(files.subjects).length > 0;
  const shown = hasItemTools && !isHidden ? await locateTab(build, page) : undefined;

  function fits({ name, run }: Tool): boolean {
    const readsShownPage = run.kind === "current_page" || run.kind === "search_form";
    if (readsShownPage && isHidden) return false;
    const needsItem = Object.hasOwn(files.subjects, name);
    if (needsItem && !shown?.subjects.includes(files.subjects[name] as string)) return false;
    if (!Object.hasOwn(files.when, name)) return true;
    return [page, route].some((path) => path && matches(files.when[name], path));
  }
  const forms = isExcluded(site, new URL(`#${route}`, url)) ? undefined : site.forms;
  return { ...build.manifest, site: { ...site, forms }, tools: tools.filter(fits) };
}

export function connectFiles(script: string): AskFiles {
  let opened: Promise<Build> | undefined;
  async function answer(route: string, input: unknown): Promise<unknown> {
    const [name = "", query] = route.split("?");
    const parameters = new URLSearchParams(query);
    const tab = { page: parameters.get("page") ?? "/", language: parameters.get("lang") ?? "" };
    try {
      opened ??= openBuild(script);
      if (name === "tools.json") {
        return await manifestFor(await opened, tab.page, parameters.get("route") ?? "");
      }
      const [build, { callTool }] = await Promise.all([opened, import("./tools.ts")]);
      return await callTool(build, name.slice("tools/".length), input as Input, tab);
    } catch (error) {
      opened = undefined;
      throw error;
    }
  }
  return async (route, input) => {
    // There is no server to keep a log.
    if (route === "log") return true;
    // Try once more from a fresh tools.json, since a new build removes the files of the last one.
    return answer(route, input).catch(() => answer(route, input));
  };
}

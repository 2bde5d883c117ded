// Finds the form behind a tool.
import { controlsOf } from "../fields/controls.ts";
import type { FormRun, Tool } from "../types.ts";
import { searchRank } from "./search-rank.ts";

/** A live list of the page's forms. */
export const forms = document.getElementsByTagName("form");

/** The form that `selector` names, or that holds the element it names. */
function selectedForm(selector: string): HTMLFormElement | undefined {
  try {
    const selected = document.querySelector(selector);
    return Element.prototype.closest.call(selected, "form") as HTMLFormElement;
  } catch {
    // Either nothing matches, or the selector is one that the server reads and this browser cannot.
    return undefined;
  }
}

/** The form that the tool selects, or for the search the best that no other tool has. */
export function findForm(tool: Tool, tools: Tool[]): HTMLFormElement | undefined {
  const { kind, selector } = tool.run as FormRun;
  if (selector) return selectedForm(selector);
  if (kind !== "search_form") return undefined;
  const taken = tools.map((other) => other !== tool && findForm(other, tools));
  const searches = [...forms].filter((form) => !taken.includes(form) && searchRank(form));
  // Of two with one rank, take the one with more controls: it has the filters.
  searches.sort(
    (a, b) => searchRank(b) - searchRank(a) || controlsOf(b).length - controlsOf(a).length,
  );
  return searches[0];
}

/** Hands a form to the browser through the standard attributes, until `signal` aborts. */
export function declare(form: HTMLFormElement, tool: Tool, signal: AbortSignal): void {
  const { readOnly, fields } = tool.run as FormRun;
  for (const control of controlsOf(form)) {
    const description = fields?.[control.name];
    if (description) control.setAttribute("toolparamdescription", description);
  }
  form.toggleAttribute("toolautosubmit", readOnly);
  form.setAttribute("tooldescription", tool.description);
  form.setAttribute("toolname", tool.name);
  signal.onabort = () => form.removeAttribute("toolname");
}

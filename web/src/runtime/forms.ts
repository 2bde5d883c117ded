// Finds the form behind a tool.
import { controlsOf, isSearchField } from "../fields.ts";
import type { FormRun, Tool } from "../types.ts";

export const forms = document.getElementsByTagName("form");

/** 0 for a form that may not be a search. GET counts for most, then the kind of field. */
function searchRank(form: HTMLFormElement): number {
  const controls = controlsOf(form);
  const read = (property: string): string => Reflect.get(HTMLFormElement.prototype, property, form);
  const has = (types: RegExp): boolean => controls.some((control) => types.test(control.type));
  const button = controls.find((control) => control.type === "submit") as
    | HTMLInputElement
    | undefined;
  const isGet = (button?.formMethod || read("method")) === "get";
  const isTyped = has(/search/);
  const hasField = controls.some(isSearchField);
  const is = (selector: string): boolean => Element.prototype.matches.call(form, selector);
  const isMarked = is("[role=search],search *,[role=search] *");
  // A form with no action is its script's, which may send anything, as with a button that says "Invite".
  const hasAction = is('[action]:not([action=""],[action^="#"])');
  const saysSearch = /^\W*$|search|find|go\b|such|busc|cherch|cerca|[検搜]/i.test(
    button ? button.textContent || button.value : "",
  );
  const isSearch = isGet
    ? isMarked
      ? has(/text|search/)
      : hasField && (hasAction || (isTyped && saysSearch))
    : isMarked && (isTyped || (hasField && is("[role=search]")));
  return isSearch &&
    !form.hasAttribute("toolname") &&
    read("action").startsWith(`${location.origin}/`) &&
    // Some sign-ups use GET and carry a search field or its role.
    !has(/password|email|file|textarea/) &&
    // A list with a search box and bulk actions.
    !form.querySelector("select[name=action],select[name$=_action]")
    ? (isGet ? 4 : 1) + +hasField + +isTyped
    : 0;
}

/** The form that `run` selects, or else the surest, then fullest, search form that no other tool has. */
export function findForm(run: FormRun, tools: Tool[]): HTMLFormElement | undefined {
  try {
    if (run.selector)
      return Element.prototype.closest.call(
        document.querySelector(run.selector),
        "form",
      ) as HTMLFormElement;
  } catch {
    // Nothing matches, or it is in the server's selectors, a wider language than the browser's.
    return undefined;
  }
  const taken = tools.map((tool) => tool.run.kind === "form" && findForm(tool.run, tools));
  return [...forms]
    .filter((form) => !taken.includes(form) && searchRank(form))
    .sort(
      (a, b) => searchRank(b) - searchRank(a) || controlsOf(b).length - controlsOf(a).length,
    )[0];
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

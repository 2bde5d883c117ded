// Makes tools of the forms in a page's main content. They only fill, and the person sends.
// src/tools/page_forms.rs says where to look, and which forms to refuse.
import { captionOf, controlsOf, mainButton, matches, takesEntry } from "../fields/controls.ts";
import { fieldsOf } from "../fields/offered.ts";
import { isSecret } from "../fields/secrets.ts";
import type { PageForms, Tool } from "../types.ts";
import { forms } from "./forms.ts";
import { searchRank } from "./search-rank.ts";

/** Each costs every agent its tokens. */
const MOST_FORMS = 4;
/** More forms with the same fields are the rows of a list, which no name tells apart. */
const MOST_ALIKE = 2;
/** A heading may be followed by an introduction, and the form be wrapped. */
const MOST_STEPS_TO_HEADING = 4;
/** A word that fits any form, or more than a name has room for in the 30 that Chrome advises. */
const UNFIT_LABEL = /^(submit|send)$|.{26}/i;
const HEADING = "h1,h2,h3,h4";
/** A folder of two letters is a language's, and so still the top. */
const BELOW_THE_TOP = /\/....*\/./;

/** As the server makes it for the forms that the template repeats. */
const signatureOf = (form: HTMLFormElement): string =>
  controlsOf(form)
    .filter(takesEntry)
    .map((control) => control.name)
    .join();

function headingOf(form: HTMLFormElement): string | undefined {
  let element: Element | null = form.querySelector(HEADING) ?? form;
  for (let step = 0; element && step <= MOST_STEPS_TO_HEADING; step++) {
    if (matches(element, HEADING)) return element.textContent;
    element = element.previousElementSibling ?? element.parentElement;
  }
  return undefined;
}

/**
 * The text's words, if the template wrote them. The title of an item is what one page says, and may
 * be a stranger's, so a text that has it gives none. Neither does a long one.
 */
function labelOf(text: string | null | undefined): string | undefined {
  const title = document.querySelector("h1")?.textContent.trim();
  const isItemsTitle = title && text?.includes(title) && BELOW_THE_TOP.test(location.pathname);
  const label = text?.match(/[\p{L}\d]+/gu)?.join(" ") ?? "";
  return isItemsTitle || UNFIT_LABEL.test(label) ? undefined : label;
}

/** `Café menu` gives `cafe_menu`. */
const identifier = (label: string): string | undefined =>
  label.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(/\w+/g)?.join("_");

const isFillable = (form: HTMLFormElement): boolean =>
  !searchRank(form) &&
  !controlsOf(form).some(isSecret) &&
  [...fieldsOf(form).values()].some(([control]) => control.offsetHeight);

/** Adds a tool for each form that deserves one, and that no tool in `formsByTool` has. */
export function addPageForms(
  formsByTool: Map<Tool, HTMLFormElement | undefined>,
  { tool, selector, refusedWords, refusedFields }: PageForms,
): void {
  const taken = [...formsByTool.values()];
  let count = 0;
  for (const form of document.querySelectorAll<HTMLFormElement>(selector)) {
    if (count >= MOST_FORMS || taken.includes(form) || !isFillable(form)) continue;
    const signature = signatureOf(form);
    const alike = [...forms].filter((other) => signatureOf(other) === signature);
    const texts = [
      form.ariaLabel,
      headingOf(form),
      captionOf(mainButton(form)),
      form.getAttribute("id"),
    ];
    const words = [...texts, form.className, form.getAttribute("action")].join();
    const isRefused =
      new RegExp(refusedWords, "i").test(words) || new RegExp(refusedFields, "i").test(signature);
    if (isRefused || alike.length > MOST_ALIKE) continue;

    const labels = texts.map(labelOf).filter(Boolean) as string[];
    const names = [...labels.map(identifier), `form_${++count}`]
      .filter(Boolean)
      .map((name) => tool.name + name);
    const isFree = (name: string): boolean =>
      ![...formsByTool.keys()].some((other) => other.name === name);
    const description = `${tool.description} ${labels[0] ?? ""}`;
    formsByTool.set({ ...tool, name: names.find(isFree) as string, description }, form);
  }
}

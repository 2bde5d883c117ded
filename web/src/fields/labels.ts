// The words that a page puts to a control.
import type { Control } from "./controls.ts";

/** `text` on one line, cut to `length`. */
export const tidy = (text: string, length: number): string =>
  text.replace(/\s+/g, " ").trim().slice(0, length);

/** The text of the elements whose ids an attribute such as `aria-labelledby` lists. */
export function referencedText(control: Control, attribute: string): string {
  const ids = control.getAttribute(attribute)?.split(" ") ?? [];
  return ids.map((id) => control.ownerDocument.getElementById(id)?.textContent).join(" ");
}

export function labelOf(control: Control): string | undefined {
  // Leave out the control itself: a label around a select would bring all its options.
  const labelParts = [...(control.labels?.[0]?.childNodes ?? [])].map((node) =>
    node.contains(control) ? "" : node.textContent,
  );
  return [
    control.getAttribute("toolparamdescription"),
    labelParts.join(""),
    control.ariaLabel,
    referencedText(control, "aria-labelledby"),
    control.getAttribute("placeholder"),
    control.title,
  ].find((text) => text?.trim()) as string | undefined;
}

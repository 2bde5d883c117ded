// What the person is shown of a form before it is sent.
import { phrase, type Row, type Words, yesOrNo } from "../../dialog/rows.ts";
import {
  type Control,
  captionOf,
  controlsOf,
  EDITABLE,
  isCheckable,
  isSelect,
  takesEntry,
} from "../../fields/controls.ts";
import { tidy } from "../../fields/labels.ts";
import { isConcealed } from "../../fields/offered.ts";
import { TOKEN } from "../../shown/words.ts";
import { pathOf } from "../paths.ts";
import { type Submitter, submissionOf } from "../submission.ts";
import { captionOfField } from "./person.ts";

const LONGEST_CAPTION = 90;

/** Nothing for an empty control. */
function shownValue(control: Control): Words | undefined {
  if (isSelect(control)) {
    const chosen = [...control.selectedOptions].filter((option) => option.value);
    return chosen.map((option) => option.label).join("\n") || undefined;
  }
  const { checked, files, value } = control as HTMLInputElement;
  if (isCheckable(control)) return checked ? yesOrNo(true) : undefined;
  if (files) return [...files].map((file) => file.name).join("\n") || undefined;
  return value || undefined;
}

function rowOf(control: Control, value: Words): Row {
  const legend = control.closest("fieldset")?.querySelector("legend")?.textContent;
  if (control.type === "radio" && legend) {
    return [tidy(legend, LONGEST_CAPTION), captionOfField(control)];
  }
  return [captionOfField(control), value];
}

/** All that the form holds, whoever entered it, under the page's own labels. */
export function rowsOf(form: HTMLFormElement, button: Submitter | undefined): Row[] {
  const rows: Row[] = [];
  for (const control of controlsOf(form)) {
    const isSent = takesEntry(control) && !control.matches(":disabled");
    const value = isSent && !isConcealed(control, form) ? shownValue(control) : undefined;
    if (value) rows.push(rowOf(control, value));
  }
  // An editor's text goes into its field only as the form is sent.
  for (const editor of form.querySelectorAll(EDITABLE)) {
    const text = editor.textContent.trim();
    if (text) rows.push([editor.ariaLabel || phrase("Text"), text]);
  }
  const caption = tidy(captionOf(button), LONGEST_CAPTION);
  if (caption) rows.push([phrase("Button"), caption]);
  return rows;
}

/** The method and address, unless the form names neither: a script then sends it its own way. */
export function destinationLine(form: HTMLFormElement, button: Submitter | undefined): string {
  const { url, init } = submissionOf(form, button);
  if (init.method) return `${init.method} ${pathOf(url)}`;
  return form.hasAttribute("action") ? `GET ${url.pathname}` : "";
}

/** Hidden fields too. A token is only named, since someone may be looking on. */
export function requestOf(form: HTMLFormElement, button: Submitter | undefined): string {
  const hidden = controlsOf(form).filter((control) => control.type === "hidden");
  const tokens = hidden.map(({ name }) => name).filter((name) => TOKEN.test(name));
  const entries = [...new FormData(form, button)].map(([name, value]) => {
    const text = typeof value === "string" ? value : value.name;
    return `${name}=${tokens.includes(name) ? "…" : JSON.stringify(text)}`;
  });
  return [destinationLine(form, button), ...entries].filter(Boolean).join("\n");
}

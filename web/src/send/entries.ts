// What a form held when it was sent, and where that turns up afterwards.

import { decode } from "../address.ts";
import { type Control, controlsOf, isCheckable, isSelect } from "../fields/controls.ts";
import { argumentsOf, fieldsOf } from "../fields/offered.ts";
import { oneLine } from "../markdown/text.ts";
import { all } from "../shown/elements.ts";
import { TOKEN } from "../shown/words.ts";
import { isShownIn } from "./field-errors.ts";

/** A shorter text may be on a page by chance. */
const SHORTEST_TELLING_TEXT = 8;
/** What no encoding of a request changes, once its escapes are undone. */
const WORD = /[\p{L}\d]+/gu;

/** Whether we can see what a request's body holds. */
export const isReadable = (body: unknown): boolean =>
  typeof body === "string" || body instanceof FormData || body instanceof URLSearchParams;

const textOfBody = (body: unknown): string =>
  isReadable(body) ? [...(body as Iterable<unknown>)].join("") : "";

export class Entries {
  readonly names: string[];
  private readonly texts: [name: string, text: string][];

  constructor(readonly form: HTMLFormElement) {
    const fields = [...fieldsOf(form)];
    this.names = fields.map(([name]) => name);
    this.texts = fields
      .filter(([, [control]]) => !isSelect(control) && !isCheckable(control) && control.value)
      .map(([name, [control]]) => [name, oneLine(control.value)]);
  }

  get hasText(): boolean {
    return this.texts.length > 0;
  }

  /** Whether a request has what was written in the form. */
  areIn(url: URL, body: unknown): boolean {
    const sent = decode(url.search + textOfBody(body));
    return this.texts.some(([, text]) => {
      const words = text.match(WORD) ?? [];
      return words.length > 0 && words.every((word) => sent.includes(word));
    });
  }

  /** `text` without what was written in the form, whose words say nothing of the outcome. */
  strippedFrom(text: string): string {
    return this.texts.reduce((rest, [, written]) => {
      // A notice may be cut short, and so be only the start of what was written.
      const isItsStart = rest.length >= SHORTEST_TELLING_TEXT && written.startsWith(rest);
      if (isItsStart) return "";
      return written.length > 2 ? rest.replaceAll(written, " ") : rest;
    }, text);
  }

  /** The form as `page` has it. A script or the server may have drawn it anew. */
  formIn(page: Document): HTMLFormElement | undefined {
    if (page === document && this.form.isConnected) return this.form;
    const id = this.form.getAttribute("id");
    const namesake = id && page.getElementById(id);
    if (namesake instanceof HTMLFormElement) return namesake;
    const likeness = (form: HTMLFormElement): number => {
      const names = [...argumentsOf(form).values()];
      return this.names.filter((name) => names.includes(name)).length;
    };
    const [likest] = all<HTMLFormElement>(page, "form").sort((a, b) => likeness(b) - likeness(a));
    // Ask for most of the fields and not all: a script may have added some in the tab.
    const isSame = likest && likeness(likest) > 0 && likeness(likest) * 2 >= this.names.length;
    return isSame ? likest : undefined;
  }

  /** Whether `page` shows the form with what was written still in it, as it does to correct it. */
  areKeptIn(page: Document): boolean {
    const form = this.formIn(page);
    if (!form || !isShownIn(form, form)) return false;
    return [...argumentsOf(form)].some(([control, name]) =>
      this.texts.some(([written, text]) => written === name && oneLine(control.value) === text),
    );
  }

  /** Whether `page` has what was written as text of its own, and not only in its `remarks`. */
  arePublishedIn(page: Document, remarks: string[]): boolean {
    const shown = oneLine(page.body.textContent);
    return this.texts.some(
      ([, text]) =>
        text.length >= SHORTEST_TELLING_TEXT &&
        shown.includes(text) &&
        !remarks.some((remark) => remark.includes(text)),
    );
  }

  /** Takes over the tokens of the form in `page`: a site may accept each only once. */
  adoptTokens(page: Document): void {
    const isToken = (control: Control): boolean =>
      control.type === "hidden" && TOKEN.test(control.name);
    const answered = this.formIn(page);
    const fresh = answered ? controlsOf(answered).filter(isToken) : [];
    for (const control of controlsOf(this.form).filter(isToken)) {
      control.value = fresh.find(({ name }) => name === control.name)?.value || control.value;
    }
  }
}

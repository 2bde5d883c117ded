// What a form held when it was sent, and where that turns up afterwards.
import { type Control, controlsOf, isCheckable, isSelect } from "../fields/controls.ts";
import { fieldsOf } from "../fields/offered.ts";
import { all } from "../shown/elements.ts";
import { TOKEN } from "../shown/words.ts";
import { isShownIn } from "./field-errors.ts";

/** A shorter text may be on a page by chance. */
const SHORTEST_TELLING_TEXT = 8;
/** Letters and digits, which no encoding of a request changes. */
const PLAIN_RUN = /[a-z\d]{3,}/gi;

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

function textOfBody(body: unknown): string {
  const isList = body instanceof FormData || body instanceof URLSearchParams;
  return isList ? [...body].join() : String(body);
}

export class Entries {
  readonly names: string[];
  private readonly texts: [name: string, text: string][];

  constructor(readonly form: HTMLFormElement) {
    const fields = [...fieldsOf(form)];
    this.names = fields.map(([name]) => name);
    this.texts = fields
      .filter(([, [control]]) => !isSelect(control) && !isCheckable(control) && control.value)
      .map(([name, [control]]) => [name, squeezed(control.value)]);
  }

  /** Whether a request has what was written in the form. */
  areIn(url: URL, body: unknown): boolean {
    const sent = url.search + textOfBody(body);
    return this.texts.some(([, text]) => {
      const runs = text.match(PLAIN_RUN) ?? [];
      return runs.length > 0 && runs.every((run) => sent.includes(run));
    });
  }

  /** `text` without what was written in the form, whose words say nothing of the outcome. */
  strippedFrom(text: string): string {
    return this.texts.reduce((rest, [, written]) => {
      // A notice may be cut short, and so be a part of what was written.
      if (written.includes(rest)) return "";
      return written.length > 2 ? rest.replaceAll(written, " ") : rest;
    }, text);
  }

  /** The form as `page` has it. A script or the server may have drawn it anew. */
  formIn(page: Document): HTMLFormElement | undefined {
    if (page === document && this.form.isConnected) return this.form;
    return all<HTMLFormElement>(page, "form").find((form) => {
      const names = controlsOf(form).map((control) => control.name || control.id);
      return this.names.length > 0 && this.names.every((name) => names.includes(name));
    });
  }

  /** Whether `page` shows the form with what was written still in it, as it does to correct it. */
  areKeptIn(page: Document): boolean {
    const form = this.formIn(page);
    if (!form || !isShownIn(form, form)) return false;
    const holds = ([name, text]: [string, string]) =>
      controlsOf(form).some(
        (control) => (control.name || control.id) === name && squeezed(control.value) === text,
      );
    return this.texts.some(holds);
  }

  /** Whether `page` has what was written as text of its own, and not only in its `remarks`. */
  arePublishedIn(page: Document, remarks: string[]): boolean {
    const shown = squeezed(page.body.textContent);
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

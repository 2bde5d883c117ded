// The request that a browser would make of a form.
import { formProperty } from "../fields/controls.ts";

export type Submitter = HTMLButtonElement | HTMLInputElement;

export interface Submission {
  url: URL;
  init: RequestInit;
  /** Not for a page that a script or a link goes to. */
  form?: HTMLFormElement;
}

const UTF_8 = /utf-?8/i;
const LINE_BREAK = /%0D%0A|%0A|%0D/g;
const NON_ASCII_ESCAPES = /(%[89A-F].)+/g;

function urlEncoded(data: FormData, charset: string): string {
  const texts = [...data].filter(([, value]) => typeof value === "string") as string[][];
  // Send line breaks as a browser does.
  const query = new URLSearchParams(texts).toString().replace(LINE_BREAK, "%0D%0A");
  if (UTF_8.test(charset || document.characterSet)) return query;
  // Let a link do the encoding: its query is in the page's own, while scripts can write only UTF-8.
  const link = document.createElement("a");
  link.href = `/?${query.replace(NON_ASCII_ESCAPES, decodeURIComponent)}`;
  return link.search.slice(1);
}

export function submissionOf(form: HTMLFormElement, submitter: Submitter | undefined): Submission {
  // A button overrules its form with attributes such as `formaction`.
  const setting = (name: string): string =>
    submitter?.getAttribute(`form${name}`) ?? formProperty(form, name);
  const url = new URL(setting("action"), form.baseURI);
  const data = new FormData(form, submitter);
  const encoded = urlEncoded(data, setting("acceptCharset"));
  if (setting("method").toLowerCase() !== "post") {
    url.search = encoded;
    return { url, init: {}, form };
  }
  const body =
    setting("enctype") === "multipart/form-data"
      ? data
      : new Blob([encoded], { type: "application/x-www-form-urlencoded" });
  return { url, init: { method: "POST", body }, form };
}

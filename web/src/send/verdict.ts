// Whether the site took a form. A wrong `rejected` gets it sent twice and a wrong `sent` loses it,
// so signs that disagree give `unknown`.
import type { Remark, Tone } from "./remarks.ts";

export type Status = "sent" | "rejected" | "unknown";

export interface Signs {
  /**
   * | Request | Meaning |
   * |---|---|
   * | `none` | None was seen |
   * | `answered` | It got a page with 200, as both a thank-you and a form with errors do |
   * | `accepted` | It got a redirect, or a script's request got a success |
   */
  request: "none" | "answered" | "accepted";
  remarks: Remark[];
  /** The form is still there, with what was written in it. */
  isKept: boolean;
  /** The page shows what was written, as a new post's does. */
  isPublished: boolean;
}

export function verdictOn({ request, remarks, isKept, isPublished }: Signs): Status {
  const has = (tone: Tone): boolean => remarks.some((remark) => remark.tone === tone);
  if (has("field") || has("bad")) {
    // A form that was emptied after it went may complain of its empty fields.
    const isEmptied = request === "accepted" && !isKept && !has("bad");
    if (has("good")) return isEmptied ? "sent" : "unknown";
    return isEmptied ? "unknown" : "rejected";
  }
  if (has("good")) return "sent";
  if (has("sorry")) {
    if (isKept) return "rejected";
    // The page of a new post has remarks of its own, which are not about the form.
    return request === "accepted" && isPublished ? "sent" : "unknown";
  }
  if (has("glad")) return "sent";
  // The same errors as before are a refusal, unless the site has said that it took the form.
  if (has("standing") && isKept) return request === "accepted" ? "unknown" : "rejected";
  if (request === "none") return "unknown";
  return request === "answered" && isKept ? "unknown" : "sent";
}

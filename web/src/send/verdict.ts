// Whether the site took a form. A wrong `rejected` gets it sent twice and a wrong `sent` loses it,
// so signs that disagree give `unknown`.
import type { Remark } from "./remarks.ts";
import type { Tone } from "./tone.ts";

export type Status = "sent" | "rejected" | "unknown";

export interface Signs {
  /**
   * | Request | Meaning |
   * |---|---|
   * | `none` | None was seen |
   * | `doubtful` | Of several, some went well and some did not |
   * | `answered` | It got a page with 200, as both a thank-you and a form with errors do |
   * | `accepted` | It got a redirect, or a success that is no page |
   * | `confirmed` | It got 201, or JSON that says so outright |
   */
  request: "none" | "doubtful" | "answered" | "accepted" | "confirmed";
  remarks: Remark[];
  /** The form is still there, with what was written in it. */
  isKept: boolean;
  /** The page's script has taken what was written out of the form. */
  wasEmptied: boolean;
  /** The page shows what was written, as a new post's does. */
  isPublished: boolean;
}

const has = ({ remarks }: Signs, ...tones: Tone[]): boolean =>
  remarks.some(({ tone }) => tones.includes(tone));

const wentWell = ({ request }: Signs): boolean => request === "accepted" || request === "confirmed";

/** The page has an error. */
function verdictOnError(signs: Signs): Status {
  // A form that was emptied after it went may complain of its empty fields.
  const complainsOfNothing = wentWell(signs) && signs.wasEmptied && !has(signs, "bad");
  if (has(signs, "good")) return complainsOfNothing ? "sent" : "unknown";
  const looksSaved = signs.request === "confirmed" || (wentWell(signs) && signs.isPublished);
  return complainsOfNothing || looksSaved ? "unknown" : "rejected";
}

/** The page has no marked error, but words that may be one. */
function verdictOnDoubt(signs: Signs): Status {
  // The page of a new post has remarks of its own, which are not about the form.
  if (wentWell(signs) && signs.isPublished) return "sent";
  if (has(signs, "mixed", "glad")) return wentWell(signs) && !signs.isKept ? "sent" : "unknown";
  return signs.isKept || has(signs, "refusing") ? "rejected" : "unknown";
}

/** The page has no word that tells either way. */
function verdictOnSilence(signs: Signs): Status {
  const { request, isKept } = signs;
  if (request === "doubtful") return "unknown";
  if (!isKept) return request === "none" ? "unknown" : "sent";
  // With no request, a remark is the page's own check. The errors of before count as new ones.
  if (request === "none") return has(signs, "plain", "standing") ? "rejected" : "unknown";
  if (request === "answered") return has(signs, "standing") ? "rejected" : "unknown";
  return has(signs, "plain", "standing") ? "unknown" : "sent";
}

export function verdictOn(signs: Signs): Status {
  if (has(signs, "field", "bad")) return verdictOnError(signs);
  if (has(signs, "good") || signs.request === "confirmed") return "sent";
  if (has(signs, "refusing", "sorry", "mixed")) return verdictOnDoubt(signs);
  if (has(signs, "glad")) return "sent";
  return verdictOnSilence(signs);
}

// The outcome of sending a form, from what the site answered and what its page says.
import { hasExpired, saysItSucceeded, wordsOf } from "../drive/refusals.ts";
import type { Ending } from "../drive/traffic.ts";
import type { Watch } from "../drive/watch.ts";
import { tidy } from "../fields/labels.ts";
import { LONGEST_NOTICE } from "../shown/notices.ts";
import type { Call } from "../types.ts";
import type { Entries } from "./entries.ts";
import type { Remark, Remarks } from "./remarks.ts";
import { type Signs, type Status, verdictOn } from "./verdict.ts";

export interface Delivery {
  status: Status;
  messages: string[];
  note?: string;
  /** The page that the site goes on to. Opening it sends nothing again. */
  leadsTo?: URL;
  /** The page's own script has had the answer, and has drawn what it makes of it. */
  isShownByPage?: boolean;
  /** The site still shows what was written, as a form for settings does. */
  isKept?: boolean;
}

/** One sending of a form. */
export interface Attempt {
  call: Call;
  entries: Entries;
  remarks: Remarks;
  watch: Watch;
}

const MOST_MESSAGES = 12;
const NO_RETRY = "the site may have taken the form; do not send it again before checking";
const SIGN_IN = "the person must sign in first, or reload the page";

export const MUST_SIGN_IN: Delivery = { status: "rejected", messages: [], note: SIGN_IN };
/** Leave out the site's words: they would ask for another try. */
export const LOST: Delivery = {
  status: "unknown",
  messages: [],
  note: `no clear answer came, but ${NO_RETRY}`,
};

function deliveryOf(status: Status, remarks: Remark[]): Delivery {
  const current = remarks.filter(({ tone }) => status !== "sent" || tone !== "standing");
  const texts = current.map(({ text }) => tidy(text, LONGEST_NOTICE));
  const messages = [...new Set(texts)].slice(0, MOST_MESSAGES);
  if (status === "unknown") return { status, messages, note: NO_RETRY };
  return { status, messages };
}

/** What an answer with a status of success says of the request. */
export const requestAnsweredBy = (ending: Ending, isPage: boolean): Signs["request"] => {
  if (saysItSucceeded(ending)) return "confirmed";
  return isPage ? "answered" : "accepted";
};

/** The outcome where the status leaves it open, by what `page` has `said`. */
export function judged(
  { entries }: Attempt,
  page: Document,
  request: Signs["request"],
  said: Remark[],
): Delivery {
  const isKept = entries.areKeptIn(page);
  const wasEmptied = page === document && entries.hasText && !isKept;
  const texts = said.map(({ text }) => text);
  const isPublished = !isKept && entries.arePublishedIn(page, texts);
  const status = verdictOn({ request, remarks: said, isKept, wasEmptied, isPublished });
  return { ...deliveryOf(status, said), isKept };
}

/** A refusal by status, in the page's words or else in those of the answer itself. */
export function refusal({ entries, remarks }: Attempt, ending: Ending, said: Remark[]): Delivery {
  const hasReason = said.some(({ tone }) => !["plain", "glad"].includes(tone));
  const inAnswer = hasReason ? [] : wordsOf(ending, entries.names);
  const delivery = deliveryOf("rejected", [...said, ...inAnswer.map((one) => remarks.ofText(one))]);
  if (hasExpired(ending)) delivery.note = SIGN_IN;
  else if (delivery.messages.length === 0) delivery.note = `the site answered ${ending.status}`;
  return delivery;
}

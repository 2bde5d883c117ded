// send.js: sends a form once, as its page would, and learns how that went.
//
// The page's own handlers run. Where the page would then navigate, we make that request in its
// place, since a tool cannot answer from a page that has gone.
import { looksLikeAnAction } from "../call/caution.ts";
import { fail, isFailure } from "../call/outcome.ts";
import type { Queue } from "../call/queue.ts";
import { type Answer, documentOf, send } from "../call/request.ts";
import { asksToSignIn } from "../call/sign-in.ts";
import type { Submission } from "../call/submission.ts";
import { hasExpired, isLost, saysItFailed, wordsOf } from "../drive/refusals.ts";
import { until } from "../drive/timers.ts";
import { type Ending, FIRST_ERROR_STATUS } from "../drive/traffic.ts";
import { ANSWER_MS, type Exchange, Watch } from "../drive/watch.ts";
import { tidy } from "../fields/labels.ts";
import { LONGEST_NOTICE } from "../shown/notices.ts";
import { TRACKING } from "../shown/words.ts";
import type { Call } from "../types.ts";
import { Entries } from "./entries.ts";
import { fieldErrorsOf } from "./field-errors.ts";
import { type Remark, Remarks } from "./remarks.ts";
import { type Signs, type Status, verdictOn } from "./verdict.ts";

export type { Status };

export interface Delivery {
  status: Status;
  messages: string[];
  note?: string;
  /** The page that the site goes on to. Opening it sends nothing again. */
  leadsTo?: URL;
  /** The page's own script has had the answer, and has drawn what it makes of it. */
  isShownByPage?: boolean;
}

/** One sending of a form. */
interface Attempt {
  call: Call;
  entries: Entries;
  remarks: Remarks;
  watch: Watch;
}

/** A script may first fetch a token against spam, in a frame that we cannot hear. */
const EFFECT_MS = 5000;
const MOST_MESSAGES = 12;
const NO_RETRY = "the site may have taken the form; do not send it again before checking";
const SIGN_IN = "the person must sign in first, or reload the page";
const MUST_SIGN_IN: Delivery = { status: "rejected", messages: [], note: SIGN_IN };
/** Leave out the site's words: they would ask for another try. */
const LOST: Delivery = { status: "unknown", messages: [], note: `no answer came, but ${NO_RETRY}` };

const isChange = (url: URL, method: string): boolean =>
  method.toUpperCase() !== "GET" && !url.pathname.includes("/_sitetools/");

function deliveryOf(status: Status, remarks: Remark[]): Delivery {
  const current = remarks.filter(({ tone }) => status !== "sent" || tone !== "standing");
  const texts = current.map(({ text }) => tidy(text, LONGEST_NOTICE));
  const messages = [...new Set(texts)].slice(0, MOST_MESSAGES);
  if (status === "unknown") return { status, messages, note: NO_RETRY };
  return { status, messages };
}

/** The outcome where the status leaves it open, by what `page` has `said`. */
function judged(
  { entries }: Attempt,
  page: Document,
  request: Signs["request"],
  said: Remark[],
): Delivery {
  const isKept = entries.areKeptIn(page);
  const isPublished = entries.arePublishedIn(
    page,
    said.map(({ text }) => text),
  );
  return deliveryOf(verdictOn({ request, remarks: said, isKept, isPublished }), said);
}

/** A refusal by status, in the page's words or else in those of the answer itself. */
function refusal({ entries, remarks }: Attempt, ending: Ending, said: Remark[]): Delivery {
  const hasReason = said.some(({ tone }) => !["plain", "glad"].includes(tone));
  const inAnswer = hasReason ? [] : wordsOf(ending, entries.names);
  const delivery = deliveryOf("rejected", [...said, ...inAnswer.map((one) => remarks.ofText(one))]);
  if (hasExpired(ending)) delivery.note = SIGN_IN;
  else if (delivery.messages.length === 0) delivery.note = `the site answered ${ending.status}`;
  return delivery;
}

/**
 * The script's request that sent the form. A page also reports to counters, so take one that has
 * the form's entries, and the site's own before another host's. Of several, the last one counts.
 */
function sendingExchange({ entries, watch }: Attempt): Exchange | undefined {
  const rank = ({ request, matters }: Exchange): number => {
    if (!request || !matters) return 0;
    const isOwn = request.url.origin === location.origin;
    const isTracking = TRACKING.test(request.url.pathname);
    if (entries.areIn(request.url, request.body)) return 2 + Number(isOwn) + Number(!isTracking);
    return isOwn && !isTracking ? 1 : 0;
  };
  const best = Math.max(1, ...watch.exchanges.map(rank));
  return watch.exchanges.findLast((exchange) => rank(exchange) === best);
}

/** The outcome as the page's script shows it in the tab. */
function inTab(attempt: Attempt, exchange: Exchange | undefined): Delivery {
  const { entries, remarks, watch } = attempt;
  const said = [...remarks.in(document), ...watch.alerts.map((text) => remarks.ofText(text))];
  if (exchange && isLost(exchange.ending)) return LOST;
  const ending = exchange?.ending;
  if (ending && (ending.status >= FIRST_ERROR_STATUS || saysItFailed(ending, entries.names))) {
    return refusal(attempt, ending, said);
  }
  const request = ending ? "accepted" : "none";
  return judged(attempt, document, request, said);
}

/** Requests what the page would have navigated to. Gives an outcome if there is no page to read. */
async function depart({ call }: Attempt, { url, init }: Submission): Promise<Answer | Delivery> {
  const asPage: RequestInit = { cache: "no-store", headers: { accept: "text/html,*/*" }, ...init };
  try {
    return await send({ ...call, signal: AbortSignal.timeout(ANSWER_MS) }, url, asPage);
  } catch (error) {
    const needsSignIn = isFailure(error) && error.error.includes("sign in");
    return needsSignIn ? MUST_SIGN_IN : LOST;
  }
}

/** The outcome as the page that answers says it. */
async function inAnswer(
  attempt: Attempt,
  answer: Answer,
  request: Signs["request"],
): Promise<Delivery> {
  const { entries, remarks } = attempt;
  const page = await documentOf(answer.type.includes("html") ? answer : { ...answer, text: "" });
  if (!answer.wasRedirected && asksToSignIn(page)) return MUST_SIGN_IN;
  const said = remarks.in(page);
  // After a redirect, an error is that of the next page and not the form's.
  const isError = answer.status >= FIRST_ERROR_STATUS;
  if (isLost(answer) || (isError && request === "accepted")) return LOST;
  entries.adoptTokens(page);
  if (isError || saysItFailed(answer, entries.names)) return refusal(attempt, answer, said);
  return judged(attempt, page, request, said);
}

/** The form itself navigates. */
async function sendInPlace(attempt: Attempt, departure: Submission): Promise<Delivery> {
  if (departure.url.origin !== location.origin) {
    fail("unavailable", "the page sends this form to another site, so only the person can send it");
  }
  const answer = await depart(attempt, departure);
  if ("messages" in answer) return answer;
  const delivery = await inAnswer(attempt, answer, answer.wasRedirected ? "accepted" : "answered");
  // Open only a page that was redirected to: to open the form's own address may send it again.
  const canBeOpened = answer.wasRedirected && answer.type.includes("html");
  return canBeOpened ? { ...delivery, leadsTo: answer.url } : delivery;
}

/** A script has sent the form with success, and goes on to a page that may say more. */
async function followUp(attempt: Attempt, next: Submission, sent: Delivery): Promise<Delivery> {
  const { url, init } = next;
  if (url.origin !== location.origin) return sent;
  // Do not read what may act: opening it afterwards would request it a second time.
  if (!init.method && looksLikeAnAction(attempt.call.host.site, url)) {
    return { ...sent, leadsTo: url };
  }
  const answer = await depart(attempt, next);
  if ("messages" in answer || answer.status >= FIRST_ERROR_STATUS) {
    return init.method ? sent : { ...sent, leadsTo: url };
  }
  const { status, messages, note } = await inAnswer(attempt, answer, "accepted");
  const delivery = { status, messages: [...new Set([...sent.messages, ...messages])], note };
  if (answer.wasRedirected) return { ...delivery, leadsTo: answer.url };
  return init.method ? delivery : { ...delivery, leadsTo: url };
}

async function outcomeOf(attempt: Attempt): Promise<Delivery> {
  const { entries, watch } = attempt;
  const { departure } = watch;
  const exchange = sendingExchange(attempt);
  if (departure && (!exchange || departure.form === entries.form)) {
    return sendInPlace(attempt, departure);
  }
  if (watch.wasRefused && !exchange) {
    fail("declined", "the person said no to the page's own question; nothing was sent");
  }
  const delivery = { ...inTab(attempt, exchange), isShownByPage: true };
  if (!departure || delivery.status !== "sent") return delivery;
  return followUp(attempt, departure, delivery);
}

/** Calls `press`, which must press the form's button. `inTurn` keeps other forms' tools away. */
export async function deliver(
  call: Call,
  form: HTMLFormElement,
  press: () => void,
  inTurn: Queue,
): Promise<Delivery> {
  const entries = new Entries(form);
  const remarks = new Remarks(entries);
  const watch = await inTurn(() => new Watch(window, isChange));
  watch.readsEveryAnswer = true;
  watch.agrees = "person";
  const attempt = { call, entries, remarks, watch };
  const hasEffect = (): boolean =>
    !!watch.departure ||
    watch.alerts.length > 0 ||
    !!sendingExchange(attempt) ||
    remarks.markedIn(document).some(({ tone }) => !["plain", "standing"].includes(tone));
  const wasInert = form.inert;
  try {
    await inTurn(async () => {
      press();
      // Keep the person from sending it too, while they see nothing happen.
      form.inert = true;
      await until(hasEffect, EFFECT_MS);
    });
    await watch.rest();
    watch.stop();
    return await outcomeOf(attempt);
  } finally {
    watch.stop();
    form.inert = wasInert;
  }
}

/** What the form shows to be wrong with it now. */
export const refusalOf = (form: HTMLFormElement): string[] =>
  fieldErrorsOf(form).map(({ text }) => text);

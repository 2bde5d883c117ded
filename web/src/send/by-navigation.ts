// Where the page would navigate, we make that request in its place: a tool cannot answer from a page
// that has gone.
import { looksLikeAnAction } from "../call/caution.ts";
import { fail } from "../call/outcome.ts";
import { isExcluded } from "../call/paths.ts";
import { type Answer, documentOf, receive } from "../call/request.ts";
import { asksToSignIn, redirectsToSignIn } from "../call/sign-in.ts";
import type { Submission } from "../call/submission.ts";
import { isLost, saysItFailed } from "../drive/refusals.ts";
import { FIRST_ERROR_STATUS } from "../drive/traffic.ts";
import { ANSWER_MS } from "../drive/watch.ts";
import {
  type Attempt,
  type Delivery,
  judged,
  LOST,
  MUST_SIGN_IN,
  refusal,
  requestAnsweredBy,
} from "./delivery.ts";

const isPage = ({ type }: Answer): boolean => type.includes("html");

/** Nothing if no answer came. An excluded page is withheld. */
async function depart({ call }: Attempt, { url, init }: Submission): Promise<Answer | undefined> {
  const asPage: RequestInit = { cache: "no-store", headers: { accept: "text/html,*/*" }, ...init };
  const signal = AbortSignal.timeout(ANSWER_MS);
  const answer = await receive(url, { ...asPage, signal }, true).catch(() => undefined);
  return answer && isExcluded(call.host.site, answer.url) ? { ...answer, text: "" } : answer;
}

/** The outcome as the answer to `asked` says it. `isAccepted` tells of a success before that. */
async function outcomeIn(
  attempt: Attempt,
  asked: URL,
  answer: Answer,
  isAccepted: boolean,
): Promise<Delivery> {
  const { entries, remarks } = attempt;
  if (isLost(answer)) return LOST;
  const page = await documentOf(isPage(answer) ? answer : { ...answer, text: "" });
  const said = remarks.in(page);
  const wantsSignIn = answer.wasRedirected
    ? redirectsToSignIn(asked, answer.url, answer.text ? page : undefined)
    : asksToSignIn(page);
  if (wantsSignIn && !said.some(({ tone }) => tone === "good")) return MUST_SIGN_IN;

  entries.adoptTokens(page);
  const isError = answer.status >= FIRST_ERROR_STATUS;
  // After a redirect an error is the next page's, unless that page is the form with its errors.
  if (isError && isAccepted && !said.some(({ tone }) => tone === "field")) return LOST;
  if (isError || saysItFailed(answer, entries.names)) return refusal(attempt, answer, said);
  const request = isAccepted ? "accepted" : requestAnsweredBy(answer, isPage(answer));
  return judged(attempt, page, request, said);
}

/** The form itself navigates. */
export async function sendInPlace(attempt: Attempt, departure: Submission): Promise<Delivery> {
  const { url } = departure;
  if (url.origin !== location.origin || isExcluded(attempt.call.host.site, url)) {
    fail("unavailable", "the page sends this form where no tool may, so only the person can");
  }
  const answer = await depart(attempt, departure);
  if (!answer) return LOST;
  const delivery = await outcomeIn(attempt, url, answer, answer.wasRedirected);
  if (delivery.status === "sent" && answer.headers.get("content-disposition")) {
    return { ...delivery, note: "the site answered with a file, which was not kept" };
  }
  // Open only a page that was redirected to: to open the form's own address may send it again.
  return answer.wasRedirected && isPage(answer) ? { ...delivery, leadsTo: answer.url } : delivery;
}

/** A script has sent the form with success, and goes on to a page that may say more. */
export async function followUp(
  attempt: Attempt,
  next: Submission,
  sent: Delivery,
): Promise<Delivery> {
  const { url, init } = next;
  if (url.origin !== location.origin) {
    return { ...sent, note: `the page wanted to go on to ${url.host}, and was kept here` };
  }
  const opened: Delivery = init.method ? sent : { ...sent, leadsTo: url };
  // Do not read what may act: opening it afterwards would request it a second time.
  const isOwnPage = url.pathname + url.search === location.pathname + location.search;
  const mayAct = (url.search && !isOwnPage) || looksLikeAnAction(attempt.call.host.site, url);
  if (mayAct && !init.method) return opened;

  const answer = await depart(attempt, next);
  if (!answer || answer.status >= FIRST_ERROR_STATUS) return opened;
  const outcome = await outcomeIn(attempt, url, answer, true);
  const messages = [...new Set([...sent.messages, ...outcome.messages])];
  return { ...outcome, messages, leadsTo: answer.wasRedirected ? answer.url : opened.leadsTo };
}

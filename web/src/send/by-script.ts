// A form that the page's script sends: which request that was, and how it ended.
import { redirectsToSignIn } from "../call/sign-in.ts";
import { isLost, saysItFailed } from "../drive/refusals.ts";
import { type Ending, FIRST_ERROR_STATUS } from "../drive/traffic.ts";
import type { Exchange } from "../drive/watch.ts";
import { formProperty } from "../fields/controls.ts";
import { TRACKING } from "../shown/words.ts";
import {
  type Attempt,
  type Delivery,
  judged,
  LOST,
  MUST_SIGN_IN,
  refusal,
  requestAnsweredBy,
} from "./delivery.ts";
import { isReadable } from "./entries.ts";

/**
 * The requests that may have sent the form, each being the last to its address. A page also reports
 * to counters, so take those that have the form's entries, and the site's own before another host's.
 */
export function sendingExchanges({ entries, watch }: Attempt): Exchange[] {
  const rank = ({ request, matters }: Exchange): number => {
    if (!request || !matters) return 0;
    const { url, body } = request;
    const isOwn = url.origin === location.origin;
    const isTracking = TRACKING.test(url.pathname);
    if (entries.areIn(url, body)) return 2 + Number(isOwn) + Number(!isTracking);
    const cannotTell = !entries.hasText || !isReadable(body);
    const goesWhereTheFormDoes = url.href === formProperty(entries.form, "action");
    return goesWhereTheFormDoes || (cannotTell && isOwn && !isTracking) ? 1 : 0;
  };
  const best = Math.max(1, ...watch.exchanges.map(rank));
  const likeliest = watch.exchanges.filter((exchange) => rank(exchange) === best);
  return [...new Map(likeliest.map((one) => [one.request?.url.href, one])).values()];
}

async function landsOnSignIn({ request, ending }: Exchange): Promise<boolean> {
  if (!request || !ending?.redirectedTo) return false;
  const { parse } = await import("../parse.ts");
  const page = ending.text?.includes("<") ? parse(ending.text) : undefined;
  return redirectsToSignIn(request.url, new URL(ending.redirectedTo), page);
}

/** The outcome as the page's script shows it in the tab. */
export async function outcomeInTab(attempt: Attempt, exchanges: Exchange[]): Promise<Delivery> {
  const { entries, remarks, watch } = attempt;
  const said = [...remarks.in(document), ...watch.alerts.map((text) => remarks.ofText(text))];
  const last = exchanges.at(-1);
  if (!last) return judged(attempt, document, "none", said);

  const isRefused = (ending: Ending): boolean =>
    ending.status >= FIRST_ERROR_STATUS || saysItFailed(ending, entries.names);
  const failed = exchanges.filter(({ ending }) => !ending || isLost(ending) || isRefused(ending));
  // With one request that went well and one that did not, only the page knows which was the form.
  if (failed.length > 0 && failed.length < exchanges.length) {
    const delivery = judged(attempt, document, "doubtful", said);
    const mayBeSaved = failed.some(({ ending }) => isLost(ending));
    return mayBeSaved && delivery.status !== "sent" ? LOST : delivery;
  }
  const { ending } = last;
  if (!ending || exchanges.some((one) => isLost(one.ending))) return LOST;
  if (isRefused(ending)) return refusal(attempt, ending, said);
  const isPraised = said.some(({ tone }) => tone === "good");
  if (!isPraised && (await landsOnSignIn(last))) return MUST_SIGN_IN;
  return judged(attempt, document, requestAnsweredBy(ending, false), said);
}

// Uses a control of the shop once, and gathers what the shop says to it.
import { isFailure } from "../../call/outcome.ts";
import { type Answer, documentOf } from "../../call/request.ts";
import type { Submission } from "../../call/submission.ts";
import { hasExpired, isLost, wordsOf } from "../../drive/refusals.ts";
import { until } from "../../drive/timers.ts";
import { type Ending, FIRST_ERROR_STATUS } from "../../drive/traffic.ts";
import { tidy } from "../../fields/labels.ts";
import { LONGEST_NOTICE, sentencesOf } from "../../shown/notices.ts";
import type { Call } from "../../types.ts";
import { type Notice, noticesOf } from "../page/notices.ts";
import { requestPage, type ShopPage } from "./frame.ts";

export interface Reply {
  notices: Notice[];
  /** What else the shop says that its page did not, for when it has no marked notice. */
  sentences: string[];
  /**
   * | Fate | The request |
   * |---|---|
   * | `unsent` | There was none, so the cart is in the browser, or the page refused |
   * | `lost` | Got no answer, or one that does not tell whether it took effect |
   * | `expired` | Was turned away for its session or its token |
   */
  fate: "unsent" | "answered" | "lost" | "expired";
  /** The page has gone on to another, so it is out of date. */
  hasLeft: boolean;
}

/** Shops wait up to a second or two for more typing before they send a new quantity. */
const EFFECT_MS = 2500;
/** With more new sentences than this, the shop has shown another page and not a remark. */
const MOST_NEW_SENTENCES = 3;

function storedInBrowser(): string {
  try {
    return JSON.stringify([localStorage, sessionStorage]);
  } catch {
    return "";
  }
}

function fateOf(endings: (Ending | undefined)[]): Reply["fate"] {
  if (endings.length === 0) return "unsent";
  if (endings.some(isLost)) return "lost";
  return endings.some(hasExpired) ? "expired" : "answered";
}

/** Sends what the page would have, exactly once. */
async function depart(call: Call, { url, init }: Submission): Promise<Answer | Ending> {
  try {
    return await requestPage(call, url, init);
  } catch (error) {
    // The request is refused as not found if it leads to a sign-in page.
    const needsSignIn = isFailure(error) && error.error.includes("sign in");
    return { status: needsSignIn ? 401 : 0 };
  }
}

const without = <Item>(items: Item[], known: Item[], key: (item: Item) => string): Item[] =>
  items.filter((item) => !known.some((other) => key(other) === key(item)));

/** `call` must have no signal: what has been sent is seen through. */
export async function act(
  call: Call,
  page: ShopPage,
  use: () => Promise<void> | void,
): Promise<Reply> {
  const { watch } = page;
  const said = { notices: noticesOf(page.document), sentences: sentencesOf(page.document) };
  // The page that answers a form is read without its styles, so what is hidden here shows there.
  const inMarkup = noticesOf(page.document, () => true);
  const newNotices = (source: Document): Notice[] =>
    without(
      noticesOf(source),
      source === page.document ? said.notices : inMarkup,
      ({ text }) => text,
    );
  const stored = storedInBrowser();
  watch.reset();
  await use();
  const hasEffect = (): boolean =>
    !!watch.departure ||
    watch.alerts.length > 0 ||
    watch.hasAskedWhatMatters() ||
    storedInBrowser() !== stored ||
    newNotices(page.document).some((notice) => notice.isProblem);
  await until(hasEffect, EFFECT_MS);
  await watch.rest();

  const endings = watch.exchanges.filter(({ matters }) => matters).map(({ ending }) => ending);
  const notices = newNotices(page.document);
  let shown = page.document;
  const { departure } = watch;
  const goesOn = departure?.url.origin === location.origin;
  if (goesOn) {
    const answer = await depart(call, departure);
    const isPage = "type" in answer && answer.type.includes("html");
    endings.push(isPage ? { status: answer.status } : answer);
    if (isPage) {
      shown = await documentOf(answer);
      notices.push(...newNotices(shown));
    }
  }
  const fate = fateOf(endings);
  const refusals = endings.filter((ending) => ending && ending.status >= FIRST_ERROR_STATUS);
  const problems =
    notices.length > 0 || fate === "lost"
      ? []
      : (refusals as Ending[]).flatMap((one) => wordsOf(one));
  const toNotice = (isProblem: boolean) => (text: string) => ({
    text: tidy(text, LONGEST_NOTICE),
    isProblem,
  });
  notices.push(...problems.map(toNotice(true)), ...watch.alerts.map(toNotice(false)));

  const sentences = without([...new Set(sentencesOf(shown))], said.sentences, String);
  const isRemark = sentences.length <= MOST_NEW_SENTENCES || refusals.length > 0;
  return {
    notices,
    sentences: isRemark ? sentences.slice(0, MOST_NEW_SENTENCES) : [],
    fate,
    hasLeft: goesOn,
  };
}

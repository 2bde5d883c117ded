// Telling when a page's own script has finished showing something.
import { type Listener, overhear } from "./traffic.ts";

const FIRST_CHANGE_MS = 2000;
const QUIET_MS = 400;
const MOST_WAIT_MS = 8000;
const CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["aria-busy"],
};

let listener: Listener | undefined;
let isWatching = false;

export interface Watch {
  /** Resolves once the page has changed and then come to rest, with no request under way. */
  settled(): Promise<void>;
  stop(): void;
}

/** Starts before the page is set to work, so as to see its first request. */
export function watchPage(): Watch {
  if (!isWatching) overhear(window, () => listener);
  isWatching = true;
  let openRequests = 0;
  let quietTimer: number | undefined;
  let limitTimer: number | undefined;
  let finish: (() => void) | undefined;

  function finishIfIdle(): void {
    const isBusy = openRequests > 0 || document.querySelector("[aria-busy=true]");
    if (!isBusy) finish?.();
  }

  function waitForQuiet(ms: number): void {
    clearTimeout(quietTimer);
    quietTimer = setTimeout(finishIfIdle, ms);
  }

  function requestEnded(): void {
    openRequests--;
    waitForQuiet(QUIET_MS);
  }

  listener = {
    hear({ ending }) {
      openRequests++;
      void ending.then(requestEnded);
    },
  };
  const observer = new MutationObserver(() => waitForQuiet(QUIET_MS));
  return {
    settled: () =>
      new Promise((resolve) => {
        finish = resolve;
        limitTimer = setTimeout(finish, MOST_WAIT_MS);
        waitForQuiet(FIRST_CHANGE_MS);
        observer.observe(document, CHANGES);
      }),
    stop: () => {
      listener = undefined;
      observer.disconnect();
      clearTimeout(limitTimer);
    },
  };
}

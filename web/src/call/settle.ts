// Telling when a page's own script has finished showing something.

const FIRST_CHANGE_MS = 2000;
const QUIET_MS = 400;
const MOST_WAIT_MS = 8000;
const CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["aria-busy"],
};

let onRequest: ((ending: Promise<unknown>) => void) | undefined;
let isWatching = false;

/**
 * Wraps `fetch` and `XMLHttpRequest` for good: the page may wrap them in its turn, and unwrapping
 * would undo that. The wrappers do nothing while nobody waits.
 */
function watchRequests(): void {
  isWatching = true;
  const { fetch } = window;
  const { send } = XMLHttpRequest.prototype;
  window.fetch = (...request) => {
    const answer = fetch(...request);
    onRequest?.(answer);
    return answer;
  };
  XMLHttpRequest.prototype.send = function (this: XMLHttpRequest, body): void {
    onRequest?.(new Promise((resolve) => this.addEventListener("loadend", resolve)));
    send.call(this, body);
  };
}

export interface Watch {
  /** Resolves once the page has changed and then come to rest, with no request under way. */
  settled(): Promise<void>;
  stop(): void;
}

/** Starts before the page is set to work, so as to see its first request. */
export function watchPage(): Watch {
  if (!isWatching) watchRequests();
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

  onRequest = (ending) => {
    openRequests++;
    ending.then(requestEnded, requestEnded);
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
      onRequest = undefined;
      observer.disconnect();
      clearTimeout(limitTimer);
    },
  };
}

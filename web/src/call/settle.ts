// Telling when a page's own script has finished showing something.

const FIRST_CHANGE_MS = 2000;
const QUIET_MS = 400;
const MOST_WAIT_MS = 8000;

let onRequest: ((ending: Promise<unknown>) => void) | undefined;
let isWatching = false;

/** Stays in place, since the page may wrap these in its turn. It does nothing while nobody waits. */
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
  let requests = 0;
  let quiet: number | undefined;
  let limit: number | undefined;
  let finish: (() => void) | undefined;
  const waitFor = (ms: number): void => {
    clearTimeout(quiet);
    quiet = setTimeout(
      () => requests > 0 || document.querySelector("[aria-busy=true]") || finish?.(),
      ms,
    );
  };
  const ended = (): void => {
    requests--;
    waitFor(QUIET_MS);
  };
  onRequest = (ending) => {
    requests++;
    ending.then(ended, ended);
  };
  const observer = new MutationObserver(() => waitFor(QUIET_MS));
  return {
    settled: () =>
      new Promise((resolve) => {
        finish = resolve;
        limit = setTimeout(finish, MOST_WAIT_MS);
        waitFor(FIRST_CHANGE_MS);
        const changes = {
          subtree: true,
          childList: true,
          characterData: true,
          attributeFilter: ["aria-busy"],
        };
        observer.observe(document, changes);
      }),
    stop: () => {
      onRequest = undefined;
      observer.disconnect();
      clearTimeout(limit);
    },
  };
}

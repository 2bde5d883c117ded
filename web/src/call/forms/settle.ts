// Telling when a page's own script has finished showing something.
import { type Listener, overhear, type Sent } from "../../drive/traffic.ts";

const FIRST_CHANGE_MS = 2000;
const QUIET_MS = 400;
const MOST_WAIT_MS = 8000;
const CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["aria-busy", "hidden"],
};

const listeners = new Set<Listener["hear"]>();
const allListeners: Listener = {
  hear(sent) {
    for (const hear of listeners) hear(sent);
  },
};
let isWatching = false;

export interface Watch {
  /** Resolves once the page has changed and then come to rest, with no request under way. */
  settled(): Promise<void>;
  /** The elements whose content has changed, or that were added. */
  changed: Set<Element>;
  stop(): void;
}

function elementsOf({ target, addedNodes, type }: MutationRecord): Element[] {
  const nodes = type === "childList" ? [...addedNodes] : [target];
  return nodes.flatMap((node) => (node instanceof Element ? node : (node.parentElement ?? [])));
}

/** Starts before the page is set to work, so as to see its first request. */
export function watchPage(): Watch {
  if (!isWatching) overhear(window, () => (listeners.size > 0 ? allListeners : undefined));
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

  function hear({ ending }: Sent): void {
    openRequests++;
    void ending.then(requestEnded);
  }

  const changed = new Set<Element>();
  const observer = new MutationObserver((records) => {
    for (const element of records.flatMap(elementsOf)) changed.add(element);
    waitForQuiet(QUIET_MS);
  });
  listeners.add(hear);
  observer.observe(document, CHANGES);
  return {
    settled: () =>
      new Promise((resolve) => {
        finish = resolve;
        limitTimer = setTimeout(finish, MOST_WAIT_MS);
        waitForQuiet(FIRST_CHANGE_MS);
      }),
    changed,
    stop: () => {
      listeners.delete(hear);
      observer.disconnect();
      clearTimeout(limitTimer);
    },
  };
}

// Follows what a page does while we use it, and keeps it from going anywhere by itself.
import { type Submission, type Submitter, submissionOf } from "../call/submission.ts";
import { all, destinationOf } from "../shown/elements.ts";
import { overhearTimers, Timers, until } from "./timers.ts";
import { type Ending, overhear, type Sent, type View } from "./traffic.ts";

export interface Exchange {
  /** It is one that the watcher has asked about. */
  matters: boolean;
  /** Not for a script that the page loads. */
  request?: { url: URL; body: unknown };
  startedAt: number;
  ending?: Ending;
}

/** A page that has not stirred for this long has done what it was set to do. */
const QUIET_MS = 160;
/** A page with a clock or a carousel is never quiet. */
const MOST_STIRRING_MS = 1500;
export const ANSWER_MS = 20_000;
/** Any other request may be a stream or a counter, and is not waited for longer. */
const MINOR_ANSWER_MS = 3000;
/** An application fetches the code for a route by adding one of these. */
const CODE = "script[src]:not([nomodule]),link[rel=modulepreload]";
const CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["disabled", "aria-busy", "hidden"],
};

const watches = new WeakMap<View, Watch | undefined>();

/** Wraps for good what no event tells of. The wrappers do nothing while nobody watches. */
function wrapOnce(view: View): void {
  if (watches.has(view)) return;
  overhear(view, () => watches.get(view));
  overhearTimers(view, () => watches.get(view)?.timers);
  const { alert, confirm } = view;
  const { prototype } = view.HTMLFormElement;
  const { submit } = prototype;
  prototype.submit = function (this: HTMLFormElement): void {
    const watch = watches.get(view);
    if (watch && !watch.isPersonAtWork) watch.departure ??= submissionOf(this, undefined);
    else submit.call(this);
  };
  view.alert = (message) => {
    const watch = watches.get(view);
    if (watch) watch.alerts.push(String(message));
    else alert.call(view, message);
  };
  view.confirm = (question) => {
    const watch = watches.get(view);
    if (!watch) return confirm.call(view, question);
    const agrees = watch.agrees === "person" ? confirm.call(view, question) : watch.agrees;
    if (!agrees) {
      watch.wasRefused = true;
      watch.alerts.push(String(question));
    }
    return agrees;
  };
}

export class Watch {
  exchanges: Exchange[] = [];
  /** Where the page first tried to go. It is up to the watcher to send that. */
  departure?: Submission;
  alerts: string[] = [];
  /** The answer to the page's "Are you sure?", or who gives it. */
  agrees: boolean | "person" = false;
  /** The page's "Are you sure?" was answered with no. */
  wasRefused = false;
  readsEveryAnswer = false;
  /** The requests to withhold for now. `hasWithheld` tells whether there was one. */
  guard?: (url: URL, method: string) => boolean;
  hasWithheld = false;
  /** The visitor has used the borrowed tab, so what it sends from then on is theirs. */
  isPersonAtWork = false;
  readonly timers = new Timers();

  private stirredAt = performance.now();
  private readonly listeners = new AbortController();
  private readonly observer = new MutationObserver(() => this.noteChange());
  private readonly knownCode: WeakSet<Element>;

  /** `matters` picks the requests whose answers are waited for in full. */
  constructor(
    private readonly view: View,
    private readonly matters: (url: URL, method: string) => boolean,
  ) {
    wrapOnce(view);
    watches.set(view, this);
    this.knownCode = new WeakSet(all(view.document, CODE));
    this.observer.observe(view.document, CHANGES);
    const { signal } = this.listeners;
    view.navigation?.addEventListener("navigate", (event) => this.holdNavigation(event), {
      signal,
    });
    // Come last to each event, after the page's own handlers, by joining it only as it begins.
    const comeLast = (type: string, listener: (event: Event) => void): void => {
      const join = (): void => view.addEventListener(type, listener, { once: true, signal });
      view.addEventListener(type, join, { capture: true, signal });
    };
    const notePerson = ({ isTrusted }: Event): void => {
      this.isPersonAtWork ||= isTrusted;
    };
    for (const type of ["pointerdown", "keydown"]) {
      view.addEventListener(type, notePerson, { capture: true, signal });
    }
    comeLast("submit", (event) => this.holdSubmission(event as SubmitEvent));
    comeLast("click", (event) => this.holdLink(event));
  }

  private stir(): void {
    this.stirredAt = performance.now();
  }

  /**
   * Asks the document for its new code, and never the observer's records. Chromium makes a node
   * that is first reached through those an object of our window, and the page's own
   * `instanceof Element` then fails on it.
   */
  private noteChange(): void {
    this.stir();
    for (const node of all<HTMLScriptElement>(this.view.document, CODE)) {
      // Leave out a script that is not `async`: it came as markup, and either has run or never
      // will.
      if (this.knownCode.has(node) || node.async === false) continue;
      this.knownCode.add(node);
      const ending = new Promise<Ending>((resolve) => {
        for (const type of ["load", "error"])
          node.addEventListener(type, () => resolve({ status: 200 }));
      });
      this.track(false, ending);
    }
  }

  private urlOf(address: string): URL {
    const { baseURI } = this.view.document;
    return new URL(URL.canParse(address, baseURI) ? address : "", baseURI);
  }

  withholds(address: string, method: string): boolean {
    const isWithheld = this.guard?.(this.urlOf(address), method) ?? false;
    this.hasWithheld ||= isWithheld;
    return isWithheld;
  }

  hear({ address, method, body, ending }: Sent): void {
    const url = this.urlOf(address);
    this.track(this.matters(url, method), ending, { url, body });
  }

  private track(matters: boolean, answer: Promise<Ending>, request?: Exchange["request"]): void {
    const exchange: Exchange = { matters, request, startedAt: performance.now() };
    this.exchanges.push(exchange);
    void answer.then((ending) => {
      exchange.ending = ending;
      this.stir();
    });
  }

  private holdSubmission(event: SubmitEvent): void {
    const form = event.target as HTMLFormElement;
    const closesDialog = form.getAttribute("method") === "dialog";
    if (event.defaultPrevented || closesDialog || this.isPersonAtWork) return;
    event.preventDefault();
    this.departure ??= submissionOf(form, (event.submitter ?? undefined) as Submitter | undefined);
  }

  private holdLink(event: Event): void {
    const link = (event.target as Element).closest?.<HTMLAnchorElement>("a[href]");
    if (!link || event.defaultPrevented || event.isTrusted) return;
    const staysOnPage =
      link.getAttribute("href")?.startsWith("#") || !link.protocol.startsWith("http");
    if (staysOnPage) return;
    event.preventDefault();
    this.departure ??= { url: destinationOf(link) ?? new URL(link.href), init: {} };
  }

  private holdNavigation(event: NavigateEvent): void {
    const { destination, userInitiated, formData } = event;
    if (destination.sameDocument || userInitiated || this.isPersonAtWork) return;
    event.preventDefault();
    const init = formData
      ? { method: "POST", body: new URLSearchParams([...formData] as string[][]) }
      : {};
    this.departure ??= { url: new URL(destination.url), init };
  }

  /** Forgets what has happened so far. */
  reset(): void {
    this.exchanges = [];
    this.departure = undefined;
    this.alerts = [];
    this.stir();
  }

  hasAskedWhatMatters(): boolean {
    return this.exchanges.some(({ matters }) => matters);
  }

  private isWaiting(): boolean {
    const isAwaited = ({ matters, startedAt, ending }: Exchange): boolean =>
      !ending && performance.now() - startedAt < (matters ? ANSWER_MS : MINOR_ANSWER_MS);
    return this.exchanges.some(isAwaited);
  }

  /** Waits until the page has had its answers and has drawn them. */
  async rest(): Promise<void> {
    this.stir();
    let answeredAt = performance.now();
    await until(() => {
      const now = performance.now();
      if (this.isWaiting()) answeredAt = now;
      if (this.timers.areRunning()) this.stir();
      const isQuiet = now - Math.max(this.stirredAt, answeredAt) > QUIET_MS;
      return isQuiet || now - answeredAt > MOST_STIRRING_MS;
    }, ANSWER_MS);
  }

  stop(): void {
    if (watches.get(this.view) === this) watches.set(this.view, undefined);
    this.listeners.abort();
    this.observer.disconnect();
  }
}

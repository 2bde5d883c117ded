// Hearing of the requests that a page's own scripts make.

export type View = Window & typeof globalThis;

export interface Ending {
  /** 0 if no answer came. */
  status: number;
  /** The body of an answer that reports an error, or of any for a listener that reads them all. */
  text?: string;
  redirectedTo?: string;
}

export interface Sent {
  address: string;
  method: string;
  body: unknown;
  ending: Promise<Ending>;
}

export const FIRST_ERROR_STATUS = 400;
export const FIRST_FAULT_STATUS = 500;

const wantsText = (listener: Listener, status: number): boolean =>
  status >= FIRST_ERROR_STATUS || !!listener.readsEveryAnswer;

/** Uses `then`, to be first at the answer: `await` comes late to a frame's promise. */
function endingOf(answer: Promise<Response>, listener: Listener): Promise<Ending> {
  const read = (response: Response): Ending | Promise<Ending> => {
    const { status } = response;
    // An answer that scripts may not read has the status 0 too, but it did come.
    if (status === 0) return { status: 200 };
    const isStream = response.headers.get("content-type")?.includes("event-stream");
    if (isStream || !wantsText(listener, status)) return { status };
    const redirectedTo = response.redirected ? response.url : undefined;
    const withText = (text?: string): Ending => ({ status, text, redirectedTo });
    return response
      .clone()
      .text()
      .then(withText, () => withText());
  };
  return answer.then(read, () => ({ status: 0 }));
}

export interface Listener {
  hear(sent: Sent): void;
  readsEveryAnswer?: boolean;
  /** Such a request is never sent, and never answered. */
  withholds?(address: string, method: string): boolean;
}

/**
 * Wraps `fetch` and `XMLHttpRequest` for good: the page may wrap them in its turn, and unwrapping
 * would undo that. `listener` gives whoever wants to hear, or nothing while nobody does.
 */
export function overhear(view: View, listener: () => Listener | undefined): void {
  const { fetch } = view;
  view.fetch = (resource, init) => {
    const request = resource as Partial<Request> | undefined;
    const address = request?.url ?? String(resource);
    const method = init?.method ?? request?.method ?? "GET";
    if (listener()?.withholds?.(address, method)) return new Promise(() => undefined);
    const answer = fetch.call(view, resource, init);
    const hearer = listener();
    hearer?.hear({ address, method, body: init?.body, ending: endingOf(answer, hearer) });
    return answer;
  };

  const { prototype } = view.XMLHttpRequest;
  const { open, send } = prototype;
  const opened = new WeakMap<XMLHttpRequest, [method: string, address: string | URL]>();
  prototype.open = function (this: XMLHttpRequest, ...given: [string, string | URL]): void {
    opened.set(this, given);
    Reflect.apply(open, this, given);
  };
  prototype.send = function (this: XMLHttpRequest, body): void {
    const [method = "GET", address = ""] = opened.get(this) ?? [];
    if (listener()?.withholds?.(String(address), method)) return;
    const hearer = listener();
    hearer?.hear({
      address: String(address),
      method,
      body,
      ending: endingOfXhr(this, String(address), hearer),
    });
    send.call(this, body);
  };
}

function endingOfXhr(
  request: XMLHttpRequest,
  address: string,
  listener: Listener,
): Promise<Ending> {
  return new Promise((resolve) =>
    request.addEventListener("loadend", () => {
      const { status, response } = request;
      const text = request.responseType === "json" ? JSON.stringify(response) : response;
      const hasText = wantsText(listener, status) && typeof text === "string";
      const { responseURL } = request;
      const isElsewhere = responseURL && responseURL !== new URL(address, responseURL).href;
      const redirectedTo = isElsewhere ? responseURL : undefined;
      resolve({ status, text: hasText ? text : undefined, redirectedTo });
    }),
  );
}

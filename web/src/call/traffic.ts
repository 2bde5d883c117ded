// Hearing of the requests that a page's own scripts make.

export type View = Window & typeof globalThis;

export interface Ending {
  /** 0 if no answer came. */
  status: number;
  /** The body of an answer that reports an error. */
  text?: string;
}

export interface Sent {
  address: string;
  method: string;
  ending: Promise<Ending>;
}

export const FIRST_ERROR_STATUS = 400;

async function endingOf(answer: Promise<Response>): Promise<Ending> {
  try {
    const response = await answer;
    // An answer that scripts may not read has the status 0 too, but it did come.
    if (response.status < FIRST_ERROR_STATUS) return { status: response.status || 200 };
    return { status: response.status, text: await response.clone().text() };
  } catch {
    return { status: 0 };
  }
}

/**
 * Wraps `fetch` and `XMLHttpRequest` for good: the page may wrap them in its turn, and unwrapping
 * would undo that. `listener` gives the function that wants to hear, or nothing while none does.
 */
export function overhear(view: View, listener: () => ((sent: Sent) => void) | undefined): void {
  const { fetch } = view;
  view.fetch = (resource, init) => {
    const answer = fetch.call(view, resource, init);
    const request = resource as Partial<Request> | undefined;
    listener()?.({
      address: request?.url ?? String(resource),
      method: init?.method ?? request?.method ?? "GET",
      ending: endingOf(answer),
    });
    return answer;
  };

  const { prototype } = view.XMLHttpRequest;
  const { open, send } = prototype;
  const opened = new WeakMap<XMLHttpRequest, Omit<Sent, "ending">>();
  prototype.open = function (this: XMLHttpRequest, ...given: [string, string | URL]): void {
    opened.set(this, { method: given[0], address: String(given[1]) });
    Reflect.apply(open, this, given);
  };
  prototype.send = function (this: XMLHttpRequest, body): void {
    listener()?.({
      address: "",
      method: "GET",
      ...opened.get(this),
      ending: new Promise((resolve) =>
        this.addEventListener("loadend", () => {
          const { status, response } = this;
          if (status < FIRST_ERROR_STATUS) resolve({ status });
          else resolve({ status, text: typeof response === "string" ? response : undefined });
        }),
      ),
    });
    send.call(this, body);
  };
}

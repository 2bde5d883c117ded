// Using a page without the browser taking that for the end of the call.

/**
 * Runs `work` in a task that the browser cannot trace to the call. Chromium takes any navigation
 * that a tool has led to, even that of a frame, for the tool's end, and answers the agent in its
 * place. It traces timers, promises and a `MessageChannel`, but not a broadcast.
 */
export function untraced<Result>(work: () => Promise<Result>): Promise<Result> {
  const name = `sitetools:${Math.random()}`;
  const receiver = new BroadcastChannel(name);
  const sender = new BroadcastChannel(name);
  return new Promise((resolve) => {
    receiver.onmessage = () => {
      receiver.close();
      sender.close();
      resolve(work());
    };
    sender.postMessage(null);
  });
}

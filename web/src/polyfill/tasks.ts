// Queues tasks by message: timers are slowed to one a second in background tabs, where agents often
// work.
const queue: (() => void)[] = [];
const channel = new MessageChannel();
channel.port1.onmessage = () => queue.shift()?.();

/** Resolves in a task of its own, after every task that was asked for earlier. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    queue.push(resolve);
    channel.port2.postMessage(0);
  });
}

// The short timers that a page has running. Pages wait on these before they ask for a variant's
// price, send a form or draw its errors.
import type { View } from "./traffic.ts";

/** A longer one hides a notice or ends a session. */
const LONGEST_MS = 1000;
/** A timer that sets itself again within this time of firing is a clock, which never ends. */
const REARMING_MS = 50;

interface Timer {
  due: number;
  /** The text of its function, which is the same for each closure of it. */
  source: string;
}

export class Timers {
  private readonly running = new Map<number | undefined, Timer>();
  private readonly clocks = new Set<string>();

  set(id: number, handler: TimerHandler, delay: number): void {
    if (!(delay > 0 && delay <= LONGEST_MS)) return;
    const now = performance.now();
    const source = String(handler);
    for (const [other, { due, source: earlier }] of this.running) {
      if (earlier === source && due <= now && now - due < REARMING_MS) this.clocks.add(source);
      if (now - due >= REARMING_MS) this.running.delete(other);
    }
    if (!this.clocks.has(source)) this.running.set(id, { due: now + delay, source });
  }

  clear(id: number | undefined): void {
    this.running.delete(id);
  }

  areRunning(): boolean {
    return [...this.running.values()].some(({ due }) => due > performance.now());
  }
}

/**
 * Wraps the timers for good. `timers` gives those to note them in, or nothing while nobody looks.
 */
export function overhearTimers(view: View, timers: () => Timers | undefined): void {
  const { setTimeout, clearTimeout } = view;
  view.setTimeout = (handler: TimerHandler, delay = 0, ...rest: unknown[]): number => {
    const id = setTimeout.call(view, handler, delay, ...rest);
    timers()?.set(id, handler, delay);
    return id;
  };
  view.clearTimeout = (id): void => {
    timers()?.clear(id);
    clearTimeout.call(view, id);
  };
}

/** Ours, from before any wrapping: our own waiting is not the page's. */
const setOwnTimeout = setTimeout.bind(window);
const POLL_MS = 20;

/** Asks again and again, since storage and timers announce nothing. Says whether it came true. */
export async function until(holds: () => unknown, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (!holds()) {
    if (performance.now() > deadline) return false;
    await new Promise((resolve) => setOwnTimeout(resolve, POLL_MS));
  }
  return true;
}

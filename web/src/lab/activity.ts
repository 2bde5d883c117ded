// The line in Ask that says what is being waited for, and for how long.
import { fill, h } from "./dom.ts";
import type { Retry } from "./model.ts";

const TICK_MS = 250;

export class Activity {
  readonly #words = h("span", { role: "status" });
  /** Apart from the words, so that a screen reader does not say every second. */
  readonly #clock = h("span", { role: "timer" });
  readonly element: HTMLElement = h("p", { class: "note" }, this.#words, " ", this.#clock);
  #timer: number | undefined;

  /** Shows `words`, and after them what `clock` makes of the seconds since now. */
  #show(words: string, clock: (elapsed: number) => string): void {
    this.end();
    fill(this.#words, words);
    const start = performance.now();
    const tick = (): unknown => fill(this.#clock, clock((performance.now() - start) / 1000));
    this.#timer = setInterval(tick, TICK_MS);
    tick();
  }

  waitFor(subject: string): void {
    this.#show(`Waiting for ${subject}…`, (elapsed) => `${Math.floor(elapsed)} s`);
  }

  retry({ problem, seconds, number, most }: Retry): void {
    const retry = `Retry ${number} of ${most}`;
    this.#show(`The model gave no reply: ${problem.replace(/\.$/, "")}.`, (elapsed) => {
      if (elapsed < seconds) return `${retry} in ${Math.ceil(seconds - elapsed)} s`;
      return `${retry}: waiting for the model… ${Math.floor(elapsed - seconds)} s`;
    });
  }

  end(): void {
    clearInterval(this.#timer);
    fill(this.#words);
    fill(this.#clock);
  }
}

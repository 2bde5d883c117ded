// The pages that the frame has shown, for the lab's Back button.
//
// The browser's history does not serve: it mixes the frame's steps with the lab's own, and after a
// reload it keeps steps of a frame that is gone.

const MOST_STEPS = 100;

interface Step {
  path: string;
  /** Of the frame's history entry, where the browser has the Navigation API. */
  key?: string;
}

const isStep = (step: Partial<Step> | null): step is Step => typeof step?.path === "string";

/** Kept in the lab's history entry, which outlives a reload and which the site cannot clear. */
export class Trail {
  #steps: Step[] = Array.isArray(history.state) ? history.state.filter(isStep) : [];

  get hasEarlierPage(): boolean {
    return this.#steps.length > 1;
  }

  /** Notes where the frame is, also in the lab's own address. */
  arrive(path: string, key: string | undefined): void {
    // A known key makes no new step: the page has replaced itself, as a redirect by script does, or
    // the browser's own Back has returned to it.
    const known = key ? this.#steps.findIndex((step) => step.key === key) : -1;
    if (known >= 0) this.#steps.length = known;
    if (this.#steps.at(-1)?.path === path) this.#steps.pop();
    this.#steps = [...this.#steps, { path, key }].slice(-MOST_STEPS);
    history.replaceState(this.#steps, "", `#${path}`);
  }

  /** Gives the page before this one, which is to take its place in the frame's history. */
  back(): string | undefined {
    if (!this.hasEarlierPage) return undefined;
    const left = this.#steps.pop();
    const earlier = this.#steps.at(-1);
    if (earlier) earlier.key = left?.key;
    return earlier?.path;
  }
}

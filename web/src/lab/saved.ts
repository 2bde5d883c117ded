// The text of the saved cases, which the server keeps.
import { request } from "./server.ts";

/** Where releases kept the cases before the server did. */
const BROWSER_KEY = "sitetools-lab-cases";

/** Throws an error whose message is meant for the person. */
export function parseCases(text: string): unknown[] {
  const cases = JSON.parse(text.trim() || "[]");
  if (!Array.isArray(cases)) throw new Error("it must be a list");
  return cases;
}

/** The cases of both texts, each once. */
function merged(saved: string, added: string): string {
  try {
    const cases = parseCases(saved);
    const known = new Set(cases.map((each) => JSON.stringify(each)));
    const others = parseCases(added).filter((each) => !known.has(JSON.stringify(each)));
    return others.length ? JSON.stringify([...cases, ...others], null, 2) : saved;
  } catch {
    // Keep a text that is no list whole, for the person to mend.
    return saved.trim() === "[]" ? added : `${saved}\n${added}`;
  }
}

export class SavedCases {
  /** `undefined` until the server has answered. */
  text: string | undefined;
  /** Why the last exchange with the server failed. */
  problem: string | undefined;
  #isEdited = false;
  #exchanges: Promise<void> = Promise.resolve();
  // Read this at once, before the site's page has loaded and can clear it.
  #fromBrowser = localStorage.getItem(BROWSER_KEY);
  readonly #onchange: () => void;

  constructor(onchange: () => void) {
    this.#onchange = onchange;
  }

  edit(text: string): void {
    this.text = text;
    this.#isEdited = true;
    void this.sync();
  }

  /** Sends any edit, or else takes up those of other tabs. Exchanges take turns. */
  sync(): Promise<void> {
    this.#exchanges = this.#exchanges.then(async () => {
      try {
        if (!this.#isEdited) await this.#load();
        if (this.#isEdited) await this.#save();
        this.problem = undefined;
      } catch (error) {
        this.problem = (error as Error).message;
      }
      this.#onchange();
    });
    return this.#exchanges;
  }

  async #load(): Promise<void> {
    const saved = await request<string>("cases");
    if (this.#isEdited) return;
    this.text = this.#fromBrowser === null ? saved : merged(saved, this.#fromBrowser);
    this.#isEdited = this.#fromBrowser !== null;
  }

  async #save(): Promise<void> {
    const sent = this.text;
    await request("cases", sent);
    this.#isEdited = this.text !== sent;
    this.#fromBrowser = null;
    localStorage.removeItem(BROWSER_KEY);
  }
}

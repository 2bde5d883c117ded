// The Cases panel: calls saved as an eval file, which this browser keeps until it is downloaded.
import type { Input } from "../types.ts";
import { isObject } from "./arguments.ts";
import { button, fill, h, note, type Panel } from "./dom.ts";
import type { Outcome } from "./site.ts";

const STORAGE_KEY = "sitetools-lab-cases";
const LONGEST_EXPECTED_TEXT = 100;

export interface MadeCall {
  name: string;
  input: Input;
  outcome: Outcome;
  /** An eval gives the model this outcome, and does not run the tool. */
  isMocked?: boolean;
}

export interface Cases extends Panel {
  /** Asks what a person would have said to cause `calls`, and saves them. */
  offer(calls: MadeCall[], prompt?: string, path?: string, earlier?: unknown[]): void;
}

/**
 * The short, plain parts of a result. Rows, long texts and offsets change too easily to be
 * expected.
 */
function expectedResult({ value, isError }: Outcome): unknown {
  const isShort = (each: unknown) =>
    typeof each !== "object" && `${each}`.length <= LONGEST_EXPECTED_TEXT;
  if (isError) return { isError };
  if (!isObject(value)) return isShort(value) ? value : undefined;
  const kept = Object.entries(value).filter(
    ([key, each]) => isShort(each) && key !== "next_offset",
  );
  return kept.length ? Object.fromEntries(kept) : undefined;
}

export function casesPanel(isConsequential: (tool: string) => boolean): Cases {
  const counter = h("small");
  const problem = h("p", { class: "problem", role: "alert" });
  const file = h("textarea", {
    class: "file",
    "aria-label": "evals.json",
    spellcheck: "false",
    oninput: store,
  });
  file.value = localStorage.getItem(STORAGE_KEY) ?? "[]";

  /** Stores the text as it is, and gives its cases if it is a list. */
  function store(): unknown[] | undefined {
    localStorage.setItem(STORAGE_KEY, file.value);
    try {
      const cases = JSON.parse(file.value.trim() || "[]");
      if (!Array.isArray(cases)) throw new Error("it must be a list");
      fill(counter, cases.length > 0 && `${cases.length}`);
      fill(problem);
      return cases;
    } catch (error) {
      fill(problem, `This is not an eval file: ${(error as Error).message}`);
      return undefined;
    }
  }

  /** Mocks the result of a call that needs confirming, since nobody confirms during an eval. */
  function expectedCall({ name, input, outcome, isMocked }: MadeCall): unknown {
    const call = { functionName: name, arguments: input };
    if (isMocked || isConsequential(name)) return { ...call, mockOutput: outcome.value };
    return { ...call, result: expectedResult(outcome) };
  }

  function offer(
    calls: MadeCall[],
    prompt = "",
    path = calls[0]?.outcome.path,
    earlier: unknown[] = [],
  ): void {
    const words = h("input", {
      id: "case-prompt",
      required: true,
      value: prompt,
      autocomplete: "off",
    });
    const refusal = h("p", { class: "problem", role: "alert" });
    function onsubmit(event: Event): void {
      const cases = store();
      if (!cases) {
        event.preventDefault();
        fill(refusal, "Mend the text under Cases first; it is not a JSON list.");
        return;
      }
      const expected = calls.map(expectedCall);
      const messages = [...earlier, { role: "user", type: "message", content: words.value }];
      cases.push({
        name: words.value,
        path,
        messages,
        expectedCall: expected.length ? expected : null,
      });
      file.value = JSON.stringify(cases, null, 2);
      store();
    }
    const actions = h(
      "div",
      { class: "row" },
      h("button", { class: "primary" }, "Save"),
      button("Cancel", () => dialog.close()),
    );
    const label = h("label", { for: "case-prompt" }, "What would a person ask for this?");
    const form = h("form", { method: "dialog", onsubmit }, label, words, refusal, actions);
    const dialog: HTMLDialogElement = h(
      "dialog",
      { "aria-label": "Save as eval case", onclose: () => dialog.remove() },
      form,
    );
    document.body.append(dialog);
    dialog.showModal();
  }

  function download(): void {
    const href = URL.createObjectURL(new Blob([`${file.value}\n`], { type: "application/json" }));
    h("a", { href, download: "evals.json" }).click();
  }

  addEventListener("storage", ({ key, newValue }) => {
    if (key !== STORAGE_KEY) return;
    file.value = newValue ?? "[]";
    store();
  });
  store();
  const command = h("code", {}, `sitetools eval ${location.origin} evals.json --smoke`);
  const actions = h(
    "div",
    { class: "row" },
    button("Download evals.json", download, { class: "primary" }),
  );
  const element = h(
    "div",
    {},
    note("Saved calls gather here. Edit them, download them, and run ", command),
    file,
    problem,
    actions,
  );
  return { name: "Cases", counter, element, offer };
}

// The Cases panel: calls saved as an eval file.
import type { Input } from "../types.ts";
import { isObject } from "./arguments.ts";
import { button, fill, h, note, type Panel } from "./dom.ts";
import { parseCases, SavedCases } from "./saved.ts";
import type { Outcome } from "./site.ts";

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
  /** Sends what is not saved yet, or takes up what another tab has saved. */
  sync(): Promise<void>;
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
    disabled: true,
    oninput: () => store(),
  });
  const saved = new SavedCases(show);

  /** Gives the cases, if the text is a list. */
  function show(): unknown[] | undefined {
    file.disabled = saved.text === undefined;
    if (file.value !== (saved.text ?? "")) file.value = saved.text ?? "";
    let cases: unknown[] | undefined;
    let complaint = saved.problem ? `Edits are not being saved: ${saved.problem}` : "";
    try {
      cases = parseCases(file.value);
      fill(counter, cases.length > 0 && `${cases.length}`);
    } catch (error) {
      complaint ||= `This is not an eval file: ${(error as Error).message}`;
    }
    // Leave the same words alone, or a screen reader would say them at each exchange.
    if (complaint !== problem.textContent) fill(problem, complaint);
    return cases;
  }

  function store(): void {
    saved.edit(file.value);
    show();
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
      const cases = show();
      if (!cases || file.disabled) {
        event.preventDefault();
        const remedy = cases
          ? "The cases that are saved have not been read yet. Try again."
          : "Mend the text under Cases first; it is not a JSON list.";
        fill(refusal, remedy);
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

  const command = h("code", {}, `sitetools eval ${location.origin} evals.json --smoke`);
  const actions = h(
    "div",
    { class: "row" },
    button("Download evals.json", download, { class: "primary" }),
  );
  const element = h(
    "div",
    {},
    note(
      "“Save as eval case”, beside a result, adds a call here. Download the file, and run ",
      command,
    ),
    file,
    problem,
    actions,
  );
  return { name: "Cases", counter, element, offer, sync: () => saved.sync() };
}

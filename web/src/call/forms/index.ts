// Forms as tools. A search is sent and its results returned. Any other form is filled, and then
// either waits for the person or is sent once they have agreed.
import type { Call, FormRun, Input } from "../../types.ts";
import { fail, withoutNulls } from "../outcome.ts";
import { refuseExcluded } from "../paths.ts";
import { type Queue, queue } from "../queue.ts";
import { askAndSend } from "./confirm.ts";
import { fillForPerson, leaveToPerson } from "./person.ts";
import { search } from "./search.ts";

/** Calls use one form in turn: two that filled it at once would mix their values. */
const queues = new WeakMap<HTMLFormElement, Queue>();

export function runForm(given: Call, form: HTMLFormElement, run: FormRun): Promise<Input> {
  const call = { ...given, input: withoutNulls(given.input) };
  const formsQueue = queues.get(form) ?? queue();
  queues.set(form, formsQueue);
  const inTurn: Queue = (work) =>
    formsQueue(() => {
      refuseExcluded(call.host.site, location);
      if (!form.isConnected) fail("not_found", "the form is no longer on the page");
      return work();
    });

  if (run.kind === "search_form" || run.readOnly) return search(call, form, run, inTurn);
  return inTurn(async () => {
    const filled = await fillForPerson(call, form);
    return run.confirms ? askAndSend(call, run, filled) : leaveToPerson(filled);
  });
}

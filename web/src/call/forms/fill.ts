// Puts a tool's arguments into a form, and the person's entries back.
import { type Field, isCheckable, isSelect } from "../../fields/controls.ts";
import { fieldsOf } from "../../fields/offered.ts";
import { formSchema } from "../../fields/schema.ts";
import type { Input, Schema } from "../../types.ts";
import { type Edit, planEdit, setText, undoFor } from "../edit.ts";
import { fail, validated } from "../outcome.ts";

const OPTIONS_WAIT_MS = 2000;
const OPTIONS_POLL_MS = 50;
const TEXT_TYPES = ["text", "textarea", "search"];

/** A field that the call has an argument for. */
interface Target {
  name: string;
  field: Field;
  value: unknown;
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Notes what the form holds, and gives a function that puts it back. */
export function remember(form: HTMLFormElement): () => void {
  const undos = [...fieldsOf(form).values()].flat().map(undoFor);
  return () => {
    for (const undo of undos) undo();
  };
}

/**
 * Puts the texts that `input` leaves out back to their defaults: what the person typed would go
 * into a search, and so into its result.
 */
export function forgetTyping(form: HTMLFormElement, input: Input): void {
  for (const [name, field] of fieldsOf(form)) {
    if (Object.hasOwn(input, name)) continue;
    for (const control of field) {
      if (isSelect(control) || isCheckable(control)) continue;
      // Empty a text that React controls: React makes whatever is typed the default.
      const isControlled = "_valueTracker" in control && TEXT_TYPES.includes(control.type);
      setText(control, isControlled ? "" : control.defaultValue);
    }
  }
}

/** Drops `enum` and `pattern`: `choose` takes more spellings, and the browser judges patterns. */
function withoutLaterChecks(key: string, value: unknown): unknown {
  // The value's type tells a keyword from a field that has the same name.
  if (key === "enum" && Array.isArray(value)) return undefined;
  if (key === "pattern" && typeof value === "string") return undefined;
  return value;
}

/** The schema that arguments must meet, given what the form holds now. */
function checkingSchema(form: HTMLFormElement): Schema {
  const schema = formSchema(form);
  const fields = fieldsOf(form);
  // Require only what is still empty: the agent cannot read what the person has entered, and should
  // not have to replace it.
  schema.required = schema.required?.filter((name) =>
    fields.get(name)?.some((control) => control.validity.valueMissing),
  );
  return JSON.parse(JSON.stringify(schema, withoutLaterChecks));
}

/**
 * Plans ahead, so that a bad argument fills nothing. Selects after the first are left out, because
 * their options may depend on an earlier choice.
 */
function planAhead(targets: Target[]): Map<Target, Edit> {
  const laterSelects = targets.filter(({ field }) => isSelect(field[0])).slice(1);
  const edits = new Map<Target, Edit>();
  for (const target of targets) {
    if (laterSelects.includes(target)) continue;
    edits.set(target, planEdit(target.name, target.field, target.value));
  }
  return edits;
}

/** Keeps trying for a while: a select's options may take a request to arrive. */
async function planWhenOffered(
  form: HTMLFormElement,
  { name, field, value }: Target,
): Promise<Edit> {
  const deadline = performance.now() + OPTIONS_WAIT_MS;
  while (true) {
    try {
      return planEdit(name, fieldsOf(form).get(name) ?? field, value);
    } catch (refusal) {
      if (performance.now() > deadline) throw refusal;
      await sleep(OPTIONS_POLL_MS);
    }
  }
}

/** Fails unless the page has kept the value and finds it valid. */
function refuseRejected(form: HTMLFormElement, { name, field, value }: Target, edit: Edit): void {
  const shown = JSON.stringify(value);
  if (!edit.isKept()) {
    fail("invalid_argument", `${name} did not take ${shown}: the page refused or changed it`);
  }
  if (form.hasAttribute("novalidate")) return;
  const invalid = field.find((control) => !control.validity.valid);
  if (invalid) {
    const message = `${name} cannot be ${shown}: ${invalid.validationMessage} ${invalid.title}`;
    fail("invalid_argument", message.trim());
  }
}

/** Fills the form, or fails naming the field. */
export async function fill(
  form: HTMLFormElement,
  input: Input,
  signal: AbortSignal | undefined,
): Promise<void> {
  await validated(input, checkingSchema(form));
  signal?.throwIfAborted();
  const targets = [...fieldsOf(form)]
    .filter(([name]) => Object.hasOwn(input, name))
    .map(([name, field]) => ({ name, field, value: input[name] }));

  const planned = planAhead(targets);
  const applied = new Map<Target, Edit>();
  for (const target of targets) {
    const edit = planned.get(target) ?? (await planWhenOffered(form, target));
    edit.apply();
    applied.set(target, edit);
    // Let a framework render this change before the next, as it would between two keystrokes.
    await Promise.resolve();
  }

  // Wait for one task: the page's handlers may yet undo or reformat a value.
  await sleep(0);
  for (const [target, edit] of applied) refuseRejected(form, target, edit);
}

// Which button sends a form, and whether a tool may press it.
import { captionOf, controlsOf, isButton, mainButton } from "../../fields/controls.ts";
import { isConcealed } from "../../fields/offered.ts";
import { isSecret } from "../../fields/secrets.ts";
import { anyOf } from "../../shown/words.ts";
import type { Call, FormRun, Payment } from "../../types.ts";
import { fold } from "../matching.ts";
import { isExcluded } from "../paths.ts";
import { type Submitter, submissionOf } from "../submission.ts";

/** Buttons that stand beside the one that sends. */
const SECONDARY = anyOf(
  "^\\W*(cancel|back|previous|preview|reset|delete|remove|discard|close)\\b",
  "^\\W*(abbrechen|zuruck|vorschau|loschen|annuler|retour|supprimer|cancelar|annulla|elimina)",
);

/** The button that the tool's selector names, or else the one that a person would press. */
export function buttonOf(form: HTMLFormElement, { selector = "" }: FormRun): Submitter | undefined {
  const buttons = controlsOf(form).filter(isButton);
  const named = buttons.find((button) => button.matches(selector));
  const likely = [mainButton(form), ...buttons].filter(
    (button) => button && !SECONDARY.test(fold(captionOf(button))),
  );
  const shown = likely.find((button) => button?.checkVisibility());
  return (named ?? shown ?? likely[0]) as Submitter | undefined;
}

/** Why no tool may send this form, whatever the person answers. */
export function objectionTo(
  { host }: Call,
  run: FormRun,
  form: HTMLFormElement,
  button: Submitter | undefined,
): string | undefined {
  if (!button && controlsOf(form).some(isButton)) {
    return "the form's only button cancels or deletes, so only the person can send it";
  }
  const { words, frames } = run.payment as Payment;
  if (new RegExp(words, "i").test(captionOf(button)) || form.querySelector(frames)) {
    return "the form pays or orders, so only the person can send it";
  }
  // Pass over a concealed field only while it is empty: then it is a trap, and holds no secret.
  const secrets = controlsOf(form).filter(isSecret);
  if (secrets.some((control) => control.value || !isConcealed(control, form))) {
    return "the form takes a password, a card or a code, so only the person can send it";
  }
  const { url } = submissionOf(form, button);
  if (url.protocol !== "javascript:" && url.origin !== location.origin) {
    return "the form goes to another site, so only the person can send it";
  }
  if (isExcluded(host.site, url)) {
    return "the form goes to an excluded address, so only the person can send it";
  }
  return undefined;
}

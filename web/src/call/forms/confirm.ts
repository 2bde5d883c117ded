// `submit = "confirm"`: asks the person about a form that has been filled, and has it sent.
import type { Question } from "../../dialog/view.ts";
import { until } from "../../drive/timers.ts";
import { untraced } from "../../drive/untraced.ts";
import { captionOf, controlsOf, isButton, mainButton } from "../../fields/controls.ts";
import { isConcealed } from "../../fields/offered.ts";
import { isSecret } from "../../fields/secrets.ts";
import type { Delivery, Status } from "../../send/index.ts";
import { remembered } from "../../shop-signs.ts";
import { stampOf } from "../../stamp.ts";
import type { Call, FormRun, Input } from "../../types.ts";
import { ask, dialog } from "../consent.ts";
import { noteCreated } from "../created.ts";
import { hold, letPageLeave, release, whenNoFormChanges, withoutSubmitting } from "../hold.ts";
import { fold } from "../matching.ts";
import { fail } from "../outcome.ts";
import { isExcluded, navigateAfterAnswer, pathOf } from "../paths.ts";
import { type Submitter, submissionOf } from "../submission.ts";
import { type Filled, leaveToPerson, withNotes } from "./person.ts";
import { destinationLine, requestOf, rowsOf } from "./question.ts";

/** A page may check the values for a moment before it enables its button. */
const UNLOCKING_MS = 1500;
const PAYS_OR_ORDERS =
  /\bpay\b|\bbuy\b|check ?out$|(place|complete|confirm) .*(order|purchase|payment)|order now|donate|(kosten|zahlungs)pflichtig|bezahlen|kaufen|\bpayer\b|commander|\bpagar?\b|comprar|acquista|betalen/;
const PAYMENT_FRAME = /stripe|braintree|paypal|adyen|square|payment/i;
/** Buttons that stand beside the one that sends. */
const SECONDARY =
  /^\W*(cancel|back|previous|preview|reset|delete|remove|discard|close|abbrechen|zuruck|vorschau|annuler|retour|cancelar|annulla)/;
const TOASTS = {
  sent: "The form was sent.",
  rejected: "The site did not accept the form.",
  unknown: "The form may have been sent. Check before you send it again.",
} as const satisfies Record<Status, string>;

/** The button that the tool's selector names, or else the one that a person would press. */
function buttonOf(form: HTMLFormElement, { selector = "" }: FormRun): Submitter | undefined {
  const buttons = controlsOf(form).filter(isButton);
  const named = buttons.find((button) => button.matches(selector));
  const likely = [mainButton(form), ...buttons].filter(
    (button) => button && !SECONDARY.test(fold(captionOf(button))),
  );
  const shown = likely.find((button) => button?.checkVisibility());
  return (named ?? shown ?? likely[0] ?? buttons[0]) as Submitter | undefined;
}

/** Why no tool may send this form, whatever the person answers. */
function objectionTo(form: HTMLFormElement, button: Submitter | undefined): string | undefined {
  const frames = [...form.querySelectorAll("iframe")];
  const pays =
    PAYS_OR_ORDERS.test(fold(captionOf(button))) ||
    frames.some((frame) => PAYMENT_FRAME.test(frame.src + frame.title));
  if (pays) return "the form pays or orders, so only the person can send it";
  // Pass over a concealed field only while it is empty: then it is a trap, and holds no secret.
  const secrets = controlsOf(form).filter(isSecret);
  if (secrets.some((control) => control.value || !isConcealed(control, form))) {
    return "the form takes a password, a card or a code, so only the person can send it";
  }
  const { url } = submissionOf(form, button);
  if (url.protocol !== "javascript:" && url.origin !== location.origin) {
    return "the form goes to another site, so only the person can send it";
  }
  return undefined;
}

/** Stands for what the person is agreeing to. */
const stampOfForm = (form: HTMLFormElement, button: Submitter | undefined): string =>
  String(stampOf(JSON.stringify([destinationLine(form, button), rowsOf(form, button)])));

/** Gives the person back what they had entered, unless they agree to what the form still holds. */
async function askAbout(call: Call, filled: Filled, button: Submitter | undefined): Promise<void> {
  const { form, restore } = filled;
  const stamp = stampOfForm(form, button);
  const question: Question = {
    title: "Send this form?",
    lead: "An AI agent asks to do this on this site:",
    summary: call.tool.description,
    rows: rowsOf(form, button),
    request: requestOf(form, button),
    consent: "Send",
  };
  if (remembered("sent") === stamp) {
    question.warning = "The same was sent a moment ago, and may arrive twice.";
  }
  try {
    await ask(call.tool, question, call.signal);
    const isAsShown = form.isConnected && button?.isConnected !== false;
    if (!isAsShown || stampOfForm(form, button) !== stamp) {
      fail("unavailable", "the page changed the form while the person was asked; nothing was sent");
    }
  } catch (refusal) {
    await withoutSubmitting(form, restore);
    throw refusal;
  }
}

/** Shows the person the outcome, where the page's own script has not. */
async function showOutcome(call: Call, form: HTMLFormElement, delivery: Delivery): Promise<void> {
  const { status, messages, leadsTo, isShownByPage } = delivery;
  const isKnownToPerson = isShownByPage && status !== "unknown";
  // Empty a form that has gone, or its button would invite the person to send it again.
  if (status === "sent" && !isShownByPage) HTMLFormElement.prototype.reset.call(form);
  if (leadsTo && status === "sent") {
    if (!isExcluded(call.host.site, leadsTo)) noteCreated(leadsTo);
    navigateAfterAnswer(leadsTo, undefined);
  } else if (!isKnownToPerson) {
    // Hold it: a handler's timer may yet try to send what we have sent for it.
    hold(form);
    (await dialog()).tell(TOASTS[status], messages);
  }
}

export async function askAndSend(call: Call, run: FormRun, filled: Filled): Promise<Input> {
  const { form } = filled;
  const button = buttonOf(form, run);
  const objection = objectionTo(form, button);
  if (objection || filled.left.length > 0) return leaveToPerson(filled, objection);

  const { deliver, refusalOf } = await import("../../send/index.ts");
  const isUnlocked = await until(() => !button?.disabled, UNLOCKING_MS);
  if (!isUnlocked) {
    const result = { status: "rejected", messages: refusalOf(form), path: pathOf(location) };
    return withNotes(result, filled, ["the form's button stays disabled, so nothing was sent"]);
  }
  await askAbout(call, filled, button);

  const stamp = stampOfForm(form, button);
  const press = (): void => {
    release(form);
    letPageLeave();
    if (button) button.click();
    else HTMLFormElement.prototype.requestSubmit.call(form);
  };
  // Drop the signal: what has been sent is seen through.
  const unstoppable = { ...call, signal: undefined };
  return untraced(async () => {
    const delivery = await deliver(unstoppable, form, press, whenNoFormChanges);
    const { status, messages, leadsTo, note } = delivery;
    if (status !== "rejected") remembered("sent", stamp);
    if (status === "sent" && !leadsTo) noteCreated(new URL(location.href));
    await showOutcome(call, form, delivery);
    const path = pathOf(status === "sent" && leadsTo ? leadsTo : location);
    return withNotes({ status, messages, path }, filled, note ? [note] : []);
  });
}

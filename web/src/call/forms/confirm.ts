// `submit = "confirm"`: asks the person about a form that has been filled, and has it sent.
import { hashRoute, routeOf } from "../../address.ts";
import type { Question } from "../../dialog/view.ts";
import { until } from "../../drive/timers.ts";
import { untraced } from "../../drive/untraced.ts";
import { remembered } from "../../memory.ts";
import type { Delivery } from "../../send/delivery.ts";
import type { Status } from "../../send/verdict.ts";
import { stampOf } from "../../stamp.ts";
import type { Call, FormRun, Input } from "../../types.ts";
import { ask, dialog } from "../consent.ts";
import { noteCreated } from "../created.ts";
import { hold, letPageLeave, release, whenNoFormChanges, withoutSubmitting } from "../hold.ts";
import { fail } from "../outcome.ts";
import { isExcluded, navigateAfterAnswer, pathOf } from "../paths.ts";
import type { Submitter } from "../submission.ts";
import { buttonOf, objectionTo } from "./objections.ts";
import { type Filled, leaveToPerson, withNotes } from "./person.ts";
import { destinationLine, requestOf, rowsOf } from "./question.ts";

/** A page may check the values for a moment before it enables its button. */
const UNLOCKING_MS = 1500;
const TOASTS = {
  sent: "The form was sent.",
  rejected: "The site did not accept the form.",
  unknown: "The form may have been sent. Check before you send it again.",
} as const satisfies Record<Status, string>;

/** Stands for what was entered, by which the same sending is known again on a later page. */
const stampOfForm = (form: HTMLFormElement, button: Submitter | undefined): string =>
  String(stampOf(JSON.stringify([destinationLine(form, button), rowsOf(form, button)])));

/** Gives the person back what they had entered, unless they agree to what the form still holds. */
async function askAbout(call: Call, filled: Filled, button: Submitter | undefined): Promise<void> {
  const { form, restore } = filled;
  const stamp = stampOfForm(form, button);
  const request = requestOf(form, button);
  const question: Question = {
    title: "Send this form?",
    lead: "An AI agent asks to do this on this site:",
    summary: call.tool.description,
    rows: rowsOf(form, button),
    request,
    consent: "Send",
  };
  if (remembered("sent") === stamp) {
    question.warning = "The same was sent a moment ago, and may arrive twice.";
  }
  try {
    await ask(call.tool, question, call.signal);
    const isThere = form.isConnected && button?.isConnected !== false;
    if (!isThere || stampOfForm(form, button) !== stamp || requestOf(form, button) !== request) {
      fail("unavailable", "the page changed the form while the person was asked; nothing was sent");
    }
  } catch (refusal) {
    await withoutSubmitting(form, restore);
    throw refusal;
  }
}

/** Shows the person the outcome, where the page's own script has not. */
async function showOutcome(call: Call, form: HTMLFormElement, delivery: Delivery): Promise<void> {
  const { status, messages, leadsTo, isShownByPage, isKept } = delivery;
  if (isShownByPage && status !== "unknown") return;
  // Empty a form that has gone, or its button would invite the person to send it again.
  if (status === "sent" && !isKept) HTMLFormElement.prototype.reset.call(form);
  const { tell, tellOnNextPage } = await dialog();
  if (leadsTo && status === "sent") {
    if (!isExcluded(call.host.site, leadsTo)) noteCreated(leadsTo);
    // Our request has used up a notice that the site shows only once.
    if (messages.length > 0) tellOnNextPage(TOASTS.sent, messages);
    // Drop an anchor on this same page, with which the browser would only scroll.
    const next = new URL(leadsTo);
    if (routeOf(next) === routeOf(location) && !hashRoute(next)) next.hash = "";
    navigateAfterAnswer(next, undefined);
  } else {
    // Hold it: a handler's timer may yet try to send what we have sent for it.
    hold(form);
    tell(TOASTS[status], messages);
  }
}

export async function askAndSend(call: Call, run: FormRun, filled: Filled): Promise<Input> {
  const { form } = filled;
  const button = buttonOf(form, run);
  const objection = objectionTo(call, run, form, button);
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
    const hasMoved = status === "sent" && leadsTo && !isExcluded(call.host.site, leadsTo);
    const path = pathOf(hasMoved ? leadsTo : location);
    return withNotes({ status, messages, path }, filled, note ? [note] : []);
  });
}

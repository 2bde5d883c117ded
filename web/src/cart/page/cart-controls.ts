// The controls of a cart's page that change it or lead on. None that may order is ever among them.
import { fold } from "../../call/matching.ts";
import { type Control, controlsOf } from "../../fields/controls.ts";
import { labelOf } from "../../fields/labels.ts";
import { isSecret } from "../../fields/secrets.ts";
import { COUPON } from "../../shop-signs.ts";
import { formOf } from "./buy-box.ts";
import {
  all,
  ancestorsOf,
  asWords,
  follows,
  isShown,
  means,
  namesOf,
  PRESSABLE,
  says,
  sideOf,
} from "./elements.ts";
import { removes } from "./lines.ts";
import { AGREE, CHECKOUT, COMMITS, ORDERS, REMOVE, TERSE_UPDATE, UPDATE } from "./words.ts";

const TEXT_FIELD = "input:is([type=text],[type=search],:not([type]))";
/** A line's buttons may be in a second row, under the same parent. */
const LEVELS_AROUND_A_LINE = 1;
const MOST_LEVELS_TO_COUPON_BUTTON = 4;

const mayOrder = (control: Element): boolean =>
  says(control, ORDERS) ||
  /check ?out|place ?order/.test(asWords(control.getAttribute("name") ?? ""));

/** The line, and what is around it as far as that holds no other. */
function surroundingsOf(line: Element, lines: Element[]): Element[] {
  const around = ancestorsOf(line).slice(0, LEVELS_AROUND_A_LINE);
  const isOwn = (node: Element): boolean =>
    !lines.some((other) => other !== line && node.contains(other));
  return [line, ...around.filter(isOwn)];
}

export function removeButton(line: Element, lines: Element[]): HTMLElement | undefined {
  return surroundingsOf(line, lines)
    .flatMap((scope) => all(scope, PRESSABLE))
    .find((control) => removes(control) && isShown(control));
}

/** A box that removes the line once the cart is updated. */
export const removeBox = (line: Element): HTMLInputElement | undefined =>
  all<HTMLInputElement>(line, "[type=checkbox]").find((box) =>
    REMOVE.test(`${namesOf(box)} ${fold(labelOf(box) ?? "")}`),
  );

/** The button that sends a line's new quantity: the line's own, or else its form's or the page's. */
export function updateButton(
  field: Control,
  line: Element,
  lines: Element[],
): HTMLElement | undefined {
  const isUsable = (control: Element): boolean =>
    isShown(control) && !mayOrder(control) && !removes(control) && !means(control, COUPON);
  const own = all(line, PRESSABLE).filter(isUsable);
  const others = all(line.ownerDocument, PRESSABLE).filter(
    (control) =>
      !lines.some((other) => other.contains(control)) &&
      (formOf(control) ?? control.closest("form")) === field.form &&
      isUsable(control),
  );
  return (
    own.find((control) => means(control, UPDATE) || says(control, TERSE_UPDATE)) ??
    others.find((control) => means(control, UPDATE)) ??
    others.find((control) => field.form && says(control, TERSE_UPDATE))
  );
}

/** Whether sending the form without a button can do nothing but change this line. */
export const isFormOfLine = (form: HTMLFormElement, line: Element): boolean =>
  line.contains(form) && controlsOf(form).every((control) => control.type !== "submit");

/** The button that says yes where the shop asks again whether to remove a line. */
export function secondThoughtButton(page: Document): HTMLElement | undefined {
  const dialogs = all(page, "dialog,[role=dialog],[role=alertdialog],.modal").filter(isShown);
  return dialogs
    .filter((dialog) => REMOVE.test(fold(dialog.textContent)) && dialog.textContent.includes("?"))
    .flatMap((dialog) => all(dialog, PRESSABLE))
    .find(
      (control) =>
        (says(control, AGREE) || says(control, /^(remove|delete)/)) && !mayOrder(control),
    );
}

/** It may be folded away. */
export function couponField(page: Document): HTMLInputElement | undefined {
  const fields = all<HTMLInputElement>(page, TEXT_FIELD).filter((field) => {
    const { form } = field;
    const isAlone = form?.querySelectorAll(TEXT_FIELD).length === 1;
    const ofForm = form && isAlone ? `${namesOf(form)} ${form.getAttribute("action")}` : "";
    const called = `${namesOf(field)} ${labelOf(field)} ${field.placeholder} ${ofForm}`;
    return COUPON.test(called) && !/mail/i.test(called) && !isSecret(field);
  });
  return fields.find(isShown) ?? fields[0];
}

/** The button that makes an application draw its coupon field. */
export const couponOpener = (page: Document): HTMLElement | undefined =>
  all(page, "button:not(form *),[type=button],summary,[role=button],a[href^='#']").find(
    (control) =>
      says(control, COUPON) && !means(control, REMOVE) && !mayOrder(control) && isShown(control),
  );

/** The first button after the field, in the smallest element that has one. */
export function couponButton(field: HTMLInputElement): HTMLElement | undefined {
  for (const outer of ancestorsOf(field).slice(0, MOST_LEVELS_TO_COUPON_BUTTON)) {
    const after = all(outer, PRESSABLE).filter(
      (control) =>
        follows(control, field) && !means(control, REMOVE) && !says(control, /cancel|close/),
    );
    const [next] = after.filter(
      (control) => !control.matches("a") || means(control, /apply|redeem/),
    );
    if (next) return mayOrder(next) ? undefined : next;
  }
  return undefined;
}

/** The cart's own before any in a header, and a link before a button. */
export function checkoutControl(page: Document): HTMLElement | undefined {
  const controls = all(page, PRESSABLE).filter(
    (control) => says(control, CHECKOUT) && !says(control, COMMITS) && isShown(control),
  );
  const rank = (control: Element): number =>
    (control.matches("a[href]") ? 2 : 0) + (sideOf(control) ? 0 : 1);
  return controls.sort((a, b) => rank(b) - rank(a))[0];
}

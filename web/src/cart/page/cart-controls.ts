// The controls of a cart's page that change it or lead on. None that may order is ever among them.
import { fold } from "../../call/matching.ts";
import { type Control, controlsOf } from "../../fields/controls.ts";
import { labelOf } from "../../fields/labels.ts";
import { isSecret } from "../../fields/secrets.ts";
import { COUPON } from "../../shop-signs.ts";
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
  textOf,
} from "../../shown/elements.ts";
import { formOf } from "./buy-box.ts";
import type { Line } from "./line.ts";
import { removes } from "./lines.ts";
import {
  AGREE,
  APPLY,
  CART,
  CHECKOUT,
  COMMITS,
  ORDERS,
  ORDERS_IN_CART,
  REMOVE,
  REMOVE_NAME,
  TERSE_APPLY,
  TERSE_UPDATE,
  UPDATE,
} from "./words.ts";

const TEXT_FIELD = "input:is([type=text],[type=search],:not([type]))";
/** A line's buttons may be in a second row, under the same parent. */
const LEVELS_AROUND_A_LINE = 1;
const MOST_LEVELS_TO_COUPON_BUTTON = 4;

const ORDERING_NAME = /check ?out|\border\b|payment|bestell/;

const mayOrder = (control: Element): boolean =>
  says(control, ORDERS) ||
  says(control, ORDERS_IN_CART) ||
  ORDERING_NAME.test(asWords(control.getAttribute("name") ?? ""));

/** Whether it sends a form that is named for ordering. "OK" there is not to be trusted. */
function sendsOrderForm(control: Element): boolean {
  const form = formOf(control);
  const address = asWords(form?.getAttribute("action") ?? "");
  return !!form && ORDERING_NAME.test(`${namesOf(form)} ${address}`) && !CART.test(address);
}

/** The line, and what is around it as far as that holds no other. */
function surroundingsOf(line: Element, lines: Element[]): Element[] {
  const around = ancestorsOf(line).slice(0, LEVELS_AROUND_A_LINE);
  const isOwn = (node: Element): boolean =>
    !lines.some((other) => other !== line && node.contains(other));
  return [line, ...around.filter(isOwn)];
}

export function removeButton({ element, title }: Line, lines: Element[]): HTMLElement | undefined {
  return surroundingsOf(element, lines)
    .flatMap((scope) => all(scope, PRESSABLE))
    .find((control) => removes(control) && isShown(control) && textOf(control) !== title);
}

/** A box that removes the line once the cart is updated. */
export const removeBox = (line: Element): HTMLInputElement | undefined =>
  all<HTMLInputElement>(line, "[type=checkbox]").find(
    (box) => REMOVE_NAME.test(namesOf(box)) || REMOVE.test(fold(labelOf(box) ?? "")),
  );

/**
 * The button that sends a line's new quantity: the line's own, or else its form's or the page's.
 */
export function updateButton(
  field: Control,
  line: Element,
  lines: Element[],
): HTMLElement | undefined {
  const isUsable = (control: Element): boolean =>
    isShown(control) && !mayOrder(control) && !removes(control) && !means(control, COUPON);
  // Go by its names only without a caption: "Clear cart" may be named `update_cart_action`.
  const updates = (control: Element): boolean =>
    says(control, UPDATE) || (!says(control, /\p{L}/u) && means(control, UPDATE));
  const updatesTersely = (control: Element): boolean =>
    says(control, TERSE_UPDATE) && !sendsOrderForm(control);
  const own = all(line, PRESSABLE).filter(isUsable);
  const others = all(line.ownerDocument, PRESSABLE).filter(
    (control) =>
      !lines.some((other) => other.contains(control)) &&
      (formOf(control) ?? control.closest("form")) === field.form &&
      isUsable(control),
  );
  return (
    own.find((control) => updates(control) || updatesTersely(control)) ??
    others.find(updates) ??
    others.find((control) => field.form && updatesTersely(control))
  );
}

/** Whether sending the form without a button can do nothing but change this line. */
export const isFormOfLine = (form: HTMLFormElement, line: Element): boolean =>
  line.contains(form) && controlsOf(form).every((control) => control.type !== "submit");

/** The button that says yes where the shop asks again whether to remove a line. */
export function secondThoughtButton(page: Document): HTMLElement | undefined {
  const dialogs = all(page, "dialog,[role=dialog],[role=alertdialog],.modal").filter(isShown);
  return dialogs
    .filter(
      (dialog) => REMOVE_NAME.test(fold(dialog.textContent)) && dialog.textContent.includes("?"),
    )
    .flatMap((dialog) => all(dialog, PRESSABLE))
    .find(
      (control) =>
        (says(control, AGREE) || says(control, REMOVE)) &&
        !says(control, ORDERS) &&
        !says(control, /^\W*x?$/),
    );
}

/** It may be folded away. */
export function couponField(page: Document): HTMLInputElement | undefined {
  const fields = all<HTMLInputElement>(page, TEXT_FIELD).filter((field) => {
    const { form } = field;
    const isAlone = form?.querySelectorAll(TEXT_FIELD).length === 1;
    const ofForm = form && isAlone ? `${namesOf(form)} ${form.getAttribute("action")}` : "";
    const label = labelOf(field) ?? textOf(field.previousSibling);
    const called = `${namesOf(field)} ${label} ${field.placeholder} ${ofForm}`;
    return COUPON.test(called) && !/mail/i.test(called) && !isSecret(field);
  });
  return fields.find(isShown) ?? fields[0];
}

/** The button that makes an application draw its coupon field. */
export const couponOpener = (page: Document): HTMLElement | undefined =>
  all(page, "button:not(form *),[type=button],summary,[role=button],a[href^='#']").find(
    (control) =>
      says(control, COUPON) &&
      !means(control, REMOVE, REMOVE_NAME) &&
      !mayOrder(control) &&
      isShown(control),
  );

/** Asks for a sign that it applies the coupon: the field may be part of the form that orders. */
function applies(control: Element): boolean {
  if (mayOrder(control)) return false;
  if (means(control, APPLY) || means(control, COUPON)) return true;
  if (control.matches("a")) return false;
  const form = formOf(control);
  if (form && COUPON.test(`${namesOf(form)} ${form.getAttribute("action")}`)) return true;
  return !sendsOrderForm(control) && (says(control, TERSE_APPLY) || says(control, UPDATE));
}

/** The first such button after the field, in the smallest element that has one. */
export function couponButton(field: HTMLInputElement): HTMLElement | undefined {
  const isNext = (control: Element): boolean =>
    follows(control, field) && !means(control, /^(remove|cancel|close)/, REMOVE_NAME);
  return ancestorsOf(field)
    .slice(0, MOST_LEVELS_TO_COUPON_BUTTON)
    .flatMap((outer) => all(outer, PRESSABLE))
    .find((control) => isNext(control) && applies(control));
}

/** The cart's own before any in a header, and a link before a button. */
export function checkoutControl(page: Document): HTMLElement | undefined {
  const controls = all(page, PRESSABLE).filter(
    (control) => says(control, CHECKOUT) && !says(control, COMMITS) && isShown(control),
  );
  const links = controls.filter((control) => control.matches("a[href]"));
  const isOwn = (control: Element): boolean => !sideOf(control);
  return links.find(isOwn) ?? links[0] ?? controls.find(isOwn) ?? controls[0];
}

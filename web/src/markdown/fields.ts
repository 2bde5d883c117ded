// What is read of a page's fields: a quantity or a computed value, and never what the person typed.
import { fold } from "../call/matching.ts";
import { type Control, isCheckable, isSelect } from "../fields/controls.ts";
import { labelOf } from "../fields/labels.ts";
import { isSecret } from "../fields/secrets.ts";
import { all, namesOf } from "../shown/elements.ts";
import { QUANTITY } from "../shown/words.ts";
import { isUnseen, styleOf } from "./seen.ts";
import { oneLine } from "./text.ts";

export const EDITABLE = "[contenteditable]:not([contenteditable=false])";
export const FIELDS = `input,textarea,select,output,${EDITABLE},[role=textbox],[role=searchbox]`;
const TYPED_IN = "textarea,input:not([type=hidden],[type=range],[type=submit],[type=button])";
/** Too short to be a card's or a telephone's number that was typed in the wrong place. */
const COUNT = /^\d{1,4}([.,]\d{1,3})?$/;

/** An `<output>` may be a preview of what is being written. A small number gives nothing away. */
function repeatsTyping(output: Element): boolean {
  const text = fold(output.textContent);
  return all<Control>(output.ownerDocument, TYPED_IN).some((field) => {
    const typed = fold(field.value);
    const isPrivate = isSecret(field) || (typed.length > 1 && !COUNT.test(typed));
    return !isCheckable(field) && typed !== "" && isPrivate && text.includes(typed);
  });
}

function quantityIn(field: Control): string | undefined {
  const called = `${namesOf(field)} ${fold(labelOf(field) ?? "")}`;
  const isEntry = isSelect(field) || ["text", "number", "tel"].includes(field.type);
  if (!isEntry || isSecret(field) || !QUANTITY.test(called)) return undefined;
  const value = oneLine(isSelect(field) ? (field.selectedOptions[0]?.text ?? "") : field.value);
  return COUNT.test(value) ? value : undefined;
}

/** For an element that `FIELDS` matches. */
export function textOfField(field: Element): string | undefined {
  const style = styleOf(field);
  if (style && (isUnseen(style) || style.visibility !== "visible")) return undefined;
  if (field.matches("output")) return repeatsTyping(field) ? undefined : oneLine(field.textContent);
  return field.matches("input,select") ? quantityIn(field as Control) : undefined;
}

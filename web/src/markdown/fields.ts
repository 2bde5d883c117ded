// What is read of a page's fields: a quantity or a computed value, and never what the person typed.
import { fold } from "../call/matching.ts";
import { type Control, EDITABLE, isCheckable, isSelect } from "../fields/controls.ts";
import { labelOf } from "../fields/labels.ts";
import { isSecret } from "../fields/secrets.ts";
import { all, namesOf } from "../shown/elements.ts";
import { QUANTITY } from "../shown/words.ts";
import { isUnseen, styleOf } from "./seen.ts";
import { oneLine } from "./text.ts";

export const FIELDS = `input,textarea,select,output,${EDITABLE},[role=textbox],[role=searchbox]`;
const TYPED_IN = "textarea,input:not([type=hidden],[type=range],[type=submit],[type=button])";
/** A shorter one is a part of other words too. */
const SHORTEST_HIDDEN_TEXT = 4;
/** Too short to be a card's or a telephone's number that was typed in the wrong place. */
const COUNT = /^\d{1,4}([.,]\d{1,3})?$/;

/** What the person has typed. A small number gives nothing away, and may be a total by chance. */
function typedTexts(page: Document): string[] {
  const isPrivate = (field: Control): boolean =>
    isSecret(field) || (field.value.trim().length > 1 && !COUNT.test(field.value));
  return all<Control>(page, TYPED_IN)
    .filter((field) => !isCheckable(field) && field.value.trim() && isPrivate(field))
    .map((field) => field.value.trim());
}

/** An `<output>` may be a preview of what is being written. */
function repeatsTyping(output: Element): boolean {
  const text = fold(output.textContent);
  return typedTexts(output.ownerDocument).some((typed) => text.includes(fold(typed)));
}

/** Takes what the person has typed out of `copy`, as in "No results for …". */
export function hideTyping(copy: Element): void {
  const typed = typedTexts(document).filter((text) => text.length >= SHORTEST_HIDDEN_TEXT);
  const walker = copy.ownerDocument.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    for (const text of typed) node.data = node.data.replaceAll(text, "…");
  }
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

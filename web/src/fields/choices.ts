// The options of a select or the members of a group, under names that an agent can use.
import { type Field, isCheckable, isSelect } from "./controls.ts";
import { labelOf, tidy } from "./labels.ts";

export interface Choice {
  /** What the tool calls it. */
  name: string;
  label: string;
  element: HTMLOptionElement | HTMLInputElement;
}

/** List no more in a schema or a message: a list of countries would cost every agent its tokens. */
export const MOST_LISTED_CHOICES = 30;
const LONGEST_LABEL = 60;
/** A value that reads as a word, unlike the codes `7` and `PE`. */
const WORD = /^\D{3,60}$/;

/** Undefined for a field that takes a text, and for a lone checkbox. */
export function choicesOf(field: Field): Choice[] | undefined {
  const [first] = field;
  const isGroup = first.type === "radio" || (isCheckable(first) && field.length > 1);
  if (!isSelect(first) && !isGroup) return undefined;

  const members = [...(isSelect(first) ? first.options : field)] as Choice["element"][];
  const elements = members.filter((element) => element.value && !element.matches(":disabled"));
  const valuesAreWords = elements.every((element) => WORD.test(element.value));
  const labels = elements.map((element) => {
    const label = "label" in element ? element.label : labelOf(element);
    return tidy(label || element.value, LONGEST_LABEL);
  });
  return elements.map((element, index) => {
    const label = labels[index] as string;
    // Add the group to a label that two values share: both Maine and Oregon have a Portland.
    const isLabelShared = [labels.indexOf(label), labels.lastIndexOf(label)].some(
      (other) => elements[other]?.value !== element.value,
    );
    const distinctLabel = isLabelShared
      ? `${label} (${element.closest("optgroup")?.label ?? element.value})`
      : label;
    return { name: valuesAreWords ? element.value : distinctLabel, label, element };
  });
}

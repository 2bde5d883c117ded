// A product's options as its page offers them: in lists, radio buttons, or rows of buttons.
import { setSelected } from "../../call/edit.ts";
import { fold } from "../../call/matching.ts";
import type { Control } from "../../fields/controls.ts";
import { labelOf, referencedText, tidy } from "../../fields/labels.ts";
import {
  all,
  ancestorsOf,
  asWords,
  captionsOf,
  destinationOf,
  follows,
  isDisabled,
  isShown,
  namesOf,
  says,
  textOf,
} from "../../shown/elements.ts";
import { splitAmounts } from "../../shown/money.ts";
import { piecesOf } from "../../shown/pieces.ts";
import { adds, type BuyBox, formOf, isInForeignPart } from "./buy-box.ts";
import { isQuantityField, raises } from "./quantity.ts";
import {
  CHOOSE_FIRST,
  FOR_LATER,
  GALLERY,
  OPTION,
  OPTION_NAME,
  ORDERS,
  PLACEHOLDER,
  SOLD_OUT,
} from "./words.ts";

export interface Choice {
  /** Without any price or word on its stock. */
  name: string;
  label: string;
  value: string;
  isChosen: boolean;
  isDisabled: boolean;
  choose(): void;
}

export interface Option {
  /** In lower case. */
  name: string;
  element: Element;
  choices: Choice[];
  /** Takes back the page's own first choice, which may hide choices of the other options. */
  clear?(): void;
}

const LONGEST_NAME = 40;
const LONGEST_LABEL = 80;
const MOST_WORDS_OF_A_CHOICE = 3;
/** As "Size:", the chosen size and a link to a guide. */
const MOST_PIECES_OF_A_LABEL = 3;
const MOST_LEVELS_TO_LABEL = 4;
const BUTTON = "button,a,[role=radio],[role=option],[data-value]:not(input,option)";
const STATEFUL = "[role=radio],[aria-pressed],[aria-checked]";
const CHOSEN =
  "[aria-pressed=true],[aria-checked=true],[aria-selected=true],[aria-current],.selected,.active";
const NAME_NOISE =
  /\b(attribute|attr|pa|options?|select|choose|pick|product|an?|your|id|\d+)\b|[*]/g;
const LABEL_PART = /\s[-–—|]\s|[()[\]]/;
const LOOSE_ENDS = /^[\s:,–—|-]+|[\s:,+–—|(-]+$/g;
/** In a form with one of these, a list is a rating or a topic. */
const OF_ANOTHER_FORM = "textarea,[type=email],[type=password],[type=search]";

/** `Large` for "Large (+$2.00)" and "Large – sold out". */
function choiceName(label: string): string {
  const isNote = (part: string): boolean =>
    SOLD_OUT.test(fold(part)) || /\d+ left|in stock/.test(fold(part));
  const [first] = splitAmounts(label);
  const unpriced = first && !first.amount ? first.text : label;
  const note = unpriced.split(LABEL_PART).slice(1).find(isNote);
  const name = note ? unpriced.slice(0, unpriced.indexOf(note)) : unpriced;
  return name === label ? label : name.replace(LOOSE_ENDS, "");
}

function choiceOf(control: Element, label: string, isChosen: boolean, choose: () => void): Choice {
  const tidied = tidy(label, LONGEST_LABEL);
  const value = control.getAttribute("value") ?? control.getAttribute("data-value") ?? "";
  const name = choiceName(tidied);
  return { name, label: tidied, value, isChosen, isDisabled: isDisabled(control), choose };
}

/** `size` for "Size: M", "Choose your size" and `attribute_pa_size`. */
export function optionName(...labels: (string | null | undefined)[]): string {
  for (const label of labels) {
    const [head = ""] = (label ?? "").toLowerCase().split(":");
    const name = tidy(head.replace(NAME_NOISE, ""), LONGEST_NAME + 1);
    if (/\p{L}/u.test(name) && name.length <= LONGEST_NAME) return name;
  }
  return "";
}

/** The words that stand before a group of controls, in the smallest element that has any. */
function leadingWords(first: Element, box: BuyBox): string | undefined {
  for (const outer of ancestorsOf(first).slice(0, MOST_LEVELS_TO_LABEL)) {
    const named =
      outer.getAttribute("aria-label") || referencedText(outer as Control, "aria-labelledby");
    if (named.trim() && !outer.matches("label")) return named;
    const isChoicesLabel = (element: Element): boolean =>
      !!element.closest("label")?.control?.matches("[type=radio],[type=checkbox]");
    const words = piecesOf(outer).filter(
      ({ element, amount }) =>
        !amount && element !== box.headline && !isChoicesLabel(element) && follows(first, element),
    );
    // In an element of the option's own the label comes first, and in a larger one last.
    const isOwn = !outer.contains(box.headline) && !outer.contains(box.button ?? null);
    const label = isOwn && words.length <= MOST_PIECES_OF_A_LABEL ? words[0] : words.at(-1);
    if (label) return label.text;
    if (!isOwn) break;
  }
  return undefined;
}

function fromSelect(select: HTMLSelectElement, box: BuyBox): Option {
  const isPlaceholder = (option: HTMLOptionElement): boolean =>
    option.index === 0 && PLACEHOLDER.test(fold(option.label));
  const [placeholder] = [...select.options].filter(isPlaceholder);
  const choices = [...select.options]
    .filter((option) => option !== placeholder && !option.hidden)
    .map((option) =>
      choiceOf(option, option.label, option.selected, () => setSelected(select, [option])),
    );
  const own = asWords(select.name || select.id);
  const name = OPTION.test(own) && optionName(labelOf(select), own);
  return {
    name: name || optionName(labelOf(select), leadingWords(select, box), placeholder?.label, own),
    element: select,
    choices,
    clear: placeholder?.disabled === false ? () => setSelected(select, [placeholder]) : undefined,
  };
}

function fromRadios(radios: HTMLInputElement[], box: BuyBox): Option {
  const first = radios[0] as HTMLInputElement;
  const label = (radio: HTMLInputElement): string => {
    const shown = radio.labels?.[0] && piecesOf(radio.labels[0]).map((piece) => piece.text);
    return shown?.join(" ") || labelOf(radio) || textOf(radio.nextSibling) || radio.value;
  };
  return {
    name: optionName(leadingWords(first, box), asWords(first.name)),
    element: first,
    choices: radios.map((radio) =>
      choiceOf(radio, label(radio), radio.checked, () => radio.click()),
    ),
  };
}

const wordCount = (text: string): number => text.split(" ").length;

function looksLikeAChoice(button: Element): boolean {
  const leavesSite = button.matches("a[href^=http],a[href^=mailto]") && !destinationOf(button);
  return (
    !leavesSite && wordCount(choiceName(captionsOf(button)[0] ?? "")) <= MOST_WORDS_OF_A_CHOICE
  );
}

/** Nothing if the buttons show no sign of being an option's, as tabs and a gallery's do not. */
function fromButtons(buttons: HTMLElement[], group: Element, box: BuyBox): Option | undefined {
  const first = buttons[0] as HTMLElement;
  const label = leadingWords(first, box);
  const names = `${namesOf(group)} ${namesOf(first)}`;
  const ownName = OPTION_NAME.exec(names)?.[0];
  const labelName = optionName(label);
  const labelNamesOption = OPTION.test(fold(labelName)) && wordCount(labelName) <= 2;
  const areStateful = buttons.every((button) => button.matches(STATEFUL));
  const areAlike = buttons.length > 1 && buttons.every(looksLikeAChoice);
  const isOption = labelNamesOption
    ? areStateful || areAlike
    : buttons.length > 1 && (areStateful || (areAlike && !!ownName));
  const isGallery = GALLERY.test(`${names} ${labelName}`) || says(first, GALLERY);
  if (!isOption || (isGallery && !labelNamesOption)) return undefined;
  const choices = buttons.map((button) => {
    const caption = captionsOf(button)[0] ?? button.dataset.value ?? "";
    return choiceOf(button, caption, button.matches(CHOSEN), () => button.click());
  });
  const name = labelNamesOption ? labelName : optionName(ownName, label);
  return { name, element: first, choices: choices.filter((choice) => choice.name) };
}

/** A button that does any of this is never taken for a choice, since choices are made unasked. */
const doesMore = (button: Element): boolean =>
  adds(button) ||
  [ORDERS, FOR_LATER, CHOOSE_FIRST].some((words) => says(button, words)) ||
  says(button, /guide|chart|^clear$|^reset$/) ||
  button.matches("[role=tab],[aria-expanded]") ||
  (button.matches("[type=submit],button:not([type])") && formOf(button)?.method === "post");

function buttonGroups(buttons: HTMLElement[], box: BuyBox): Option[] {
  const groupOf = (button: Element): Element =>
    button.closest("li")?.parentElement ?? (button.parentElement as Element);
  const groups = Map.groupBy(buttons, groupOf);
  return [...groups]
    .filter(([, members]) => !members.some(raises))
    .flatMap(([group, members]) => fromButtons(members, group, box) ?? []);
}

/** In the page's order. */
export function optionsOf(box: BuyBox): Option[] {
  const ownForm = box.button && formOf(box.button);
  const isOwn = (control: Element): boolean => {
    const form = control.closest("form");
    const isInAnotherForm =
      form && form !== ownForm && (ownForm || form.querySelector(OF_ANOTHER_FORM));
    // Outside the form, options come before the button. What follows it sorts reviews or the like.
    const isBelow = !!box.button && follows(control, box.button) && !ownForm?.contains(control);
    return !isInAnotherForm && !isBelow && !isInForeignPart(box, control);
  };
  const own = <Found extends Element>(selector: string): Found[] =>
    all<Found>(box.area, selector).filter(isOwn);

  const selects = own<HTMLSelectElement>("select").filter((select) => !isQuantityField(select));
  const radios = own<HTMLInputElement>("[type=radio]").filter((radio) =>
    isShown(radio.parentElement as Element),
  );
  const buttons = own<HTMLElement>(BUTTON).filter(
    (button) => isShown(button) && !button.querySelector("button,a,input") && !doesMore(button),
  );
  const shown = [
    ...selects.filter(isShown).map((select) => fromSelect(select, box)),
    ...[...Map.groupBy(radios, (radio) => radio.name).values()].map((one) => fromRadios(one, box)),
    ...buttonGroups(buttons, box),
  ];
  // Use hidden lists only where nothing else is found: a widget of the shop's then stands for them.
  const found = shown.length > 0 ? shown : selects.map((select) => fromSelect(select, box));
  found.sort((a, b) => (follows(a.element, b.element) ? 1 : -1));
  const named = found
    .filter((option) => option.choices.length > 0)
    .map((option) => ({ ...option, name: option.name || "option" }));
  return named.map((option, index) => {
    const namesakes = named.slice(0, index).filter((other) => other.name === option.name).length;
    return namesakes > 0 ? { ...option, name: `${option.name} ${namesakes + 1}` } : option;
  });
}

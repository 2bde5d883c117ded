// Compares an argument with what a form offers or holds, allowing for differences in spelling.
import { type Choice, MOST_LISTED_CHOICES } from "../fields/choices.ts";
import { fail } from "./outcome.ts";

const ACCENTS = /\p{M}/gu;
const LETTERS = /\p{L}/gu;
const NOT_LETTERS_OR_DIGITS = /[^\p{L}\p{N}]/gu;
/** Spaces, currency signs and the like, which do not change a number. */
const NUMBER_DECORATIONS = /[\s\p{Sc}%+']/gu;
const POINTS_AND_COMMAS = /[.,]/g;
/** Such as `-12.5`, `.5`, `1,234.5` and the Indian `1,23,456`. */
const NUMBER_WITH_DECIMAL_POINT = /^-?(?=\.?\d)(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?$/;
const SIGN_OR_DECIMAL_MARK = /[.,−-]/;
/** A choice is suggested if its label has this many of the value's first characters. */
const SUGGESTION_PREFIX_LENGTH = 3;

/** In lower case and without accents. */
export const fold = (text: string): string =>
  text.normalize("NFD").replace(ACCENTS, "").toLowerCase().trim();

/** Without the spaces and punctuation that an input mask adds. */
const unmasked = (text: string): string => fold(text).replace(NOT_LETTERS_OR_DIGITS, "");

/** The numbers that a text can mean: with a decimal point, then with a decimal comma. */
function readings(text: string): number[] {
  const bare = text.replace(NUMBER_DECORATIONS, "").replace("−", "-");
  const swapped = bare.replace(POINTS_AND_COMMAS, (mark) => (mark === "." ? "," : "."));
  return [bare, swapped]
    .filter((spelling) => NUMBER_WITH_DECIMAL_POINT.test(spelling))
    .map((spelling) => Number(spelling.replaceAll(",", "")));
}

/**
 * Whether a field that was `given` a text still means it. Punctuation is ignored, since masks add
 * and drop it, but not a number's sign or decimal mark: 12.50 is not 1250.
 */
export function meansTheSame(held: string, given: string): boolean {
  const [givenNumber] = readings(given);
  const heldNumbers = readings(held.replace(LETTERS, ""));
  const hasSignOrMark =
    SIGN_OR_DECIMAL_MARK.test(given) || (heldNumbers.length > 0 && SIGN_OR_DECIMAL_MARK.test(held));
  if (givenNumber !== undefined && hasSignOrMark) return heldNumbers.includes(givenNumber);
  return unmasked(held) === unmasked(given);
}

/** The choices to name in a refusal. Of a long list, those that are like `value`. */
function suggestions(choices: Choice[], value: string): Choice[] {
  if (choices.length <= MOST_LISTED_CHOICES) return choices;
  const prefix = fold(value).slice(0, SUGGESTION_PREFIX_LENGTH);
  const alike = choices.filter((choice) => fold(choice.label).includes(prefix));
  return (alike.length > 0 ? alike : choices).slice(0, MOST_LISTED_CHOICES);
}

const spellings = (choice: Choice): string[] => [choice.name, choice.element.value, choice.label];

/** Takes a choice by its name, value or label, and failing that in any case and without accents. */
export function choose(name: string, choices: Choice[], value: string): Choice {
  const found =
    choices.find((choice) => choice.name === value) ??
    choices.find((choice) => spellings(choice).includes(value)) ??
    choices.find((choice) => spellings(choice).map(fold).includes(fold(value)));
  if (found) return found;
  const shown = suggestions(choices, value).map((choice) => choice.name);
  const more = shown.length < choices.length ? `, … (${choices.length} in all)` : "";
  return fail(
    "invalid_argument",
    `${name} must be one of ${shown.join(", ")}${more}, got ${JSON.stringify(value)}`,
  );
}

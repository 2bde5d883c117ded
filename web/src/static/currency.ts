// Which currency a list call compares money in, as in src/tools/list/currency.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Field } from "./data.ts";
import { oneOf, quoted } from "./text.ts";

/** The code of money whose currency the site does not state. */
export const UNSTATED = "";
const THREE_LETTERS = /^[a-z]{3}$/i;

const moneyFields = (fields: Field[]): Field[] => fields.filter((field) => field.type === "money");

/** The money fields that the call filters or sorts by. `currency` alone applies to the first. */
export function comparedFields(fields: Field[], input: Input, sorted: Field | undefined): Field[] {
  const isFiltered = (field: Field) => field.filters.some(([name]) => Object.hasOwn(input, name));
  const money = moneyFields(fields);
  const used = money.filter((field) => field === sorted || isFiltered(field));
  if (used.length === 0 && "currency" in input) return money.slice(0, 1);
  return used;
}

/** The `currency` argument, else the commonest. */
export function chosenCurrency(fields: Field[], input: Input): string {
  const codes = [...new Set(moneyFields(fields).flatMap((field) => field.values))];
  const asked = input.currency as string | undefined;
  if (asked === undefined) return codes[0] ?? UNSTATED;
  const known = codes.filter((code) => code !== UNSTATED);
  const code = asked.trim().toUpperCase();
  // Take any code unless the site has several: the agent may not have been shown a choice.
  const isAllowed = known.length < 2 || known.includes(code);
  if (THREE_LETTERS.test(asked.trim()) && isAllowed) return code;
  const expected = known.length > 0 ? oneOf(known) : 'a code such as "USD"';
  return fail("invalid_argument", `currency must be ${expected}, got ${quoted(asked)}`);
}

// A filter's value as the texts of which an item must have any one. It follows
// src/tools/list/alternatives.rs.
import { fail } from "../call/outcome.ts";
import type { Input } from "../types.ts";
import type { Field } from "./data.ts";
import { queryWords } from "./text.ts";

/** In all the arrays of a call together. */
const MOST_VALUES = 50;

/** The members of an array, or else the value alone. */
export const membersOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** The texts that the filter `name` gives, of which there is at least one and none is blank. */
export function textsOf(name: string, value: unknown): string[] {
  const texts = membersOf(value).map(String);
  const isBlank = (text: string): boolean => !text.trim();
  if (texts.every(isBlank)) {
    fail("invalid_argument", `${name} must not be empty; leave it out to match all`);
  }
  const position = texts.findIndex(isBlank);
  if (position >= 0) {
    fail("invalid_argument", `${name}.${position} must not be empty; take it out of the array`);
  }
  return texts;
}

export function refuseTooMany(fields: Field[], input: Input): void {
  let count = 0;
  let counted = "values";
  for (const field of fields) {
    for (const [name] of field.filters) {
      const values = input[name];
      if (!Array.isArray(values)) continue;
      if (field.type === "text") {
        for (const phrase of values) count += Math.max(queryWords(phrase).length, 1);
        counted = "words and values";
      } else {
        count += values.length;
      }
    }
  }
  for (const values of Object.values(input.options ?? {})) {
    if (Array.isArray(values)) count += values.length;
  }
  if (count > MOST_VALUES) {
    const wanted = `at most ${MOST_VALUES} ${counted} in all`;
    const advice = "spread them over several calls";
    fail("invalid_argument", `the arrays of a call must have ${wanted}, got ${count}; ${advice}`);
  }
}

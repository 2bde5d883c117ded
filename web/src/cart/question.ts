// The dialog as a shopper reads it.
import { ask } from "../call/consent.ts";
import { capitalised, phrase, type Row } from "../dialog/rows.ts";
import type { Phrase } from "../dialog/words.ts";
import type { Visit } from "./visit.ts";

export const optionRows = (options: [string, string][]): Row[] =>
  options.map(([name, value]) => [capitalised(name), value]);

/** Returns once the person has agreed. */
export async function askShopper(
  visit: Visit,
  title: Phrase,
  consent: Phrase,
  rows: Row[],
): Promise<void> {
  const lead = "An AI agent asks to change your cart. Nothing is ordered or paid.";
  const { tool, signal } = visit.call;
  await ask(tool, { title, lead, rows, consent }, signal);
  visit.commit();
}

/** `price` is for one unit, which needs saying only beside several. */
export const priceRow = (price: string, isOfSeveral: boolean): Row => [
  phrase("Price"),
  isOfSeveral ? [price, phrase("each")] : price,
];

// The dialog as a shopper reads it.
import { ask, paragraph } from "../call/dialog.ts";
import type { Visit } from "./visit.ts";

export type Row = [name: string, value: string];

const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export const optionRows = (options: [string, string][]): Row[] =>
  options.map(([name, value]) => [capitalised(name), value]);

/** Returns once the person has agreed. */
export async function askShopper(
  visit: Visit,
  title: string,
  consent: string,
  rows: Row[],
): Promise<void> {
  const lead = [paragraph("An AI agent asks to change your cart. Nothing is ordered or paid.")];
  const { tool, signal } = visit.call;
  await ask(tool, { title, lead, rows, consent, isPlain: true }, signal);
  visit.commit();
}

// What one unit will cost, where the page does not draw a price for the choices that were made.

import { type Amount, isSameSum, splitAmounts } from "../shown/money.ts";
import { variantPrices } from "./known-prices.ts";
import type { Offer } from "./offer.ts";
import type { Price } from "./page/price.ts";
import type { Visit } from "./visit.ts";

/** `like` with another figure, in the page's own way of writing money. */
export function reprice(like: string, value: number): { text: string; amount: Amount } | undefined {
  const sample = splitAmounts(like).find(({ amount }) => amount);
  if (!sample?.amount) return undefined;
  if (isSameSum(sample.amount.value, value)) return { text: sample.text, amount: sample.amount };
  const hasCents = /[.,]\d\d(?!\d)/.test(sample.text) || !Number.isInteger(value);
  const digits = value.toFixed(hasCents ? 2 : 0);
  const figure = /,\d\d(?!\d)/.test(sample.text) ? digits.replace(".", ",") : digits;
  return {
    text: sample.text.replace(/\d([\d.,'’ ]*\d)?/, figure),
    amount: { ...sample.amount, value },
  };
}

/** What one unit will cost. A page without scripts shows the same price whatever is chosen. */
export async function unitPrice(
  visit: Visit,
  offer: Offer,
): Promise<Omit<Price, "element"> | undefined> {
  const { price, chosen, isPriceOfChoice, url } = offer;
  if (isPriceOfChoice) return price;
  const labels = chosen.map(({ choice }) => choice.label);
  const inLabels = labels.flatMap((label) =>
    splitAmounts(label)
      .filter(({ amount }) => amount)
      .map((part) => ({ ...part, label })),
  );
  const [labelled] = inLabels;
  const isSurcharge = ({ label, text }: { label: string; text: string }): boolean =>
    /\+\s*$/.test(label.slice(0, label.indexOf(text)));
  if (price?.amount && inLabels.length > 0 && inLabels.every(isSurcharge)) {
    return reprice(
      price.text,
      inLabels.reduce((sum, { amount }) => sum + (amount?.value ?? 0), price.amount.value),
    );
  }
  if (labelled && inLabels.length === 1 && !isSurcharge(labelled)) return labelled;

  const { own, all } = await variantPrices(visit, url, chosen);
  const shown = splitAmounts(price?.text ?? "").find(({ amount }) => amount)?.amount;
  // Believe the data only if it has the price that is shown: this visitor may get other prices.
  const isSameList = shown && all.some((value) => isSameSum(value, shown.value));
  if (!price || own === undefined || !isSameList) return price;
  return price.amount && isSameSum(own, price.amount.value) ? price : reprice(price.text, own);
}

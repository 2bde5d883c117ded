// What the person is asked to add, and holding the shop to that afterwards.
import { fail } from "../call/outcome.ts";
import { phrase, type Row } from "../dialog/rows.ts";
import { type Amount, currencyOf, isSameSum } from "../shown/money.ts";
import type { Place } from "./application.ts";
import { boxOf, type Wanted } from "./choose.ts";
import { listedPrice } from "./known-prices.ts";
import { type Offer, prepareOffer, quantityOf } from "./offer.ts";
import { refuseQuantity } from "./page/quantity.ts";
import { askShopper, optionRows, priceRow } from "./question.ts";
import { unitPrice } from "./unit-price.ts";
import type { Visit } from "./visit.ts";

/** What the person has agreed to. */
export interface Agreed {
  offer: Offer;
  price?: Amount;
  notes: string[];
}

export async function agree(
  visit: Visit,
  url: URL,
  wanted: Wanted,
  quantity: number,
): Promise<Agreed> {
  const offer = await prepareOffer(visit, url, wanted, "frame");
  const field = quantityOf(boxOf(visit, offer.page))?.field;
  if (field) refuseQuantity(field, quantity);
  const [price, listed] = await Promise.all([
    unitPrice(visit, offer),
    listedPrice(visit, url, offer.title, offer.chosen),
  ]);
  const rows: Row[] = [
    [phrase("Product"), offer.title],
    ...optionRows(offer.chosen.map(({ option, choice }) => [option, choice.label])),
    ...offer.extras.map((extra): Row => [phrase("Also"), extra]),
    [phrase("Quantity"), String(quantity)],
    price ? priceRow(price.text, quantity > 1) : [phrase("Price"), phrase("Not shown by the shop")],
  ];
  const notes = [];
  const amount = price?.amount;
  if (amount && listed?.price !== undefined && !isSameSum(amount.value, listed.price)) {
    const currency = currencyOf(amount.sign, visit.shop.currencies);
    const otherCurrency = listed.currency === currency ? "" : (listed.currency ?? "");
    const was = `${listed.price} ${otherCurrency}`.trim();
    rows.push([phrase("Listed earlier at"), was]);
    notes.push(
      `the price has changed: it is ${price.text}, and was ${was} when the site was last indexed`,
    );
  }
  await Promise.all([
    askShopper(visit, "Add this to your cart?", "Add to cart", rows),
    visit.probe(offer.page),
  ]);
  return { offer, price: amount, notes };
}

/** Fails if the page that is about to be used offers something else than the person was shown. */
export function refuseChanged({ offer: shown }: Agreed, offer: Offer, place: Place): void {
  // The tab may have drawn its product long ago, so only a fresh page can show a new price.
  const priceOf = ({ price }: Offer): string =>
    place === "frame" && price ? ` at ${price.text}` : "";
  const [before, now] = [shown, offer].map((one) =>
    [one.title + priceOf(one), ...one.extras].join(" with "),
  );
  if (before === now) return;
  const change = `the offer changed from ${before} to ${now}`;
  fail("rejected", `while the person was asked, ${change}; nothing was added`);
}

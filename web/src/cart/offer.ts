// Brings a product's page to where one press adds the wanted variant, and says what that offers.
import { fold } from "../call/matching.ts";
import { until } from "../drive/timers.ts";
import { isDisabled } from "../shown/elements.ts";
import type { Place } from "./application.ts";
import { boxOf, type Chosen, choose, drawnBox, type Wanted } from "./choose.ts";
import type { ShopPage } from "./drive/frame.ts";
import { adds, type BuyBox, formOf, isInForeignPart } from "./page/buy-box.ts";
import { mainPrice, newPrice, type Price, pricesOf } from "./page/price.ts";
import { type Quantity, quantitiesIn } from "./page/quantity.ts";
import { refuseIncomplete, refuseUnlessItAdds, tickedExtras } from "./product-form.ts";
import { rememberProduct } from "./result.ts";
import { factsOf, findVariantPage, variantLinks } from "./variant-pages.ts";
import type { Visit } from "./visit.ts";

export interface Offer {
  /** The page that sells it, which may be a variant's own. */
  url: URL;
  page: ShopPage;
  title: string;
  chosen: Chosen[];
  /** What the shop has ticked, such as an insurance. */
  extras: string[];
  /** As the page shows it after the choices. */
  price?: Price;
  /** The page drew that price for these choices, so it is no other variant's. */
  isPriceOfChoice: boolean;
}

/** A page may enable its button from a timer, once its scripts have started. */
const ENABLING_MS = 600;

export async function prepareOffer(
  visit: Visit,
  url: URL,
  wanted: Wanted,
  place: Place,
): Promise<Offer> {
  const first = await visit.open(url, place);
  const firstBox = await drawnBox(visit, first);
  if (!firstBox.button && variantLinks(firstBox).length > 0) {
    const variant = await findVariantPage(visit, firstBox, wanted);
    first.close();
    const page = await visit.open(variant.url, place);
    const offer = await offerOn(visit, page, await drawnBox(visit, page), variant.url, {});
    return { ...offer, chosen: variant.chosen };
  }
  return offerOn(visit, first, firstBox, url, wanted);
}

async function offerOn(
  visit: Visit,
  first: ShopPage,
  firstBox: BuyBox,
  url: URL,
  wanted: Wanted,
): Promise<Offer> {
  if (!firstBox.button) refuseUnlessItAdds(visit, first, firstBox);
  rememberProduct(firstBox, url);
  const pricesBefore = pricesOf(firstBox);
  // On a variant's own page an option is no choice, but the agent may name it all the same.
  const facts = factsOf(first.document);
  const named: Chosen[] = [];
  const isFact = (name: string, value: string): boolean => {
    const fact = facts.get(name.toLowerCase());
    if (fact === undefined || fold(fact) !== fold(value)) return false;
    named.push({
      option: name.toLowerCase(),
      choice: { name: fact, label: fact, value, isDisabled: false },
    });
    return true;
  };
  const { page, chosen } = await choose(visit, first, wanted, isFact);

  const isReady = ({ button }: BuyBox): boolean => !!button && adds(button) && !isDisabled(button);
  await until(() => isReady(boxOf(visit, page)), ENABLING_MS);
  const box = boxOf(visit, page);
  refuseUnlessItAdds(visit, page, box);
  refuseIncomplete(box.button as HTMLElement);
  const prices = pricesOf(box);
  const drawn = newPrice(prices, pricesBefore);
  return {
    url,
    page,
    title: box.title,
    chosen: [...chosen, ...named],
    extras: tickedExtras(box.button as HTMLElement),
    price: drawn ?? mainPrice(prices),
    isPriceOfChoice: !!drawn || chosen.length === 0,
  };
}

/** The product's own, which is the nearest to its button. */
export function quantityOf(box: BuyBox): Quantity | undefined {
  const own = quantitiesIn(box.area).filter(({ element }) => !isInForeignPart(box, element));
  const form = box.button && formOf(box.button);
  return own.find(({ element }) => form?.contains(element)) ?? own[0];
}

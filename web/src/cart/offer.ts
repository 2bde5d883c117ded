// Brings a product's page to where one press adds the wanted variant, and says what that offers.
import { fold } from "../call/matching.ts";
import { fail } from "../call/outcome.ts";
import { pathOf, refuseExcluded } from "../call/paths.ts";
import { submissionOf } from "../call/submission.ts";
import { controlsOf } from "../fields/controls.ts";
import { labelOf } from "../fields/labels.ts";
import { isSecret } from "../fields/secrets.ts";
import { boxOf, type Chosen, choose, drawnBox, type Wanted } from "./choose.ts";
import type { ShopPage } from "./drive/frame.ts";
import { until } from "./drive/watch.ts";
import { variantPrices } from "./known-prices.ts";
import { adds, type BuyBox, formOf, isForeign, soldOutWords } from "./page/buy-box.ts";
import { isDisabled, within } from "./page/elements.ts";
import { type Amount, isSameSum, splitAmounts } from "./page/money.ts";
import { noticesOf } from "./page/notices.ts";
import { mainPrice, newPrice, type Price, pricesOf } from "./page/price.ts";
import { isQuantityField, type Quantity, quantitiesIn } from "./page/quantity.ts";
import { messagesOf, rememberProduct } from "./result.ts";
import { factsOf, findVariantPage, variantLinks } from "./variant-pages.ts";
import type { Place, Visit } from "./visit.ts";

export interface Offer {
  /** The page that sells it, which may be a variant's own. */
  url: URL;
  page: ShopPage;
  title: string;
  chosen: Chosen[];
  /** As the page shows it after the choices. */
  price?: Price;
  /** The page drew that price for these choices, so it is no other variant's. */
  isPriceOfChoice: boolean;
}

/** A page may enable its button from a timer, once its scripts have started. */
const ENABLING_MS = 600;

function refuseUnlessItAdds(visit: Visit, page: ShopPage, box: BuyBox): void {
  const { button } = box;
  const path = pathOf(page.view.location);
  if (!button || !adds(button) || isDisabled(button)) {
    const words = soldOutWords(box) ?? (button && messagesOf(noticesOf(page.document))[0]);
    if (words) fail("rejected", `the shop says “${words}”; nothing was added`);
    if (button)
      fail("rejected", "the shop's button is disabled for this choice; nothing was added");
    fail("not_found", `${path} has no button that adds to the cart; give a product's path`);
  }
  const form = formOf(button);
  if (form && quantitiesIn(form).length > 1) {
    fail("invalid_argument", `${path} sells several products at once; give the path of one`);
  }
  if (form && controlsOf(form).some((control) => isSecret(control) && control.value)) {
    fail(
      "unavailable",
      `the form at ${path} holds a password or a card, so only the person may send it`,
    );
  }
  const target = form ? submissionOf(form, undefined).url : linkTarget(button);
  if (!target?.protocol.startsWith("http")) return;
  if (target.origin !== location.origin) fail("rejected", `${path} is sold on another site`);
  refuseExcluded(visit.call.host.site, target);
}

/** Fails where the browser would not let a person send the form, as for an engraving's text. */
function refuseIncomplete(button: HTMLElement): void {
  const form = formOf(button);
  if (!form || form.hasAttribute("novalidate")) return;
  const invalid = controlsOf(form).find(
    (control) => control.matches(":invalid") && !isQuantityField(control),
  );
  if (!invalid) return;
  const name = (labelOf(invalid) ?? invalid.name).trim();
  fail(
    "rejected",
    `the person must fill in ${JSON.stringify(name)} on the product's page (${invalid.validationMessage}); nothing was added`,
  );
}

const linkTarget = (button: Element): URL | undefined =>
  button.matches("a[href]") ? new URL((button as HTMLAnchorElement).href) : undefined;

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
    return { ...(await offerOn(visit, page, variant.url, {})), chosen: variant.chosen };
  }
  return offerOn(visit, first, url, wanted);
}

async function offerOn(visit: Visit, first: ShopPage, url: URL, wanted: Wanted): Promise<Offer> {
  const firstBox = await drawnBox(visit, first);
  if (!firstBox.button) refuseUnlessItAdds(visit, first, firstBox);
  rememberProduct(visit, first, url);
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
    price: drawn ?? mainPrice(prices),
    isPriceOfChoice: !!drawn || chosen.length === 0,
  };
}

/** `like` with another figure, in the page's own way of writing money. */
function reprice(like: string, value: number): { text: string; amount: Amount } | undefined {
  const sample = splitAmounts(like).find(({ amount }) => amount);
  if (!sample?.amount) return undefined;
  const hasComma = /,\d\d(?!\d)/.test(sample.text);
  const figure = hasComma ? value.toFixed(2).replace(".", ",") : value.toFixed(2);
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

/** The product's own, which is the nearest to its button. */
export function quantityOf(box: BuyBox): Quantity | undefined {
  const own = quantitiesIn(box.area).filter(
    ({ element }) => !within(box.area, element).some(isForeign(box)),
  );
  const form = box.button && formOf(box.button);
  return own.find(({ element }) => form?.contains(element)) ?? own[0];
}

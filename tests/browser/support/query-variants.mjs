// Invented variants for the products of query-cases.mjs, and which of them a call may match.

const VALUES = { color: ["Green", "Blue", "Light Blue", "Red"], size: ["Small", "Large"] };
const AVAILABILITY = { true: "https://schema.org/InStock", false: "OutOfStock" };

/** Values to try for `options`. */
export const OPTIONS = [
  { color: "green" },
  { Colour: "BLUE" },
  { size: "small" },
  { color: "light-blue", size: "Large" },
  { color: "Red", size: "Small" },
  { color: "Mauve" },
  { color: ["green", "Red", "Mauve"] },
  { color: ["Blue", "Light Blue"], size: ["Large"] },
];
export const OPTION_WORDS = ["green", "blue", "light", "large"];

export function offerOf({ price, currency, in_stock, list_price }) {
  return {
    price,
    priceCurrency: currency,
    availability: AVAILABILITY[in_stock],
    priceSpecification: list_price && { price: list_price, priceType: "StrikethroughPrice" },
  };
}

/** In stock before unknown before sold out, and then the cheapest. */
function byPreference(a, b) {
  const stock = ({ in_stock }) => [true, undefined, false].indexOf(in_stock);
  const price = (variant) => variant.price ?? Number.MAX_VALUE;
  return stock(a) - stock(b) || price(a) - price(b);
}

/** The product as a group of variants, of which some lack a price or a stock. */
export function withVariants(product, { pick, maybe, some }, prices, currency) {
  const sizes = maybe(0.5, () => VALUES.size) ?? [undefined];
  const variants = some(VALUES.color, 4).flatMap((color) =>
    sizes.map((size) => {
      const price = maybe(0.85, () => pick(prices));
      return {
        variant: size ? { color, size } : { color },
        price,
        currency: price && currency,
        list_price: price && maybe(0.3, () => price + 5),
        in_stock: maybe(0.85, () => pick([true, false])),
      };
    }),
  );
  const hasVariant = variants.map((one) => ({
    "@type": "Product",
    ...one.variant,
    offers: offerOf(one),
  }));
  const markup = { ...product.markup, "@type": "ProductGroup", offers: undefined, hasVariant };
  variants.sort(byPreference);
  const [leader] = variants;
  const priced = variants.filter((one) => one.price);
  const cheapest = (among) => among.toSorted((a, b) => a.price - b.price)[0];
  const lowest = cheapest(priced.filter((one) => one.in_stock !== false)) ?? cheapest(priced);
  return {
    ...product,
    ...leader,
    variant: undefined,
    price: leader.price ?? lowest?.price,
    currency: lowest?.currency,
    isMixed: !leader.price && priced.length > 0,
    variants,
    markup,
  };
}

const wordsIn = ({ variant = {} }) => Object.values(variant).join(" ").toLowerCase().split(" ");
/** Where there is a Blue, "blue" picks the Light Blue only after "light". */
function isPicked(offer, word, words, variants) {
  const isPartOfOther =
    word === "blue" &&
    offer.variant.color === "Light Blue" &&
    variants.some((one) => one.variant.color === "Blue");
  return isPartOfOther ? words.join(" ").includes("light blue") : wordsIn(offer).includes(word);
}
const withSale = (offer) => ({ ...offer, on_sale: offer.price && offer.list_price !== undefined });

/**
 * The item as a whole and then as each variant, less those that the call's words rule out. `asked`
 * are the fields that the call compares.
 */
export function offersFor(item, call, asked) {
  const { variants = [] } = item;
  const words = call.query?.split(" ") ?? [];
  const picks = words.filter((word) => variants.some((one) => wordsIn(one).includes(word)));
  if (!words.every((word) => picks.includes(word) || item.words.includes(word))) return [];

  const whole = withSale(item);
  const each = variants.map((one) => withSale({ ...item, ...one }));
  if (picks.length > 0)
    return each.filter((one) => picks.every((word) => isPicked(one, word, words, variants)));
  if (call.options) return item.isMixed ? each : [whole, ...each];
  const terms = asked.filter((field) => ["price", "in_stock", "on_sale"].includes(field));
  if (item.isMixed && terms.length > 0) return each;
  const isTold = (field) => each.some((one) => one[field] !== undefined);
  return terms.every(isTold) ? [whole, ...each] : [whole];
}

/** For each of the asked `options`: true, false, or the reason why the offer cannot be judged. */
export function optionVerdicts(offer, options) {
  const plain = (text) => text?.toLowerCase().replace("-", " ").replace("colour", "color");
  return Object.entries(options).map(([name, value]) => {
    if (!offer.variants?.[0].variant[plain(name)]) return "no_options";
    return [value]
      .flat()
      .map(plain)
      .includes(plain(offer.variant?.[plain(name)]));
  });
}

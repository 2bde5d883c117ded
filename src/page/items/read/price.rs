//! Which of an item's offers and prices is the one that anyone pays now.

use super::money::Amounts;
use super::price_terms::{self as terms, AMOUNT_KEYS, figure};
use super::{Reading, Unclear, number, of_selected_variant, text, values_at};
use crate::page::items::graph::{Found, Term, Thing};
use crate::page::items::{Money, PageInfo};

/// Where an item, or one of its offers, may have prices.
const PRICE_PATHS: [&str; 4] = [
    "offers.price",
    "offers.priceSpecification",
    "offers.lowPrice",
    "priceSpecification",
];

struct Offer {
    price: Money,
    is_rent: bool,
    has_conditions: bool,
    is_sold_out: bool,
}

impl Offer {
    /// Being a sale counts most, then having no conditions, being in stock and the lower price.
    fn is_better_than(&self, other: &Self) -> bool {
        let rank = |offer: &Self| {
            let drawbacks = (offer.is_rent, offer.has_conditions, offer.is_sold_out);
            (drawbacks, offer.price.min)
        };
        rank(self) < rank(other)
    }
}

/// Of several offers, the lowest that can be bought without conditions, in the first's currency.
pub(super) fn read(item: Thing<'_>, path: &str, page: &PageInfo<'_>) -> Reading<Money> {
    let found = values_at(item, path);
    let mut best: Option<Offer> = None;
    for found in of_selected_variant(&found, page) {
        let Some(offer) = offer(found, item, page.language)? else {
            continue;
        };
        let is_best = best.as_ref().is_none_or(|best| {
            offer.price.currency == best.price.currency && offer.is_better_than(best)
        });
        if is_best {
            best = Some(offer);
        }
    }
    // Give no rent where the item is also sold: one of the field's later paths has that price.
    best.take_if(|best| best.is_rent && PRICE_PATHS.contains(&path) && is_sold(item, page));
    Ok(best.map(|offer| offer.price))
}

fn is_sold(item: Thing<'_>, page: &PageInfo<'_>) -> bool {
    let mut prices = PRICE_PATHS.iter().flat_map(|path| item.find(path));
    prices.any(|found| match offer(&found, item, page.language) {
        Ok(offer) => offer.is_some_and(|offer| !offer.is_rent),
        Err(Unclear(_)) => true,
    })
}

/// The price of an item that the value at `path` calls free. It has none if an offer has an amount,
/// even one that could not be read.
pub(super) fn of_free(item: Thing<'_>, path: &str) -> Option<Money> {
    if !super::yes_or_no(item.find(path).first()?.term)? {
        return None;
    }
    let mut prices = PRICE_PATHS.iter().flat_map(|path| item.find(path));
    if prices.any(|found| !matches!(amount(&found, None), Ok(None))) {
        return None;
    }
    Some(Money {
        min: Some(0.0),
        max: None,
        currency: None,
        period: None,
    })
}

fn offer(found: &Found<'_>, item: Thing<'_>, language: Option<&str>) -> Reading<Offer> {
    // Conditions may stand on anything between the amount and the item, which comes last.
    let outwards: Vec<Thing<'_>> = found.outwards().collect();
    let layers = &outwards[..outwards.len().saturating_sub(1)];
    let is_not_asked = |(layer, holder): (&Thing<'_>, &Thing<'_>)| {
        terms::is_never_the_price(*layer) || terms::is_replaced_list_price(*layer, *holder)
    };
    if layers.iter().zip(outwards.iter().skip(1)).any(is_not_asked) || repeats_a_nested_offer(found)
    {
        return Ok(None);
    }
    let Some(price) = amount(found, language)? else {
        return Ok(None);
    };
    // Take a product's 0 for no price, as shops print it. An event can really be free.
    if price.min == Some(0.0) && item.is_a("product") {
        return Ok(None);
    }
    // An offer that is less prominent than the item may be that of a recommendation.
    let is_aside = layers
        .iter()
        .any(|layer| layer.placement() > item.placement());
    Ok(Some(Offer {
        price,
        is_rent: terms::is_rent(layers),
        has_conditions: is_aside || layers.iter().copied().any(terms::has_conditions),
        is_sold_out: found.nearest(&["availability"]).and_then(text::boolean) == Some(false),
    }))
}

/// Of a range, its low end.
fn amount(found: &Found<'_>, language: Option<&str>) -> Reading<Money> {
    let term = match found.term {
        Term::Thing(thing) => AMOUNT_KEYS.iter().find_map(|key| thing.first(key)),
        term => Some(term),
    };
    let mut amounts = Amounts::new(found, language);
    let low = amounts.read(term)?.first().copied();
    // Doubt an offer's `12.396` that the language makes thousands of: markup should have a decimal
    // point in any language, and shops print unrounded prices there.
    let written = amounts.written.trim();
    let has_two_readings = written.parse().is_ok_and(|plain: f64| Some(plain) != low);
    if has_two_readings && amounts.has_cents() && found.inner_holder().is_some() {
        return Err(Unclear(written.into()));
    }
    Ok(low.map(|low| amounts.money(Some(low), None, None)))
}

/// Whether this is an aggregate's lowest price that an offer within it has too. That offer is read
/// in its place, since it also says whether it is in stock.
fn repeats_a_nested_offer(found: &Found<'_>) -> bool {
    let (Some(&aggregate), Some(low)) = (found.trail.last(), number::of_term(found.term)) else {
        return false;
    };
    figure(aggregate, "lowprice") == Some(low)
        && aggregate.first("price").is_none()
        && aggregate
            .find("offers.price")
            .iter()
            .any(|nested| number::of_term(nested.term) == Some(low))
}

/// What the offer says that its price was before a reduction.
pub(in crate::page::items) fn former(offer: Thing<'_>, page: &PageInfo<'_>) -> Option<f64> {
    let is_former = |found: &&Found<'_>| {
        let price = found.term.thing();
        price.is_some_and(terms::is_former)
    };
    let prices = offer.find("priceSpecification");
    amount(prices.iter().find(is_former)?, page.language)
        .ok()??
        .min
}

/// Whether the item's `price` is only called its list price, which may be one that is not asked.
pub(in crate::page::items) fn is_list_price(item: Thing<'_>, price: f64) -> bool {
    let mut stating = [item.find("offers"), item.find("offers.priceSpecification")]
        .into_iter()
        .flatten()
        .filter_map(|found| found.term.thing())
        .filter(|thing| figure(*thing, "price") == Some(price))
        .peekable();
    stating.peek().is_some() && stating.all(terms::is_list_price)
}

//! Which of an item's offers and prices is the one that anyone pays now.

use jiff::Timestamp;

use super::money::Amounts;
use super::{Reading, Unclear, number, of_selected_variant, text, time, values_at};
use crate::page::items::graph::{Found, Term, Thing, local_name};
use crate::page::items::{Moment, Money, PageInfo};

/// Where a thing keeps its amount, the best first.
const AMOUNT_KEYS: [&str; 5] = ["price", "lowprice", "minprice", "value", "minvalue"];
/// Values of `priceType` for the price before a reduction.
const FORMER_PRICES: [&str; 2] = ["listprice", "strikethroughprice"];
/// Values of `priceType` for what the maker advises.
const ADVISED_PRICES: [&str; 2] = ["msrp", "srp"];
/// Values of `priceComponentType` that are only a part of what is paid.
const PARTIAL_PRICES: [&str; 5] = [
    "installment",
    "downpayment",
    "activationfee",
    "cleaningfee",
    "distancefee",
];
/// UN/CEFACT's codes for one piece.
const PIECES: [&str; 4] = ["C62", "H87", "EA", "PCE"];

struct Offer {
    price: Money,
    has_conditions: bool,
    is_sold_out: bool,
}

impl Offer {
    /// No conditions count most, then being in stock, then the lower price.
    fn is_better_than(&self, other: &Self) -> bool {
        let rank = |offer: &Self| (offer.has_conditions, offer.is_sold_out, offer.price.min);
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
    Ok(best.map(|offer| offer.price))
}

fn offer(found: &Found<'_>, item: Thing<'_>, language: Option<&str>) -> Reading<Offer> {
    // Conditions may stand on anything between the amount and the item, which comes last.
    let mut layers: Vec<Thing<'_>> = found.outwards().collect();
    layers.pop();
    if layers.iter().copied().any(is_never_the_price) || repeats_a_nested_offer(found) {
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
        has_conditions: is_aside || layers.iter().copied().any(has_conditions),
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

fn figure(thing: Thing<'_>, key: &str) -> Option<f64> {
    number::of_term(thing.first(key)?)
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
        price.is_some_and(|price| is_of_kind(price, "pricetype", &FORMER_PRICES))
    };
    let prices = offer.find("priceSpecification");
    amount(prices.iter().find(is_former)?, page.language)
        .ok()??
        .min
}

fn is_of_kind(price: Thing<'_>, key: &str, kinds: &[&str]) -> bool {
    let kind = price.text(key);
    kind.is_some_and(|kind| kinds.contains(&local_name(kind).as_str()))
}

fn is_never_the_price(price: Thing<'_>) -> bool {
    is_of_kind(price, "pricetype", &FORMER_PRICES)
        || is_of_kind(price, "pricetype", &ADVISED_PRICES)
        || is_of_kind(price, "pricecomponenttype", &PARTIAL_PRICES)
        || price.first("validformembertier").is_some()
        || price.is_a("deliverychargespecification")
}

/// A price with conditions counts only where there is no other.
fn has_conditions(price: Thing<'_>) -> bool {
    is_by_measure(price) || is_in_bulk(price) || is_before_tax(price) || is_for_another_time(price)
}

fn is_by_measure(price: Thing<'_>) -> bool {
    let Some(per) = price.first("referencequantity").and_then(Term::thing) else {
        return false;
    };
    figure(per, "value").is_some_and(|count| count != 1.0)
        || per
            .text("unitcode")
            .is_some_and(|unit| !PIECES.contains(&unit))
}

fn is_in_bulk(price: Thing<'_>) -> bool {
    let Some(bought) = price.first("eligiblequantity").and_then(Term::thing) else {
        return false;
    };
    figure(bought, "minvalue").is_some_and(|least| least > 1.0)
}

fn is_before_tax(price: Thing<'_>) -> bool {
    price.text("valueaddedtaxincluded").and_then(text::boolean) == Some(false)
}

fn is_for_another_time(price: Thing<'_>) -> bool {
    let now = Timestamp::now().as_second();
    let has_ended = ["validthrough", "pricevaliduntil"]
        .iter()
        .filter_map(|key| time::last_second(&moment(price, key)?))
        .any(|end| end < now);
    let start = moment(price, "validfrom").and_then(|start| time::first_second(&start));
    has_ended || start.is_some_and(|start| start > now)
}

fn moment(thing: Thing<'_>, key: &str) -> Option<Moment> {
    let text = thing.text(key).filter(|text| !time::is_placeholder(text))?;
    time::moment(text)
}

//! What an offer or a price specification says about its amount: who pays it, when and for what.

use jiff::Timestamp;

use super::{number, period, text, time};
use crate::page::items::Moment;
use crate::page::items::graph::{Term, Thing};

/// Where a thing keeps its amount, the best first.
pub(super) const AMOUNT_KEYS: [&str; 5] = ["price", "lowprice", "minprice", "value", "minvalue"];
/// Values of `priceType` for the usual price, which a lower one may replace.
const LIST_PRICES: [&str; 2] = ["listprice", "regularprice"];
const STRUCK_PRICE: &str = "strikethroughprice";
/// Values of `priceType` for what the maker advises, and what the dealer has paid.
const TRADE_PRICES: [&str; 3] = ["msrp", "srp", "invoiceprice"];
/// Values of `priceComponentType` that are only a part of what is paid.
const PARTIAL_PRICES: [&str; 5] = [
    "installment",
    "downpayment",
    "activationfee",
    "cleaningfee",
    "distancefee",
];
/// Values of `businessFunction` under which the customer does not buy the item.
const OTHER_BUSINESS: [&str; 5] = ["leaseout", "repair", "maintain", "dispose", "buy"];
/// UN/CEFACT's codes for one piece.
const PIECES: [&str; 4] = ["C62", "H87", "EA", "PCE"];
/// Each price is compared with those beside it, which would be quadratic without a limit.
const MAX_VALUES_COMPARED: usize = 100;

pub(super) fn figure(thing: Thing<'_>, key: &str) -> Option<f64> {
    number::of_term(thing.first(key)?)
}

pub(super) fn is_list_price(price: Thing<'_>) -> bool {
    price.states("pricetype", &LIST_PRICES)
}

/// Whether a lower price beside this one is a reduction.
pub(super) fn is_former(price: Thing<'_>) -> bool {
    is_list_price(price) || price.states("pricetype", &[STRUCK_PRICE])
}

pub(super) fn is_never_the_price(price: Thing<'_>) -> bool {
    price.states("pricetype", &[STRUCK_PRICE])
        || price.states("pricetype", &TRADE_PRICES)
        || price.states("pricecomponenttype", &PARTIAL_PRICES)
        || price.first("validformembertier").is_some()
        || price.is_a("deliverychargespecification")
}

/// Whether this is a list price, and its `holder` has another price for buying one piece.
pub(super) fn is_replaced_list_price(price: Thing<'_>, holder: Thing<'_>) -> bool {
    let has_amount = |thing: Thing<'_>| AMOUNT_KEYS.iter().any(|key| thing.first(key).is_some());
    let replaces_it = |other: Thing<'_>| {
        let is_for_one_piece = !is_by_measure(other) && !is_in_bulk(other);
        !is_list_price(other) && is_sale(other) && is_for_one_piece && has_amount(other)
    };
    let others = |key| holder.things(key).into_iter();
    is_list_price(price)
        && (holder.size() > MAX_VALUES_COMPARED
            || (has_amount(holder) && is_sale(holder))
            || others("pricespecification").any(replaces_it)
            || others("offers").any(replaces_it))
}

/// Whether anyone gets the item for good at this offer's price.
pub(in crate::page::items) fn is_sale(offer: Thing<'_>) -> bool {
    !is_never_the_price(offer) && !is_rent(&[offer])
}

/// Whether an amount is paid for a time or a service, and not for the item. `layers` are the things
/// around the amount, from the inside out.
pub(super) fn is_rent(layers: &[Thing<'_>]) -> bool {
    layers.iter().copied().any(says_rent) || layers.first().is_some_and(is_specified_as_rent)
}

fn says_rent(price: Thing<'_>) -> bool {
    let unit = price.text("unitcode").or_else(|| price.text("unittext"));
    let is_of_time = |unit: &str| !PIECES.contains(&unit) && period::of_unit(unit).is_some();
    price.is_a("offerforlease")
        || price.states("businessfunction", &OTHER_BUSINESS)
        || price.states("pricecomponenttype", &["subscription"])
        || price.first("billingduration").is_some()
        || unit.is_some_and(is_of_time)
}

/// An offer may have the amount itself, and leave the terms to a specification that repeats it.
fn is_specified_as_rent(offer: &Thing<'_>) -> bool {
    if offer.size() > MAX_VALUES_COMPARED {
        return false;
    }
    let mut specifications = offer.things("pricespecification");
    if let Some(own) = figure(*offer, "price") {
        specifications.retain(|one| figure(*one, "price") == Some(own));
    }
    !specifications.is_empty() && specifications.into_iter().all(says_rent)
}

/// A price with conditions counts only where there is no other.
pub(super) fn has_conditions(price: Thing<'_>) -> bool {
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

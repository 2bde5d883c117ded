//! Which of an item's offers and prices is the one that anyone pays now.

use jiff::Timestamp;
use url::Url;

use super::money::{Amounts, Unclear};
use super::number::{self, LoneSeparator};
use super::{FieldReader, text, time};
use crate::page::items::graph::{Found, Term, Thing, local_name};
use crate::page::items::{Money, PageInfo};

/// UN/CEFACT's codes for one piece.
const PIECES: [&str; 4] = ["C62", "H87", "EA", "PCE"];

impl FieldReader<'_> {
    /// The values of the variant that the page's query selects, or else all.
    pub(super) fn selected<'f, 'g>(&self, found: &'f [Found<'g>]) -> Vec<&'f Found<'g>> {
        let is_selected = |found: &&Found<'_>| {
            let address = self
                .page
                .url
                .query()
                .and_then(|_| self.address(Term::Text(found.nearest(&["url"])?)));
            address.is_some_and(|address| self.page.selects(&address))
        };
        let selected: Vec<_> = found.iter().filter(is_selected).collect();
        if selected.is_empty() {
            found.iter().collect()
        } else {
            selected
        }
    }

    /// Of several offers, the lowest that can be bought without conditions, in the currency of the first.
    pub(super) fn price(
        &self,
        found: &[Found<'_>],
        item: Thing<'_>,
    ) -> Result<Option<Money>, Unclear> {
        // An event can be free, but a shop prints 0 where it has no price.
        let is_real = |price: &Money| price.min != Some(0.0) || !item.is_a("product");
        let mut offers = Vec::new();
        for found in self.selected(found) {
            let holders: Vec<Thing<'_>> = found
                .term
                .thing()
                .into_iter()
                .chain(found.trail.iter().rev().copied())
                .collect();
            let offer = &holders[..holders.len().saturating_sub(1)];
            if offer.iter().any(|thing| is_never_the_price(*thing)) || repeats_a_nested_offer(found)
            {
                continue;
            }
            let has_conditions = offer
                .iter()
                .any(|thing| has_conditions(*thing) || thing.placement() > item.placement());
            let is_sold_out =
                found.nearest(&["availability"]).and_then(text::boolean) == Some(false);
            let price = amount(found, self.page.language)?.filter(is_real);
            offers.extend(price.map(|price| ((has_conditions, is_sold_out), price)));
        }
        let currency = offers.first().and_then(|(_, price)| price.currency.clone());
        offers.retain(|(_, price)| price.currency == currency);
        let lowest = offers.into_iter().reduce(|a, b| {
            if (b.0, b.1.min) < (a.0, a.1.min) {
                b
            } else {
                a
            }
        });
        Ok(lowest.map(|(_, price)| price))
    }
}

impl PageInfo<'_> {
    /// Whether `address` is that of the variant that the page's own query picks.
    pub(in crate::page::items) fn selects(&self, address: &Url) -> bool {
        let is_this_page = [Some(self.url), self.canonical]
            .iter()
            .flatten()
            .any(|page| page.path() == address.path());
        let is_asked_for = |pair| self.url.query_pairs().any(|own| own == pair);
        is_this_page && address.query().is_some() && address.query_pairs().all(is_asked_for)
    }
}

/// Of a range, its low end.
fn amount(found: &Found<'_>, language: Option<&str>) -> Result<Option<Money>, Unclear> {
    let term = match found.term {
        Term::Thing(thing) => ["price", "lowprice", "minprice", "value", "minvalue"]
            .iter()
            .find_map(|key| thing.first(key)),
        term => Some(term),
    };
    let mut amounts = Amounts::new(found, language);
    let low = amounts.read(term)?.first().copied();
    // Markup should have a decimal point in any language, and shops print unrounded prices there.
    let written = amounts.written.trim();
    let is_in_an_offer = found.trail.len() > 1;
    if is_in_an_offer
        && amounts.has_cents()
        && written.parse().is_ok_and(|plain: f64| Some(plain) != low)
    {
        return Err(Unclear(written.into()));
    }
    Ok(low.map(|low| amounts.money(Some(low), None, None)))
}

fn figure(term: Option<Term<'_>>) -> Option<f64> {
    number::single(&term?.label()?, LoneSeparator::Decimal)
}

/// The offers within an aggregate also say whether its lowest price is in stock.
fn repeats_a_nested_offer(found: &Found<'_>) -> bool {
    let (Some(aggregate), Some(low)) = (found.trail.last(), figure(Some(found.term))) else {
        return false;
    };
    figure(aggregate.first("lowprice")) == Some(low)
        && aggregate.first("price").is_none()
        && aggregate
            .find("offers.price")
            .iter()
            .any(|nested| figure(Some(nested.term)) == Some(low))
}

fn is_never_the_price(price: Thing<'_>) -> bool {
    let is = |key: &str, kinds: &[&str]| {
        price
            .text(key)
            .is_some_and(|kind| kinds.contains(&local_name(kind).as_str()))
    };
    is(
        "pricetype",
        &["listprice", "strikethroughprice", "msrp", "srp"],
    ) || is(
        "pricecomponenttype",
        &[
            "installment",
            "downpayment",
            "activationfee",
            "cleaningfee",
            "distancefee",
        ],
    ) || price.first("validformembertier").is_some()
        || price.is_a("deliverychargespecification")
}

/// A price by weight, in bulk, before tax or for another time counts only where there is no other.
fn has_conditions(price: Thing<'_>) -> bool {
    let quantity = |key: &str| price.first(key).and_then(Term::thing);
    let is_by_measure = quantity("referencequantity").is_some_and(|per| {
        figure(per.first("value")).is_some_and(|count| count != 1.0)
            || per
                .text("unitcode")
                .is_some_and(|unit| !PIECES.contains(&unit))
    });
    let is_in_bulk = quantity("eligiblequantity")
        .and_then(|bought| figure(bought.first("minvalue")))
        > Some(1.0);
    let is_net = price.text("valueaddedtaxincluded").and_then(text::boolean) == Some(false);
    let moment = |key: &str| {
        price
            .text(key)
            .filter(|text| !time::is_placeholder(text))
            .and_then(time::moment)
    };
    let now = Timestamp::now().as_second();
    let has_ended = ["validthrough", "pricevaliduntil"]
        .iter()
        .filter_map(|key| time::last_second(&moment(key)?))
        .any(|end| end < now);
    let is_to_come = moment("validfrom").and_then(|start| time::first_second(&start)) > Some(now);
    is_by_measure || is_in_bulk || is_net || has_ended || is_to_come
}

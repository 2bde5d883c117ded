//! Making a product and its variants agree.

use super::Draft;
use crate::config::{Collection, products};
use crate::page::items::{Assortment, Item, Value, Variant};

const CENTS: f64 = 100.0;
/// How many of a source's units may make one of the currency.
pub(super) const UNITS_OF_MARKUP: &[f64] = &[1.0];
pub(super) const UNITS_OF_DATA: &[f64] = &[1.0, CENTS];

pub(super) fn in_cents(amount: f64) -> f64 {
    (amount * CENTS).round()
}

pub(super) fn to_whole_cents(amount: f64) -> f64 {
    in_cents(amount) / CENTS
}

/// Keeps the drafts' prices only if one of them is the product's, in just one of the `units`. Other
/// prices may be before tax, in another currency or mere surcharges.
pub(super) fn check_prices(drafts: &mut [Draft], product: &Item, units: &[f64]) {
    let has_the_products_price = |unit: &f64| {
        let mut prices = drafts.iter().filter_map(|draft| draft.variant.price);
        prices.any(|price| Some(in_cents(price / unit)) == product.price().map(in_cents))
    };
    let units: Vec<f64> = units
        .iter()
        .copied()
        .filter(has_the_products_price)
        .collect();
    for Draft { variant, .. } in drafts {
        let [unit] = units[..] else {
            variant.price = None;
            variant.list_price = None;
            continue;
        };
        variant.price = variant.price.map(|price| price / unit);
        let former = variant.list_price.map(|price| price / unit);
        variant.list_price = former.filter(|&former| variant.price.is_some_and(|now| now < former));
    }
}

/// Gives the product these options and variants. Its own price and stock become those of the
/// cheapest variant in stock, so that they hold together. If any are `selected`, it is one of them.
pub(super) fn adopt(
    item: &mut Item,
    assortment: Assortment,
    selected: &[usize],
    collection: &Collection,
) {
    let Assortment {
        options, variants, ..
    } = assortment;
    let may_set =
        |name: &str| products::varies(collection, name) && !products::is_owners(collection, name);
    let preference = |one: &&Variant, other: &&Variant| one.by_preference(other);
    let selected = selected
        .iter()
        .filter_map(|&position| variants.get(position));
    let preferred = variants.iter().min_by(preference);
    if let Some(leader) = selected.min_by(preference).or(preferred) {
        if may_set(products::IN_STOCK) {
            set_stock(item, leader, &variants);
        }
        if let Some(price) = leader.price
            && may_set(products::PRICE)
            && !is_price_of_unpriced(item, &variants)
        {
            set_price(item, price, leader, &variants);
        }
    }
    let prices = variants.iter().filter_map(|variant| variant.price);
    let dearest = prices.chain(item.assortment.price_max).reduce(f64::max);
    let own = item.price();
    item.assortment.price_max = dearest.filter(|&dearest| own.is_some_and(|own| own < dearest));
    item.assortment.options = options;
    item.assortment.variants = variants;
}

/// Whether the product's price is lower than every known one, and so that of a variant without one.
fn is_price_of_unpriced(item: &Item, variants: &[Variant]) -> bool {
    let may_be_bought = |variant: &Variant| variant.in_stock != Some(false);
    let mut prices = variants.iter().filter_map(|variant| variant.price);
    item.price()
        .is_some_and(|own| prices.all(|price| own < price))
        && variants
            .iter()
            .any(|variant| variant.price.is_none() && may_be_bought(variant))
}

fn set_stock(item: &mut Item, leader: &Variant, variants: &[Variant]) {
    let is_any_sold_out = variants
        .iter()
        .any(|variant| variant.in_stock == Some(false));
    if let Some(state) = leader.in_stock {
        item.values
            .insert(products::IN_STOCK.into(), Value::Boolean(state));
    } else if is_any_sold_out && item.is_in_stock() == Some(false) {
        // Doubt that the product is sold out: that may be said only of its other variants.
        item.values.remove(products::IN_STOCK);
    }
}

fn set_price(item: &mut Item, price: f64, leader: &Variant, variants: &[Variant]) {
    let has_list_prices = variants.iter().any(|variant| variant.list_price.is_some());
    // Keep a reduction that only the page shows, as long as it is that of this price.
    if has_list_prices || item.price() != Some(price) {
        item.assortment.list_price = leader.list_price;
    }
    item.values
        .insert(products::PRICE.into(), item.priced_at(price));
}

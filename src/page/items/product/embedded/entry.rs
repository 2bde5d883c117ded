//! What one object in embedded data says, under any of the usual keys. Keys are compared without
//! letter case or underscores.

use serde_json::Value as Json;

use super::Object;
use crate::page::items::Variant;
use crate::page::items::read::text::{MAX_TEXT, boolean, clean};

const PRICES: [&str; 8] = [
    "displayprice",
    "finalprice",
    "currentprice",
    "calculatedprice",
    "price",
    "pricev2",
    "pricecents",
    "priceincents",
];
/// Where one of these is lower than the price, that is the former one.
const SALE_PRICES: [&str; 3] = ["saleprice", "specialprice", "discountedprice"];
const FORMER_PRICES: [&str; 8] = [
    "displayregularprice",
    "compareatprice",
    "compareatpricev2",
    "regularprice",
    "listprice",
    "oldprice",
    "originalprice",
    "wasprice",
];
const AMOUNTS: [&str; 3] = ["amount", "value", "centamount"];
const IN_STOCK: [&str; 9] = [
    "isinstock",
    "instock",
    "available",
    "isavailable",
    "availableforsale",
    "availability",
    "stockstatus",
    "ispurchasable",
    "purchasable",
];
const SOLD_OUT: [&str; 3] = ["soldout", "issoldout", "outofstock"];
const QUANTITIES: [&str; 10] = [
    "quantity",
    "qty",
    "inventory",
    "stocklevel",
    "stockcount",
    "stockquantity",
    "stock",
    "inventoryquantity",
    "quantityavailable",
    "inventorylevel",
];

pub(super) fn is_key(key: &str, names: &[&str]) -> bool {
    let letters = || {
        key.bytes()
            .filter(|&byte| byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
    };
    names.iter().any(|name| letters().eq(name.bytes()))
}

/// The values under these `names`, in the order of the names.
pub(super) fn under<'j>(object: &'j Object, names: &[&str]) -> impl Iterator<Item = &'j Json> {
    names.iter().filter_map(move |name| {
        let (_, value) = object.iter().find(|(key, _)| is_key(key, &[name]))?;
        Some(value)
    })
}

/// A text or a number.
pub(super) fn text(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(clean(text, MAX_TEXT)),
        Json::Number(number) => Some(number.to_string()),
        Json::Null | Json::Bool(_) | Json::Array(_) | Json::Object(_) => None,
    }
}

/// The first that is not empty.
pub(super) fn text_under(object: &Object, names: &[&str]) -> Option<String> {
    under(object, names)
        .filter_map(text)
        .find(|text| !text.is_empty())
}

pub(super) fn name(object: &Object) -> Option<&str> {
    ["title", "name", "productName"]
        .iter()
        .find_map(|key| object.get(*key)?.as_str())
}

fn amount(json: &Json) -> Option<f64> {
    let amount = match json {
        Json::Number(number) => number.as_f64(),
        Json::String(text) => text.parse().ok(),
        Json::Object(inner) => under(inner, &AMOUNTS).find_map(amount),
        Json::Null | Json::Bool(_) | Json::Array(_) => None,
    };
    amount.filter(|amount| amount.is_finite() && *amount > 0.0)
}

fn state(json: &Json) -> Option<bool> {
    json.as_bool().or_else(|| boolean(&text(json)?))
}

fn in_stock(object: &Object) -> Option<bool> {
    let states = under(object, &IN_STOCK).filter_map(state);
    let denials = under(object, &SOLD_OUT)
        .filter_map(state)
        .map(|is_sold_out| !is_sold_out);
    // Let one no outweigh any yes: it may be in stock, and yet not for sale.
    states.chain(denials).min()
}

/// How many are in stock.
pub(super) fn count(object: &Object) -> Option<f64> {
    under(object, &QUANTITIES).find_map(|json| text(json)?.parse().ok())
}

/// Without options. Its amounts may be in cents.
pub(super) fn variant(object: &Object) -> Variant {
    let mut price = under(object, &PRICES).find_map(amount);
    let mut list_price = under(object, &FORMER_PRICES).find_map(amount);
    if let Some(reduced) = under(object, &SALE_PRICES).find_map(amount)
        && price.is_none_or(|price| reduced < price)
    {
        list_price = list_price.or(price);
        price = Some(reduced);
    }
    Variant {
        options: Vec::new(),
        price,
        list_price,
        in_stock: in_stock(object),
        sku: text_under(object, &["sku", "reference"]),
    }
}

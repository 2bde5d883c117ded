//! The shop as the cart's tools get it: what the crawl found, as the owner has corrected it.

use serde_json::{Map, Value};

use crate::config::built_in_tools::{READ_NAME, list_name};
use crate::config::{Config, products};
use crate::index::{Certainty, Index, Shop};

/// `None` where the cart's tools are not offered.
pub(crate) fn shop(config: &Config, index: Option<&Index>) -> Option<Shop> {
    let settings = &config.shop;
    if settings.enabled == Some(false) {
        return None;
    }
    let found = index.and_then(|index| index.summary.report.shop.clone());
    let mut shop = if settings.enabled == Some(true) || settings.cart.is_some() {
        Shop {
            cart: Certainty::Found,
            ..found.unwrap_or_default()
        }
    } else {
        found?
    };
    if let Some(cart) = &settings.cart {
        shop.carts = vec![cart.to_string()];
    }
    if let Some(checkout) = &settings.checkout {
        shop.checkout = Some(checkout.to_string());
    }
    // Offer no tools for a cart that is excluded: each of them has to read it.
    let has_cart_page = !shop.carts.is_empty();
    shop.carts.retain(|cart| !config.site.exclude.covers(cart));
    if has_cart_page && shop.carts.is_empty() {
        return None;
    }
    Some(shop)
}

/// A `Shop` of `web/src/types.ts`.
pub(super) fn for_tab(shop: Shop, config: &Config, index: Option<&Index>) -> Value {
    let mut settings = Map::new();
    settings.insert("carts".into(), shop.carts.into());
    if let Some(checkout) = shop.checkout {
        settings.insert("checkout".into(), checkout.into());
    }
    if config.shop.checkout.is_some() {
        settings.insert("isCheckoutSet".into(), true.into());
    }
    let facts = index.and_then(|index| index.catalog().collections.get(products::NAME));
    if let Some(currencies) = facts.and_then(|facts| facts.fields.get(products::PRICE)) {
        settings.insert("currencies".into(), currencies.as_slice().into());
        let list = list_name(products::NAME);
        for (key, tool) in [("list", list.as_str()), ("read", READ_NAME)] {
            if config.is_enabled(tool) {
                settings.insert(key.into(), config.built_in_name(tool).into());
            }
        }
    }
    settings.into()
}

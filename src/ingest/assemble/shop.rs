//! Whether the site is a shop, and where its cart and checkout are.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt as _};

use super::Pages;
use crate::address::{self, SitePath};
use crate::config::products;
use crate::index::{Certainty, Shop};
use crate::ingest::record::{Link, Outline, Record, ShopOutline, Skip};

/// A shop has a cart for each of its languages. Every page view fetches the list.
const MOST_CARTS: usize = 12;

/// `records` has the pages that are not indexed too, since a cart seldom is.
pub(in crate::ingest) fn find_shop(
    pages: &Pages<'_>,
    records: &[(&SitePath, &Record)],
) -> Option<Shop> {
    let outlines = || records.iter().filter_map(|(_, record)| record.outline());
    let signs = || outlines().filter_map(|outline| outline.shop.as_deref());
    let has_goods = signs().any(|signs| signs.sells) || outlines().any(has_products);
    if !has_goods || signs().next().is_none() {
        let may_sell = has_goods || outlines().any(is_drawn_by_script);
        return may_sell.then(Shop::default);
    }

    let mut carts = commonest(pages, signs(), |signs| signs.cart.as_ref());
    carts.truncate(MOST_CARTS);
    let is_cart_with_coupons = |(path, record): &(&SitePath, &Record)| {
        let signs = record.outline().and_then(|outline| outline.shop.as_ref());
        signs.is_some_and(|signs| signs.mentions_coupons)
            && carts.iter().any(|cart| address::is_same_page(cart, path))
    };
    let checkouts = commonest(pages, signs(), |signs| signs.checkout.as_ref());
    Some(Shop {
        cart: Certainty::Found,
        coupons: Certainty::found_if(records.iter().any(is_cart_with_coupons)),
        carts: carts.iter().map(ToString::to_string).collect(),
        checkout: checkouts.first().map(ToString::to_string),
    })
}

fn has_products(outline: &Outline) -> bool {
    outline.is_about(products::NAME)
}

fn is_drawn_by_script(outline: &Outline) -> bool {
    outline.objection == Some(Skip::NeedsJavascript)
}

/// The addresses on the site that `link` picks, by how many pages have each. A product's own page
/// is left out, even if the product is called "Bag".
fn commonest<'a>(
    pages: &Pages<'_>,
    signs: impl Iterator<Item = &'a ShopOutline>,
    link: impl Fn(&'a ShopOutline) -> Option<&'a Link>,
) -> Vec<&'a SitePath> {
    let mut counts: HashMap<&SitePath, usize> = HashMap::new();
    for path in signs.filter_map(|signs| pages.rules.local(link(signs)?)) {
        *counts.entry(path).or_default() += 1;
    }
    counts.retain(|path, _| {
        !pages
            .locate(path)
            .is_some_and(|page| has_products(page.outline))
    });
    let mut paths: Vec<&SitePath> = counts.keys().copied().collect();
    paths.sort_by_key(|path| (Reverse(counts[path]), *path));
    paths
}

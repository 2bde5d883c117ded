//! What other pages say of an item: the values that only a listing shows, the categories that list
//! a product, and its variants that have pages of their own.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashMapExt as _};

use super::pages::{IndexedPage, Pages};
use super::repeats;
use crate::address::SitePath;
use crate::config::products;
use crate::page::items::{Elsewhere, Value};

/// A product in more listings than this is probably advertised on them all.
const MAX_CATEGORIES: usize = 8;

/// For one item. Cards and variants are JSON, which is parsed only when a document is made.
#[derive(Default, Hash)]
pub(super) struct Joined<'a> {
    cards: BTreeSet<&'a str>,
    categories: BTreeSet<&'a str>,
    variants: Vec<&'a str>,
}

/// By the item's page.
pub(super) fn by_page<'a>(pages: &Pages<'a>) -> HashMap<&'a SitePath, Joined<'a>> {
    let mut by_page: HashMap<_, Joined<'a>> = HashMap::new();
    for card in pages.list.iter().flat_map(|page| &page.outline.cards) {
        // Judge by the path alone: behind a proxy, a listing's links have the public host.
        if let Some(page) = pages.locate(&card.path)
            && page.outline.is_about(&card.collection)
        {
            by_page
                .entry(page.path)
                .or_default()
                .cards
                .insert(&card.values);
        }
    }
    for category in pages
        .list
        .iter()
        .filter_map(|page| page.outline.category.as_ref())
    {
        for page in products_in(&category.members, pages) {
            by_page
                .entry(page.path)
                .or_default()
                .categories
                .insert(&category.name);
        }
    }
    for &page in &pages.list {
        // Take all or none: without one of them, its size would seem not to be sold.
        let variants: Option<Vec<&str>> = repeats::variants_of(page, pages)
            .map(|variant| variant.outline.as_variant.as_deref())
            .collect();
        if let Some(variants) = variants.filter(|variants| !variants.is_empty()) {
            by_page.entry(page.path).or_default().variants = variants;
        }
    }
    by_page
}

/// The products among a category's `links`, if it is one of products. A blog has categories too,
/// and its posts may link to a product.
fn products_in<'a>(links: &[SitePath], pages: &Pages<'a>) -> Vec<IndexedPage<'a>> {
    let linked = links.iter().filter_map(|path| pages.locate(path));
    let (products, others): (Vec<_>, Vec<_>) = linked
        .filter(|page| page.outline.category.is_none())
        .partition(|page| page.outline.is_about(products::NAME));
    let has_posts = others.iter().any(|page| page.outline.is_about("articles"));
    if has_posts || others.len() > products.len() {
        return Vec::new();
    }
    products
}

impl Joined<'_> {
    pub(super) fn elsewhere(&self) -> Elsewhere {
        let mut categories: Vec<String> = self.categories.iter().map(|&name| name.into()).collect();
        if categories.len() > MAX_CATEGORIES {
            categories.clear();
        }
        let variants = self
            .variants
            .iter()
            .filter_map(|json| serde_json::from_str(json).ok());
        Elsewhere {
            categories,
            variants: variants.collect(),
        }
    }

    /// Leaves out a field on which two listings differ, since one of them is out of date.
    pub(super) fn values(&self) -> BTreeMap<String, Value> {
        let mut values: BTreeMap<String, Option<Value>> = BTreeMap::new();
        for json in &self.cards {
            let said: BTreeMap<String, Value> = serde_json::from_str(json).unwrap_or_default();
            for (name, value) in said {
                let known = values.entry(name).or_insert_with(|| Some(value.clone()));
                known.take_if(|known| *known != value);
            }
        }
        let agreed = values.into_iter();
        agreed
            .filter_map(|(name, value)| Some((name, value?)))
            .collect()
    }
}

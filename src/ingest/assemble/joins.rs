//! Values that only a listing shows, joined to the item that it links to.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashMapExt as _};

use super::pages::Pages;
use crate::address::SitePath;
use crate::page::items::Value;

/// What the listings say of one item, each as JSON. It is parsed only when a document is made.
#[derive(Default, Hash)]
pub(super) struct Joined<'a>(BTreeSet<&'a str>);

/// By the item's page.
pub(super) fn by_page<'a>(pages: &Pages<'a>) -> HashMap<&'a SitePath, Joined<'a>> {
    let mut by_page: HashMap<_, Joined<'a>> = HashMap::new();
    for card in pages.list.iter().flat_map(|page| &page.outline.cards) {
        // Judge by the path alone: behind a proxy, a listing's links have the public host.
        if let Some(page) = pages.locate(&card.path)
            && page.outline.is_about(&card.collection)
        {
            by_page.entry(page.path).or_default().0.insert(&card.values);
        }
    }
    by_page
}

impl Joined<'_> {
    /// Leaves out a field on which two listings differ, since one of them is out of date.
    pub(super) fn values(&self) -> BTreeMap<String, Value> {
        let mut values: BTreeMap<String, Option<Value>> = BTreeMap::new();
        for json in &self.0 {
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

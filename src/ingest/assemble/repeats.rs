//! Pages below an item's page that show the item again, as `/lamp/reviews` may below `/lamp`.

use std::collections::HashMap;

use super::pages::IndexedPage;
use crate::address::{self, SitePath};

/// By its path, each such page with the page above it. That is never the home page, which shows
/// an item only in passing.
pub(super) fn find<'a>(pages: &[IndexedPage<'a>]) -> HashMap<&'a SitePath, IndexedPage<'a>> {
    let mut owners = HashMap::with_capacity(pages.len());
    for &page in pages {
        let stem = address::stem(page.path);
        for item in page.outline.main_items() {
            let is_own = (item.link.as_ref())
                .is_none_or(|link| address::is_same_page(&link.path, page.path));
            if is_own && !stem.is_empty() && page.path.query().is_none() {
                owners.insert((stem, item.content_key), page);
            }
        }
    }
    let mut repeats = HashMap::new();
    for page in pages {
        let stem = address::stem(page.path);
        // Take only an item that names no address: one that does has said where it belongs.
        for item in page.outline.main_items().filter(|item| item.link.is_none()) {
            let mut above = stem.match_indices('/').map(|(end, _)| &stem[..end]);
            if let Some(owner) = above.find_map(|stem| owners.get(&(stem, item.content_key))) {
                repeats.insert(page.path, *owner);
            }
        }
    }
    repeats
}

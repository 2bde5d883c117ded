//! Pages below an item's page that show the item again, as `/lamp/reviews` may below `/lamp`.

use foldhash::{HashSet, HashSetExt as _};

use super::pages::IndexedPage;
use crate::address::{self, SitePath};

/// The page above is never the home page, which shows an item only in passing.
pub(super) fn find<'a>(pages: &[IndexedPage<'a>]) -> HashSet<&'a SitePath> {
    let mut owned = HashSet::with_capacity(pages.len());
    for page in pages {
        let stem = address::stem(page.path);
        for item in page.outline.main_items() {
            let is_own = (item.link.as_ref())
                .is_none_or(|link| address::is_same_page(&link.path, page.path));
            if is_own && !stem.is_empty() && page.path.query().is_none() {
                owned.insert((stem, item.content_key));
            }
        }
    }
    let is_repeat = |page: &&IndexedPage<'a>| {
        let stem = address::stem(page.path);
        // Take only an item that names no address: one that does has said where it belongs.
        let mut items = page.outline.main_items().filter(|item| item.link.is_none());
        items.any(|item| {
            let mut above = stem.match_indices('/').map(|(end, _)| &stem[..end]);
            above.any(|stem| owned.contains(&(stem, item.content_key)))
        })
    };
    pages
        .iter()
        .filter(is_repeat)
        .map(|page| page.path)
        .collect()
}

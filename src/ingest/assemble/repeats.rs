//! Pages that show another page's item again: those of its variants, and those below it, as
//! `/lamp/reviews` is below `/lamp`.

use foldhash::{HashSet, HashSetExt as _};

use super::pages::{IndexedPage, Pages};
use crate::address::{self, SitePath};

pub(super) fn find<'a>(pages: &Pages<'a>) -> HashSet<&'a SitePath> {
    let mut repeats = below_an_item(&pages.list);
    for &page in &pages.list {
        repeats.extend(variants_of(page, pages).map(|variant| variant.path));
    }
    repeats
}

/// The pages of the variants of the page's product.
pub(super) fn variants_of<'a>(
    page: IndexedPage<'a>,
    pages: &Pages<'a>,
) -> impl Iterator<Item = IndexedPage<'a>> {
    let name = |page: &IndexedPage<'_>| page.outline.main_items().next().map(|item| item.name_key);
    let linked = page
        .outline
        .variants
        .iter()
        .filter_map(|path| pages.locate(path));
    // Take only a namesake that names no variants itself: pages that link to each other are equals.
    linked.filter(move |other| other.outline.variants.is_empty() && name(other) == name(&page))
}

/// The page above is never the home page, which shows an item only in passing.
fn below_an_item<'a>(pages: &[IndexedPage<'a>]) -> HashSet<&'a SitePath> {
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

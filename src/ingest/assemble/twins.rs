//! Translations that no `hreflang` declares: pages whose addresses differ only in the language at
//! their start, as `/de/lamp` and `/en/lamp` do.

use foldhash::{HashMap, HashMapExt as _};

use super::pages::IndexedPage;
use crate::address;

pub(super) struct ImpliedTwins<'a>(HashMap<&'a str, Vec<IndexedPage<'a>>>);

impl<'a> ImpliedTwins<'a> {
    pub(super) fn among(pages: &[IndexedPage<'a>]) -> Self {
        let mut by_address: HashMap<_, Vec<_>> = HashMap::new();
        let first_language = pages.first().map(|page| &page.outline.language);
        if pages
            .iter()
            .any(|page| Some(&page.outline.language) != first_language)
        {
            for &page in pages.iter().filter(|page| may_have_some(**page)) {
                by_address.entry(address(page)).or_default().push(page);
            }
        }
        Self(by_address)
    }

    pub(super) fn of(&self, page: IndexedPage<'a>) -> impl Iterator<Item = IndexedPage<'a>> {
        let all = if may_have_some(page) {
            self.0.get(address(page))
        } else {
            None
        };
        all.into_iter().flatten().copied()
    }
}

/// A page that declares twins has said which they are.
fn may_have_some(page: IndexedPage<'_>) -> bool {
    let outline = page.outline;
    outline.twins.is_empty() && outline.language.is_some() && !outline.items.is_empty()
}

fn address(page: IndexedPage<'_>) -> &str {
    address::without_language(page.path.as_str(), page.outline.language.as_deref())
}

//! The page that is being read, and how an item's address relates to it.

use url::Url;

use crate::address;
use crate::page::budget::Budget;

/// What is known of the page before its items are read.
pub(in crate::page) struct PageInfo<'a> {
    pub(in crate::page) url: &'a Url,
    /// What relative addresses resolve against.
    pub(in crate::page) base: &'a Url,
    pub(in crate::page) canonical: Option<&'a Url>,
    pub(in crate::page) title: &'a str,
    pub(in crate::page) language: Option<&'a str>,
    pub(in crate::page) budget: &'a Budget,
}

impl PageInfo<'_> {
    /// The address that the page was served at, and its canonical one.
    pub(super) fn addresses(&self) -> impl Iterator<Item = &Url> {
        std::iter::once(self.url).chain(self.canonical)
    }

    /// Whether `link` means this page.
    pub(super) fn is_at(&self, link: &Url) -> bool {
        self.addresses().any(|own| address::names_page(link, own))
    }

    /// Whether `link` says that its item belongs to another page. A link to the home page does
    /// not: templates put the site's address where the item's belongs.
    pub(super) fn is_other_than(&self, link: &Url) -> bool {
        let is_home = link.path() == "/" && link.query().is_none();
        !is_home && !self.is_at(link)
    }

    pub(super) fn shares_host_with(&self, link: &Url) -> bool {
        self.addresses()
            .any(|own| own.host_str() == link.host_str())
    }

    /// Whether `link` is that of the variant that the page's own query picks, as `/hat?size=s` is
    /// on `/hat?size=s&ref=mail`. [`Self::is_at`] cannot tell, since it accepts every variant.
    pub(super) fn selects_variant(&self, link: &Url) -> bool {
        let has_this_path = self.addresses().any(|own| own.path() == link.path());
        let is_asked_for = |pair| self.url.query_pairs().any(|own| own == pair);
        has_this_path && link.query().is_some() && link.query_pairs().all(is_asked_for)
    }
}

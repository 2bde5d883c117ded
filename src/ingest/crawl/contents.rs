//! Tables of contents, in which a verb is the name of a page. `/cli/publish` stands among many
//! other pages of `/cli`, while `/posts/hello/publish` has only a few other actions beside it.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::address::{self, Acts, SitePath};
use crate::ingest::record::Links;
use crate::ingest::rules::Lead;

/// The harmless links into one folder that make a table of contents.
const FEWEST_ENTRIES: usize = 8;

pub(super) struct Contents<'a> {
    links: &'a Links,
    /// By folder. They are counted only for a page that has a link in doubt.
    entries: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(links: &'a Links) -> Self {
        Self {
            links,
            entries: OnceCell::new(),
        }
    }

    pub(super) fn lead_of(&self, link: &SitePath) -> Lead {
        let is_in_doubt = address::acts(link) == Acts::Likely || address::opens_editor(link);
        if !is_in_doubt || link.query().is_some() {
            return Lead::Link;
        }
        let entries = self.entries.get_or_init(|| self.count());
        match folder_of(link.as_str()).and_then(|folder| entries.get(folder)) {
            Some(entries) if *entries >= FEWEST_ENTRIES => Lead::Listing,
            _ => Lead::Link,
        }
    }

    fn count(&self) -> HashMap<&'a str, usize> {
        let mut entries = HashMap::new();
        for (_, link) in self.links.iter() {
            if let Some(folder) = folder_of(link)
                && !link.contains('?')
                && address::acts(&SitePath::from_stored(link.into())) == Acts::No
            {
                *entries.entry(folder).or_default() += 1;
            }
        }
        entries
    }
}

/// `None` for the root, where any menu has many links, and for one numbered thing's own folder.
fn folder_of(link: &str) -> Option<&str> {
    let (folder, _) = link.trim_end_matches('/').rsplit_once('/')?;
    let (_, name) = folder.rsplit_once('/')?;
    name.parse::<u64>().is_err().then_some(folder)
}

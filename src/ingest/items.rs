//! Counting each item once, under its own page. Most items are plainly their page's and are
//! indexed at once. The rest wait on disk until the crawl knows every page.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek as _};

use serde::{Deserialize, Serialize};

use super::digest;
use super::hosts::Hosts;
use super::rules::Rules;
use crate::address::{self, SitePath};
use crate::config::{Collection, Config};
use crate::index::analysis::{fold, primary_language};
use crate::index::entry::{self, ItemRow, Location, PageRecord, Translation};
use crate::index::{Draft, IndexError};
use crate::page::items::Item;
use crate::page::items::identity::{self, Fingerprint, Start, name_key};

const MOST_HOPS: usize = 8;
/// An item that is moved to another page comes after all of that page's own.
const FIRST_MOVED_POSITION: usize = 10_000_000;

pub(super) struct Ledger {
    pages: HashMap<SitePath, PageFacts>,
    aliases: HashMap<SitePath, SitePath>,
    missing: HashSet<SitePath>,
    /// The collections in which some item has a page of its own.
    with_pages: HashSet<String>,
    /// The items that have a page of their own, by [`name_key`].
    main_items: HashMap<u64, Vec<Fingerprint>>,
    waiting: BufWriter<File>,
}

struct PageFacts {
    location: Location,
    language: Option<String>,
    has_items: bool,
    has_twins: bool,
    /// The [`name_key`] of each main item that was indexed at once.
    settled: Vec<u64>,
    /// When its main item takes place.
    start: Option<Start>,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    row: ItemRow,
    position: usize,
    twins: Vec<url::Url>,
    page_terms: String,
}

fn collection_of<'a>(item: &Item, config: &'a Config) -> Option<&'a Collection> {
    config
        .collections
        .iter()
        .find(|collection| collection.name == item.collection)
}

fn start_of(item: &Item, config: &Config) -> Option<Start> {
    Start::of(item, collection_of(item, config)?)
}

fn own_path(item: &Item, hosts: &Hosts) -> Option<SitePath> {
    Some(address::without_tracking(&hosts.local(item.url.as_ref()?)?))
}

impl PageFacts {
    /// Whether this page, which a listed item links to, stands for it. It does not for another
    /// start: the page of a play may describe only the first of the performances in a list.
    fn is_about(&self, item: &Item, config: &Config) -> bool {
        if let Some(own) = self.start
            && let Some(listed) = start_of(item, config)
            && own.is_other_than_listed(listed)
        {
            return false;
        }
        self.location.subjects.contains(&item.collection)
    }
}

impl Ledger {
    pub(super) fn new(draft: &Draft) -> Result<Self, IndexError> {
        let waiting = BufWriter::new(draft.scratch_file()?);
        Ok(Self {
            pages: HashMap::new(),
            aliases: HashMap::new(),
            missing: HashSet::new(),
            with_pages: HashSet::new(),
            main_items: HashMap::new(),
            waiting,
        })
    }

    pub(super) fn has_main_item(&self, page: &SitePath) -> bool {
        self.pages
            .get(page)
            .is_some_and(|page| !page.location.subjects.is_empty())
    }

    pub(super) fn note_alias(&mut self, alias: SitePath, target: SitePath) {
        self.aliases.insert(alias, target);
    }

    pub(super) fn note_missing(&mut self, path: SitePath) {
        self.missing.insert(path);
    }

    /// `path` and each address that it leads on to.
    pub(super) fn hops<'a>(&'a self, path: &'a SitePath) -> impl Iterator<Item = &'a SitePath> {
        std::iter::successors(Some(path), |path| self.aliases.get(*path)).take(MOST_HOPS)
    }

    /// The indexed page that `path` leads to.
    pub(super) fn locate(&self, path: &SitePath) -> Option<&SitePath> {
        let indexed = |path: &SitePath| self.pages.get_key_value(path).map(|(path, _)| path);
        self.hops(path)
            .find_map(indexed)
            .or_else(|| address::spellings(path).iter().find_map(indexed))
    }

    pub(super) fn note_page(
        &mut self,
        record: &PageRecord,
        terms: &str,
        config: &Config,
        hosts: &Hosts,
        draft: &mut Draft,
    ) -> Result<(), IndexError> {
        let PageRecord { path, page, .. } = record;
        // Compare paths alone: a twin's host may not be known as ours until the crawl ends.
        let names_another = |url: &&url::Url| {
            SitePath::of(url).is_some_and(|other| !address::is_same_page(&other, path))
        };
        let twins: Vec<url::Url> = page
            .alternates
            .iter()
            .map(|(_, url)| url)
            .filter(names_another)
            .cloned()
            .collect();
        let language = page.language.as_deref().and_then(primary_language);
        let location = record.location();
        draft.add(entry::address_document(path, &location))?;
        self.with_pages.extend(location.subjects.iter().cloned());

        let mut settled = Vec::new();
        for (position, item) in page.items.iter().enumerate() {
            let Some(collection) = collection_of(item, config) else {
                continue;
            };
            let row = ItemRow {
                path: path.clone(),
                item: item.clone(),
            };
            if item.main {
                self.main_items
                    .entry(name_key(item))
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push(Fingerprint::of(item, collection));
            }
            let links_elsewhere = item.url.iter().any(|url| names_another(&url));
            if item.main && twins.is_empty() && !links_elsewhere {
                let translation = Translation {
                    language: language.clone(),
                    ..Translation::default()
                };
                draft.add(entry::item_document(
                    &row,
                    position,
                    collection,
                    &translation,
                    terms,
                ))?;
                settled.push(name_key(item));
            } else if item.main || !self.has_own_page(item, config, hosts) {
                let waiting = Waiting {
                    row,
                    position,
                    twins: twins.clone(),
                    page_terms: if item.main {
                        terms.into()
                    } else {
                        String::new()
                    },
                };
                serde_json::to_writer(&mut self.waiting, &waiting)
                    .map_err(|error| draft.failure(error.into()))?;
            }
        }
        let start = page
            .items
            .iter()
            .filter(|item| item.main)
            .find_map(|item| start_of(item, config));
        let facts = PageFacts {
            location,
            language,
            has_items: !page.items.is_empty(),
            has_twins: !twins.is_empty(),
            settled,
            start,
        };
        self.pages.insert(path.clone(), facts);
        Ok(())
    }

    fn named_page(&self, item: &Item, hosts: &Hosts) -> Option<&PageFacts> {
        self.pages.get(self.locate(&own_path(item, hosts)?)?)
    }

    fn has_own_page(&self, item: &Item, config: &Config, hosts: &Hosts) -> bool {
        self.named_page(item, hosts)
            .is_some_and(|page| page.is_about(item, config))
    }

    /// Indexes the waiting items that are not repeats, and the aliases that lead to a page.
    pub(super) fn settle(
        mut self,
        config: &Config,
        hosts: &Hosts,
        rules: &Rules<'_>,
        draft: &mut Draft,
    ) -> Result<(), IndexError> {
        for alias in self
            .aliases
            .keys()
            .filter(|alias| !self.pages.contains_key(*alias))
        {
            if let Some(page) = self.hops(alias).find_map(|path| self.pages.get(path)) {
                draft.add(entry::address_document(alias, &page.location))?;
            }
        }
        let reopened = self
            .waiting
            .rewind()
            .and_then(|()| self.waiting.get_ref().try_clone());
        let mut pages_by_language: HashMap<Option<&str>, usize> = HashMap::new();
        for page in self.pages.values() {
            *pages_by_language
                .entry(page.language.as_deref())
                .or_default() += 1;
        }

        let mut seen = HashSet::new();
        let reader = BufReader::new(reopened.map_err(|cause| draft.failure(cause))?);
        for (number, waiting) in serde_json::Deserializer::from_reader(reader)
            .into_iter::<Waiting>()
            .enumerate()
        {
            let mut waiting = waiting.map_err(|error| draft.failure(io::Error::from(error)))?;
            let Some(collection) = collection_of(&waiting.row.item, config) else {
                continue;
            };
            let Some(page) = self.home_of(&waiting.row, config, rules, hosts) else {
                continue;
            };
            let is_moved = page.location.path != waiting.row.path;
            if is_moved {
                // They are the twins of the page that it was found on.
                waiting.twins.clear();
            }
            let twins = waiting
                .twins
                .iter()
                .filter_map(|url| self.pages.get(self.locate(&hosts.local(url)?)?));
            let translation = translation(&waiting.row.item, page, twins, &pages_by_language);

            if seen.insert(repeat_key(
                &waiting.row.item,
                collection,
                page,
                &translation,
            )) {
                let position = if is_moved {
                    FIRST_MOVED_POSITION + number
                } else {
                    waiting.position
                };
                waiting.row.path = page.location.path.clone();
                draft.add(entry::item_document(
                    &waiting.row,
                    position,
                    collection,
                    &translation,
                    &waiting.page_terms,
                ))?;
            }
        }
        Ok(())
    }

    /// Whether a listed item's address is not found, or redirects to a page about something else.
    fn leads_nowhere(&self, item: &Item, named: Option<&PageFacts>, hosts: &Hosts) -> bool {
        let Some(path) = own_path(item, hosts) else {
            return false;
        };
        match named.map(|page| &page.location) {
            None => self.hops(&path).any(|hop| self.missing.contains(hop)),
            Some(page) => {
                address::stem(&page.path) != address::stem(&path)
                    && !page.subjects.contains(&item.collection)
                    && !fold(&page.title).contains(&fold(&item.title))
            }
        }
    }

    /// The page to list a waiting item under, or `None` if it repeats another, is gone or is kept
    /// from agents.
    fn home_of(
        &self,
        row: &ItemRow,
        config: &Config,
        rules: &Rules<'_>,
        hosts: &Hosts,
    ) -> Option<&PageFacts> {
        let item = &row.item;
        let shown_on = self.pages.get(&row.path)?;
        let named = self.named_page(item, hosts);
        if item.main {
            let is_copy = !shown_on.has_twins
                && named.is_some_and(|page| {
                    page.location.path != row.path && page.settled.contains(&name_key(item))
                });
            return (!is_copy).then_some(shown_on);
        }
        if named.is_none() && self.links_to_withheld(item, rules) {
            return None;
        }
        // Drop an item whose page is gone, since a list may lag behind a job that was filled. But
        // where no item has a page, it is the addresses that are wrong.
        let leads_nowhere = self.leads_nowhere(item, named, hosts);
        if leads_nowhere && self.with_pages.contains(&item.collection) {
            return None;
        }
        if let Some(page) = named
            && page.location.path != row.path
            && !leads_nowhere
        {
            return (!page.is_about(item, config)).then_some(page);
        }
        let is_repeat = self.is_some_pages_main_item(item, collection_of(item, config)?);
        (!is_repeat).then_some(shown_on)
    }

    /// Judges by the path alone, so that a withheld page stays out whatever host the markup names.
    fn links_to_withheld(&self, item: &Item, rules: &Rules<'_>) -> bool {
        let Some(path) = item.url.as_ref().and_then(SitePath::of) else {
            return false;
        };
        let path = address::without_tracking(&path);
        self.hops(&path).any(|hop| rules.withholds(hop))
    }

    fn is_some_pages_main_item(&self, item: &Item, collection: &Collection) -> bool {
        let Some(namesakes) = self.main_items.get(&name_key(item)) else {
            return false;
        };
        let own = Fingerprint::of(item, collection);
        namesakes.iter().any(|namesake| !own.differs_from(namesake))
    }
}

/// Equal for waiting items of which only the first is indexed. Translations differ by their page,
/// since each must be found in its own language.
fn repeat_key(
    item: &Item,
    collection: &Collection,
    page: &PageFacts,
    translation: &Translation,
) -> u64 {
    let has_twins = !translation.twin_languages.is_empty();
    if item.main && has_twins {
        digest((name_key(item), &page.location.path))
    } else if let Some(link) = &item.url
        && !has_twins
    {
        identity::linked_key(item, link, collection)
    } else if translation.is_secondary {
        digest((identity::content_key(item), &page.location.path))
    } else {
        identity::content_key(item)
    }
}

/// Of an item's twins, the one in the site's commonest language stands for all. A twin that does
/// not link back was indexed as if it were alone, so it goes first.
fn translation<'a>(
    item: &Item,
    page: &'a PageFacts,
    twins: impl Iterator<Item = &'a PageFacts>,
    pages_by_language: &HashMap<Option<&str>, usize>,
) -> Translation {
    let shows_it = |twin: &&PageFacts| {
        if item.main {
            twin.location.subjects.contains(&item.collection)
        } else {
            twin.has_items
        }
    };
    let twins: Vec<&PageFacts> = twins
        .filter(|twin| twin.location.path != page.location.path)
        .filter(shows_it)
        .collect();
    let rank = |page: &'a PageFacts| {
        (
            page.has_twins,
            std::cmp::Reverse(pages_by_language.get(&page.language.as_deref())),
            &page.location.path,
        )
    };
    let ahead = || twins.iter().filter(|twin| rank(twin) < rank(page));
    Translation {
        language: page.language.clone(),
        is_secondary: ahead().next().is_some(),
        is_regional: ahead().any(|twin| twin.language == page.language),
        twin_languages: twins
            .iter()
            .map(|twin| twin.language.clone().unwrap_or_default())
            .collect(),
    }
}

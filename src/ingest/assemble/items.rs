//! Counting each item once, under its own page.

use foldhash::{HashMap, HashMapExt as _, HashSet, HashSetExt as _};

use super::pages::{IndexedPage, Pages};
use super::repeats;
use super::twins::ImpliedTwins;
use crate::address::{self, SitePath};
use crate::digest::digest;
use crate::index::entry::Translation;
use crate::ingest::record::ItemOutline;

/// As one part in so many.
const HOME_LANGUAGE_LEAD: usize = 5;

/// An item that is indexed.
pub(super) struct PlacedItem<'a> {
    /// Among the items of the page that it was found on.
    pub(super) number: usize,
    /// The page that it is listed under.
    pub(super) home: &'a SitePath,
    pub(super) translation: Translation,
}

/// For each of the pages, in their order, those of its items that are indexed.
pub(super) fn place<'a>(pages: &Pages<'a>) -> Vec<Vec<PlacedItem<'a>>> {
    let site = Survey::of(pages);
    let mut placed: Vec<Vec<PlacedItem<'a>>> = pages.list.iter().map(|_| Vec::new()).collect();
    // Go from short paths to long ones, so that of an item's repeats the one on the main listing
    // is kept, and not the one under a tag or on a later page.
    let mut order: Vec<usize> = (0..pages.list.len()).collect();
    order.sort_by_key(|&position| pages.list[position].path.as_str().len());
    let mut seen = HashSet::new();
    for position in order {
        let page = pages.list[position];
        for (number, item) in page.outline.items.iter().enumerate() {
            let Some(home) = site.home_of(item, page) else {
                continue;
            };
            let translation = site.translation(item, page, home);
            if is_plainly_own(item, page) || seen.insert(repeat_key(item, home, &translation)) {
                placed[position].push(PlacedItem {
                    number,
                    home: home.path,
                    translation,
                });
            }
        }
    }
    placed
}

/// Whether an item is its page's, with no other page that could claim it.
fn is_plainly_own(item: &ItemOutline, page: IndexedPage<'_>) -> bool {
    let link = item.link.as_ref();
    let links_elsewhere = link.is_some_and(|link| !address::is_same_page(&link.path, page.path));
    item.is_main && page.outline.twins.is_empty() && !links_elsewhere
}

/// Whether `page`, which a listed item links to, stands for it. It does not for another start: the
/// page of a play may describe only the first of the performances in a list.
fn stands_for(page: IndexedPage<'_>, item: &ItemOutline) -> bool {
    if let Some(own) = page.outline.main_items().find_map(|own| own.start)
        && let Some(listed) = item.start
        && own.is_other_than_listed(listed)
    {
        return false;
    }
    page.outline.is_about(&item.collection)
}

/// What placing one item needs to know of all pages.
struct Survey<'p, 'a> {
    pages: &'p Pages<'a>,
    /// The collections in which some item has a page of its own.
    with_pages: HashSet<&'a str>,
    /// The items that have a page of their own, by their name's key.
    main_items: HashMap<u64, Vec<&'a ItemOutline>>,
    pages_by_language: HashMap<Option<&'a str>, usize>,
    repeats: HashSet<&'a SitePath>,
    implied_twins: ImpliedTwins<'a>,
}

impl<'p, 'a> Survey<'p, 'a> {
    fn of(pages: &'p Pages<'a>) -> Self {
        let mut survey = Self {
            pages,
            with_pages: HashSet::new(),
            main_items: HashMap::new(),
            pages_by_language: HashMap::new(),
            repeats: repeats::find(pages),
            implied_twins: ImpliedTwins::among(&pages.list),
        };
        for page in &pages.list {
            *survey
                .pages_by_language
                .entry(page.outline.language.as_deref())
                .or_default() += 1;
            for item in page.outline.main_items() {
                survey.with_pages.insert(&item.collection);
                survey
                    .main_items
                    .entry(item.name_key)
                    .or_default()
                    .push(item);
            }
        }
        // Count the home page's language as a little commoner, so that it stands for a site whose
        // languages have about the same pages.
        if let Some(front) = pages.front_page()
            && let Some(count) = survey
                .pages_by_language
                .get_mut(&front.outline.language.as_deref())
        {
            *count += *count / HOME_LANGUAGE_LEAD;
        }
        survey
    }

    /// The page to list an item under, or `None` if it repeats another, is gone or is kept from
    /// agents.
    fn home_of(&self, item: &ItemOutline, shown_on: IndexedPage<'a>) -> Option<IndexedPage<'a>> {
        if item.is_main && self.repeats.contains(shown_on.path) {
            return None;
        }
        if is_plainly_own(item, shown_on) {
            return Some(shown_on);
        }
        let own_path = item
            .link
            .as_ref()
            .and_then(|link| self.pages.rules.local(link));
        let named = own_path.and_then(|path| self.pages.locate(path));
        if item.is_main {
            let has_it_too = |page: IndexedPage<'_>| {
                let mut own = page.outline.main_items();
                own.any(|own| own.name_key == item.name_key && is_plainly_own(own, page))
            };
            let is_copy = shown_on.outline.twins.is_empty()
                && named.is_some_and(|page| page.path != shown_on.path && has_it_too(page));
            return (!is_copy).then_some(shown_on);
        }
        if named.is_some_and(|page| stands_for(page, item)) {
            return None;
        }
        // Judge by the path alone, so that a withheld page stays out whatever host the markup names.
        if named.is_none()
            && let Some(link) = &item.link
            && self.pages.leads_to_withheld(&link.path)
        {
            return None;
        }
        // Drop an item whose page is gone, since a list may lag behind a job that was filled. But
        // where no item has a page, it is the addresses that are wrong.
        let leads_nowhere = own_path.is_some_and(|path| self.leads_nowhere(item, path, named));
        if leads_nowhere && self.with_pages.contains(item.collection.as_str()) {
            return None;
        }
        if let Some(page) = named
            && page.path != shown_on.path
            && !leads_nowhere
        {
            return Some(page);
        }
        (!self.is_some_pages_main_item(item)).then_some(shown_on)
    }

    /// Whether a listed item's address is not found, or redirects to a page about something else.
    fn leads_nowhere(
        &self,
        item: &ItemOutline,
        path: &SitePath,
        named: Option<IndexedPage<'_>>,
    ) -> bool {
        let Some(page) = named else {
            return self.pages.leads_to_missing(path);
        };
        address::stem(page.path) != address::stem(path)
            && !page.outline.is_about(&item.collection)
            && !page.outline.folded_title.contains(&item.folded_title)
    }

    fn is_some_pages_main_item(&self, item: &ItemOutline) -> bool {
        let mut namesakes = self.main_items.get(&item.name_key).into_iter().flatten();
        namesakes.any(|namesake| !item.fingerprint.differs_from(&namesake.fingerprint))
    }

    /// Of an item's twins, the one in the site's commonest language stands for all. A twin that
    /// does not link back is indexed as if it were alone, so it goes first.
    fn translation(
        &self,
        item: &ItemOutline,
        shown_on: IndexedPage<'a>,
        home: IndexedPage<'a>,
    ) -> Translation {
        let mut translation = Translation {
            language: home.outline.language.clone(),
            ..Translation::default()
        };
        // An item that moves leaves behind the twins of the page that it was found on.
        if home.path != shown_on.path {
            return translation;
        }
        let rank = |page: IndexedPage<'a>| {
            let pages_in_language = self
                .pages_by_language
                .get(&page.outline.language.as_deref());
            (
                !page.outline.twins.is_empty(),
                std::cmp::Reverse(pages_in_language),
                page.path,
            )
        };
        let paths = home
            .outline
            .twins
            .iter()
            .filter_map(|twin| self.pages.rules.local(twin));
        let declared = paths.filter_map(|path| self.pages.locate(path));
        for twin in declared.chain(self.implied_twins.of(home)) {
            let shows_it = if item.is_main {
                twin.outline.is_about(&item.collection)
            } else {
                !twin.outline.items.is_empty()
            };
            if twin.path == home.path || !shows_it {
                continue;
            }
            let language = &twin.outline.language;
            if rank(twin) < rank(home) {
                translation.is_secondary = true;
                translation.is_regional |= *language == translation.language;
            }
            translation
                .twin_languages
                .insert(language.clone().unwrap_or_default());
        }
        translation
    }
}

/// Equal for items of which only the first is indexed. Translations differ by their page, since
/// each must be found in its own language.
fn repeat_key(item: &ItemOutline, home: IndexedPage<'_>, translation: &Translation) -> u64 {
    let has_twins = !translation.twin_languages.is_empty();
    if item.is_main && has_twins {
        digest((item.name_key, home.path))
    } else if let Some(key) = item.linked_key
        && !has_twins
    {
        key
    } else if translation.is_secondary {
        digest((item.content_key, home.path))
    } else {
        item.content_key
    }
}

//! Which descriptions are of the same item, and which item the page is about.

use std::collections::HashSet;

use url::Url;

use super::graph::{MarkupKind, Placement};
use super::{Item, PageInfo, Value};

/// One description of an item.
pub(super) struct Candidate {
    pub(super) item: Item,
    pub(super) markup: MarkupKind,
    pub(super) placement: Placement,
    /// The page names it as its `mainEntity`.
    pub(super) declared: bool,
}

/// What the page is called, and where it is.
pub(super) struct Subject<'a> {
    page: &'a PageInfo<'a>,
    names: Vec<Vec<String>>,
}

fn words(text: &str) -> Vec<String> {
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '+' && c != '#')
        .filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The share of words that two titles have in common, if nearly all of the shorter are in the longer.
fn likeness(a: &[String], b: &[String]) -> f64 {
    let (a, b): (HashSet<_>, HashSet<_>) = (a.iter().collect(), b.iter().collect());
    let shared = a.intersection(&b).count();
    if shared == 0 || shared * 4 < a.len().min(b.len()) * 3 {
        return 0.0;
    }
    shared as f64 / a.union(&b).count() as f64
}

impl<'a> Subject<'a> {
    pub(super) fn new(page: &'a PageInfo<'a>, headings: &[String]) -> Self {
        let without_site = [" | ", " - ", " – ", " — ", " · "]
            .iter()
            .filter_map(|mark| page.title.rsplit_once(mark));
        let titles = without_site.map(|(title, _)| title).chain([page.title]);
        Self {
            page,
            names: headings
                .iter()
                .map(String::as_str)
                .chain(titles)
                .map(words)
                .collect(),
        }
    }

    fn is_here(&self, address: &Url) -> bool {
        [Some(self.page.url), self.page.canonical]
            .into_iter()
            .flatten()
            .any(|page| crate::address::names_page(address, page))
    }

    fn likeness(&self, item: &Item) -> f64 {
        let title = words(&item.title);
        self.names
            .iter()
            .map(|name| likeness(name, &title))
            .fold(0.0, f64::max)
    }

    /// Whether the item's address is that of another page of this site.
    fn is_elsewhere(&self, item: &Item) -> bool {
        item.url.as_ref().is_some_and(|address| {
            let is_home = address.path() == "/" && address.query().is_none();
            !is_home && !self.is_here(address)
        })
    }

    /// The position of the candidate that the page is about.
    fn choose(&self, candidates: &[Candidate]) -> Option<usize> {
        let all = |test: &dyn Fn(&Candidate) -> bool| -> Vec<usize> {
            (0..candidates.len())
                .filter(|&index| test(&candidates[index]))
                .collect()
        };
        let only = |found: &[usize]| {
            if let [index] = found {
                Some(*index)
            } else {
                None
            }
        };
        let best_named = |found: &[usize], least: f64| {
            let scores: Vec<_> = found
                .iter()
                .map(|&index| (index, self.likeness(&candidates[index].item)))
                .collect();
            let best = scores.iter().map(|(_, score)| *score).fold(least, f64::max);
            let tied: Vec<_> = scores
                .iter()
                .filter(|(_, score)| *score == best)
                .map(|(index, _)| *index)
                .collect();
            // Variants and dates of one item share the page's very name; different items do not.
            let first = *tied.first()?;
            let is_variant = |&index: &usize| {
                best == 1.0 && candidates[index].item.title == candidates[first].item.title
            };
            tied[1..].iter().all(is_variant).then_some(first)
        };
        let standalone = |candidate: &Candidate| candidate.placement == Placement::Standalone;
        let here = all(&|candidate| {
            let address = candidate.item.url.as_ref();
            address.is_some_and(|address| {
                self.is_here(address) && (standalone(candidate) || address.fragment().is_none())
            })
        });
        let unplaced =
            all(&|candidate| standalone(candidate) && !self.is_elsewhere(&candidate.item));
        let alone = only(&all(&standalone));
        only(&all(&|candidate| candidate.declared))
            .or_else(|| only(&here).filter(|index| unplaced.contains(index) || unplaced.is_empty()))
            .or_else(|| best_named(&here, 0.7))
            .or_else(|| {
                only(&unplaced).filter(|&index| {
                    alone.is_some() || self.likeness(&candidates[index].item) > 0.0
                })
            })
            .or_else(|| best_named(&unplaced, 0.8))
            .or_else(|| best_named(&all(&standalone), 1.0))
            .or_else(|| {
                best_named(
                    &all(&|candidate| {
                        candidate.item.url.is_none() && candidate.markup == MarkupKind::Microdata
                    }),
                    1.0,
                )
            })
            .or_else(|| alone.filter(|&index| self.is_hosted_here(&candidates[index].item)))
    }

    /// A posting whose address is its application form on another site is still this page's.
    fn is_hosted_here(&self, item: &Item) -> bool {
        let hosts =
            [Some(self.page.url), self.page.canonical].map(|page| page.and_then(Url::host_str));
        let is_foreign = item
            .url
            .as_ref()
            .is_some_and(|address| !hosts.contains(&address.host_str()));
        self.likeness(item) >= if is_foreign { 0.3 } else { 0.8 }
    }

    /// One collection's items, each once, with the page's own marked as main.
    pub(super) fn settle(&self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        let (page_tags, marked_up): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|candidate| candidate.markup == MarkupKind::PageLevel);
        let mut distinct = self.merge(marked_up);
        let mut main = self.choose(&distinct);
        for tags in page_tags {
            let title = words(&tags.item.title);
            let is_named = |other: &Candidate| words(&other.item.title) == title;
            let is_alike = |other: &Candidate| {
                other.placement == Placement::Standalone
                    && likeness(&words(&other.item.title), &title) > 0.0
            };
            main = main.or_else(|| distinct.iter().position(is_named));
            main = main.or_else(|| (distinct.len() == 1 && is_alike(&distinct[0])).then_some(0));
            match main {
                Some(main) => complete(&mut distinct[main].item, tags.item),
                // Shops call their category pages products too, but give them no price.
                None if tags.item.values.is_empty() => {}
                None => {
                    main = Some(distinct.len());
                    distinct.push(tags);
                }
            }
        }
        if let Some(main) = main.map(|main| &mut distinct[main].item) {
            main.main = true;
            // Templates put the site's address where the item's belongs.
            main.url = main
                .url
                .take()
                .filter(|address| address.path() != "/" || self.is_here(address));
        }
        distinct
    }

    fn merge(&self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        let described: Vec<Described> = candidates
            .into_iter()
            .map(|candidate| self.describe(candidate))
            .collect();
        let count = |markup| {
            described
                .iter()
                .filter(|one| {
                    one.could_be_main && !one.title.is_empty() && one.candidate.markup == markup
                })
                .count()
        };
        let one_of_each = count(MarkupKind::JsonLd) <= 1 && count(MarkupKind::Microdata) <= 1;
        let mut distinct: Vec<Described> = Vec::new();
        for next in described {
            match distinct
                .iter_mut()
                .find(|known| known.is_same(&next, one_of_each))
            {
                Some(known) => known.absorb(next),
                None => distinct.push(next),
            }
        }
        distinct
            .into_iter()
            .map(|described| described.candidate)
            .collect()
    }

    fn describe(&self, candidate: Candidate) -> Described {
        let item = &candidate.item;
        let address = |url: &Url| {
            if self.is_here(url) {
                String::new()
            } else {
                crate::address::link_key(url)
            }
        };
        Described {
            title: words(&item.title),
            address: item.url.as_ref().map(address),
            is_selected: item.url.as_ref().is_some_and(|url| self.page.selects(url)),
            could_be_main: candidate.placement == Placement::Standalone && !self.is_elsewhere(item),
            candidate,
        }
    }
}

/// A candidate with what it is compared by.
struct Described {
    candidate: Candidate,
    title: Vec<String>,
    address: Option<String>,
    /// It is the variant that the page's address picks.
    is_selected: bool,
    could_be_main: bool,
}

impl Described {
    /// `one_of_each` says that no kind of markup has two items that the page could be about.
    fn is_same(&self, other: &Self, one_of_each: bool) -> bool {
        let other_source = self.candidate.markup != other.candidate.markup;
        let both_main = self.could_be_main && other.could_be_main;
        let twins = other_source && one_of_each && both_main;
        let same_address = || {
            self.address
                .as_ref()
                .zip(other.address.as_ref())
                .map(|(a, b)| a == b)
        };
        let agree = |wholly| agree(&self.candidate.item, &other.candidate.item, wholly);
        if self.title.is_empty() || other.title.is_empty() {
            // A review widget adds a nameless twin of the item that it rates.
            same_address().unwrap_or(both_main && one_of_each) && agree(!twins)
        } else if self.title == other.title {
            twins
                || same_address().map_or_else(
                    || agree(!other_source),
                    |same| same && (other_source || agree(false)),
                )
        } else {
            twins && (same_address() == Some(true) || likeness(&self.title, &other.title) > 0.0)
        }
    }

    /// Lowest for the variant that stands for all: the one picked, else the cheapest in stock.
    fn rank(&self) -> (bool, bool, f64) {
        let values = || self.candidate.item.values.values();
        let price = values().find_map(|value| {
            if let Value::Money(price) = value {
                price.min
            } else {
                None
            }
        });
        (
            !self.is_selected,
            values().any(|value| *value == Value::Boolean(false)),
            price.unwrap_or(f64::INFINITY),
        )
    }

    fn absorb(&mut self, mut other: Self) {
        let (own, others) = (&self.candidate, &other.candidate);
        let queries = own
            .item
            .url
            .as_ref()
            .and_then(Url::query)
            .zip(others.item.url.as_ref().and_then(Url::query));
        if own.markup == others.markup
            && queries.is_some_and(|(a, b)| a != b)
            && other.rank() < self.rank()
        {
            std::mem::swap(self, &mut other);
        }
        if self.title.is_empty() {
            self.title = other.title;
        }
        self.address = self.address.take().or(other.address);
        self.could_be_main |= other.could_be_main;
        self.candidate.placement = self.candidate.placement.min(other.candidate.placement);
        self.candidate.declared |= other.candidate.declared;
        complete(&mut self.candidate.item, other.candidate.item);
    }
}

/// Whether nothing tells two items of one title apart. Place, time and pay always do, as with two
/// postings or two performances; the other values only if they must agree `wholly`.
fn agree(a: &Item, b: &Item, wholly: bool) -> bool {
    a.values
        .iter()
        .all(|(name, value)| match (value, b.values.get(name)) {
            (_, None) | (Value::Number(_), _) => true,
            (Value::Date(a), Some(Value::Date(b))) => {
                a.day == b.day
                    && (a.offset_seconds != b.offset_seconds
                        || a.time.zip(b.time).is_none_or(|(a, b)| a == b))
            }
            (Value::Places(a), Some(Value::Places(b))) => a.first() == b.first(),
            (Value::Money(a), Some(Value::Money(b)))
                if a.period.is_some() && a.period == b.period =>
            {
                a.min.zip(b.min).is_none_or(|(a, b)| a == b)
            }
            _ if !wholly => true,
            (Value::Money(a), Some(Value::Money(b))) => a.min == b.min,
            (a, Some(b)) => a == b,
        })
}

/// Fills what `item` lacks from another description of it.
fn complete(item: &mut Item, other: Item) {
    if item.title.is_empty() {
        item.title = other.title;
    }
    if item.description.is_empty() {
        item.description = other.description;
    }
    item.url = item.url.take().or(other.url);
    item.expires = item.expires.or(other.expires);
    for (name, value) in other.values {
        match (item.values.get_mut(&name), value) {
            (Some(Value::Money(own)), Value::Money(same)) if own.min == same.min => {
                own.currency = own.currency.take().or(same.currency);
                own.period = own.period.or(same.period);
            }
            (Some(_), _) => {}
            (None, value) => drop(item.values.insert(name, value)),
        }
    }
}

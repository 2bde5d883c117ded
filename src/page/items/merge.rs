//! Making one item of all the descriptions of it that one page has.
//!
//! Titles and addresses say which descriptions may be of one item, and [`super::identity`] says
//! whether their values tell them apart.

use super::candidate::Candidate;
use super::graph::MarkupKind;
use super::identity::{self, Clues, Strength};
use super::likeness::WordSet;
use super::{Item, PageInfo, Value};
use crate::address;
use crate::config::{Collection, products};

/// Each item once, in the order in which the page first describes them.
pub(super) fn distinct(
    candidates: Vec<Candidate>,
    collection: &Collection,
    page: &PageInfo<'_>,
) -> Vec<Candidate> {
    let descriptions: Vec<Description> = candidates
        .into_iter()
        .map(|candidate| Description::new(candidate, collection, page))
        .collect();
    let is_about_one_item = is_about_one_item(&descriptions);
    let mut distinct: Vec<Description> = Vec::new();
    for next in descriptions {
        match distinct
            .iter_mut()
            .find(|known| known.is_same_item(&next, is_about_one_item))
        {
            Some(known) => known.absorb(next, collection),
            None => distinct.push(next),
        }
    }
    distinct
        .into_iter()
        .map(|description| description.candidate)
        .collect()
}

/// Whether no kind of markup has two named items that the page could be about.
fn is_about_one_item(descriptions: &[Description]) -> bool {
    let count_in = |markup| {
        descriptions
            .iter()
            .filter(|one| one.candidate.markup == markup && one.is_eligible && one.has_title())
            .count()
    };
    count_in(MarkupKind::JsonLd) <= 1 && count_in(MarkupKind::Microdata) <= 1
}

/// A candidate, with what it is compared by worked out once, since every pair is compared.
struct Description {
    candidate: Candidate,
    title_key: u64,
    title_words: WordSet,
    address: Option<Address>,
    clues: Clues,
    /// It is the variant that the page's address picks.
    is_selected: bool,
    /// As in [`Candidate::is_eligible`].
    is_eligible: bool,
}

#[derive(PartialEq)]
enum Address {
    ThisPage,
    /// By its [`address::link_key`].
    Other(String),
}

/// Orders the variants of a product. The lowest stands for all: the one that the page's address
/// picks, else the cheapest in stock.
#[derive(PartialEq, PartialOrd)]
struct VariantRank {
    is_not_selected: bool,
    is_sold_out: bool,
    price: f64,
}

impl Description {
    fn new(candidate: Candidate, collection: &Collection, page: &PageInfo<'_>) -> Self {
        let item = &candidate.item;
        let address = match &item.url {
            None => None,
            Some(link) if page.is_at(link) => Some(Address::ThisPage),
            Some(link) => Some(Address::Other(address::link_key(link))),
        };
        Self {
            title_key: identity::title_key(&item.title),
            title_words: WordSet::of(&item.title),
            address,
            clues: Clues::of(item, collection),
            is_selected: item
                .url
                .as_ref()
                .is_some_and(|link| page.selects_variant(link)),
            is_eligible: candidate.is_eligible(page),
            candidate,
        }
    }

    fn has_title(&self) -> bool {
        !self.title_words.is_empty()
    }

    fn is_same_item(&self, other: &Self, is_about_one_item: bool) -> bool {
        let pair = Pair {
            a: self,
            b: other,
            are_both_the_pages_item: is_about_one_item && self.is_eligible && other.is_eligible,
        };
        if !self.has_title() || !other.has_title() {
            pair.is_one_item_with_a_title_missing()
        } else if self.title_key == other.title_key {
            pair.is_one_item_with_one_title()
        } else {
            pair.is_one_item_with_two_titles()
        }
    }

    /// Takes in another description of the same item. The earlier one's values win, except among
    /// variants, where [`VariantRank`] decides.
    fn absorb(&mut self, mut other: Self, collection: &Collection) {
        if self.is_other_variant_than(&other) && other.variant_rank() < self.variant_rank() {
            std::mem::swap(self, &mut other);
        }
        if !self.has_title() {
            self.title_key = other.title_key;
            self.title_words = other.title_words;
        }
        self.address = self.address.take().or(other.address);
        self.is_eligible |= other.is_eligible;
        self.candidate.placement = self.candidate.placement.min(other.candidate.placement);
        self.candidate.is_declared_main |= other.candidate.is_declared_main;
        if self.candidate.variants.is_empty() {
            self.candidate.variants = std::mem::take(&mut other.candidate.variants);
        }
        complete(&mut self.candidate, other.candidate);
        self.clues = Clues::of(&self.candidate.item, collection);
    }

    /// Variants come in one kind of markup, and their addresses differ in the query.
    fn is_other_variant_than(&self, other: &Self) -> bool {
        let (Some(query), Some(other_query)) = (self.query(), other.query()) else {
            return false;
        };
        self.candidate.markup == other.candidate.markup && query != other_query
    }

    fn query(&self) -> Option<&str> {
        self.candidate.item.url.as_ref()?.query()
    }

    fn variant_rank(&self) -> VariantRank {
        let values = &self.candidate.item.values;
        let price = values.values().find_map(|value| match value {
            Value::Money(price) => price.min,
            _ => None,
        });
        VariantRank {
            is_not_selected: !self.is_selected,
            is_sold_out: values.values().any(|value| *value == Value::Boolean(false)),
            price: price.unwrap_or(f64::INFINITY),
        }
    }
}

/// Two descriptions that may be of one item.
struct Pair<'a> {
    a: &'a Description,
    b: &'a Description,
    /// The page is about one item, and each of the two could be that item.
    are_both_the_pages_item: bool,
}

impl Pair<'_> {
    /// A review widget adds a nameless copy of the item that it rates. Tie the copy to the item by
    /// its address, or else by there being no other item that it could mean.
    fn is_one_item_with_a_title_missing(&self) -> bool {
        if !self
            .have_same_address()
            .unwrap_or(self.are_both_the_pages_item)
        {
            return false;
        }
        if self.is_the_pages_item_in_two_markups() {
            !self.differ(Strength::Strong)
        } else {
            !self.differ(Strength::Weak)
        }
    }

    /// The more that speaks for one item, the stronger the clue that it takes to part the two.
    fn is_one_item_with_one_title(&self) -> bool {
        if self.is_the_pages_item_in_two_markups() {
            return true;
        }
        match self.have_same_address() {
            Some(false) => false,
            Some(true) if self.are_in_two_markups() => true,
            // Variants of a product share an address, but so do the performances of a play.
            Some(true) => !self.differ(Strength::Strong),
            // A theme and a plugin often disagree on the details of one item.
            None if self.are_in_two_markups() => !self.differ(Strength::Strong),
            None => !self.differ(Strength::Weak),
        }
    }

    /// Only the page's own item may go by two titles, such as `Kettle` and `Acme Kettle`.
    fn is_one_item_with_two_titles(&self) -> bool {
        self.is_the_pages_item_in_two_markups()
            && (self.have_same_address() == Some(true)
                || self.a.title_words.resembles(&self.b.title_words))
    }

    fn is_the_pages_item_in_two_markups(&self) -> bool {
        self.are_both_the_pages_item && self.are_in_two_markups()
    }

    fn are_in_two_markups(&self) -> bool {
        self.a.candidate.markup != self.b.candidate.markup
    }

    /// `None` unless both have an address.
    fn have_same_address(&self) -> Option<bool> {
        Some(self.a.address.as_ref()? == self.b.address.as_ref()?)
    }

    fn differ(&self, weakest: Strength) -> bool {
        self.a.clues.differ_from(&self.b.clues, weakest)
    }
}

/// Fills what `candidate` lacks from another description of it.
pub(super) fn complete(candidate: &mut Candidate, other: Candidate) {
    // Let a list price give way to any other, since that may be the reduced one.
    let price = other.item.price();
    if candidate.has_only_list_price && price.is_some() && price != candidate.item.price() {
        candidate.item.values.remove(products::PRICE);
    }
    if candidate.item.price().is_none() {
        candidate.has_only_list_price = other.has_only_list_price;
    }
    let verdict = &mut candidate.description_needs_presence;
    *verdict = other.description_needs_presence.max(*verdict);
    complete_item(&mut candidate.item, other.item);
}

fn complete_item(item: &mut Item, other: Item) {
    // Take a reduction or a range only from a description of the same price.
    if item.price().is_none() || item.price() == other.price() {
        let own = &mut item.assortment;
        own.list_price = own.list_price.or(other.assortment.list_price);
        own.price_max = own.price_max.or(other.assortment.price_max);
    }
    if item.title.is_empty() {
        item.title = other.title;
    }
    if item.description.is_empty() {
        item.description = other.description;
    }
    item.url = item.url.take().or(other.url);
    item.is_open_ended |= other.is_open_ended;
    item.expires = item.expires.or(other.expires);
    for (name, value) in other.values {
        match item.values.get_mut(&name) {
            Some(own) => complete_value(own, value),
            None => {
                item.values.insert(name, value);
            }
        }
    }
}

/// Only money can be half known. It takes the currency and period of an equal amount.
fn complete_value(value: &mut Value, other: Value) {
    if let Value::Money(money) = value
        && let Value::Money(other) = other
        && money.min == other.min
    {
        money.currency = money.currency.take().or(other.currency);
        money.period = money.period.or(other.period);
    }
}

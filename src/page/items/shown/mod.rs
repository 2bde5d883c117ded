//! Values that the page shows, read by the rules of a [`Source`]: the owner's or learned ones.
//!
//! | Step | Module |
//! |---|---|
//! | Find the texts that a locator points at | [`locate`], [`label`], [`stock`] |
//! | Read them as the field's type | [`typed`] |
//! | Make items of rows, or values for the items that they link to | [`rows`] |
//!
//! The owner's values beat the markup's, and those of a fallback source only fill gaps.

pub(in crate::page) mod label;
pub(in crate::page) mod locate;
mod rows;
mod stock;
pub(in crate::page) mod typed;

use url::Position;

use super::candidate::Candidate;
use super::graph::Placement;
use super::read::text::{MAX_TEXT, clean};
use super::read::{FieldReader, share_currency};
use super::{Assortment, Card, Item, Value};
use crate::address::SitePath;
use crate::config::{Collection, Field, Source, products};
use crate::page::tree::ROOT;
use crate::page::view::View;
use locate::Sight;
pub(in crate::page) use rows::link_of_row;

/// In Unix time.
const LONG_AGO: i64 = 0;

/// What the sources found beside items.
#[derive(Default)]
pub(super) struct Extras {
    pub(super) cards: Vec<Card>,
    /// A fallback source took the page for that of an item.
    pub(super) is_known_template: bool,
    /// The owner has a selector for the price of this page's product.
    pub(super) has_price_selector: bool,
    /// That selector found something.
    pub(super) has_selected_price: bool,
    /// There were more rows than are read.
    pub(super) is_cut: bool,
}

pub(super) fn apply(
    view: &View<'_>,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
    candidates: &mut Vec<Candidate>,
    extras: &mut Extras,
) {
    let mut sources: Vec<&Source> = collection.sources.iter().collect();
    sources.retain(|source| is_for_page(source, view, reader));
    sources.sort_by_key(|source| source.is_fallback);
    for source in sources {
        let mut reading = Reading {
            view,
            collection,
            source,
            reader,
            has_found_price: false,
        };
        match &source.rows {
            Some(rows) => reading.read_rows(rows, candidates, extras),
            None => extras.is_known_template |= reading.read_page(candidates) && source.is_fallback,
        }
        if selects_price(source, collection) {
            extras.has_price_selector = true;
            extras.has_selected_price |= reading.has_found_price;
        }
    }
}

/// Whether the source is the owner's, and says where a product's own page has its price.
fn selects_price(source: &Source, collection: &Collection) -> bool {
    let is_for_products_page = collection.name == products::NAME && source.rows.is_none();
    let mut names = source.fields.iter().map(|(name, _)| name);
    is_for_products_page && !source.is_fallback && names.any(|name| name == products::PRICE)
}

fn is_for_page(source: &Source, view: &View<'_>, reader: &FieldReader<'_>) -> bool {
    let address = &reader.page.url[Position::BeforePath..];
    let is_named = if source.is_fallback {
        SitePath::of(reader.page.url).is_some_and(|path| source.when.matches_page(&path))
    } else {
        source.when.matches(address)
    };
    (source.when.is_empty() || is_named) && view.meets(source.requires.as_ref())
}

/// One source on one page.
struct Reading<'r, 'a> {
    view: &'r View<'r>,
    collection: &'r Collection,
    source: &'r Source,
    reader: &'r mut FieldReader<'a>,
    has_found_price: bool,
}

impl Reading<'_, '_> {
    /// Completes the main item, or makes one on a page that `when` names. Says whether it did.
    fn read_page(&mut self, candidates: &mut Vec<Candidate>) -> bool {
        if let Some(main) = candidates.iter_mut().find(|candidate| candidate.item.main) {
            return self.set_fields(ROOT, &mut main.item);
        }
        let mut item = self.new_item();
        if self.source.when.is_empty() || !self.set_fields(ROOT, &mut item) {
            return false;
        }
        item.main = true;
        candidates.push(Candidate::shown(item, Placement::Standalone));
        true
    }

    fn new_item(&self) -> Item {
        Item {
            collection: self.collection.name.clone(),
            ..Item::default()
        }
    }

    /// Sets the fields that are found inside `scope`, and says whether they make an item.
    fn set_fields(&mut self, scope: usize, item: &mut Item) -> bool {
        let source = self.source;
        let sight = if source.is_fallback {
            Sight::Visitor
        } else {
            Sight::Machine
        };
        let mut has_title = false;
        if let Some(locator) = &source.title {
            let texts = locate::texts(self.view, locator, scope, &Field::default(), sight);
            has_title = !texts.is_empty();
            if has_title && (item.title.is_empty() || !source.is_fallback) {
                item.title = clean(&texts[0], MAX_TEXT);
            }
        }
        let mut found = 0;
        let mut written = Vec::new();
        for (name, locator) in &source.fields {
            let Some(field) = self.collection.field(name) else {
                continue;
            };
            let texts = locate::texts(self.view, locator, scope, field, sight);
            if texts.is_empty() {
                continue;
            }
            // Do not count a thing's absence, since every other page lacks it too.
            if !locator.exists || texts[0] == "true" {
                found += 1;
            }
            self.has_found_price |= name == products::PRICE;
            if !source.is_fallback || !item.values.contains_key(name) {
                written.push((name, texts[0].clone()));
            }
            if !source.is_fallback {
                self.overrule(field, texts, item);
            } else if !item.values.contains_key(name)
                && let Some(value) = typed::quietly(field, texts, self.reader.page)
            {
                item.values.insert(name.clone(), value);
            }
        }
        for (name, text) in written {
            share_currency(item, name, &text);
        }
        self.set_expiry(item);
        (has_title || found > 0) && found >= source.min_fields
    }

    /// Replaces the markup's value, even with none.
    fn overrule(&mut self, field: &Field, texts: Vec<String>, item: &mut Item) {
        let marked_up = item.price();
        // Keep the markup's currency though its price may be stale: it tells which dollar is meant.
        let currency = match item.values.remove(&field.name) {
            Some(Value::Money(money)) => money.currency,
            _ => None,
        };
        if let Some(value) = typed::value(field, texts, currency, self.reader) {
            item.values.insert(field.name.clone(), value);
        }
        if item.price() != marked_up {
            item.assortment = Assortment::default();
        }
    }

    /// For an item without markup, `expires` may name a date, or a mark that it has ended.
    fn set_expiry(&self, item: &mut Item) {
        for name in &self.collection.expires {
            let end = match item.values.get(name) {
                Some(Value::Date(moment)) => super::read::last_second(moment),
                Some(Value::Boolean(true)) => Some(LONG_AGO),
                _ => None,
            };
            item.expires = item.expires.into_iter().chain(end).min();
        }
    }
}

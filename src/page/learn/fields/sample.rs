//! The items that the texts of some columns are values of.

use crate::address::{self, SitePath};
use crate::config::Field;
use crate::digest::digest;
use crate::page::budget::Budget;
use crate::page::frame::letters;
use crate::page::items::shown::typed;
use crate::page::items::{PageInfo, Value};
use crate::page::learn::column::Column;
use crate::page::learn::listing::Listing;
use crate::page::learn::share::{MOST, share, share_of};
use crate::page::learn::study::PageFacts;

/// A page shows the day in its own time zone, and its markup may have it in another.
const MAX_HOURS_APART: i64 = 24;

pub(in crate::page::learn) struct Sample<'a> {
    /// By unit, a digest that stands for the item.
    pub(in crate::page::learn) items: Vec<u64>,
    /// By unit, if the units are pages.
    pages: &'a [PageFacts],
    /// One of the pages, whose address and language the texts are read with.
    context: &'a PageFacts,
}

impl<'a> Sample<'a> {
    pub(in crate::page::learn) fn of_pages(pages: &'a [PageFacts]) -> Self {
        Self {
            items: pages.iter().map(|page| item_at(&page.path)).collect(),
            pages,
            context: &pages[0],
        }
    }

    /// Each row stands for the page that it leads to.
    pub(in crate::page::learn) fn of_cards(listing: &Listing, context: &'a PageFacts) -> Self {
        let item = |target: &Option<SitePath>| target.as_ref().map_or(0, item_at);
        Self {
            items: listing.targets.iter().map(item).collect(),
            pages: &[],
            context,
        }
    }

    pub(in crate::page::learn) fn of_rows(listing: &Listing, context: &'a PageFacts) -> Self {
        Self {
            items: listing.titles.iter().map(digest).collect(),
            pages: &[],
            context,
        }
    }

    pub(super) fn is_marked_up_with(&self, name: &str) -> bool {
        (0..self.items.len()).any(|unit| self.marked_up(unit, name).is_some())
    }

    /// Whether the column can be read as the field, and agrees with the markup where that has it.
    pub(super) fn bears_out(&self, column: &Column, field: &Field) -> bool {
        let mut read = 0;
        let mut agreements = Vec::new();
        for (unit, value) in self.values(column, field) {
            read += 1;
            if let Some(marked_up) = self.marked_up(unit, &field.name) {
                agreements.push(are_alike(&value, marked_up));
            }
        }
        let agrees = agreements.is_empty() || share_of(agreements, |agrees| agrees) >= MOST;
        agrees && share(read, column.present().count()) >= MOST
    }

    /// Whether some unit has a value for the field only through the column.
    pub(super) fn gains_from(&self, column: &Column, field: &Field) -> bool {
        let mut values = self.values(column, field).into_iter();
        values.any(|(unit, _)| self.marked_up(unit, &field.name).is_none())
    }

    fn marked_up(&self, unit: usize, name: &str) -> Option<&Value> {
        self.pages.get(unit)?.main_item.as_ref()?.values.get(name)
    }

    /// Each with its unit.
    fn values(&self, column: &Column, field: &Field) -> Vec<(usize, Value)> {
        let info = PageInfo {
            url: &self.context.url,
            base: &self.context.url,
            canonical: None,
            title: "",
            language: self.context.language.as_deref(),
            budget: &Budget::for_page(0),
        };
        let texts = column.texts.iter().cloned().enumerate();
        texts
            .filter_map(|(unit, texts)| Some((unit, typed::quietly(field, texts, &info)?)))
            .collect()
    }
}

/// The same for an item's pages in all languages, and after its folder is renamed.
fn item_at(path: &SitePath) -> u64 {
    digest((address::stem(path).rsplit('/').next(), path.query()))
}

/// Whether a shown value is the markup's, allowing for what each leaves out.
fn are_alike(shown: &Value, marked_up: &Value) -> bool {
    match (shown, marked_up) {
        (Value::Money(one), Value::Money(other)) => one.min == other.min,
        (Value::Date(one), Value::Date(other)) => {
            one.day.duration_since(other.day).as_hours().abs() <= MAX_HOURS_APART
        }
        (Value::Texts(one), Value::Texts(other)) => {
            let other = letters(&other.concat());
            let mut texts = one.iter().map(|text| letters(text));
            texts.any(|text| other.contains(&text) || text.contains(&other))
        }
        (Value::Places(_), Value::Places(_)) => true,
        (one, other) => one == other,
    }
}

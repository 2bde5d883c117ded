//! Which columns become fields of a collection, and with what names, filters and sorts.

use std::cmp::Reverse;

use super::built_in;
use super::column::{Column, Origin};
use super::groups::SAMPLE_PAGES;
use super::memory::{KnownCollection, Sighting, are_compatible};
use super::naming;
use super::share::{MOST, NEARLY_ALL, SOME, share, share_of};
use super::study::PageFacts;
use crate::config::learned::{Definition, TableField};
use crate::config::{Collection, Field, FieldType, RESERVED_FIELDS, RESERVED_FILTERS};
use crate::page::budget::Budget;
use crate::page::frame::letters;
use crate::page::items::shown::typed;
use crate::page::items::{PageInfo, Value};

const MAX_FIELDS: usize = 16;
/// Further fields are shown only with a page's `item`.
const MAX_LISTED_FIELDS: usize = 7;
/// Of a list tool's filters. Each costs every agent tokens on every page.
const MAX_FILTERS: usize = 16;

/// Builds the fields of one table.
pub(super) struct Choice<'s, 'a> {
    /// As earlier tables left it.
    pub(super) collection: Option<&'s Collection>,
    pub(super) singular: String,
    pub(super) known: &'s mut KnownCollection,
    /// By unit, a digest of the item.
    pub(super) items: &'s [u64],
    /// By unit, if the units are pages. Otherwise one page that the rows are on.
    pub(super) pages: &'a [PageFacts],
    pub(super) titles_are_pages: bool,
    /// How many more fields the collection may get.
    pub(super) room: usize,
    pub(super) chosen: Vec<(TableField, &'a Column)>,
}

impl<'s, 'a: 's> Choice<'s, 'a> {
    /// Gives each field that markup could fill the column that fits it best.
    pub(super) fn fill_declared(&mut self, columns: &[&'a Column]) {
        let Some(collection) = self.collection else {
            return;
        };
        for field in collection
            .fields
            .iter()
            .filter(|field| !field.from.is_empty())
        {
            let mut fits: Vec<_> = (columns.iter())
                .filter_map(|&column| Some((self.fit(column, field, collection)?, column)))
                .collect();
            fits.sort_by_key(|(fit, column)| {
                (Reverse(*fit), column.presence() < MOST, column.distance)
            });
            // Let only `remote` share its column, since a place says that too.
            let is_free = |column: &Column| field.name == "remote" || !self.has_chosen(column);
            let best = fits
                .into_iter()
                .find(|(_, column)| is_free(column) && self.is_right(column, field));
            if let Some((_, column)) = best {
                self.choose(field.name.clone(), None, column);
            }
        }
    }

    fn fit(
        &self,
        column: &'a Column,
        field: &Field,
        collection: &Collection,
    ) -> Option<built_in::Fit> {
        let is_known_so = self
            .known
            .field(self.sighting(column))
            .is_some_and(|known| known.name == field.name);
        let by_rule = built_in::fit(column, field, &collection.name);
        by_rule.or(is_known_so.then_some(built_in::Fit::Likely))
    }

    fn sighting(&self, column: &'s Column) -> Sighting<'s> {
        Sighting {
            column,
            items: self.items,
        }
    }

    fn has_chosen(&self, column: &Column) -> bool {
        self.chosen
            .iter()
            .any(|(_, chosen)| std::ptr::eq(*chosen, column))
    }

    fn choose(&mut self, name: String, definition: Option<Definition>, column: &'a Column) {
        let locator = column.locator.clone();
        self.chosen.push((
            TableField {
                name,
                locator,
                definition,
            },
            column,
        ));
    }

    /// Whether the column can be read as the field, and agrees with the markup where that has it.
    fn is_right(&self, column: &Column, field: &Field) -> bool {
        let values = self.values(column, field);
        let marked_up = self.marked_up(&field.name);
        let both = values
            .iter()
            .zip(&marked_up)
            .filter_map(|(own, theirs)| own.as_ref().zip(*theirs));
        let agrees = both.clone().next().is_none()
            || share_of(both, |(own, theirs)| are_alike(own, theirs)) >= MOST;
        agrees && share(values.iter().flatten().count(), column.present().count()) >= MOST
    }

    fn values(&self, column: &Column, field: &Field) -> Vec<Option<Value>> {
        let page = &self.pages[0];
        let info = PageInfo {
            url: &page.url,
            base: &page.url,
            canonical: None,
            title: "",
            language: page.language.as_deref(),
            budget: &Budget::for_page(0),
        };
        column
            .texts
            .iter()
            .map(|texts| typed::quietly(field, texts.clone(), &info))
            .collect()
    }

    /// By unit.
    fn marked_up(&self, name: &str) -> Vec<Option<&'a Value>> {
        let pages = if self.titles_are_pages {
            self.pages
        } else {
            &[]
        };
        pages
            .iter()
            .map(|page| page.main_item.as_ref()?.values.get(name))
            .collect()
    }

    /// Whether some page has a value for the field only through its column.
    pub(super) fn adds_to_markup(&self, name: &str, column: &Column) -> bool {
        let field = self
            .collection
            .and_then(|collection| collection.field(name));
        let values = field.map(|field| self.values(column, field));
        values.is_none_or(|values| {
            values
                .iter()
                .zip(self.marked_up(name))
                .any(|(own, theirs)| own.is_some() && theirs.is_none())
        })
    }

    /// Adds the best of the other columns as fields of their own.
    pub(super) fn add_others(&mut self, columns: &[&'a Column], may_be_new: bool) {
        let mut columns: Vec<&Column> = columns
            .iter()
            .copied()
            .filter(|column| !self.has_chosen(column))
            .collect();
        let was_served = |column: &'a Column| self.known.field(self.sighting(column)).is_some();
        columns.sort_by_cached_key(|column| {
            (
                !was_served(column),
                Reverse((merit(column) * 1000.0) as i64),
            )
        });
        let first_other = self.chosen.len();
        for column in columns {
            if self.says_nothing_new(column) {
                continue;
            }
            let known = self.known.field(self.sighting(column)).cloned();
            let known =
                known.filter(|known| known.definition.is_some() && !self.has_name(&known.name));
            let name = match &known {
                Some(known) => known.name.clone(),
                None => self.new_name(column),
            };
            match self
                .collection
                .and_then(|collection| collection.field(&name))
            {
                Some(field)
                    if are_compatible(field.kind, column.kind()) && field.from.is_empty() =>
                {
                    self.choose(name, None, column)
                }
                None if may_be_new && self.room > 0 && self.chosen.len() < MAX_FIELDS => {
                    self.room -= 1;
                    let served = known
                        .and_then(|known| known.definition)
                        .or_else(|| self.served_as(&name));
                    let definition = self.define(&name, column, served);
                    self.choose(name, Some(definition), column);
                }
                _ => {}
            }
        }
        self.chosen[first_other..].sort_by_key(|(_, column)| column.distance);
    }

    fn served_as(&self, name: &str) -> Option<Definition> {
        self.known
            .fields
            .iter()
            .find(|known| known.name == name)?
            .definition
    }

    fn has_name(&self, name: &str) -> bool {
        self.chosen.iter().any(|(field, _)| field.name == name)
    }

    /// Whether it repeats a field, or is a second reading of one, as `In stock (3)` is of `in_stock`.
    fn says_nothing_new(&self, column: &Column) -> bool {
        let is_rival = |field: &Field| {
            let is_filled = self.has_name(&field.name)
                || self.marked_up(&field.name).iter().any(Option::is_some);
            let fit = self
                .collection
                .and_then(|collection| built_in::fit(column, field, &collection.name));
            is_filled
                && (fit == Some(built_in::Fit::Named)
                    || column.origin == Origin::Trail && fit.is_some())
        };
        let is_stock = column.meaning() == Some("stock") && column.origin != Origin::Stock;
        let is_zero = column
            .entries()
            .all(|text| letters(text).bytes().all(|byte| byte == b'0'));
        is_zero
            || (is_stock
                && self
                    .chosen
                    .iter()
                    .any(|(_, chosen)| chosen.origin == Origin::Stock))
            || self.collection.is_some_and(|collection| {
                collection
                    .fields
                    .iter()
                    .filter(|field| !field.from.is_empty())
                    .any(is_rival)
            })
            || self
                .chosen
                .iter()
                .any(|(_, chosen)| say_the_same(column, chosen))
    }

    fn new_name(&self, column: &Column) -> String {
        let name = naming::of_field(column, &self.singular);
        let is_reserved = RESERVED_FIELDS.contains(&name.as_str())
            || RESERVED_FILTERS.contains(&name.as_str())
            || matches!(name.as_str(), "title" | "expired");
        let name = if is_reserved {
            format!("{}_{name}", self.singular)
        } else {
            name
        };
        naming::unused(&name, |name| self.has_name(name))
    }

    /// Keeps what was `served`, so that no filter goes away with a change in the sample.
    fn define(&self, name: &str, column: &Column, served: Option<Definition>) -> Definition {
        let mut definition = column.definition;
        let served = served.filter(|served| are_compatible(served.kind, definition.kind));
        if let Some(served) = served.filter(|served| served.filter) {
            definition.kind = served.kind;
        }
        definition.many |=
            served.is_some_and(|served| served.many) && definition.kind != FieldType::Place;
        let tells_apart =
            column.varies() || column.presence() < NEARLY_ALL || definition.kind == FieldType::Date;
        let is_useful = tells_apart && !naming::is_nameless(column);
        let declared = self
            .collection
            .into_iter()
            .flat_map(|collection| &collection.fields);
        let earlier = self.chosen.iter().filter_map(|(field, _)| field.definition);

        let taken: Vec<String> = declared
            .clone()
            .flat_map(Field::filters)
            .map(|(name, _)| name)
            .collect();
        let arguments = |definition: Definition| if definition.kind.is_ordered() { 2 } else { 1 };
        let filters = taken.len()
            + earlier
                .clone()
                .filter(|one| one.filter)
                .map(arguments)
                .sum::<usize>();
        let has_room = filters + arguments(definition) <= MAX_FILTERS;
        let clashes = taken.iter().any(|filter| {
            filter == name
                || filter.strip_prefix("min_") == Some(name)
                || filter.strip_suffix("_after") == Some(name)
        });
        let can_filter = definition.kind != FieldType::Text && !clashes;
        // Filter by a label even if the sample has one value for it: a few other pages may differ.
        let may_vary =
            column.varies() || (column.label().is_some() && self.items.len() >= SAMPLE_PAGES);
        let is_few_valued = definition.kind == FieldType::Keyword && may_vary;
        definition.filter = can_filter
            && (served.is_some_and(|served| served.filter)
                || ((is_useful || is_few_valued) && has_room));
        definition.sort = definition.filter && definition.kind.is_ordered();

        let in_use =
            |field: &&Field| !field.detail && (field.from.is_empty() || self.has_name(&field.name));
        let listed = declared.filter(in_use).count() + earlier.filter(|one| !one.detail).count();
        let is_listed = is_useful
            && listed < MAX_LISTED_FIELDS
            && (definition.filter || self.collection.is_none());
        definition.detail = !is_listed && served.is_none_or(|served| served.detail);
        definition
    }

    /// The fields, of which the memory takes note.
    pub(super) fn finish(self) -> Vec<(TableField, &'a Column)> {
        for (field, column) in self.chosen.iter().rev() {
            let definition = field.definition.or_else(|| {
                self.known
                    .fields
                    .iter()
                    .find(|known| known.name == field.name)?
                    .definition
            });
            self.known.note(
                &field.name,
                definition,
                Sighting {
                    column,
                    items: self.items,
                },
            );
        }
        self.chosen
    }
}

pub(super) fn room_in(collection: Option<&Collection>) -> usize {
    let learned = collection
        .into_iter()
        .flat_map(|collection| &collection.fields)
        .filter(|field| field.from.is_empty());
    MAX_FIELDS.saturating_sub(learned.count())
}

/// How much a column is worth as a field. Items state their main facts near their title.
fn merit(column: &Column) -> f64 {
    const LABEL: f64 = 1.5;
    const MEANING: f64 = 1.5;
    const TYPE: f64 = 0.5;
    const VARIETY: f64 = 2.0;
    const PRESENCE: f64 = 3.0;
    const NEARNESS: f64 = 0.9;
    let mut merit = PRESENCE * column.presence() - NEARNESS * (column.distance as f64 + 4.0).ln();
    if column.label().is_some() {
        merit += LABEL;
    }
    if column.meaning().is_some() {
        merit += MEANING;
    }
    if matches!(column.kind(), FieldType::Money | FieldType::Date) {
        merit += TYPE;
    }
    if column.varies() {
        merit += VARIETY;
    }
    merit
}

/// Whether the units that have both have the same value in each.
pub(super) fn say_the_same(one: &Column, other: &Column) -> bool {
    let both = || {
        one.texts
            .iter()
            .zip(&other.texts)
            .filter(|(one, other)| !one.is_empty() && !other.is_empty())
    };
    // Two labels over equal words are still two facts, unless the words are never the same twice.
    let may_agree_by_chance = one.label().is_some() && other.label().is_some() && !one.varies();
    let is_same = |(one, other): (&Vec<String>, &Vec<String>)| {
        letters(&one.concat()) == letters(&other.concat())
    };
    !may_agree_by_chance
        && share(both().count(), one.present().count()) >= 1.0 - SOME
        && share_of(both(), is_same) >= NEARLY_ALL
}

/// Whether a shown value is the markup's, allowing for what each leaves out.
fn are_alike(shown: &Value, marked_up: &Value) -> bool {
    match (shown, marked_up) {
        (Value::Money(one), Value::Money(other)) => one.min == other.min,
        (Value::Date(one), Value::Date(other)) => {
            one.day.duration_since(other.day).as_hours().abs() <= 24
        }
        (Value::Texts(one), Value::Texts(other)) => {
            let other = letters(&other.concat());
            one.iter()
                .map(|text| letters(text))
                .any(|text| other.contains(&text) || text.contains(&other))
        }
        (Value::Places(_), Value::Places(_)) => true,
        (one, other) => one == other,
    }
}

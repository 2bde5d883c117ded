//! Which columns become fields of a collection, and under what names.

mod definition;
mod sample;

use std::cmp::Reverse;

use super::built_in::{self, Fit};
use super::column::{Column, Origin};
use super::memory::{KnownCollection, KnownField, are_compatible};
use super::share::MOST;
use super::{facts, naming};
use crate::config::learned::{Definition, TableField};
use crate::config::{Collection, Field, FieldType, RESERVED_FIELDS, RESERVED_FILTERS, products};
use crate::page::frame::letters;
pub(super) use sample::Sample;

/// Of one table, and of those that learning adds to one collection.
pub(super) const MAX_FIELDS: usize = 16;

#[derive(Clone)]
pub(super) struct Chosen<'a> {
    pub(super) field: TableField,
    pub(super) column: &'a Column,
    /// Some page has the value only through this column.
    pub(super) adds_to_markup: bool,
}

/// Builds the fields of one table.
pub(super) struct Choice<'s, 'a> {
    /// As earlier tables left it.
    collection: Option<&'s Collection>,
    singular: String,
    known: &'s mut KnownCollection,
    sample: &'s Sample<'s>,
    chosen: Vec<Chosen<'a>>,
}

impl<'s, 'a> Choice<'s, 'a> {
    pub(super) fn new(
        collection: Option<&'s Collection>,
        singular: String,
        known: &'s mut KnownCollection,
        sample: &'s Sample<'s>,
    ) -> Self {
        Self {
            collection,
            singular,
            known,
            sample,
            chosen: Vec::new(),
        }
    }

    /// Gives each field that markup could fill the column that fits it best.
    pub(super) fn fill_declared(&mut self, columns: &[&'a Column]) {
        for field in self.declared().filter(|field| is_of_markup(field)) {
            let mut fits: Vec<(Fit, &Column)> = (columns.iter())
                .filter_map(|&column| Some((self.fit(column, field)?, column)))
                .collect();
            fits.sort_by_key(|(fit, column)| {
                let is_rare = column.presence() < MOST;
                (Reverse(*fit), is_rare, !column.varies(), column.distance)
            });
            // Let only `remote` share its column, since a place says that too.
            let is_free = |column: &Column| field.name == "remote" || !self.has_chosen(column);
            let mut columns = fits.into_iter().map(|(_, column)| column);
            if let Some(best) =
                columns.find(|column| is_free(column) && self.sample.bears_out(column, field))
            {
                self.choose(field.name.clone(), None, best);
            }
        }
        self.leave_remoteness_out_of_location();
    }

    /// Makes `Remote (US)` the place `US` where `remote` says the rest, as markup has it.
    fn leave_remoteness_out_of_location(&mut self) {
        const PLACE: &str = r"(?i)^(?:remote \()?((?:[^()]|\([^()]*\))+)\)?$";
        if !self.has_name("remote") {
            return;
        }
        for Chosen { field, column, .. } in &mut self.chosen {
            let has_it = |text: &str| text.to_lowercase().starts_with("remote (");
            // Leave a list of places alone, since a pattern would make one text of it.
            let is_plain =
                field.locator.pattern.is_none() && column.present().all(|texts| texts.len() == 1);
            if field.name == "location" && is_plain && column.entries().any(has_it) {
                field.locator.pattern = PLACE.to_owned().try_into().ok();
            }
        }
    }

    /// Adds the best of the other columns as fields of their own.
    pub(super) fn add_others(&mut self, columns: &[&'a Column], may_add_fields: bool) {
        let mut columns = columns.to_vec();
        columns.retain(|column| !self.has_chosen(column));
        columns.sort_by(|one, other| merit(other).total_cmp(&merit(one)));
        columns.sort_by_cached_key(|column| self.served_for(column).is_none());
        let first_other = self.chosen.len();
        for column in columns {
            if self.says_nothing_new(column) {
                continue;
            }
            let name = self.name_for(column);
            if let Some(field) = self.declared().find(|field| field.name == name) {
                if are_compatible(field.kind, column.kind()) && !is_of_markup(field) {
                    self.choose(name, None, column);
                }
            } else if may_add_fields && self.has_room() {
                let definition = self.define(&name, column);
                self.choose(name, Some(definition), column);
            }
        }
        self.chosen[first_other..].sort_by_key(|one| one.column.distance);
    }

    /// `is_needless` is given each field's name.
    pub(super) fn leave_out(&mut self, is_needless: impl Fn(&str) -> bool) {
        self.chosen.retain(|one| !is_needless(&one.field.name));
    }

    /// The fields, of which the memory takes note.
    pub(super) fn finish(self) -> Vec<Chosen<'a>> {
        for one in self.chosen.iter().rev() {
            self.known.note(&one.field, one.column, &self.sample.items);
        }
        self.chosen
    }

    fn declared(&self) -> std::slice::Iter<'s, Field> {
        let fields = self.collection.map(|collection| collection.fields.iter());
        fields.unwrap_or_default()
    }

    fn fit_by_rule(&self, column: &Column, field: &Field) -> Option<Fit> {
        built_in::fit(column, field, &self.collection?.name)
    }

    fn fit(&self, column: &Column, field: &Field) -> Option<Fit> {
        self.fit_by_rule(column, field).or_else(|| {
            let served = self.served_for(column)?;
            (served.name == field.name).then_some(Fit::Likely)
        })
    }

    fn served_for(&self, column: &Column) -> Option<&KnownField> {
        self.known.field(column, &self.sample.items)
    }

    fn has_chosen(&self, column: &Column) -> bool {
        let mut chosen = self.chosen.iter();
        chosen.any(|one| std::ptr::eq(one.column, column))
    }

    fn has_name(&self, name: &str) -> bool {
        self.chosen.iter().any(|one| one.field.name == name)
    }

    /// Of the fields that this table adds to the collection.
    fn new_definitions(&self) -> impl Iterator<Item = Definition> {
        self.chosen.iter().filter_map(|one| one.field.definition)
    }

    fn has_room(&self) -> bool {
        let earlier = self.declared().filter(|field| !is_of_markup(field));
        let learned = earlier.count() + self.new_definitions().count();
        learned < MAX_FIELDS && self.chosen.len() < MAX_FIELDS
    }

    fn choose(&mut self, name: String, definition: Option<Definition>, column: &'a Column) {
        let declared = self.declared().find(|field| field.name == name);
        self.chosen.push(Chosen {
            adds_to_markup: declared.is_none_or(|field| self.sample.gains_from(column, field)),
            field: TableField {
                name,
                locator: column.locator.clone(),
                definition,
            },
            column,
        });
    }

    /// Whether it repeats a field, or reads one anew, as `In stock (3)` does `in_stock`.
    fn says_nothing_new(&self, column: &Column) -> bool {
        let is_second_reading = |field: &Field| {
            let is_filled =
                self.has_name(&field.name) || self.sample.is_marked_up_with(&field.name);
            let is_that_field = match self.fit_by_rule(column, field) {
                Some(fit) => fit == Fit::Named || column.origin == Origin::Trail,
                None => false,
            };
            is_of_markup(field) && is_filled && is_that_field
        };
        let is_repeat = |one: &Chosen<'_>| {
            let is_stock = one.column.origin == Origin::Stock
                && column.origin != Origin::Stock
                && column.meaning() == Some("stock");
            is_stock || facts::say_the_same(column, one.column)
        };
        let is_zero = |text: &str| letters(text).bytes().all(|byte| byte == b'0');
        column.entries().all(is_zero)
            || self.declared().any(is_second_reading)
            || self.chosen.iter().any(is_repeat)
    }

    /// The name that was served for it, or else a new one.
    fn name_for(&self, column: &Column) -> String {
        if let Some(served) = self.served_for(column)
            && served.definition.is_some()
            && !self.has_name(&served.name)
        {
            return served.name.clone();
        }
        let mut name = naming::of_field(column, &self.singular);
        let is_of_products = self
            .collection
            .is_some_and(|known| known.name == products::NAME);
        let is_reserved = RESERVED_FIELDS.contains(&name.as_str())
            || (is_of_products && products::EXTRAS.contains(&name.as_str()))
            || RESERVED_FILTERS.contains(&name.as_str())
            || matches!(name.as_str(), "title" | "expired");
        if is_reserved {
            name = format!("{}_{name}", self.singular);
        }
        naming::unused(&name, |name| self.has_name(name))
    }
}

fn is_of_markup(field: &Field) -> bool {
    !field.from.is_empty()
}

/// How much a column is worth as a field. Items state their main facts near their title.
fn merit(column: &Column) -> f64 {
    const LABEL: f64 = 1.5;
    const MEANING: f64 = 1.5;
    const TYPE: f64 = 0.5;
    const VARIETY: f64 = 2.0;
    const PRESENCE: f64 = 3.0;
    const NEARNESS: f64 = 0.9;
    /// Added to each distance, so that the first few texts count nearly the same.
    const HEAD_START: f64 = 4.0;
    let remoteness = (column.distance as f64 + HEAD_START).ln();
    let mut merit = PRESENCE * column.presence() - NEARNESS * remoteness;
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

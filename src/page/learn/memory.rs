//! The names that have been served. Agents and programs rely on them, so a collection or a field
//! that is learned anew gets its old name, although its classes, its label or its address changed.

use serde::{Deserialize, Serialize};

use super::column::Column;
use super::facts::MIN_FACTS;
use super::share::{distinct, share};
use crate::config::learned::{Definition, TableField};
use crate::config::{FieldType, Locator};
use crate::digest::digest;
use crate::page::frame::letters;
use crate::page::items::shown::label;

const MAX_COLLECTIONS: usize = 30;
const MAX_FIELDS: usize = 60;
const MAX_PATTERNS: usize = 30;
const MAX_MARKS: usize = 48;
/// Two columns are compared by their values only if they share so many items.
const MIN_SHARED_ITEMS: usize = 3;
/// Of those items. Some values will have been edited meanwhile.
const MIN_AGREEMENT: f64 = 0.75;

/// It is stored, so a change to these types must keep their stored form readable.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    collections: Vec<KnownCollection>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct KnownCollection {
    name: String,
    /// The path patterns that it was found under.
    when: Vec<String>,
    fields: Vec<KnownField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct KnownField {
    pub(super) name: String,
    /// `None` for a field of a built-in collection.
    pub(super) definition: Option<Definition>,
    locator: Locator,
    /// For some items, a digest of each and of its value.
    marks: Vec<(u32, u32)>,
}

/// `items` has, by unit, a digest of the item that the column's value is of.
fn marks(column: &Column, items: &[u64]) -> Vec<(u32, u32)> {
    let pairs = items.iter().zip(&column.texts);
    let present = pairs.filter(|(_, texts)| !texts.is_empty());
    let mark = |(item, texts): (&u64, &Vec<String>)| {
        (*item as u32, digest(letters(&texts.concat())) as u32)
    };
    present.map(mark).take(MAX_MARKS).collect()
}

impl Memory {
    /// The name that was served for these addresses.
    pub(super) fn name_at(&self, when: &[String]) -> Option<&str> {
        let is_there = |known: &&KnownCollection| known.when.iter().any(|one| when.contains(one));
        Some(&self.collections.iter().find(is_there)?.name)
    }

    /// The name that was served for these very values.
    pub(super) fn name_with(&self, columns: &[Column], items: &[u64]) -> Option<&str> {
        let has_them = |known: &&KnownCollection| {
            let is_known =
                |column: &&Column| column.varies() && known.by_values(column, items).is_some();
            columns.iter().filter(is_known).count() >= MIN_FACTS
        };
        Some(&self.collections.iter().find(has_them)?.name)
    }

    pub(super) fn collection(&mut self, name: &str, when: &[String]) -> &mut KnownCollection {
        let known = match self.collections.iter().position(|known| known.name == name) {
            Some(position) => self.collections.remove(position),
            None => KnownCollection {
                name: name.into(),
                ..KnownCollection::default()
            },
        };
        // Keep the latest first, so that those that are long gone are forgotten.
        self.collections.insert(0, known);
        self.collections.truncate(MAX_COLLECTIONS);
        let known = &mut self.collections[0];
        known.when.retain(|pattern| !when.contains(pattern));
        known.when.splice(0..0, when.iter().cloned());
        known.when.truncate(MAX_PATTERNS);
        known
    }
}

impl KnownCollection {
    /// The field that had this label, these values or this place, in that order.
    pub(super) fn field(&self, column: &Column, items: &[u64]) -> Option<&KnownField> {
        let locator = &column.locator;
        let label = locator.label.as_deref().map(label::key);
        let has_label = |field: &&KnownField| {
            label.is_some() && field.locator.label.as_deref().map(label::key) == label
        };
        let has_place = |field: &&KnownField| field.locator == *locator;
        (self.fields.iter().find(has_label))
            .or_else(|| self.by_values(column, items))
            .or_else(|| self.fields.iter().find(has_place))
    }

    fn by_values(&self, column: &Column, items: &[u64]) -> Option<&KnownField> {
        let marks = marks(column, items);
        self.fields.iter().find(|field| {
            let mut shared = 0;
            let mut agreeing = Vec::new();
            for (item, value) in &marks {
                if let Some((_, known)) = field.marks.iter().find(|(known, _)| known == item) {
                    shared += 1;
                    if known == value {
                        agreeing.push(value);
                    }
                }
            }
            // A figure or an answer that is always the same says nothing: `0` may be any count.
            let is_telling = distinct(&agreeing) > 1 || column.kind() == FieldType::Keyword;
            is_telling
                && agreeing.len() >= MIN_SHARED_ITEMS
                && share(agreeing.len(), shared) > MIN_AGREEMENT
        })
    }

    pub(super) fn definition_of(&self, name: &str) -> Option<Definition> {
        let mut fields = self.fields.iter();
        fields.find(|field| field.name == name)?.definition
    }

    pub(super) fn note(&mut self, field: &TableField, column: &Column, items: &[u64]) {
        let known = KnownField {
            name: field.name.clone(),
            definition: field.definition.or(self.definition_of(&field.name)),
            locator: column.locator.clone(),
            marks: marks(column, items),
        };
        self.fields.retain(|earlier| earlier.name != known.name);
        self.fields.insert(0, known);
        self.fields.truncate(MAX_FIELDS);
    }
}

/// Whether a column of one type can go on serving as a field of the other.
pub(super) fn are_compatible(one: FieldType, other: FieldType) -> bool {
    let is_words = |kind| {
        matches!(
            kind,
            FieldType::Text | FieldType::Keyword | FieldType::Place
        )
    };
    one == other || (is_words(one) && is_words(other))
}

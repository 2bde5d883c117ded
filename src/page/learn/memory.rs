//! The names that have been served. Agents and programs rely on them, so a collection or a field
//! that is learned anew gets its old name, although its classes, its label or its address changed.

use serde::{Deserialize, Serialize};

use super::column::Column;
use super::share::{MOST, share};
use crate::config::learned::Definition;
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

/// It is stored, so a change to these types must keep their stored form readable.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    collections: Vec<KnownCollection>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct KnownCollection {
    pub(super) name: String,
    /// The path patterns that it was found under.
    when: Vec<String>,
    pub(super) fields: Vec<KnownField>,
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

/// A column, with a digest of the item that each of its values is of.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub(super) column: &'a Column,
    pub(super) items: &'a [u64],
}

impl Sighting<'_> {
    fn marks(&self) -> Vec<(u32, u32)> {
        let pairs = self
            .items
            .iter()
            .zip(&self.column.texts)
            .filter(|(_, texts)| !texts.is_empty());
        let mark = |(item, texts): (&u64, &Vec<String>)| {
            (*item as u32, digest(letters(&texts.concat())) as u32)
        };
        pairs.map(mark).take(MAX_MARKS).collect()
    }
}

impl Memory {
    /// The name that was served for these addresses, or else for these very values.
    pub(super) fn name_of(&self, when: &[String], sightings: &[Sighting<'_>]) -> Option<&str> {
        let mut all = self.collections.iter();
        let at_address = all
            .clone()
            .find(|known| known.when.iter().any(|pattern| when.contains(pattern)));
        let has_its_values = |known: &&KnownCollection| {
            let is_known =
                |seen: &&Sighting<'_>| seen.column.varies() && known.by_values(**seen).is_some();
            sightings.iter().filter(is_known).count() > 1
        };
        Some(&at_address.or_else(|| all.find(has_its_values))?.name)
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
    pub(super) fn field(&self, seen: Sighting<'_>) -> Option<&KnownField> {
        let locator = &seen.column.locator;
        let label = locator.label.as_deref().map(label::key);
        let has_label = |field: &&KnownField| {
            label.is_some() && field.locator.label.as_deref().map(label::key) == label
        };
        // A column of a table keeps its place when another is put before it, so go by its header.
        let is_headed = seen.column.label().is_some() && locator.label.is_none();
        let has_place = |field: &&KnownField| field.locator == *locator && !is_headed;
        (self.fields.iter().find(has_label))
            .or_else(|| self.by_values(seen))
            .or_else(|| self.fields.iter().find(has_place))
    }

    fn by_values(&self, seen: Sighting<'_>) -> Option<&KnownField> {
        let marks = seen.marks();
        self.fields.iter().find(|field| {
            let shared = marks
                .iter()
                .filter(|(item, _)| field.marks.iter().any(|(known, _)| known == item));
            let agreeing: Vec<_> = shared
                .clone()
                .filter(|mark| field.marks.contains(mark))
                .collect();
            // A figure or an answer that is always the same says nothing: `0` may be any count.
            let varies = agreeing.iter().any(|(_, value)| *value != agreeing[0].1);
            (varies || seen.column.kind() == FieldType::Keyword)
                && agreeing.len() >= MIN_SHARED_ITEMS
                && share(agreeing.len(), shared.count()) > MOST + 0.15
        })
    }

    pub(super) fn note(&mut self, name: &str, definition: Option<Definition>, seen: Sighting<'_>) {
        self.fields.retain(|field| field.name != name);
        let field = KnownField {
            name: name.into(),
            definition,
            locator: seen.column.locator.clone(),
            marks: seen.marks(),
        };
        self.fields.insert(0, field);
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

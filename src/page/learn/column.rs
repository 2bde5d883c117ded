//! One value of each unit of a sample: what may become a field.

use std::ops::Range;

use super::share::{distinct, share_of};
use super::sheet::Unit;
use super::words;
use crate::config::learned::Definition;
use crate::config::{Field, FieldType, Locator};
use crate::page::items::shown::label::Spot;
use crate::page::items::shown::locate::{self, Sight};
use crate::page::items::shown::typed;

/// How a column was found.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Origin {
    /// Beside this label, or under this header of a table.
    Labelled(String),
    /// In a fixed place.
    Placed,
    /// The breadcrumb.
    Trail,
    /// Words that say whether a product can be bought.
    Stock,
    /// This mark, which only some items have.
    Badge(String),
}

#[derive(Debug, Clone)]
pub(super) struct Column {
    pub(super) origin: Origin,
    pub(super) locator: Locator,
    pub(super) definition: Definition,
    /// What the markup and the words around it suggest that it is, the surest first.
    pub(super) hints: Vec<String>,
    /// By unit. Empty where it has no value.
    pub(super) texts: Vec<Vec<String>>,
    /// From the title, in texts.
    pub(super) distance: usize,
}

/// A column while its pages are still at hand.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) column: Column,
    /// By unit.
    pub(super) spots: Vec<Vec<Spot>>,
}

impl Column {
    pub(super) fn label(&self) -> Option<&str> {
        match &self.origin {
            Origin::Labelled(label) => Some(label),
            _ => None,
        }
    }

    pub(super) fn kind(&self) -> FieldType {
        self.definition.kind
    }

    /// The entries of the units that have any.
    pub(super) fn present(&self) -> impl Iterator<Item = &Vec<String>> {
        self.texts.iter().filter(|texts| !texts.is_empty())
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().flatten().map(String::as_str)
    }

    pub(super) fn presence(&self) -> f64 {
        share_of(&self.texts, |texts| !texts.is_empty())
    }

    pub(super) fn varies(&self) -> bool {
        distinct(self.present()) > 1
    }

    /// What its label stands for, or else its first hint that stands for anything.
    pub(super) fn meaning(&self) -> Option<&'static str> {
        match &self.origin {
            Origin::Labelled(label) => words::meaning(label).or_else(|| {
                let mut kinds = self.hints.iter().filter(|hint| words::is_telling(hint));
                kinds.find_map(|kind| words::meaning(kind))
            }),
            Origin::Badge(word) => words::meaning(word),
            Origin::Trail => Some("category"),
            Origin::Stock => Some("stock"),
            Origin::Placed => self.hints.iter().find_map(|hint| words::meaning(hint)),
        }
    }

    /// A field of its type, for reading its values.
    pub(super) fn field(&self) -> Field {
        let mut field = Field::of_kind(self.meaning().unwrap_or("value"), self.kind());
        field.many = self.definition.many;
        field.periodic = self.definition.periodic;
        if self.origin == Origin::Stock {
            field.from = vec!["availability".into()];
        }
        field
    }

    /// Takes the texts from the reader that pages will be read with, and drops what is no value.
    pub(super) fn read_anew(&mut self, units: &[Unit<'_>]) {
        let field = self.field();
        let name = self.label().map(|label| words::of_text(label).join("_"));
        for (unit, texts) in units.iter().zip(&mut self.texts) {
            let sheet = unit.sheet;
            *texts = locate::texts(
                &sheet.view,
                &self.locator,
                unit.root,
                &field,
                Sight::Visitor,
            );
            if field.kind != FieldType::Boolean {
                texts.retain(|text| {
                    !typed::says_there_is_none(text, name.as_deref().unwrap_or_default())
                });
            }
            if typed::quietly(&field, texts.clone(), &sheet.info()).is_none() {
                texts.clear();
            }
        }
    }
}

impl Draft {
    /// Its values are plain text until it is typed.
    pub(super) fn new(
        origin: Origin,
        locator: Locator,
        spots: Vec<Vec<Spot>>,
        units: &[Unit<'_>],
    ) -> Self {
        let firsts = units.iter().zip(&spots);
        let distances =
            firsts.filter_map(|(unit, spots)| Some(unit.distance(spots.first()?.nodes.start)));
        let mut draft = Self {
            column: Column {
                origin,
                locator,
                definition: Definition::default(),
                hints: Vec::new(),
                texts: Vec::new(),
                distance: super::share::median(distances),
            },
            spots,
        };
        draft.column.texts = draft.texts_as(&Field::of_kind("value", FieldType::Keyword), units);
        draft
    }

    /// By unit, the texts that a field of this type would be given.
    pub(super) fn texts_as(&self, field: &Field, units: &[Unit<'_>]) -> Vec<Vec<String>> {
        let locator = &self.column.locator;
        let of_unit = |(unit, spots): (&Unit<'_>, &Vec<Spot>)| {
            let view = &unit.sheet.view;
            let texts = spots
                .iter()
                .flat_map(|spot| locate::at_spot(view, spot, locator, field));
            locate::finish(texts.collect(), locator, field, Sight::Visitor)
        };
        units.iter().zip(&self.spots).map(of_unit).collect()
    }

    /// The nodes that hold its value in one unit.
    pub(super) fn nodes(&self, unit: usize) -> impl Iterator<Item = &Range<usize>> {
        self.spots[unit].iter().map(|spot| &spot.nodes)
    }
}

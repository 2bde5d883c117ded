//! What the owner is shown of each group. It is stored with the index.

use serde::{Deserialize, Serialize};

use super::column::Column;
use super::fields::Chosen;
use super::groups::Group;
use super::study::Findings;
use crate::config::learned::Table;
use crate::config::{Config, FieldType, Locator};

const SAMPLE_VALUES: usize = 3;
const MAX_VALUE_CHARS: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GroupReport {
    pub(crate) when: Vec<String>,
    pub(crate) pages: usize,
    /// One of the pages.
    pub(crate) example: String,
    /// False for a report on rows, and for a group that is too small.
    pub(crate) has_layout: bool,
    /// The selector of the element that holds the content.
    pub(crate) content: Option<String>,
    /// How many blocks are dropped from the content.
    pub(crate) dropped: usize,
    pub(crate) collection: Option<String>,
    /// The items are rows on these pages.
    pub(crate) is_of_rows: bool,
    pub(crate) fields: Vec<FieldReport>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FieldReport {
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) kind: FieldType,
    /// Where on the page it sits, in words.
    pub(crate) place: String,
    pub(crate) samples: Vec<String>,
}

impl GroupReport {
    pub(super) fn of(group: &Group, findings: &Findings) -> Self {
        let layout = findings.layout.as_ref();
        Self {
            when: group.when.clone(),
            pages: group.size,
            example: group.sample[0].to_string(),
            has_layout: layout.is_some(),
            content: layout.and_then(|layout| Some(layout.root.as_ref()?.as_str().into())),
            dropped: layout.map_or(0, |layout| layout.repeats.len() + layout.menus.len()),
            ..Self::default()
        }
    }

    pub(super) fn is_worth_showing(&self) -> bool {
        self.has_layout || !self.fields.is_empty()
    }

    /// `config` has the table already.
    pub(super) fn add(&mut self, table: &Table, chosen: &[Chosen<'_>], config: &Config) {
        let collection = config.collection(&table.name);
        for Chosen { field, column, .. } in chosen {
            let is_new = self.fields.iter().all(|known| known.name != field.name);
            if is_new && let Some(declared) = collection.and_then(|all| all.field(&field.name)) {
                self.fields.push(FieldReport {
                    name: field.name.clone(),
                    kind: declared.kind,
                    place: place(&field.locator, table),
                    samples: samples(column),
                });
            }
        }
    }
}

fn place(locator: &Locator, table: &Table) -> String {
    let mut parts = Vec::new();
    if let Some(label) = &locator.label {
        parts.push(format!("beside “{label}”"));
    }
    if let Some(name) = &locator.attribute {
        parts.push(format!("the attribute {name}"));
    }
    if let Some(selector) = &locator.selector {
        parts.push(format!("in {}", selector.as_str()));
    }
    if let Some(rows) = &table.rows {
        parts.push(format!(
            "of each {} on {}",
            rows.as_str(),
            table.when.join(", ")
        ));
    }
    parts.join(" ")
}

fn samples(column: &Column) -> Vec<String> {
    let mut samples: Vec<String> = Vec::new();
    for texts in column.present() {
        let text: String = texts
            .join(", ")
            .replace('\n', " ")
            .chars()
            .take(MAX_VALUE_CHARS)
            .collect();
        if samples.len() < SAMPLE_VALUES && !samples.contains(&text) {
            samples.push(text);
        }
    }
    samples
}

//! The documents of one kind, pages or a collection's items, as an inverted index.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tantivy::fieldnorm::FieldNormReader;

use super::table::Table;
use crate::export::ExportError;
use crate::index::Document;

/// For each of a document's texts.
type PerText<T> = [T; 3];

/// Documents are numbered in the order that breaks ties.
#[derive(Default)]
pub(super) struct InvertedIndex {
    pub(super) count: usize,
    keys: BTreeMap<String, Vec<usize>>,
    numbers: BTreeMap<String, BTreeMap<usize, f64>>,
    labels: BTreeMap<String, BTreeMap<String, Vec<usize>>>,
    /// The documents that have a term, and how often.
    terms: BTreeMap<String, PerText<Vec<(usize, u32)>>>,
    /// Rounded as the server's index rounds them, so that scores agree.
    lengths: PerText<Vec<u32>>,
    pub(super) total_lengths: PerText<u64>,
}

impl InvertedIndex {
    pub(super) fn add(&mut self, document: &Document) {
        let number = self.count;
        self.count += 1;
        for key in &document.keys {
            let having = self.keys.entry(key.clone()).or_default();
            having.extend((having.last() != Some(&number)).then_some(number));
        }
        for (name, value) in &document.numbers {
            self.numbers
                .entry(name.clone())
                .or_default()
                .entry(number)
                .or_insert(*value);
        }
        for (name, label) in &document.labels {
            self.labels
                .entry(name.clone())
                .or_default()
                .entry(label.clone())
                .or_default()
                .push(number);
        }
        for (position, text) in document.texts.iter().enumerate() {
            let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
            text.split_ascii_whitespace()
                .for_each(|term| *counts.entry(term).or_default() += 1);
            let length: u32 = counts.values().sum();
            self.lengths[position].push(FieldNormReader::id_to_fieldnorm(
                FieldNormReader::fieldnorm_to_id(length),
            ));
            self.total_lengths[position] += u64::from(length);
            for (term, count) in counts {
                self.terms.entry(term.into()).or_default()[position].push((number, count));
            }
        }
    }

    /// A term's weight depends on how many documents of `all` indexes use it.
    pub(super) fn write(
        &self,
        name: &str,
        all: &[&Self],
        table: &mut Table,
    ) -> Result<(), ExportError> {
        table.insert(format!("{name}/lengths"), &self.lengths)?;
        for (key, having) in &self.keys {
            table.insert(format!("{name}/key/{key}"), &gaps(having.iter().copied()))?;
        }
        for (column, values) in &self.numbers {
            let values: Vec<Option<&f64>> =
                (0..self.count).map(|number| values.get(&number)).collect();
            table.insert(format!("{name}/number/{column}"), &values)?;
        }
        for (column, labels) in &self.labels {
            let labels: Vec<_> = labels
                .iter()
                .map(|(label, having)| (label, gaps(having.iter().copied())))
                .collect();
            table.insert(format!("{name}/label/{column}"), &labels)?;
        }
        for (term, texts) in &self.terms {
            let postings = texts.iter().enumerate().map(|(position, having)| {
                let users: usize = all
                    .iter()
                    .filter_map(|inverted| inverted.terms.get(term))
                    .map(|texts| texts[position].len())
                    .sum();
                let counts: Vec<u32> = having.iter().map(|(_, count)| *count).collect();
                match having.is_empty() {
                    true => json!([]),
                    false => json!([
                        users,
                        gaps(having.iter().map(|(number, _)| *number)),
                        counts
                    ]),
                }
            });
            table.insert(format!("{name}/term/{term}"), &postings.collect::<Value>())?;
        }
        Ok(())
    }
}

/// Ascending numbers as their differences, which compress well.
fn gaps(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    numbers
        .scan(0, |last, number| {
            Some(number - std::mem::replace(last, number))
        })
        .collect()
}

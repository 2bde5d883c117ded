//! The documents of one kind, pages or a collection's items, as an inverted index.
//! `web/src/static/index-reader.ts` reads it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tantivy::fieldnorm::FieldNormReader;

use super::table::Table;
use crate::export::ExportError;
use crate::index::Document;

/// For each of a document's texts.
type PerText<T> = [T; 3];

/// The documents that have a term in one of their texts, each with how often.
type Postings = Vec<(usize, u32)>;

/// Documents are numbered in the order that breaks ties.
#[derive(Default)]
pub(super) struct InvertedIndex {
    pub(super) count: usize,
    keys: BTreeMap<String, Vec<usize>>,
    numbers: BTreeMap<String, BTreeMap<usize, f64>>,
    labels: BTreeMap<String, BTreeMap<String, Vec<usize>>>,
    terms: BTreeMap<String, PerText<Postings>>,
    lengths: PerText<Vec<u32>>,
    pub(super) total_lengths: PerText<u64>,
    /// How many documents have the text.
    pub(super) with_text: PerText<usize>,
}

impl InvertedIndex {
    pub(super) fn add(&mut self, document: &Document) {
        let id = self.count;
        self.count += 1;
        for key in &document.keys {
            let having = self.keys.entry(key.clone()).or_default();
            // A document may repeat a key.
            if having.last() != Some(&id) {
                having.push(id);
            }
        }
        for (name, value) in &document.numbers {
            let column = self.numbers.entry(name.clone()).or_default();
            column.entry(id).or_insert(*value);
        }
        for (name, label) in &document.labels {
            let column = self.labels.entry(name.clone()).or_default();
            column.entry(label.clone()).or_default().push(id);
        }
        for (position, text) in document.texts.iter().enumerate() {
            self.add_text(id, position, text);
        }
    }

    fn add_text(&mut self, id: usize, position: usize, text: &str) {
        let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
        for term in text.split_ascii_whitespace() {
            *counts.entry(term).or_default() += 1;
        }
        let length: u32 = counts.values().sum();
        self.lengths[position].push(rounded_length(length));
        self.with_text[position] += usize::from(length > 0);
        self.total_lengths[position] += u64::from(length);
        for (term, count) in counts {
            self.terms.entry(term.into()).or_default()[position].push((id, count));
        }
    }

    /// `all` are the inverted indexes of the whole site: a term's weight depends on how many of
    /// their documents use it.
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
            let values: Vec<Option<&f64>> = (0..self.count).map(|id| values.get(&id)).collect();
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
            let mut entry = Vec::new();
            for (position, postings) in texts.iter().enumerate() {
                let users = all.iter().map(|index| index.users(term, position)).sum();
                entry.push(postings_to_json(postings, users));
            }
            table.insert(format!("{name}/term/{term}"), &entry)?;
        }
        Ok(())
    }

    /// How many documents have `term` in their text at `position`.
    fn users(&self, term: &str, position: usize) -> usize {
        self.terms
            .get(term)
            .map_or(0, |texts| texts[position].len())
    }
}

fn postings_to_json(postings: &Postings, users: usize) -> Value {
    if postings.is_empty() {
        return json!([]);
    }
    let ids = postings.iter().map(|(id, _)| *id);
    let counts: Vec<u32> = postings.iter().map(|(_, count)| *count).collect();
    json!([users, gaps(ids), counts])
}

/// As the server's index rounds it, so that scores agree.
pub(super) fn rounded_length(length: u32) -> u32 {
    FieldNormReader::id_to_fieldnorm(FieldNormReader::fieldnorm_to_id(length))
}

/// Ascending ids as their differences, which compress well.
pub(super) fn gaps(ids: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut gaps = Vec::new();
    let mut last = 0;
    for id in ids {
        gaps.push(id - last);
        last = id;
    }
    gaps
}

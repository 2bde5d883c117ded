//! The wordings of the pages as an inverted index with positions.
//! `web/src/static/search/page-index.ts` reads it.

use std::collections::{BTreeMap, BTreeSet};

use super::inverted_index::{gaps, rounded_length};
use super::table::Table;
use crate::export::ExportError;
use crate::index::wording;

/// A fragment has at least this many letters, so its last ones lead to the words that hold it.
const KEY_LETTERS: usize = 3;

/// The pages that have a term, each with where.
type Postings = Vec<(usize, Vec<usize>)>;

/// Pages are numbered in the order in which they are added.
#[derive(Default)]
pub(super) struct Wordings {
    terms: BTreeMap<String, Postings>,
    lengths: Vec<u32>,
    pub(super) total_length: usize,
}

impl Wordings {
    pub(super) fn add(&mut self, page: &str) {
        let number = self.lengths.len();
        let length = wording::length(page);
        self.lengths.push(rounded_length(length as u32));
        self.total_length += length;
        let mut positions: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (position, term) in wording::terms(page) {
            positions.entry(term).or_default().push(position as usize);
        }
        positions.remove(wording::GAP);
        for (term, positions) in positions {
            let postings = self.terms.entry(term.into()).or_default();
            postings.push((number, gaps(positions.into_iter())));
        }
    }

    /// Only where `compounds_are_joined` is a fragment looked for anywhere but at a word's end.
    pub(super) fn write(
        &self,
        compounds_are_joined: bool,
        table: &mut Table,
    ) -> Result<(), ExportError> {
        table.insert("wording/lengths".into(), &self.lengths)?;
        self.write_terms(table)?;
        self.write_holders(compounds_are_joined, table)
    }

    /// `wording/term/<term>`: by the marks before it, the term's postings. A search needs them all.
    fn write_terms(&self, table: &mut Table) -> Result<(), ExportError> {
        let mut by_word: BTreeMap<&str, BTreeMap<&str, _>> = BTreeMap::new();
        for (term, postings) in &self.terms {
            let word = term.trim_start_matches(wording::PREFIXES);
            let marks = &term[..term.len() - word.len()];
            let pages = gaps(postings.iter().map(|(page, _)| *page));
            let positions: Vec<&Vec<usize>> = postings.iter().map(|(_, at)| at).collect();
            by_word
                .entry(word)
                .or_default()
                .insert(marks, (pages, positions));
        }
        for (word, entry) in by_word {
            table.insert(format!("wording/term/{word}"), &entry)?;
        }
        Ok(())
    }

    /// `wording/holders/<letters>`: the longer words that have these letters.
    fn write_holders(&self, anywhere: bool, table: &mut Table) -> Result<(), ExportError> {
        let mut by_letters: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for term in self.terms.keys().filter(|term| wording::is_word(term)) {
            let letters: Vec<char> = term.chars().collect();
            if letters.len() < 2 * KEY_LETTERS {
                continue;
            }
            let keys = letters.windows(KEY_LETTERS).rev();
            for key in keys.take(if anywhere { usize::MAX } else { 1 }) {
                if key.iter().all(|letter| letter.is_alphabetic()) {
                    by_letters
                        .entry(key.iter().collect())
                        .or_default()
                        .insert(term);
                }
            }
        }
        for (letters, words) in by_letters {
            table.insert(format!("wording/holders/{letters}"), &words)?;
        }
        Ok(())
    }
}

//! The site's words with their stems, so that the browser finds them exactly as the server does.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization as _;

use super::table::Table;
use crate::export::ExportError;
use crate::index::analysis::{Analyzer, document_words, fold};

/// The analyzer can only be asked whether a word is a stop word. These are asked about even if no page has them.
const QUESTION_WORDS: &str = "a an and are as at be but by for if in into is it no not of on or such that the their \
                              then there these they this to was will with";

pub(super) struct Vocabulary {
    /// As in the catalog.
    languages: Vec<String>,
    /// In lower case, for each language.
    words: Vec<HashSet<String>>,
    /// How many pages use each spelling.
    spellings: BTreeMap<String, usize>,
}

impl Vocabulary {
    pub(super) fn new(languages: &[String]) -> Self {
        Self {
            languages: languages.into(),
            words: vec![HashSet::new(); languages.len()],
            spellings: BTreeMap::new(),
        }
    }

    pub(super) fn add_text(&mut self, language: &str, text: &str) {
        let Some(position) = self.languages.iter().position(|known| known == language) else {
            return;
        };
        self.words[position].extend(
            document_words(text)
                .into_iter()
                .map(|range| text[range].to_lowercase()),
        );
    }

    pub(super) fn add_spellings(&mut self, of_page: &str) {
        for spelling in of_page.split_ascii_whitespace().collect::<HashSet<_>>() {
            *self.spellings.entry(spelling.into()).or_default() += 1;
        }
    }

    /// Writes `stem/<word>`, `forms/<term>` and `spellings/<length>`, and gives each language's stop words.
    pub(super) fn write(&self, table: &mut Table) -> Result<Vec<Vec<&str>>, ExportError> {
        let mut analyzers: Vec<Analyzer> = self
            .languages
            .iter()
            .map(|code| Analyzer::new(Some(code)))
            .collect();
        let all: BTreeSet<&str> = self
            .words
            .iter()
            .flatten()
            .map(String::as_str)
            .chain(QUESTION_WORDS.split(' '))
            .collect();
        let stemmed: BTreeSet<String> = all
            .iter()
            .flat_map(|word| [fold(word), word.nfc().collect()])
            .collect();
        for word in stemmed
            .iter()
            .filter(|word| word.len() > 3 && word.contains(char::is_alphabetic))
        {
            let stems: Vec<String> = analyzers
                .iter_mut()
                .map(|analyzer| analyzer.stem(word))
                .collect();
            table.insert(format!("stem/{word}"), &stems)?;
        }

        let mut forms: BTreeMap<String, Vec<BTreeSet<&str>>> = BTreeMap::new();
        for (position, (words, analyzer)) in self.words.iter().zip(&mut analyzers).enumerate() {
            for word in words {
                for term in analyzer.terms(word) {
                    forms
                        .entry(term)
                        .or_insert_with(|| vec![BTreeSet::new(); self.words.len()])[position]
                        .insert(word);
                }
            }
        }
        for (term, words) in &forms {
            table.insert(format!("forms/{term}"), words)?;
        }

        let mut by_length: BTreeMap<usize, Vec<(&String, &usize)>> = BTreeMap::new();
        self.spellings.iter().for_each(|entry| {
            by_length
                .entry(entry.0.chars().count())
                .or_default()
                .push(entry)
        });
        for (length, spellings) in &by_length {
            table.insert(format!("spellings/{length}"), spellings)?;
        }

        let candidates = || {
            all.iter()
                .copied()
                .filter(|word| word.chars().all(char::is_alphabetic))
        };
        Ok(analyzers
            .iter()
            .map(|analyzer| {
                candidates()
                    .filter(|word| analyzer.is_stop_word(word))
                    .collect()
            })
            .collect())
    }
}

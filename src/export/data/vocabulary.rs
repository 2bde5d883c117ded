//! The site's words with their stems, so that the browser finds them exactly as the server does.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization as _;

use super::table::Table;
use crate::export::ExportError;
use crate::index::analysis::{Analyzer, LONGEST_UNSTEMMED_BYTES, fold, stemmed_words};

pub(super) struct Vocabulary {
    /// As in the catalog.
    languages: Vec<String>,
    /// In lower case.
    words: HashSet<String>,
    /// How many pages use each spelling.
    spellings: BTreeMap<String, usize>,
}

impl Vocabulary {
    pub(super) fn new(languages: &[String]) -> Self {
        Self {
            languages: languages.into(),
            words: HashSet::new(),
            spellings: BTreeMap::new(),
        }
    }

    pub(super) fn add_text(&mut self, text: &str) {
        self.words
            .extend(stemmed_words(text).iter().map(|word| word.to_lowercase()));
    }

    pub(super) fn add_spellings(&mut self, of_page: &str) {
        for spelling in of_page.split_ascii_whitespace().collect::<HashSet<_>>() {
            *self.spellings.entry(spelling.into()).or_default() += 1;
        }
    }

    pub(super) fn write(&self, table: &mut Table) -> Result<(), ExportError> {
        self.write_stems(table)?;
        self.write_spellings(table)
    }

    /// `stem/<word>`: its stem in each language. A word is written with and without its accents.
    fn write_stems(&self, table: &mut Table) -> Result<(), ExportError> {
        let languages = self.languages.iter();
        let mut analyzers: Vec<Analyzer> =
            languages.map(|code| Analyzer::new(Some(code))).collect();
        let spellings: BTreeSet<String> = (self.words.iter())
            .flat_map(|word| [fold(word), word.nfc().collect()])
            .collect();
        for word in spellings {
            let needs_stemming =
                word.len() > LONGEST_UNSTEMMED_BYTES && word.contains(char::is_alphabetic);
            if needs_stemming {
                let stems: Vec<String> = analyzers
                    .iter_mut()
                    .map(|analyzer| analyzer.stem(&word))
                    .collect();
                table.insert(format!("stem/{word}"), &stems)?;
            }
        }
        Ok(())
    }

    /// `spellings/<length>`: the spellings of that many characters, each with its number of pages.
    fn write_spellings(&self, table: &mut Table) -> Result<(), ExportError> {
        let mut by_length: BTreeMap<usize, Vec<(&str, usize)>> = BTreeMap::new();
        for (spelling, pages) in &self.spellings {
            let length = spelling.chars().count();
            by_length
                .entry(length)
                .or_default()
                .push((spelling, *pages));
        }
        for (length, spellings) in &by_length {
            table.insert(format!("spellings/{length}"), spellings)?;
        }
        Ok(())
    }
}

//! The site's words with their stems, so that the browser finds them exactly as the server does.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization as _;

use super::table::Table;
use crate::export::ExportError;
use crate::index::analysis::{Analyzer, LONGEST_UNSTEMMED_BYTES, document_words, fold};

/// Tried as stop words even if no page has them, since a query may. An analyzer cannot list its
/// stop words, only say whether a word is one.
const ENGLISH_STOP_WORDS: &str = "a an and are as at be but by for if in into is it no not of on \
                                  or such that the their then there these they this to was will \
                                  with";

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

    /// Writes the stems, forms and spellings, and gives each language's stop words.
    pub(super) fn write(&self, table: &mut Table) -> Result<Vec<Vec<&str>>, ExportError> {
        let mut analyzers: Vec<Analyzer> = self
            .languages
            .iter()
            .map(|code| Analyzer::new(Some(code)))
            .collect();
        let mut words: BTreeSet<&str> = self.words.iter().flatten().map(String::as_str).collect();
        words.extend(ENGLISH_STOP_WORDS.split(' '));

        write_stems(&words, &mut analyzers, table)?;
        self.write_forms(&mut analyzers, table)?;
        self.write_spellings(table)?;
        Ok(analyzers
            .iter()
            .map(|analyzer| stop_words(&words, analyzer))
            .collect())
    }

    /// `forms/<term>`: for each language, the site's words that have the term.
    fn write_forms(
        &self,
        analyzers: &mut [Analyzer],
        table: &mut Table,
    ) -> Result<(), ExportError> {
        let no_forms = || vec![BTreeSet::new(); self.languages.len()];
        let mut forms: BTreeMap<String, Vec<BTreeSet<&str>>> = BTreeMap::new();
        for (position, analyzer) in analyzers.iter_mut().enumerate() {
            for word in &self.words[position] {
                for term in analyzer.terms(word) {
                    let by_language = forms.entry(term).or_insert_with(no_forms);
                    by_language[position].insert(word);
                }
            }
        }
        for (term, by_language) in &forms {
            table.insert(format!("forms/{term}"), by_language)?;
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

/// `stem/<word>`: its stem in each language. A word is written both with and without its accents.
fn write_stems(
    words: &BTreeSet<&str>,
    analyzers: &mut [Analyzer],
    table: &mut Table,
) -> Result<(), ExportError> {
    let spellings: BTreeSet<String> = words
        .iter()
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

fn stop_words<'a>(words: &BTreeSet<&'a str>, analyzer: &Analyzer) -> Vec<&'a str> {
    words
        .iter()
        .copied()
        .filter(|word| word.chars().all(char::is_alphabetic) && analyzer.is_stop_word(word))
        .collect()
}

//! The words of a `query` with their terms, as search and lists both read them.
//!
//! `web/src/static/query-words.ts` does the same for a static build.

use super::error::ToolError;
use super::language;
use crate::index::analysis::{Analyzer, Name, Synonyms, initials, names, query_word_ranges};

/// Each word is several clauses, and OpenSearch takes 1,024.
const MOST_WORDS: usize = 100;

pub(super) struct QueryWords<'a> {
    pub(super) words: Vec<QueryWord<'a>>,
    pub(super) names: Vec<Name>,
}

pub(super) struct QueryWord<'a> {
    pub(super) written: &'a str,
    /// In all of the site's languages.
    pub(super) terms: Vec<String>,
    /// Those of the names that the word is in, as `nodejs` is for either word of `node.js`.
    pub(super) name_terms: Vec<String>,
    pub(super) synonyms: Vec<String>,
}

impl<'a> QueryWords<'a> {
    pub(super) fn of(
        text: &'a str,
        synonyms: Synonyms<'_>,
        analyzers: &mut [Analyzer],
    ) -> Result<Self, ToolError> {
        let ranges = query_word_ranges(text);
        if ranges.len() > MOST_WORDS {
            return Err(ToolError::invalid_argument(format!(
                "query must have at most {MOST_WORDS} words, got {}; keep the telling ones",
                ranges.len()
            )));
        }
        let names = names(text, &ranges);
        let written: Vec<&str> = ranges.into_iter().map(|range| &text[range]).collect();
        let to_word = |written: &&'a str| QueryWord {
            written,
            terms: language::terms(written, analyzers),
            name_terms: Vec::new(),
            synonyms: Vec::new(),
        };
        let mut words: Vec<QueryWord<'_>> = written.iter().map(to_word).collect();
        for name in &names {
            let terms = terms_of_name(&name.joined, analyzers);
            for word in &mut words[name.words.clone()] {
                word.name_terms.extend_from_slice(&terms);
            }
        }
        for analyzer in analyzers {
            for (word, terms) in words.iter_mut().zip(synonyms.terms_for(&written, analyzer)) {
                word.synonyms.extend(terms);
            }
        }
        Ok(Self { words, names })
    }
}

/// Takes `u.s.` for `US` alone, or a list of such jobs would have all that say "join us".
pub(super) fn terms_of_name(joined: &str, analyzers: &mut [Analyzer]) -> Vec<String> {
    match initials(&joined.to_ascii_uppercase()) {
        Some(initials) => vec![initials],
        None => language::terms(joined, analyzers),
    }
}

impl QueryWord<'_> {
    /// Its own terms first, and each of them once.
    pub(super) fn all_terms(&self) -> Vec<String> {
        let mut all = Vec::new();
        for term in [&self.terms, &self.name_terms, &self.synonyms]
            .into_iter()
            .flatten()
        {
            if !all.contains(term) {
                all.push(term.clone());
            }
        }
        all
    }
}

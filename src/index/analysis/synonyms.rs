//! The owner's synonyms. A phrase among them is one term wherever a text has it, so that a query
//! can ask for it as for any word.
//!
//! `web/src/static/query-words.ts` does the query's half for a static build.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use super::{Analyzer, as_one_word, fold, initials, query_words};
use crate::index::wording::{self, BESIDE};

#[derive(Clone, Copy)]
pub(crate) struct Synonyms<'a>(pub(crate) &'a [Vec<String>]);

impl<'a> Synonyms<'a> {
    /// The members of several words. The index changes with these, and not with the others.
    pub(crate) fn phrases(self) -> impl Iterator<Item = &'a str> {
        let members = self.0.iter().flatten().map(String::as_str);
        members.filter(|member| query_words(member).count() > 1)
    }

    /// The groups in the terms of one language.
    pub(crate) fn analysed(self, analyzer: &mut Analyzer) -> Vec<Vec<Member>> {
        let mut groups = Vec::new();
        for group in self.0 {
            groups.push(
                group
                    .iter()
                    .map(|text| Member::of(text, analyzer))
                    .collect(),
            );
        }
        groups
    }

    /// For each of a query's `words`, the terms of what means the same.
    pub(crate) fn terms_for(self, words: &[&str], analyzer: &mut Analyzer) -> Vec<Vec<String>> {
        let asked: Vec<String> = words.iter().map(|word| analyzer.term(word)).collect();
        let mut found = vec![Vec::new(); words.len()];
        for group in self.analysed(analyzer) {
            for member in &group {
                let others = group.iter().filter(|other| other.words != member.words);
                let terms = others.flat_map(|other| &other.terms);
                for position in member.runs_in(&asked).flatten() {
                    found[position].extend(terms.clone().cloned());
                }
            }
        }
        found
    }

    /// Ready for the texts of one language.
    pub(crate) fn marker(self, analyzer: &mut Analyzer) -> Marker {
        let mut by_first_term: HashMap<String, Vec<Phrase>> = HashMap::new();
        for phrase in self.phrases() {
            let wording = analyzer.wording_of(phrase);
            let mut terms = wording.split_ascii_whitespace().map(wording::first_term);
            let Some(first) = terms.next() else { continue };
            by_first_term.entry(first.into()).or_default().push(Phrase {
                rest: terms.map(String::from).collect(),
                term: phrase_term(phrase),
            });
        }
        Marker { by_first_term }
    }
}

#[derive(Serialize)]
pub(crate) struct Member {
    /// The term of each, by which it is recognised in a query.
    words: Vec<String>,
    /// A text has it if it has any of these.
    terms: Vec<String>,
}

impl Member {
    fn of(text: &str, analyzer: &mut Analyzer) -> Self {
        let words: Vec<&str> = query_words(text).collect();
        let mut terms = Vec::new();
        if words.len() > 1 {
            terms.push(phrase_term(text));
        }
        if let Some(whole) = as_one_word(text) {
            match initials(&whole) {
                Some(initials) => terms.push(initials),
                None => terms.extend(analyzer.terms(&whole)),
            }
        }
        Self {
            words: words.iter().map(|word| analyzer.term(word)).collect(),
            terms,
        }
    }

    /// Where it is among the terms that a query has `asked` for.
    fn runs_in(&self, asked: &[String]) -> impl Iterator<Item = Range<usize>> {
        let runs = (0..asked.len()).map(|start| start..start + self.words.len());
        runs.filter(|run| asked.get(run.clone()) == Some(&self.words))
    }
}

/// It is not stemmed, so that it is the same in every language.
fn phrase_term(phrase: &str) -> String {
    let words: Vec<&str> = query_words(phrase).collect();
    fold(&words.join(" ")).replace(' ', "_")
}

struct Phrase {
    /// The terms after the first.
    rest: Vec<String>,
    term: String,
}

pub(crate) struct Marker {
    by_first_term: HashMap<String, Vec<Phrase>>,
}

impl Marker {
    /// Adds the term of each phrase beside its first word.
    pub(crate) fn mark(&self, wording: String) -> String {
        if self.by_first_term.is_empty() {
            return wording;
        }
        let positions: Vec<&str> = wording.split_ascii_whitespace().collect();
        let mut marked = String::with_capacity(wording.len());
        for (at, position) in positions.iter().enumerate() {
            marked.push_str(position);
            let begun = position
                .split(BESIDE)
                .filter_map(|term| self.by_first_term.get(term));
            for phrase in begun.flatten() {
                if goes_on_with(&positions[at + 1..], &phrase.rest) {
                    marked.push(BESIDE);
                    marked.push_str(&phrase.term);
                }
            }
            marked.push(' ');
        }
        marked
    }
}

fn goes_on_with(positions: &[&str], terms: &[String]) -> bool {
    let has = |(position, term): (&&str, &String)| position.split(BESIDE).any(|own| own == term);
    positions.len() >= terms.len() && positions.iter().zip(terms).all(has)
}

//! A query in the site's own words: which forms of its words the site has, and what each weighs.
//!
//! `web/src/static/search/question.ts` does the same for a static build.

use std::collections::HashMap;

use super::asked::{Asked, Role, asked_for};
use super::guesses::{self, Guess};
use crate::index::analysis::{Analyzer, fold, small_words};
use crate::index::search::{Form, Reading, Search, Sought, rarity};
use crate::index::{Index, IndexError};
use crate::tools::language;
use crate::tools::query_words::QueryWords;

/// A word on this many pages is not tried as two words, nor at the end of others where compounds
/// are few. It has hits enough, and those forms take long to find.
const PAGES_OF_A_COMMON_WORD: usize = 40;
/// Only this many words are respelled or tried in loose forms, since the index is asked about each.
const MOST_LOOSE_WORDS: usize = 12;
const SMALL_WORD_SHARE: f64 = 0.5;
/// Enough to make any page with the query for its title a candidate.
const WEIGHT_OF_A_TITLE: f64 = 1000.0;

pub(super) struct Question {
    /// Those that the site has, in the order of `search.words`.
    pub(super) words: Vec<KnownWord>,
    /// The telling words that it lacks.
    pub(super) unknown: Vec<String>,
    /// With no conditions.
    pub(super) search: Search,
}

pub(super) struct KnownWord {
    pub(super) spelling: String,
    pub(super) role: Role,
    pub(super) is_respelled: bool,
}

/// A word on its way to being known.
struct Lookup {
    asked: Asked,
    readings: Vec<Reading>,
    is_respelled: bool,
}

impl Question {
    /// `language` decides which words are small, and how compounds are written.
    pub(super) fn of(
        index: &Index,
        text: &str,
        query: &QueryWords<'_>,
        language: &str,
        analyzers: &mut [Analyzer],
    ) -> Result<Self, IndexError> {
        let small_words = small_words(language);
        let asked = asked_for(text, query, small_words, analyzers);
        let mut lookups: Vec<Lookup> = asked.into_iter().map(Lookup::new).collect();
        look_up(index, &mut lookups)?;

        let mut analyzer = Analyzer::new(Some(language));
        for lookup in telling(&mut lookups).take(MOST_LOOSE_WORDS) {
            lookup.guess_loosely(small_words, &mut analyzer);
        }
        look_up(index, &mut lookups)?;

        let unknown = telling(&mut lookups).filter(|lookup| lookup.readings.is_empty());
        for lookup in unknown.take(MOST_LOOSE_WORDS) {
            if let Some(spelling) = index.respell(&fold(&lookup.asked.spelling))? {
                lookup.asked.guesses = guesses::whole(&language::terms(&spelling, analyzers), 1.0);
                lookup.asked.spelling = spelling;
                lookup.is_respelled = true;
            }
        }
        look_up(index, &mut lookups)?;
        Ok(Self::from_lookups(lookups, index.catalog().pages))
    }

    fn from_lookups(lookups: Vec<Lookup>, pages: usize) -> Self {
        let mut words = Vec::new();
        let mut unknown = Vec::new();
        let mut sought = Vec::new();
        for lookup in lookups {
            let role = lookup.asked.role;
            if lookup.readings.is_empty() {
                if role == Role::Telling {
                    unknown.push(lookup.asked.spelling);
                }
                continue;
            }
            sought.push(Sought {
                weight: lookup.weight(pages),
                readings: lookup.readings,
                is_required: role == Role::Telling,
            });
            words.push(KnownWord {
                spelling: lookup.asked.spelling,
                role,
                is_respelled: lookup.is_respelled,
            });
        }
        let search = Search {
            words: sought,
            conditions: Vec::new(),
            is_strict: false,
            pages,
        };
        Self {
            words,
            unknown,
            search,
        }
    }

    /// The positions in `words` of those that a hit should have.
    pub(super) fn telling(&self) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(|word| self.words[*word].role == Role::Telling)
    }

    pub(super) fn weight(&self, word: usize) -> f64 {
        self.search.words[word].weight
    }

    /// Whether some word was respelled or dropped.
    pub(super) fn is_amended(&self) -> bool {
        !self.unknown.is_empty() || self.words.iter().any(|word| word.is_respelled)
    }
}

fn telling(lookups: &mut [Lookup]) -> impl Iterator<Item = &mut Lookup> {
    let lookups = lookups.iter_mut();
    lookups.filter(|lookup| lookup.asked.role == Role::Telling)
}

/// Turns the guesses of all words into readings, with one question to the index.
fn look_up(index: &Index, lookups: &mut [Lookup]) -> Result<(), IndexError> {
    let mut forms: Vec<Form> = Vec::new();
    for guess in lookups.iter().flat_map(|lookup| &lookup.asked.guesses) {
        if !forms.contains(&guess.form) {
            forms.push(guess.form.clone());
        }
    }
    let counts = index.pages_with(&forms)?;
    let pages_by_form: HashMap<Form, usize> = forms.into_iter().zip(counts).collect();
    for lookup in lookups {
        for Guess { form, share } in std::mem::take(&mut lookup.asked.guesses) {
            let pages = pages_by_form.get(&form).copied().unwrap_or_default();
            if pages > 0 && lookup.readings.iter().all(|known| known.form != form) {
                lookup.readings.push(Reading { form, share, pages });
            }
        }
    }
    Ok(())
}

impl Lookup {
    fn new(asked: Asked) -> Self {
        Self {
            asked,
            readings: Vec::new(),
            is_respelled: false,
        }
    }

    fn guess_loosely(&mut self, small_words: &[&str], analyzer: &mut Analyzer) {
        let Asked {
            spelling, guesses, ..
        } = &mut self.asked;
        let mut readings = self.readings.iter();
        let is_rare = readings.all(|reading| reading.pages < PAGES_OF_A_COMMON_WORD);
        // A version has its own forms.
        if is_rare && !spelling.contains('.') {
            guesses.extend(guesses::splits(spelling, small_words, analyzer));
        }
        if is_rare || analyzer.joins_compounds() {
            guesses.extend(guesses::fragments(spelling, analyzer));
        }
    }

    /// A word is as common as its commonest form, of which a loose one counts in part.
    fn weight(&self, pages: usize) -> f64 {
        let readings = self.readings.iter();
        let uses = readings.map(|reading| reading.pages as f64 * reading.share);
        let rarity = rarity(uses.fold(1.0, f64::max), pages);
        match self.asked.role {
            Role::Telling | Role::Name | Role::Verbatim => rarity,
            Role::Small => rarity * SMALL_WORD_SHARE,
            Role::Title => WEIGHT_OF_A_TITLE,
        }
    }
}

//! A query in the site's own words: which forms of its words the site has, and what each weighs.
//!
//! `web/src/static/search/question.ts` does the same for a static build.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::asked::{Asked, Role, asked_for};
use super::guesses::{self, Guess};
use crate::index::analysis::{Analyzer, fold, small_words, vague_words};
use crate::index::search::{Form, Reading, Search, Sought, rarity};
use crate::index::{Index, IndexError};
use crate::tools::language;
use crate::tools::query_words::QueryWords;

/// A word on this many pages is not tried as two words, nor at the end of others where compounds
/// are few. It has hits enough, and those forms take long to find.
const PAGES_OF_A_COMMON_WORD: usize = 40;
/// Only this many words are respelled or tried in loose forms, since the index is asked about each.
const MOST_LOOSE_WORDS: usize = 12;
/// For a small or a vague word, which on a small site may be as rare as any.
const WEAK_WORD_SHARE: f64 = 0.5;
/// Enough to make any page with the query for its title a candidate.
const WEIGHT_OF_A_TITLE: f64 = 1000.0;

pub(super) struct Question {
    /// Those that the site has, in the order of `search.words`.
    pub(super) words: Vec<QuestionWord>,
    /// The telling words that it lacks.
    pub(super) unknown: Vec<QuestionWord>,
    /// With no conditions.
    pub(super) search: Search,
}

pub(super) struct QuestionWord {
    pub(super) spelling: String,
    pub(super) role: Role,
    pub(super) is_respelled: bool,
    /// A question on any subject may have it.
    pub(super) is_vague: bool,
}

/// A word on its way to being known.
struct Lookup {
    asked: Asked,
    readings: Vec<Reading>,
    is_respelled: bool,
    is_vague: bool,
}

impl Question {
    pub(super) fn of(
        index: &Index,
        text: &str,
        query: &QueryWords<'_>,
        chosen_language: Option<&str>,
        analyzers: &mut [Analyzer],
    ) -> Result<Self, IndexError> {
        let languages = likely_languages(query, chosen_language, &index.catalog().languages);
        let language = languages.first().copied().unwrap_or_default();
        let small_words = small_words(language);
        let asked = asked_for(text, query, small_words, analyzers);
        let to_lookup = |asked| Lookup::new(asked, vague_words(language));
        let mut lookups: Vec<Lookup> = asked.into_iter().map(to_lookup).collect();
        look_up(index, &mut lookups)?;

        let to_analyzer = |code: &&str| Analyzer::new(Some(code));
        let mut likely: Vec<Analyzer> = languages.iter().map(to_analyzer).collect();
        for lookup in telling(&mut lookups).take(MOST_LOOSE_WORDS) {
            lookup.guess_loosely(small_words, &mut likely);
        }
        look_up(index, &mut lookups)?;

        let may_be_mistyped = |lookup: &&mut Lookup| lookup.readings.is_empty() && !lookup.is_vague;
        for lookup in telling(&mut lookups)
            .filter(may_be_mistyped)
            .take(MOST_LOOSE_WORDS)
        {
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
            let weight = lookup.weight(pages);
            let word = QuestionWord {
                spelling: lookup.asked.spelling,
                role,
                is_respelled: lookup.is_respelled,
                is_vague: lookup.is_vague,
            };
            if !lookup.readings.is_empty() {
                words.push(word);
                sought.push(Sought {
                    weight,
                    readings: lookup.readings,
                    is_required: role == Role::Telling,
                });
            } else if role == Role::Telling {
                unknown.push(word);
            }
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

/// The chosen language, or else the site's, by how many of the query's words are small in each.
fn likely_languages<'a>(
    query: &QueryWords<'_>,
    chosen: Option<&'a str>,
    of_site: &'a [String],
) -> Vec<&'a str> {
    if let Some(chosen) = chosen {
        return vec![chosen];
    }
    let written: Vec<String> = query
        .words
        .iter()
        .map(|word| word.written.to_lowercase())
        .collect();
    let small_in = |code: &str| {
        written
            .iter()
            .filter(|word| small_words(code).contains(&word.as_str()))
            .count()
    };
    let mut languages: Vec<&str> = of_site.iter().map(String::as_str).collect();
    languages.sort_by_key(|code| Reverse(small_in(code)));
    languages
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
    fn new(asked: Asked, vague_words: &[&str]) -> Self {
        Self {
            is_vague: vague_words.contains(&asked.spelling.to_lowercase().as_str()),
            asked,
            readings: Vec::new(),
            is_respelled: false,
        }
    }

    /// `analyzers` are those of the [`likely_languages`].
    fn guess_loosely(&mut self, small_words: &[&str], analyzers: &mut [Analyzer]) {
        let Asked {
            spelling, guesses, ..
        } = &mut self.asked;
        let Some((likeliest, others)) = analyzers.split_first_mut() else {
            return;
        };
        let mut readings = self.readings.iter();
        let is_rare = readings.all(|reading| reading.pages < PAGES_OF_A_COMMON_WORD);
        if is_rare || likeliest.joins_compounds() {
            guesses.extend(guesses::fragments(spelling, likeliest));
        }
        // A version has its own forms.
        if !is_rare || spelling.contains('.') {
            return;
        }
        // Try `my sql` for `mysql` only if the site has nothing better.
        let barred = if self.readings.is_empty() {
            &[]
        } else {
            small_words
        };
        guesses.extend(guesses::splits(spelling, barred, likeliest));
        for analyzer in others.iter_mut().filter(|other| other.joins_compounds()) {
            guesses.extend(guesses::fragments(spelling, analyzer));
        }
    }

    /// A word is as common as its commonest form, of which a loose one counts in part.
    fn weight(&self, pages: usize) -> f64 {
        let readings = self.readings.iter();
        let uses = readings.map(|reading| reading.pages as f64 * reading.share);
        let rarity = rarity(uses.fold(1.0, f64::max), pages);
        match self.asked.role {
            Role::Title => WEIGHT_OF_A_TITLE,
            role if role == Role::Small || self.is_vague => rarity * WEAK_WORD_SHARE,
            _ => rarity,
        }
    }
}

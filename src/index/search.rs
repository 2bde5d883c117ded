//! The question that search asks a back end: which pages come first by a rough score, and where
//! their words are. `tools/search` then ranks those, so every back end gives the same order.
//!
//! `web/src/static/search/page-index.ts` answers it for a static build.

use std::collections::HashMap;

use super::query::Condition;
use super::wording;
use crate::address::SitePath;

// BM25's k1 and b. Repeats count for longer than is usual, since they tell a page about a word
// from one that mentions it.
pub(crate) const SATURATION: f64 = 2.5;
pub(crate) const LENGTH_EFFECT: f64 = 0.75;
/// What a word adds by being in the title, where endless repeats in the text add 1.
pub(crate) const TITLE_BONUS: f64 = 0.2;
/// The marks that add to a term's rough score, each with its bonus.
pub(super) const BONUSES: [(char, f64); 2] =
    [(wording::IN_TITLE, TITLE_BONUS), (wording::IN_HEADING, 0.1)];
/// What a phrase or a fragment adds to the rough score. A cluster cannot count their repeats.
pub(super) const UNCOUNTED: f64 = 0.4;
/// The marks that give a page its shape.
const MARKS: [&str; 3] = [wording::SECTION, wording::TEXT, wording::LISTING];

/// A way in which a page may have a word.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Term(String),
    /// Terms that follow one another.
    Phrase(Vec<String>),
    Fragment(Fragment),
}

/// Letters within a longer word.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Fragment {
    pub(crate) letters: String,
    pub(crate) side: Side,
    /// The fewest letters that are left of the word on each open side.
    pub(crate) margin: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Start,
    Middle,
    End,
}

impl Fragment {
    pub(super) fn is_in(&self, term: &str) -> bool {
        let is_wide = |rest: &str| rest.chars().count() >= self.margin;
        let begins = |text: &str| text.strip_prefix(&self.letters).is_some_and(is_wide);
        if !wording::is_word(term) {
            return false;
        }
        match self.side {
            Side::Start => begins(term),
            Side::Middle => {
                let mut starts = term.char_indices().skip(self.margin);
                starts.any(|(start, _)| begins(&term[start..]))
            }
            Side::End => term.strip_suffix(&self.letters).is_some_and(is_wide),
        }
    }
}

/// A form that the site has.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub(crate) form: Form,
    /// How much of a match it is. The word as it was typed has 1.
    pub(crate) share: f64,
    /// How many pages have it.
    pub(crate) pages: usize,
}

/// One word of a search. A page has it if it has any of the readings.
#[derive(Debug, Clone)]
pub(crate) struct Sought {
    pub(crate) readings: Vec<Reading>,
    pub(crate) weight: f64,
    /// The others only add to the score of a page that has some required word.
    pub(crate) is_required: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Search {
    pub(crate) words: Vec<Sought>,
    pub(crate) conditions: Vec<Condition>,
    /// Finds only the pages that have every required word.
    pub(crate) is_strict: bool,
    /// How many pages the site has.
    pub(crate) pages: usize,
}

#[derive(Default)]
pub(crate) struct Found {
    /// How many pages meet the conditions and have every required word.
    pub(crate) complete: usize,
    pub(crate) candidates: Vec<Candidate>,
}

pub(crate) struct Candidate {
    pub(crate) path: SitePath,
    /// For each of [`Search::forms`], in ascending order.
    pub(crate) positions: Vec<Vec<u32>>,
}

/// BM25's weight of a word that `having` of all `pages` have. It is always above zero.
pub(crate) fn rarity(having: f64, pages: usize) -> f64 {
    // Let `having` exceed `pages`: a cluster shows new pages before its replicas have the summary
    // that counts them, and it refuses a query with a negative weight.
    let lacking = (pages as f64 - having).max(0.0);
    ((lacking + 0.5) / (having + 0.5)).ln_1p()
}

impl Search {
    /// What a candidate has positions for: the marks `SECTION`, `TEXT` and `LISTING`, and then each
    /// reading of each word.
    pub(super) fn forms(&self) -> Vec<Form> {
        let marks = MARKS.map(|mark| Form::Term(mark.into()));
        let readings = self.words.iter().flat_map(|word| &word.readings);
        let forms = readings.map(|reading| reading.form.clone());
        marks.into_iter().chain(forms).collect()
    }
}

impl Candidate {
    /// In words. The last mark of a section ends the page.
    pub(crate) fn length(&self) -> u32 {
        let last = self.positions.first().and_then(|sections| sections.last());
        last.copied().unwrap_or_default()
    }

    /// For a back end that has a page's wording at hand, and not the positions of its terms.
    pub(super) fn from_wording(path: SitePath, page: &str, forms: &[Form]) -> Self {
        let mut by_term: HashMap<&str, Vec<u32>> = HashMap::new();
        for (position, term) in wording::terms(page) {
            by_term.entry(term).or_default().push(position);
        }
        let of_term = |term: &String| by_term.get(term.as_str()).cloned().unwrap_or_default();
        let of_form = |form: &Form| match form {
            Form::Term(term) => of_term(term),
            Form::Phrase(terms) => phrase_starts(&terms.iter().map(of_term).collect::<Vec<_>>()),
            Form::Fragment(fragment) => {
                let holders = by_term.iter().filter(|(term, _)| fragment.is_in(term));
                let mut positions: Vec<u32> = holders.flat_map(|(_, at)| at).copied().collect();
                positions.sort_unstable();
                positions
            }
        };
        Self {
            path,
            positions: forms.iter().map(of_form).collect(),
        }
    }
}

/// Where a phrase begins, from the ascending positions of each of its terms.
pub(super) fn phrase_starts(by_term: &[Vec<u32>]) -> Vec<u32> {
    let Some((first, rest)) = by_term.split_first() else {
        return Vec::new();
    };
    let goes_on = |start: &u32| {
        let mut following = rest.iter().zip(start + 1..);
        following.all(|(positions, wanted)| positions.binary_search(&wanted).is_ok())
    };
    first.iter().copied().filter(goes_on).collect()
}

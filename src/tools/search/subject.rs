//! Whether a question is about the site at all. Any long one shares a word or two with some page,
//! and such hits cost an agent more calls than none.
//!
//! `web/src/static/search/subject.ts` does the same for a static build.

use super::layout::{Layout, MatchedSection};
use super::question::{Question, QuestionWord};
use crate::index::analysis::is_unspaced;
use crate::index::search::rarity;

/// Of the evidence for and against, this share must be for.
const LEAST_EVIDENCE: f64 = 0.6;
// A word counts by its weight, within these bounds, so that no one word decides.
const LIGHTEST_WORD: f64 = 1.0;
const HEAVIEST_WORD: f64 = 3.0;
const IN_TITLE: f64 = 2.0;
/// What counts against a section for a word that is only elsewhere on the site.
const ELSEWHERE: f64 = 0.35;
/// A site of this many words has most that belong to its subject, and some of any other.
const WORDS_OF_A_LARGE_SITE: f64 = 150_000.0;
/// On a large site, a word that a page has only once.
const IN_PASSING: f64 = 0.5;
/// What an unknown word counts on the smallest site, which lacks most words of its own subject.
const LEAST_DOUBT: f64 = 0.2;
/// Most pairs of characters in a sentence of an unspaced script straddle two words.
const DOUBT_OF_A_PAIR: f64 = 0.25;
/// Any shorter word is one edit away from some word of a large site.
const SHORTEST_SURE_RESPELLING: usize = 6;

pub(super) struct Subject<'a> {
    question: &'a Question,
    /// The telling words that the site has and that say something of a subject.
    words: Vec<usize>,
    /// Such words that it lacks.
    unknown: Vec<&'a QuestionWord>,
    /// From 0 to 1, which is a large site.
    size: f64,
}

impl<'a> Subject<'a> {
    /// `mean_length` is that of the candidates, in words.
    pub(super) fn of(question: &'a Question, mean_length: f64) -> Self {
        let is_definite = |word: &usize| !question.words[*word].is_vague;
        let site_words = mean_length * question.search.pages as f64;
        Self {
            question,
            words: question.telling().filter(is_definite).collect(),
            unknown: question
                .unknown
                .iter()
                .filter(|word| !word.is_vague)
                .collect(),
            size: (site_words / WORDS_OF_A_LARGE_SITE).min(1.0),
        }
    }

    /// Whether this page shows that the question is about the site.
    pub(super) fn is_shown_by(&self, layout: &Layout) -> bool {
        let guesses = self
            .words
            .iter()
            .filter(|word| self.is_a_guess(**word))
            .count();
        let has_every_word = self.words.iter().all(|word| layout.has(*word));
        let is_forgiven = match self.unknown.len() {
            0 => guesses <= 1,
            // Forgive one odd word, such as a town with no job in it, if the rest names a page.
            1 => guesses == 0 && self.words.iter().any(|word| layout.title.has(*word)),
            _ => false,
        };
        if has_every_word && is_forgiven {
            return true;
        }
        let mut places = layout.places();
        places.any(|section| self.has_enough(section, layout))
    }

    /// Trusts a respelling only if it is long, and leaves no word of the query unknown.
    fn is_a_guess(&self, word: usize) -> bool {
        let word = &self.question.words[word];
        let is_short = word.spelling.chars().count() < SHORTEST_SURE_RESPELLING;
        word.is_respelled && (is_short || !self.unknown.is_empty())
    }

    /// Whether enough of the evidence speaks for the section, with the page's title.
    fn has_enough(&self, section: Option<&MatchedSection>, layout: &Layout) -> bool {
        let bounded = |weight: f64| weight.clamp(LIGHTEST_WORD, HEAVIEST_WORD);
        let of_rarest = bounded(rarity(1.0, self.question.search.pages));
        let doubt = of_rarest * (LEAST_DOUBT + (1.0 - LEAST_DOUBT) * self.size);

        let mut in_favour = 0.0;
        let mut against = 0.0;
        for word in &self.unknown {
            let is_pair = word.spelling.starts_with(is_unspaced);
            against += if is_pair {
                doubt * DOUBT_OF_A_PAIR
            } else {
                doubt
            };
        }
        for &word in &self.words {
            let weight = bounded(self.question.weight(word));
            let found = self.strength(word, section, layout);
            if self.is_a_guess(word) {
                against += doubt;
            } else if found > 0.0 {
                in_favour += weight * found;
            } else {
                against += weight * ELSEWHERE;
            }
        }
        in_favour > 0.0 && in_favour >= LEAST_EVIDENCE * (in_favour + against)
    }

    /// How much the section is about the word, where a plain mention is 1.
    fn strength(&self, word: usize, section: Option<&MatchedSection>, layout: &Layout) -> f64 {
        let mut in_section = section.map_or(0.0, |section| section.best(word));
        let is_in_heading = section.is_some_and(|section| section.heading.has(word));
        if self.size >= 1.0 && layout.repeats(word) <= 1.0 && !is_in_heading {
            in_section *= IN_PASSING;
        }
        in_section.max(IN_TITLE * layout.title.best(word))
    }
}

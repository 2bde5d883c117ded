//! Whether a question is about the site at all. Any long one shares a word or two with some page,
//! and such hits cost an agent more calls than none.
//!
//! `web/src/static/search/subject.ts` does the same for a static build.

use super::layout::{Layout, MatchedSection};
use super::question::Question;
use crate::index::analysis::is_unspaced;
use crate::index::search::rarity;

/// Of the evidence for and against, this share must be for.
const LEAST_EVIDENCE: f64 = 0.6;
// A word counts by its weight, within these bounds, so that no one word decides.
const LIGHTEST_WORD: f64 = 1.0;
const HEAVIEST_WORD: f64 = 3.0;
const IN_TITLE: f64 = 2.0;
/// A word that a page has only once. On a large site any word is somewhere.
const IN_PASSING: f64 = 0.5;
/// What counts against a section for a word that is only elsewhere on the site.
const ELSEWHERE: f64 = 0.35;
/// A smaller site lacks many words of its own subject, so an unknown one counts for less.
const PAGES_OF_A_FULL_VOCABULARY: f64 = 200.0;
const LEAST_DOUBT: f64 = 0.3;
/// Most pairs of characters in a sentence of an unspaced script straddle two words.
const DOUBT_OF_A_PAIR: f64 = 0.25;
/// Any shorter word is one edit away from some word of a large site.
const SHORTEST_SURE_RESPELLING: usize = 6;

/// Whether this page shows that the question is about the site.
pub(super) fn is_shown_by(layout: &Layout, question: &Question) -> bool {
    let guesses = question
        .telling()
        .filter(|word| is_a_guess(*word, question))
        .count();
    let has_every_word = question.telling().all(|word| layout.has(word));
    let is_forgiven = match question.unknown.len() {
        0 => guesses <= 1,
        // Forgive one odd word, such as a town that the site has no job in, if the rest names a page.
        1 => guesses == 0 && question.telling().any(|word| layout.title.has(word)),
        _ => false,
    };
    if has_every_word && is_forgiven {
        return true;
    }
    layout
        .places()
        .any(|section| evidence(section, layout, question) >= LEAST_EVIDENCE)
}

/// Trusts a respelling only if it is long, and leaves no word of the query unknown.
fn is_a_guess(word: usize, question: &Question) -> bool {
    let word = &question.words[word];
    let is_short = word.spelling.chars().count() < SHORTEST_SURE_RESPELLING;
    word.is_respelled && (is_short || !question.unknown.is_empty())
}

/// The share of the evidence that speaks for the section, with the page's title.
fn evidence(section: Option<&MatchedSection>, layout: &Layout, question: &Question) -> f64 {
    let pages = question.search.pages as f64;
    let vocabulary = (pages.ln() / PAGES_OF_A_FULL_VOCABULARY.ln()).clamp(LEAST_DOUBT, 1.0);
    let bounded = |weight: f64| weight.clamp(LIGHTEST_WORD, HEAVIEST_WORD);
    let doubt = vocabulary * bounded(rarity(1.0, question.search.pages));

    let mut in_favour = 0.0;
    let mut against = 0.0;
    for spelling in &question.unknown {
        let is_pair = spelling.starts_with(is_unspaced);
        against += if is_pair {
            doubt * DOUBT_OF_A_PAIR
        } else {
            doubt
        };
    }
    for word in question.telling() {
        let weight = bounded(question.weight(word));
        let mut in_section = section.map_or(0.0, |section| section.best(word));
        let is_in_heading = section.is_some_and(|section| section.heading.has(word));
        if pages >= PAGES_OF_A_FULL_VOCABULARY && layout.repeats(word) <= 1.0 && !is_in_heading {
            in_section *= IN_PASSING;
        }
        let found = in_section.max(IN_TITLE * layout.title.best(word));
        if is_a_guess(word, question) {
            against += doubt;
        } else if found > 0.0 {
            in_favour += weight * found;
        } else {
            against += weight * ELSEWHERE;
        }
    }
    in_favour / (in_favour + against)
}

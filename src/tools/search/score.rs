//! How well a page answers a question: BM25 of the whole page, plus that of its best section with
//! the closeness of the words in it.
//!
//! `web/src/static/search/score.ts` does the same for a static build.

use super::layout::{Layout, MatchedSection, Stretch};
use super::question::Question;
use crate::index::search::{LENGTH_EFFECT, SATURATION, TITLE_BONUS};

// The lengths in words at which a repeat counts as 1. Fixed ones rank as well as the site's means,
// and no back end has to keep them.
const USUAL_PAGE: f64 = 1000.0;
const USUAL_SECTION: f64 = 150.0;
const SECTION_SATURATION: f64 = 2.0;
// As how many repeats in its text a word counts for a section, if it is elsewhere.
const IN_HEADING: f64 = 2.0;
const IN_TITLE: f64 = 1.0;
/// The most that a word adds by being near the others.
const CLOSENESS_BONUS: f64 = 0.2;
/// Words that are further apart add nothing.
const FURTHEST_NEIGHBOUR: u32 = 8;
/// What each word adds if a title or a heading has all of them, and nothing else.
const WHOLE_HEADING_BONUS: f64 = 0.3;
/// A listing only leads to the answer.
const LISTING_SHARE: f64 = 0.7;

pub(super) fn score(layout: &Layout, question: &Question) -> f64 {
    let sections = layout.sections.iter();
    let best_section = sections
        .map(|section| section_score(section, &layout.title, question))
        .fold(0.0, f64::max);
    let headings = layout.sections.iter().map(|section| &section.heading);
    let best_heading = headings
        .chain([&layout.title])
        .map(|heading| heading_score(heading, question))
        .fold(0.0, f64::max);
    let score = page_score(layout, question) + best_section + best_heading;
    if layout.is_listing {
        return score * LISTING_SHARE;
    }
    score
}

fn page_score(layout: &Layout, question: &Question) -> f64 {
    let length = length_factor(layout.length, USUAL_PAGE);
    weighted_sum(question, |word| {
        let in_section =
            |section: &MatchedSection| section.heading.repeats(word) + section.text.repeats(word);
        let repeats: f64 = layout.sections.iter().map(in_section).sum();
        saturated(repeats / length, SATURATION) + TITLE_BONUS * layout.title.best(word)
    })
}

fn section_score(section: &MatchedSection, title: &Stretch, question: &Question) -> f64 {
    let length = length_factor(section.heading.length + section.text.length, USUAL_SECTION);
    let closeness = closeness([&section.heading, &section.text], question);
    weighted_sum(question, |word| {
        let repeats = section.text.repeats(word) / length
            + IN_HEADING * section.heading.best(word)
            + IN_TITLE * title.best(word);
        saturated(repeats, SECTION_SATURATION) + CLOSENESS_BONUS * saturated(closeness[word], 1.0)
    })
}

/// For each word, how near it comes to other words of the question, and how often.
fn closeness(stretches: [&Stretch; 2], question: &Question) -> Vec<f64> {
    let mut closeness = vec![0.0; question.words.len()];
    for pair in stretches
        .iter()
        .flat_map(|stretch| stretch.matches.windows(2))
    {
        let distance = (pair[1].position - pair[0].position).max(1);
        if pair[0].word == pair[1].word || distance > FURTHEST_NEIGHBOUR {
            continue;
        }
        let nearness = 1.0 / f64::from(distance * distance);
        for (own, other) in [(pair[0].word, pair[1].word), (pair[1].word, pair[0].word)] {
            // Give a rare word little for a common neighbour, which it would have anywhere.
            let worth = (question.weight(other) / question.weight(own)).min(1.0);
            closeness[own] += nearness * worth;
        }
    }
    closeness
}

/// Rewards a heading that has every word, by how little else it says.
fn heading_score(heading: &Stretch, question: &Question) -> f64 {
    if !question.telling().all(|word| heading.has(word)) {
        return 0.0;
    }
    let mut positions: Vec<u32> = heading.matches.iter().map(|found| found.position).collect();
    positions.dedup();
    let filled = positions.len() as f64 / f64::from(heading.length.max(1));
    WHOLE_HEADING_BONUS * filled * weighted_sum(question, |word| heading.best(word))
}

fn weighted_sum(question: &Question, of_word: impl Fn(usize) -> f64) -> f64 {
    let words = 0..question.words.len();
    words
        .map(|word| question.weight(word) * of_word(word))
        .sum()
}

fn length_factor(words: u32, usual: f64) -> f64 {
    1.0 - LENGTH_EFFECT + LENGTH_EFFECT * f64::from(words) / usual
}

/// From 0 towards 1, which it is halfway to at `half`.
fn saturated(amount: f64, half: f64) -> f64 {
    amount / (amount + half)
}

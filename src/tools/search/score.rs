//! How well a page answers a question: BM25 of the whole page, plus that of its best section with
//! the closeness of the words in it.
//!
//! `web/src/static/search/score.ts` does the same for a static build.

use super::layout::{Layout, MatchedSection, Stretch};
use super::question::Question;
use crate::index::search::{LENGTH_EFFECT, SATURATION, TITLE_BONUS};

// The lengths in words at which a repeat counts as 1, unless the candidates are shorter than that.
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
/// What each word of a title or a heading adds if that has nothing but words of the question.
const HEADING_BONUS: f64 = 0.2;
/// Each word of so short a question is meant. In a longer one some are only the asker's own.
const MOST_KEYWORDS: usize = 3;
/// What each word of such a question adds in a section that has them all.
const EVERY_KEYWORD_BONUS: f64 = 0.4;
/// A listing only leads to the answer.
const LISTING_SHARE: f64 = 0.7;

/// `mean_length` is that of the candidates, in words.
pub(super) fn score(layout: &Layout, question: &Question, mean_length: f64) -> f64 {
    let sections = layout.sections.iter();
    let best_section = sections
        .map(|section| section_score(section, layout, question, mean_length))
        .fold(0.0, f64::max);
    let headings = layout.sections.iter().map(|section| &section.heading);
    let best_heading = headings
        .chain([&layout.title])
        .map(|heading| heading_score(heading, question))
        .fold(0.0, f64::max);
    let score = page_score(layout, question, mean_length) + best_section + best_heading;
    if layout.is_listing {
        return score * LISTING_SHARE;
    }
    score
}

fn page_score(layout: &Layout, question: &Question, mean_length: f64) -> f64 {
    let length = length_factor(layout.length, USUAL_PAGE.min(mean_length));
    weighted_sum(question, |word| {
        saturated(layout.repeats(word) / length, SATURATION) + TITLE_BONUS * layout.title.best(word)
    })
}

fn section_score(
    section: &MatchedSection,
    layout: &Layout,
    question: &Question,
    mean_length: f64,
) -> f64 {
    let length = length_factor(
        section.heading.length + section.text.length,
        USUAL_SECTION.min(mean_length),
    );
    let has_every_keyword = question.telling().count() <= MOST_KEYWORDS
        && layout.has_every_word_in(Some(section), question);
    let closeness = closeness([&section.heading, &section.text], question);
    weighted_sum(question, |word| {
        let repeats = section.text.repeats(word) / length
            + IN_HEADING * section.heading.best(word)
            + IN_TITLE * layout.title.best(word);
        let mut score = saturated(repeats, SECTION_SATURATION)
            + CLOSENESS_BONUS * saturated(closeness[word], 1.0);
        if has_every_keyword {
            score += EVERY_KEYWORD_BONUS * section.best(word).max(layout.title.best(word));
        }
        score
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

/// Rewards a heading for the words that it has, by how little else it says.
fn heading_score(heading: &Stretch, question: &Question) -> f64 {
    let mut positions: Vec<u32> = heading.matches.iter().map(|found| found.position).collect();
    positions.dedup();
    let filled = positions.len() as f64 / f64::from(heading.length.max(1));
    HEADING_BONUS * filled * weighted_sum(question, |word| heading.best(word))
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

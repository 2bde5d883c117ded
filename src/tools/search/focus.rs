//! The place in a page that best answers a question, which its row leads to and quotes.
//!
//! `web/src/static/search/focus.ts` does the same for a static build.

use super::layout::{Layout, Match, MatchedSection};
use super::question::Question;

/// This many words from the first match on are likely to be in the excerpt.
const SHOWN_WORDS: u32 = 20;

// What a word adds to a section's score, where a word in the section's best excerpt adds 1.
const ANYWHERE_IN_TEXT: f64 = 0.5;
const IN_HEADING: f64 = 1.5;
/// Small, so that repeated words only decide between sections that are otherwise alike.
const REPEATS: f64 = 0.05;
/// A word of the title keeps this share of its weight.
const TITLE_WORD_SHARE: f64 = 0.25;

/// Sections are named by their numbers among the page's passages.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    WholePage,
    /// Its heading is the signature.
    Definition {
        section: usize,
    },
    /// `position` counts the words of the section's text.
    Word {
        section: usize,
        position: u32,
    },
}

pub(super) fn focus(layout: &Layout, question: &Question) -> Focus {
    if let Some(section) = layout.definition {
        return Focus::Definition { section };
    }
    if question.telling().all(|word| layout.title.has(word)) {
        return Focus::WholePage;
    }
    let scorer = Scorer::new(layout, question);
    let scored = layout.sections.iter().map(|section| {
        let (closeness, position) = scorer.best_excerpt(&section.text.matches);
        let focus = Focus::Word {
            section: section.number,
            position,
        };
        (scorer.score(section, closeness), focus)
    });
    match first_best(scored) {
        Some((score, focus)) if score > 0.0 => focus,
        _ => Focus::WholePage,
    }
}

/// Scores the sections of one page.
struct Scorer<'a> {
    /// For each word of the question. Only the telling ones weigh anything.
    weights: Vec<f64>,
    layout: &'a Layout,
}

impl<'a> Scorer<'a> {
    /// Gives less weight to a word that is all over the page, or in its title: it says little about
    /// which section is meant.
    fn new(layout: &'a Layout, question: &Question) -> Self {
        let mut weights = vec![0.0; question.words.len()];
        for word in question.telling() {
            let spread = layout.sections.iter().filter(|section| section.has(word));
            weights[word] = (layout.section_count as f64 / spread.count().max(1) as f64).ln_1p();
            if layout.title.has(word) {
                weights[word] *= TITLE_WORD_SHARE;
            }
        }
        Self { weights, layout }
    }

    /// The sum of the words' weights, each by the share of its best match.
    fn weigh(&self, matches: &[Match], is_counted: impl Fn(usize) -> bool) -> f64 {
        let mut shares = vec![0.0; self.weights.len()];
        for found in matches.iter().filter(|found| is_counted(found.word)) {
            shares[found.word] = found.share.max(shares[found.word]);
        }
        shares
            .iter()
            .zip(&self.weights)
            .map(|(share, weight)| share * weight)
            .sum()
    }

    fn is_telling(&self, found: &Match) -> bool {
        self.weights[found.word] > 0.0
    }

    /// The greatest weight of words that are near each other, and the position of the first.
    fn best_excerpt(&self, matches: &[Match]) -> (f64, u32) {
        let firsts = (0..matches.len()).filter(|first| self.is_telling(&matches[*first]));
        let excerpts = firsts.map(|first| {
            let start = matches[first].position;
            let rest = &matches[first..];
            let near = &rest[..rest.partition_point(|next| next.position < start + SHOWN_WORDS)];
            (self.weigh(near, |_| true), start)
        });
        first_best(excerpts).unwrap_or_default()
    }

    /// `closeness` is the weight of the section's best excerpt.
    fn score(&self, section: &MatchedSection, closeness: f64) -> f64 {
        let text = &section.text.matches;
        let in_text = self.weigh(text, |_| true);
        let in_heading = self.weigh(&section.heading.matches, |word| {
            !self.layout.title.has(word)
        });
        let repeats = (text.iter().filter(|found| self.is_telling(found)).count() as f64).ln_1p();
        closeness + ANYWHERE_IN_TEXT * in_text + IN_HEADING * in_heading + REPEATS * repeats
    }
}

fn first_best<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<(f64, T)> {
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
}

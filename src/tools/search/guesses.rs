//! The forms in which a page may have a word of the query, each with how much of a match it is.
//!
//! `web/src/static/search/guesses.ts` does the same for a static build.

use crate::index::analysis::{Analyzer, is_unspaced, pieces};
use crate::index::search::{Form, Fragment, Side};
use crate::index::wording;

// The shares of a match, where the word as it was typed has 1.
pub(super) const SYNONYM: f64 = 0.9;
/// `web site` for `website`, or the other way round.
pub(super) const RESPACED: f64 = 0.8;
/// `maxRetryDelay` for `retry`, and `T4820DWX` for `t4820`.
const PART: f64 = 0.5;
/// `Fahrradhelm` for `Helm`: a compound is a kind of what it ends in.
const ENDING: f64 = 0.5;
/// `9,5` for `9.5`, which may as well be the end of `1.9.5`.
pub(super) const OTHER_SIGN: f64 = 0.25;
/// `Helmlampe` for `Helm`.
const INSIDE: f64 = 0.25;

/// A longer word is not tried as two.
const LONGEST_TO_SPLIT: usize = 24;
const SHORTEST_HALF: usize = 2;
/// A shorter number is not tried as two: 2020 is not 20-20.
const SHORTEST_NUMBER_TO_SPLIT: usize = 5;
/// Stemmers take more off a long word, as `-ung` off `Ferienwohnung` but not off `Wohnung`. So a
/// word is also stemmed after this, to find it at the end of a compound.
const FIRST_HALF_OF_ANY_COMPOUND: &str = "barbar";

/// The fewest letters of a fragment, and of what is left of the word beside it.
struct FragmentRule {
    side: Side,
    shortest: usize,
    margin: usize,
}

#[rustfmt::skip]
const WHERE_COMPOUNDS_ARE_JOINED: [FragmentRule; 4] = [
    FragmentRule { side: Side::End, shortest: 3, margin: 3 },
    FragmentRule { side: Side::End, shortest: 5, margin: 2 },
    FragmentRule { side: Side::Start, shortest: 3, margin: 3 },
    FragmentRule { side: Side::Middle, shortest: 4, margin: 3 },
];
/// Stricter, since most long words are no compounds: `raincoat` is a coat, but `string` no ring.
#[rustfmt::skip]
const ELSEWHERE: [FragmentRule; 2] = [
    FragmentRule { side: Side::End, shortest: 4, margin: 4 },
    FragmentRule { side: Side::End, shortest: 5, margin: 3 },
];

pub(super) struct Guess {
    pub(super) form: Form,
    pub(super) share: f64,
}

pub(super) fn whole(terms: &[String], share: f64) -> Vec<Guess> {
    let guess = |term: &String| Guess {
        form: Form::Term(term.clone()),
        share,
    };
    terms.iter().map(guess).collect()
}

/// The terms as whole words, and as parts of longer ones.
pub(super) fn whole_or_part(terms: &[String], share: f64) -> Vec<Guess> {
    let parts: Vec<String> = terms.iter().map(|term| wording::part(term)).collect();
    let mut guesses = whole(terms, share);
    guesses.extend(whole(&parts, share * PART));
    guesses
}

/// The word written as several, of which the first is none of `small_words`.
pub(super) fn splits(word: &str, small_words: &[&str], analyzer: &mut Analyzer) -> Vec<Guess> {
    let mut phrases = Vec::new();
    let pieces = pieces(word);
    if pieces.len() > 1 {
        phrases.push(pieces);
    }
    let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).collect();
    let is_short_number =
        edges.len() < SHORTEST_NUMBER_TO_SPLIT && !word.contains(char::is_alphabetic);
    if edges.len() <= LONGEST_TO_SPLIT && !is_short_number {
        let last = (edges.len() + 1).saturating_sub(SHORTEST_HALF);
        for edge in edges.iter().take(last).skip(SHORTEST_HALF) {
            let (first, second) = word.split_at(*edge);
            // Do not take `notable` for `not able`.
            if !small_words.contains(&first.to_lowercase().as_str()) {
                phrases.push(vec![first, second]);
            }
        }
    }
    let guess = |words: Vec<&str>| Guess {
        form: Form::Phrase(words.iter().map(|word| analyzer.term(word)).collect()),
        share: RESPACED,
    };
    phrases.into_iter().map(guess).collect()
}

/// The word within compounds.
pub(super) fn fragments(word: &str, analyzer: &mut Analyzer) -> Vec<Guess> {
    let mut guesses = Vec::new();
    let alone = analyzer.term(word);
    if !alone.chars().all(|c| c.is_alphabetic() && !is_unspaced(c)) {
        return guesses;
    }
    let in_compound = analyzer.term(&format!("{FIRST_HALF_OF_ANY_COMPOUND}{word}"));
    let at_end = in_compound.strip_prefix(FIRST_HALF_OF_ANY_COMPOUND);
    let rules: &[FragmentRule] = if analyzer.joins_compounds() {
        &WHERE_COMPOUNDS_ARE_JOINED
    } else {
        &ELSEWHERE
    };
    for rule in rules {
        let mut spellings = vec![alone.as_str()];
        if rule.side == Side::End {
            spellings.extend(at_end);
        }
        for letters in spellings {
            if letters.chars().count() < rule.shortest {
                continue;
            }
            let form = Form::Fragment(Fragment {
                letters: letters.into(),
                side: rule.side,
                margin: rule.margin,
            });
            let share = if rule.side == Side::End {
                ENDING
            } else {
                INSIDE
            };
            guesses.push(Guess { form, share });
        }
    }
    guesses
}

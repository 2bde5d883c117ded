//! Which words of a query pick which value of a product's option.
//!
//! | The values | `large` picks | `x large` picks |
//! |---|---|---|
//! | Large, X-Large | Large | X-Large |
//! | Small, X-Large | X-Large | X-Large |

use std::collections::HashSet;

use crate::index::analysis::{Analyzer, document_words};
use crate::index::keys;
use crate::index::wording::whole_words;

/// What stands between the two words of `9.5`.
const DECIMAL_MARKS: [&str; 2] = [".", ","];

/// The keys that the words of one value give.
#[derive(Default)]
pub(super) struct WordKeys {
    /// For every part of the product.
    pub(super) offered: Vec<String>,
    /// For the variants that come in this value.
    pub(super) chosen: Vec<String>,
}

struct ValueWord {
    terms: Vec<String>,
    /// It and the word before it are the halves of one number.
    is_fraction: bool,
}

/// For each of one option's `values`.
pub(super) fn keys_of(values: &[String], title: &str, analyzer: &mut Analyzer) -> Vec<WordKeys> {
    let title = whole_words(&analyzer.wording_of(title));
    let in_title: HashSet<&str> = title.split_ascii_whitespace().collect();
    let values: Vec<Vec<ValueWord>> = (values.iter())
        .map(|value| words_of(value, analyzer))
        .collect();
    let single_words = values.iter().filter(|words| words.len() == 1);
    let whole_values: HashSet<&String> = single_words.flat_map(|words| &words[0].terms).collect();

    let keys_of_value = |words: &Vec<ValueWord>| {
        let mut keys = WordKeys::default();
        for (position, word) in words.iter().enumerate() {
            for term in &word.terms {
                let is_whole_value = whole_values.contains(term);
                // Take `tee` for the product's name, and not for a part of the style `Pocket tee`.
                if in_title.contains(term.as_str()) && !is_whole_value {
                    continue;
                }
                keys.offered.push(keys::offered_word(term));
                keys.chosen
                    .extend(chosen_keys(words, position, term, is_whole_value));
            }
        }
        keys
    };
    values.iter().map(keys_of_value).collect()
}

fn words_of(value: &str, analyzer: &mut Analyzer) -> Vec<ValueWord> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut words = Vec::new();
    for range in document_words(value) {
        let before = &value[..range.start];
        let follows_digit_and_mark = DECIMAL_MARKS
            .iter()
            .filter_map(|mark| before.strip_suffix(mark))
            .any(|whole| whole.ends_with(is_digit));
        let word = &value[range];
        words.push(ValueWord {
            terms: analyzer.terms(word).collect(),
            is_fraction: follows_digit_and_mark && word.starts_with(is_digit),
        });
    }
    words
}

/// A term picks by itself, unless it is half a number or is all of another value. Then the query
/// must have its neighbour too.
fn chosen_keys(
    words: &[ValueWord],
    position: usize,
    term: &str,
    is_whole_value: bool,
) -> Vec<String> {
    let mut before = position.checked_sub(1).map(|previous| &words[previous]);
    let mut after = words.get(position + 1);
    if words[position].is_fraction {
        after = None;
    } else if after.is_some_and(|next| next.is_fraction) {
        before = None;
    } else if words.len() == 1 || !is_whole_value {
        return vec![keys::chosen_word(term)];
    }
    let before = before.into_iter().flat_map(|word| &word.terms);
    let after = after.into_iter().flat_map(|word| &word.terms);
    before
        .map(|first| keys::chosen_pair(first, term))
        .chain(after.map(|second| keys::chosen_pair(term, second)))
        .collect()
}

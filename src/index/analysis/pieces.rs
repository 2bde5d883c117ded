//! The parts of a word that people search by.
//!
//! | Word | Parts |
//! |---|---|
//! | `XMLHttpRequest` | `XML`, `XMLHttp`, `Http`, `HttpRequest`, `Request` |
//! | `T4820DW` | `T48`, `T482`, `T4820`, `T4820D`, `4820`, `4820DW`, `DW` |
//! | `go1.21.5` | `1.21`, `1.21.5` |

use std::ops::Range;

/// A word with more is a hash or a key.
const MOST_PIECES: usize = 6;
const SHORTEST_PART_BYTES: usize = 2;
const LONGEST_MODEL_NUMBER_BYTES: usize = 20;
const SHORTEST_START_BYTES: usize = 3;

/// The word, divided where its letter case changes and around its digits.
/// `web/src/static/names.ts` has the same rule.
pub(crate) fn pieces(word: &str) -> Vec<&str> {
    let ranges = piece_ranges(word).into_iter();
    ranges.map(|range| &word[range]).collect()
}

fn piece_ranges(word: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for ((_, previous), (at, letter)) in word.char_indices().zip(word.char_indices().skip(1)) {
        let is_edge_of_number = (previous.is_ascii_digit() && letter.is_alphabetic())
            || (previous.is_alphabetic() && letter.is_ascii_digit());
        let is_hump = previous.is_lowercase() && letter.is_uppercase();
        if is_edge_of_number || is_hump || (previous.is_uppercase() && is_capitalised(&word[at..]))
        {
            ranges.push(start..at);
            start = at;
        }
    }
    ranges.push(start..word.len());
    ranges
}

/// Asks for two small letters after the capital, so that `URLs` stays whole.
fn is_capitalised(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next().is_some_and(char::is_uppercase)
        && letters.take(2).filter(|c| c.is_lowercase()).count() == 2
}

/// Each run of the word's pieces but the whole, and its [`starts`].
pub(super) fn parts(word: &str) -> Vec<&str> {
    let pieces = piece_ranges(word);
    let mut parts = Vec::new();
    if pieces.len() > MOST_PIECES {
        return parts;
    }
    for (position, first) in pieces.iter().enumerate() {
        for last in &pieces[position..] {
            let part = &word[first.start..last.end];
            if (SHORTEST_PART_BYTES..word.len()).contains(&part.len()) {
                parts.push(part);
            }
        }
    }
    parts.extend(starts(word));
    parts
}

/// The parts of a name that its words do not have: how it begins, or the version in it.
pub(super) fn parts_of_name(joined: &str) -> Vec<&str> {
    // A joined name has dots only between digits.
    let Some(dot) = joined.find('.') else {
        return starts(joined);
    };
    let start = joined[..dot]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    let rest = &joined[start..];
    let length = rest.find(|c: char| !c.is_ascii_digit() && c != '.');
    let version = &rest[..length.unwrap_or(rest.len())];
    // Cut a version only at its dots: 3.1 is not the start of 3.11.
    let dots = version.match_indices('.').skip(1);
    let mut parts: Vec<&str> = dots.map(|(dot, _)| &version[..dot]).collect();
    if version != joined {
        parts.push(version);
    }
    parts
}

/// How a model number begins. A plain number has no such parts: 2020 is not part of 20201.
fn starts(word: &str) -> Vec<&str> {
    if word.len() > LONGEST_MODEL_NUMBER_BYTES || !word.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let starts = word.char_indices().map(|(end, _)| &word[..end]);
    starts.filter(|start| is_model_number(start)).collect()
}

fn is_model_number(text: &str) -> bool {
    text.len() >= SHORTEST_START_BYTES
        && text.contains(char::is_alphabetic)
        && text.contains(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_divided_at_its_humps_and_digits() {
        assert_eq!(pieces("XMLHttpRequest"), ["XML", "Http", "Request"]);
        assert_eq!(pieces("iPhone15Pro"), ["i", "Phone", "15", "Pro"]);
        assert_eq!(pieces("URLs"), ["URLs"]);
        assert_eq!(pieces("größeÄnderung"), ["größe", "Änderung"]);
    }

    #[test]
    fn plain_words_numbers_and_hashes_have_no_parts() {
        for word in ["Printer", "20201", "3f9a1c7e5b2d4f60"] {
            assert_eq!(parts(word), [""; 0], "{word}");
        }
        assert_eq!(parts_of_name("3.11.2"), ["3.11"]);
        assert_eq!(parts_of_name("go1.21.5rc"), ["1.21", "1.21.5"]);
        assert_eq!(starts("WH1000X"), ["WH1", "WH10", "WH100", "WH1000"]);
    }
}

//! Names that are written with signs between their words, such as `Node.js` and `3.1.2`. Each is
//! also one word, so that it is found however its signs are typed.
//!
//! `web/src/static/names.ts` has the same rules.

use std::ops::Range;

use super::words::{LONGEST_WORD_BYTES, is_unspaced, query_word_ranges};

/// A longer run is an address or a sentence.
const MOST_WORDS: usize = 6;

/// How tightly a sign holds two words together. A name may hold tighter ones, as
/// `config.max_delay` holds `max_delay`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Bond {
    Slash,
    Hyphen,
    Dot,
    Underscore,
    /// A dot between digits.
    Version,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Name {
    /// Their positions among the words of the text.
    pub(crate) words: Range<usize>,
    /// Without signs, but for those between digits: 3.1 is not 31.
    pub(crate) joined: String,
}

impl Name {
    /// Whether it is a number with dots, whose digits say nothing by themselves.
    pub(crate) fn is_version(&self) -> bool {
        is_dotted_number(&self.joined)
    }
}

/// The names among the `words` of `text`, in the order of their first words.
pub(crate) fn names(text: &str, words: &[Range<usize>]) -> Vec<Name> {
    let bonds: Vec<Option<Bond>> = words
        .windows(2)
        .map(|pair| bond(text, &pair[0], &pair[1]))
        .collect();
    let mut names = Vec::new();
    for first in 0..bonds.len() {
        let before = first.checked_sub(1).and_then(|previous| bonds[previous]);
        let mut loosest = Some(Bond::Version);
        for last in first + 1..words.len().min(first + MOST_WORDS) {
            if bonds[last - 1] < loosest {
                loosest = bonds[last - 1];
            }
            // End where the run is held to its neighbour at least as tightly as to itself.
            if loosest <= before {
                break;
            }
            let after = bonds.get(last).copied().flatten();
            if after >= loosest {
                continue;
            }
            let joined = join(text, &words[first..=last]);
            if joined.len() <= LONGEST_WORD_BYTES {
                names.push(Name {
                    words: first..last + 1,
                    joined,
                });
            }
        }
    }
    names
}

/// The only word of `text`, or else all its words joined if they make one name.
pub(crate) fn as_one_word(text: &str) -> Option<String> {
    let words = query_word_ranges(text);
    if let [word] = &words[..] {
        return Some(text[word.clone()].into());
    }
    let mut names = names(text, &words).into_iter();
    let whole = names.find(|name| name.words.len() == words.len())?;
    Some(whole.joined)
}

fn bond(text: &str, first: &Range<usize>, second: &Range<usize>) -> Option<Bond> {
    // The words of unspaced scripts overlap, which leaves nothing between them.
    let sign = text.get(first.end..second.start)?;
    let left = &text[first.clone()];
    let right = &text[second.clone()];
    let bond = match sign {
        "." if digits_meet(left, right) => Bond::Version,
        "_" | "__" => Bond::Underscore,
        "." | "._" | ".__" | "::" | "&" => Bond::Dot,
        // Join O'Reilly and L'Oréal, but not we'll, which is no well.
        "'" | "’" if right.starts_with(char::is_uppercase) => Bond::Dot,
        "-" | "\u{2010}" | "\u{2011}" => Bond::Hyphen,
        "/" => Bond::Slash,
        _ => return None,
    };
    if left.starts_with(is_unspaced) || right.starts_with(is_unspaced) {
        return None;
    }
    Some(bond)
}

fn digits_meet(left: &str, right: &str) -> bool {
    left.ends_with(|c: char| c.is_ascii_digit()) && right.starts_with(|c: char| c.is_ascii_digit())
}

fn join(text: &str, words: &[Range<usize>]) -> String {
    let mut joined = text[words[0].clone()].to_owned();
    for pair in words.windows(2) {
        let word = &text[pair[1].clone()];
        if digits_meet(&joined, word) {
            let is_dotted = &text[pair[0].end..pair[1].start] == ".";
            joined.push(if is_dotted { '.' } else { '-' });
        }
        joined.push_str(word);
    }
    // Take v3.1 for 3.1.
    match joined.strip_prefix(['v', 'V']) {
        Some(number) if is_dotted_number(number) => number.into(),
        _ => joined,
    }
}

fn is_dotted_number(text: &str) -> bool {
    text.contains('.') && text.chars().all(|c| c.is_ascii_digit() || c == '.')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::analysis::document_words;

    fn joined(text: &str) -> Vec<String> {
        let names = names(text, &document_words(text));
        names.into_iter().map(|name| name.joined).collect()
    }

    #[test]
    fn a_name_and_the_tighter_ones_in_it_are_joined() {
        assert_eq!(joined("Wi-Fi, AT&T. Done"), ["WiFi", "ATT"]);
        assert_eq!(joined("config.max_delay"), ["configmaxdelay", "maxdelay"]);
        assert_eq!(joined("Node.js-based"), ["Nodejs", "Nodejsbased"]);
        assert_eq!(
            joined("app-3.1.2.zip"),
            ["app3.1.2zip", "3.1.2", "3.1.2zip"]
        );
        assert_eq!(joined("O'Reilly says we'll"), ["OReilly"]);
        assert_eq!(joined("10-12 or x86_64"), ["10-12", "x86-64"]);
        assert_eq!(joined("a-b-c-d-e-f-g 東京-大阪"), [""; 0]);
    }
}

//! Where the words of a text are. `web/src/static/text.ts` has the same rules.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// Longer runs are hashes and encoded data, which nobody types.
pub(super) const LONGEST_WORD_BYTES: usize = 64;
const SOFT_HYPHEN: char = '\u{ad}';

/// Scripts that are written without spaces between words, and Korean, which glues particles on.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{e00}'..='\u{eff}' // Thai and Lao
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3005}' // The mark that repeats an ideograph
        | '\u{3040}'..='\u{30ff}' // Hiragana and katakana
        | '\u{3400}'..='\u{9fff}' // Ideographs
        | '\u{ac00}'..='\u{d7af}' // Hangul
        | '\u{f900}'..='\u{faff}' // Compatibility ideographs
        | '\u{ff66}'..='\u{ff9f}' // Half-width katakana
        | '\u{20000}'..='\u{323af}' // Rare ideographs
    )
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && (is_combining_mark(c) || c == SOFT_HYPHEN))
}

/// Where the words of `text` are. Unspaced scripts give each pair of neighbouring characters, and
/// with `singles` each character too, so that a one-character query finds them.
fn word_ranges(text: &str, singles: bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut from = 0;
    while let Some((skipped, first)) = text[from..]
        .char_indices()
        .find(|(_, c)| c.is_alphanumeric())
    {
        let start = from + skipped;
        let unspaced = is_unspaced(first);
        let length = text[start..].find(|c| !is_word_part(c) || is_unspaced(c) != unspaced);
        from = length.map_or(text.len(), |length| start + length);
        if unspaced {
            push_character_pairs(&mut ranges, text, start..from, singles);
        } else if from - start <= LONGEST_WORD_BYTES {
            let is_one_letter = from - start == 1 && first.is_alphabetic();
            if is_one_letter {
                from += signs_of_a_name(&text[from..]).len();
            }
            ranges.push(start..from);
        }
    }
    ranges
}

fn push_character_pairs(
    ranges: &mut Vec<Range<usize>>,
    text: &str,
    run: Range<usize>,
    singles: bool,
) {
    let edges: Vec<usize> = text[run.clone()]
        .char_indices()
        .map(|(at, _)| run.start + at)
        .chain([run.end])
        .collect();
    let characters = edges.len() - 1;
    for position in 0..characters {
        let start = edges[position];
        if singles || characters == 1 {
            ranges.push(start..edges[position + 1]);
        }
        if let Some(&pair_end) = edges.get(position + 2) {
            ranges.push(start..pair_end);
        }
    }
}

/// The signs that belong to the letter before them: C, C++ and C# are three words.
fn signs_of_a_name(after_letter: &str) -> &'static str {
    ["++", "#"]
        .into_iter()
        .find(|signs| after_letter.starts_with(signs))
        .unwrap_or_default()
}

/// The words of a document, by position.
pub(crate) fn document_words(text: &str) -> Vec<Range<usize>> {
    word_ranges(text, true)
}

/// The words of a query, by position. It has no syntax: quotes, colons and brackets only separate
/// words.
pub(crate) fn query_word_ranges(text: &str) -> Vec<Range<usize>> {
    word_ranges(text, false)
}

pub(crate) fn query_words(text: &str) -> impl Iterator<Item = &str> {
    query_word_ranges(text)
        .into_iter()
        .map(|range| &text[range])
}

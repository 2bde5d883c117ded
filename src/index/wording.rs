//! A page's terms in their order, which is all that search knows of it.
//!
//! A space ends each position, and a position may hold several terms. A page titled "Node.js", with
//! the one section "Setup", which says "Call runTests", has this wording:
//!
//! ```text
//! node|nodej|^node|^nodej js|^js § setup|*setup ¶ call runtest|~run|~test §|=nodejs
//! ```
//!
//! A word begins with a letter or a digit, so none can be taken for a mark.
//! `web/src/static/search/wording.ts` has the same marks.

use super::analysis::{fold, query_words};

/// Stands between the terms of one position.
pub(crate) const BESIDE: char = '|';
/// Begins each section, and ends the page. The title comes before the first.
pub(crate) const SECTION: &str = "§";
/// Ends a section's heading, which may be empty.
pub(crate) const TEXT: &str = "¶";
/// The page is mostly cards or links.
pub(crate) const LISTING: &str = "≡";
/// Holds the place of a word that is not searched.
pub(crate) const GAP: &str = "·";
/// Stands before a second copy of each term of the title.
pub(crate) const IN_TITLE: char = '^';
/// Stands before a second copy of each term of a heading.
pub(crate) const IN_HEADING: char = '*';
/// Stands before a term that is only a part of the word in its position.
const PART: char = '~';
/// All that may stand before the term of a word.
#[cfg(feature = "cli")]
pub(crate) const PREFIXES: [char; 3] = [IN_TITLE, IN_HEADING, PART];
/// Nobody types a longer title.
const LONGEST_NAME_BYTES: usize = 200;

pub(crate) fn part(term: &str) -> String {
    format!("{PART}{term}")
}

/// For the page that has exactly this title.
pub(crate) fn titled(title: &str) -> Option<String> {
    name_term('=', title)
}

/// For the section that defines this identifier.
pub(crate) fn defining(identifier: &str) -> Option<String> {
    name_term('@', identifier)
}

fn name_term(mark: char, name: &str) -> Option<String> {
    let letters = fold(&query_words(name).collect::<String>()).replace(' ', "");
    if letters.is_empty() || letters.len() > LONGEST_NAME_BYTES {
        return None;
    }
    Some(format!("{mark}{letters}"))
}

/// Whether the term is that of a whole word or name.
pub(crate) fn is_word(term: &str) -> bool {
    term.starts_with(char::is_alphanumeric)
}

/// The term of the word itself.
pub(crate) fn first_term(position: &str) -> &str {
    position.split(BESIDE).next().unwrap_or_default()
}

/// Each term with its position.
pub(crate) fn terms(wording: &str) -> impl Iterator<Item = (u32, &str)> {
    let positions = (0..).zip(wording.split_ascii_whitespace());
    positions.flat_map(|(at, terms)| terms.split(BESIDE).map(move |term| (at, term)))
}

/// The number of its terms.
pub(crate) fn length(wording: &str) -> usize {
    // Count the sign after each term, which is much quicker than finding the terms.
    let is_after_term = |byte: &u8| *byte == b' ' || char::from(*byte) == BESIDE;
    wording.bytes().filter(is_after_term).count()
}

/// The terms of whole words and names, separated by spaces. Lists search these: a job in
/// JavaScript must not count as one in Java.
pub(crate) fn whole_words(wording: &str) -> String {
    let mut words = String::with_capacity(wording.len());
    for (_, term) in terms(wording).filter(|(_, term)| is_word(term)) {
        words.push_str(term);
        words.push(' ');
    }
    words
}

/// The wording of a page without its title.
pub(crate) fn after_title(wording: &str) -> &str {
    wording.find(SECTION).map_or("", |start| &wording[start..])
}

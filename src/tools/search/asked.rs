//! What a query asks for, before the index is consulted.
//!
//! `web/src/static/search/asked.ts` does the same for a static build.

use super::guesses::{self, Guess, RESPACED, SYNONYM};
use crate::index::analysis::{Analyzer, Name, is_unspaced};
use crate::index::search::Form;
use crate::index::wording;
use crate::tools::language;
use crate::tools::query_words::{QueryWord, QueryWords, terms_of_name};

/// In a longer query small words make the sentence. In a short one they may be part of a name, as
/// in "with statement" or "vitamin A".
const MOST_WORDS_IN_A_NAME: usize = 4;
/// Further words are dropped, since each is many clauses for a cluster.
const MOST_SOUGHT_WORDS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A hit without it lacks a word.
    Telling,
    Small,
    /// Several words with signs between them, which count again as one.
    Name,
    /// The whole query as it was typed, if that is one word or name.
    Verbatim,
    /// The whole query as a page's title, or as an identifier that a section defines.
    Title,
}

pub(super) struct Asked {
    pub(super) spelling: String,
    pub(super) role: Role,
    pub(super) guesses: Vec<Guess>,
}

/// Each word once, and after the words the names.
pub(super) fn asked_for(
    text: &str,
    query: &QueryWords<'_>,
    small_words: &[&str],
    analyzers: &mut [Analyzer],
) -> Vec<Asked> {
    let is_shouted = !text.contains(char::is_lowercase);
    let is_small = |word: &QueryWord<'_>| {
        let is_acronym = !is_shouted && is_in_capitals(word.written);
        small_words.contains(&word.written.to_lowercase().as_str()) && !is_acronym
    };
    let is_short = query.words.len() <= MOST_WORDS_IN_A_NAME;
    let has_only_small_words = query.words.iter().all(is_small);

    let mut asked = Vec::new();
    let mut seen = Vec::new();
    for (position, word) in query.words.iter().enumerate() {
        let is_in = |name: &&Name| name.is_version() && name.words.contains(&position);
        if let Some(version) = query.names.iter().find(is_in) {
            if version.words.start == position {
                asked.push(version_word(version));
            }
            continue;
        }
        let role = if is_small(word) && !has_only_small_words {
            Role::Small
        } else {
            Role::Telling
        };
        let makes_the_sentence = role == Role::Small && !is_short;
        if makes_the_sentence || seen.contains(&&word.terms) {
            continue;
        }
        seen.push(&word.terms);
        let mut guesses = guesses::whole_or_part(&word.terms, 1.0);
        guesses.extend(guesses::whole_or_part(&word.name_terms, 1.0));
        guesses.extend(guesses::whole(&word.synonyms, SYNONYM));
        let neighbours =
            &query.words[position.saturating_sub(1)..query.words.len().min(position + 2)];
        for pair in neighbours.windows(2) {
            // Take `on click` for `onclick`, but not `a way` in a sentence for `away`.
            let may_begin = is_short || !is_small(&pair[0]);
            if may_begin && may_be_joined(pair[0].written, pair[1].written) {
                let joined = [pair[0].written, pair[1].written].concat();
                let terms = language::terms(&joined, analyzers);
                guesses.extend(guesses::whole_or_part(&terms, RESPACED));
            }
        }
        asked.push(Asked {
            spelling: word.written.into(),
            role,
            guesses,
        });
    }
    asked.extend(names(query, analyzers));
    asked.truncate(MOST_SOUGHT_WORDS);
    asked.extend(as_a_whole(text, query, analyzers));
    asked
}

/// `IT` and `US` are no small words.
fn is_in_capitals(word: &str) -> bool {
    word.len() > 1 && word.chars().all(char::is_uppercase)
}

fn may_be_joined(first: &str, second: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let digits_meet = first.ends_with(is_digit) && second.starts_with(is_digit);
    !digits_meet && !first.starts_with(is_unspaced) && !second.starts_with(is_unspaced)
}

/// A version is one word, since its numbers are all over any site.
fn version_word(version: &Name) -> Asked {
    let mut guesses = guesses::whole_or_part(std::slice::from_ref(&version.joined), 1.0);
    // Let 9.5 find 9,5.
    if version.words.len() == 2 {
        guesses.push(Guess {
            form: Form::Phrase(version.joined.split('.').map(String::from).collect()),
            share: guesses::OTHER_SIGN,
        });
    }
    Asked {
        spelling: version.joined.clone(),
        role: Role::Telling,
        guesses,
    }
}

fn names(query: &QueryWords<'_>, analyzers: &mut [Analyzer]) -> Vec<Asked> {
    let to_asked = |name: &Name| Asked {
        spelling: name.joined.clone(),
        role: Role::Name,
        guesses: guesses::whole_or_part(&terms_of_name(&name.joined, analyzers), 1.0),
    };
    let names = query.names.iter().filter(|name| !name.is_version());
    names.map(to_asked).collect()
}

/// What puts a page first.
fn as_a_whole(text: &str, query: &QueryWords<'_>, analyzers: &mut [Analyzer]) -> [Asked; 2] {
    let spans_all = |name: &&Name| name.words.len() == query.words.len();
    let verbatim = match (&query.words[..], query.names.iter().find(spans_all)) {
        ([word], _) => word.terms.clone(),
        (_, Some(name)) => terms_of_name(&name.joined, analyzers),
        (_, None) => Vec::new(),
    };
    let mut titles = Vec::from_iter(wording::titled(text));
    if !text.trim().contains(char::is_whitespace) {
        titles.extend(wording::defining(text));
    }
    [(Role::Verbatim, verbatim), (Role::Title, titles)].map(|(role, terms)| Asked {
        spelling: text.into(),
        role,
        guesses: guesses::whole(&terms, 1.0),
    })
}

//! Telling a GET that changes something, which then needs the dialog like any other method.

use super::operation::Operation;
use super::path::Template;
use super::text::words;
use crate::address::{Acts, SitePath, acts, is_action_caption};
use crate::workbench::check::intent::{CHANGING_VERBS, READING_VERBS};

/// As a name's first word these more often say what is read, as in `book_list`.
const ALSO_NOUNS: [&str; 6] = ["book", "checkout", "post", "purchase", "transfer", "upload"];
const MORE_READING_VERBS: [&str; 5] = ["retrieve", "show", "view", "check", "index"];

pub(super) fn seems_to_act(operation: &Operation) -> bool {
    let name = words(operation.id.as_deref().unwrap_or_default());
    name_acts(&name) || summary_acts(&words(&operation.summary())) || path_acts(operation.path)
}

fn name_acts(name: &[String]) -> bool {
    let reads = name.iter().any(|word| is_reading_verb(word));
    if !reads {
        return (0..name.len()).any(|position| starts_with_change(&name[position..]));
    }
    match name {
        // Look past a `get`, which may only name the method, as in `get_logout`.
        [method, rest @ ..] if method == "get" => starts_with_action(rest),
        _ => starts_with_change(name),
    }
}

/// "Delete a note", or "Deletes a note".
fn summary_acts(summary: &[String]) -> bool {
    let Some((verb, rest)) = summary.split_first() else {
        return false;
    };
    let mut bare = vec![verb.strip_suffix('s').unwrap_or(verb).to_owned()];
    bare.extend(rest.first().cloned());
    starts_with_change(&bare)
}

fn path_acts(path: &str) -> bool {
    // Read a fragment as a query: documents name a command there when several share a path.
    let path = path.replacen('#', "?", 1);
    let Ok(template) = Template::new("", &path) else {
        return false;
    };
    let example = SitePath::parse(&template.fill(|_| "1".into()));
    example.is_some_and(|example| acts(&example) != Acts::No)
}

fn is_reading_verb(word: &str) -> bool {
    READING_VERBS.split(' ').any(|verb| verb == word) || MORE_READING_VERBS.contains(&word)
}

fn starts_with_change(words: &[String]) -> bool {
    let is_changing_verb = |word: &String| {
        CHANGING_VERBS.split(' ').any(|verb| verb == word) && !ALSO_NOUNS.contains(&word.as_str())
    };
    starts_with_action(words) || words.first().is_some_and(is_changing_verb)
}

/// An action may take several words, as `log out` and `mark as read` do.
fn starts_with_action(words: &[String]) -> bool {
    const MOST_WORDS: usize = 3;
    (1..=words.len().min(MOST_WORDS)).any(|count| is_action_caption(&words[..count].concat()))
}

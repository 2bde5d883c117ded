//! Names for tools and arguments that model providers accept.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::operation::Operation;
use super::text::words;
use super::unique::UniqueNames;
use crate::config::{Config, built_in_tools};
use crate::workbench::check::definition::LONGEST_NAME as ADVISED_LENGTH;

/// Leaves room for a number within the 64 characters that providers accept.
const LONGEST_STEM: usize = 57;
/// Words that generators and sentences add, and that tell no two operations apart.
#[rustfmt::skip]
const FILLERS: [&str; 9] = [
    "a", "an", "the", "s", "api", "rest", "controller", "service", "endpoint",
];
/// An id of nothing but these does not say what it is about.
const BARE_VERBS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "list", "create", "update",
];
/// A summary of fewer words, such as "List", does not say of what.
const FEWEST_SUMMARY_WORDS: usize = 2;
/// Every JavaScript object has these, so the page would take such an argument for given.
const INHERITED_NAMES: [&str; 4] = ["__proto__", "constructor", "toString", "valueOf"];

static VERSION: LazyLock<Regex> = LazyLock::new(|| Regex::new("^v[0-9]").expect("a valid pattern"));
static ILLEGAL_IN_ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[^a-zA-Z0-9_.-]+").expect("a valid pattern"));

/// A name for each operation. All are named, chosen or not, so that a name does not depend on
/// which others the owner chooses.
pub(super) fn tool_names(
    operations: &[Operation],
    config: &Config,
    taken: &[String],
) -> Vec<String> {
    let built_in = built_in_tools::table(&config.collections);
    let built_in = built_in.into_iter().map(|row| row.name);
    let mut reserved: HashSet<String> = built_in.chain(config.offered_names()).collect();
    reserved.extend(taken.iter().cloned());
    let mut names = UniqueNames::besides(reserved.iter().cloned());
    let name = |operation| {
        let mut candidates = candidates(operation);
        for candidate in &mut candidates {
            let starts_with_digit = candidate[0].starts_with(|c: char| c.is_ascii_digit());
            if starts_with_digit || reserved.contains(&candidate.join("_")) {
                candidate.insert(0, "api".into());
            }
        }
        let stems: Vec<String> = candidates.into_iter().map(within_limit).collect();
        let free = || stems.iter().filter(|stem| names.is_free(stem));
        let short = free().find(|stem| stem.len() <= ADVISED_LENGTH);
        let best = short.or(free().min_by_key(|stem| stem.len()));
        names.claim(best.unwrap_or(&stems[0]))
    };
    operations.iter().map(name).collect()
}

/// The words of each possible name, best first. There is always one, and none is empty.
fn candidates(operation: &Operation) -> Vec<Vec<String>> {
    let id = words(operation.id.as_deref().unwrap_or_default());
    let is_telling =
        |word: &String| word.contains(char::is_alphabetic) && !BARE_VERBS.contains(&word.as_str());
    let has_telling_id = id.iter().any(is_telling);
    let own = if has_telling_id {
        id
    } else {
        operation.route_words()
    };
    let mut all = vec![own.clone(), essential(&own)];

    let summary = operation.fields["summary"].as_str().unwrap_or_default();
    let summary_words = essential(&words(summary));
    let is_short = summary_words.join("_").len() <= ADVISED_LENGTH;
    if summary.is_ascii() && is_short && summary_words.len() >= FEWEST_SUMMARY_WORDS {
        all.push(summary_words);
    }
    if !has_telling_id {
        all.insert(0, essential(&fixed_route_words(operation)));
    }
    all.retain(|candidate| !candidate.is_empty());
    all
}

/// `get repos issues` for `GET /repos/{owner}/{repo}/issues`, and `… by id` for one of them.
fn fixed_route_words(operation: &Operation) -> Vec<String> {
    let (folders, last) = operation.path.rsplit_once('/').unwrap_or_default();
    let mut all = vec![operation.method.to_lowercase()];
    let fixed = folders.split('/').filter(|folder| !folder.starts_with('{'));
    all.extend(fixed.flat_map(words));
    if last.starts_with('{') {
        all.push("by".into());
    }
    all.extend(words(last));
    all
}

/// Without fillers, versions, repeats, or the `using get` that some generators append.
fn essential(all: &[String]) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for word in all.iter().take_while(|word| *word != "using") {
        let is_filler = FILLERS.contains(&word.as_str()) || VERSION.is_match(word);
        if !is_filler && !kept.contains(word) {
            kept.push(word.clone());
        }
    }
    kept
}

/// Drops words after the first: a name starts with its verb and ends with its object.
fn within_limit(mut words: Vec<String>) -> String {
    let mut length = words.iter().map(|word| word.len() + 1).sum::<usize>() - 1;
    let mut dropped = 0;
    while length > LONGEST_STEM && words.len() - dropped > 2 {
        dropped += 1;
        length -= words[dropped].len() + 1;
    }
    words.drain(1..=dropped);
    let mut name = words.join("_");
    name.truncate(LONGEST_STEM);
    name
}

/// `filter_state` for `filter[state]`, and `top` for `$top`. A legal name stays as it is.
pub(super) fn argument_name(wire_name: &str) -> String {
    let parts = ILLEGAL_IN_ARGUMENT.split(wire_name);
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let mut name = parts.join("_");
    if name.is_empty() || INHERITED_NAMES.contains(&name.as_str()) {
        name.insert_str(0, "value_");
        name.truncate(name.trim_end_matches('_').len());
    }
    name.truncate(LONGEST_STEM);
    name
}

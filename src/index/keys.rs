//! The keys that documents are found by. Indexing and queries both take them from here.

use super::analysis::{Analyzer, fold, query_words};
use crate::address::SitePath;

/// Every page has this key, and no item does.
pub(crate) const PAGE: &str = "@page";
/// The one among an item's translations that stands for all of them.
pub(crate) const PRIMARY: &str = "@primary";
/// The page or item names no language.
pub(crate) const NO_LANGUAGE: &str = "@language=";
/// The label that holds a page's language.
pub(crate) const LANGUAGE_LABEL: &str = "_language";
/// The number that says how deep in the site a page is. Only the page's own address has it.
pub(super) const DEPTH: &str = "_depth";
/// The number that holds the Unix time at which an item expires.
pub(crate) const EXPIRES: &str = "_expires";

pub(crate) fn page_at(path: &SitePath) -> String {
    format!("@page={path}")
}

/// An indexed page's path, or one that redirects to it or repeats it.
pub(crate) fn address(path: &SitePath) -> String {
    format!("@address={path}")
}

pub(crate) fn language(code: &str) -> String {
    format!("@language={code}")
}

/// The item, or one of its translations, is in this language.
pub(crate) fn available_in(code: &str) -> String {
    format!("@available={code}")
}

pub(crate) fn collection(name: &str) -> String {
    format!("@in={name}")
}

/// The item has a value for this field.
pub(crate) fn has(field: &str) -> String {
    format!("@has={field}")
}

/// The number that orders a date with a time, beside the one that holds its day.
pub(crate) fn instant(field: &str) -> String {
    format!("{field}__instant")
}

/// `FULL_TIME`, `full-time` and `Full time` are one value, and so are `Berlin,DE` and `berlin, de`.
pub(crate) fn comparable(value: &str) -> String {
    fold(&value.replace(['_', '-', ','], " "))
}

pub(crate) fn value(field: &str, value: &str) -> String {
    format!("{field}={}", comparable(value))
}

/// The keys that let a filter find any phrase within `text`: its words and their pairs.
pub(super) fn every_phrase(field: &str, text: &str, analyzer: &mut Analyzer) -> Vec<String> {
    let stems = stems(text, analyzer);
    stems
        .windows(1)
        .chain(stems.windows(2))
        .map(|words| phrase_key(field, words))
        .collect()
}

/// The keys that a text has if it holds `phrase`. Pairs keep "olive oil" from matching olives
/// and sesame oil.
pub(crate) fn phrase(field: &str, phrase: &str, analyzer: &mut Analyzer) -> Vec<String> {
    let stems = stems(phrase, analyzer);
    stems
        .windows(stems.len().clamp(1, 2))
        .map(|words| phrase_key(field, words))
        .collect()
}

fn phrase_key(field: &str, stems: &[String]) -> String {
    format!("{field}~{}", stems.join(" "))
}

fn stems(text: &str, analyzer: &mut Analyzer) -> Vec<String> {
    query_words(text)
        .map(|word| analyzer.stem(&fold(word)))
        .collect()
}

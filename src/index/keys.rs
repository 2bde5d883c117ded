//! The keys that documents are found by. Indexing and queries both take them from here.

use super::Condition;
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
/// The product has options or variants.
pub(super) const VARIED: &str = "@varied";
/// The product, or one of its variants, has a price before a reduction.
pub(super) const REDUCED: &str = "@reduced";
/// On the part for a product as a whole: its price and its stock are those of two variants.
pub(crate) const MIXED: &str = "@mixed";
/// The item goes on after its start, until a time that is not named or cannot be read.
pub(crate) const OPEN_ENDED: &str = "@open_ended";
/// Stands for a field's name in the keys that say whether a product is on sale.
pub(crate) const SALE: &str = "@sale";
/// The label that holds each [`option_label`] of a product.
pub(crate) const OPTION_LABEL: &str = "_option";

pub(crate) fn page_at(path: &SitePath) -> String {
    format!("@page={path}")
}

/// The document is the page at one of these paths.
pub(crate) fn any_page_at<'a>(paths: impl Iterator<Item = &'a SitePath>) -> Condition {
    Condition::Any(paths.map(|path| Condition::Key(page_at(path))).collect())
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

/// The date in this field has a time of day, so an instant at midnight is not the whole day.
pub(crate) fn timed(field: &str) -> String {
    format!("@timed={field}")
}

/// The money in this field is 0 and names no currency, so it is 0 in each.
pub(crate) fn free(field: &str) -> String {
    format!("@free={field}")
}

/// `FULL_TIME`, `full-time` and `Full time` are one value, and so are `Berlin,DE` and `berlin, de`.
pub(crate) fn comparable(value: &str) -> String {
    fold(&value.replace(['_', '-', ','], " "))
}

pub(crate) fn value(field: &str, value: &str) -> String {
    format!("{field}={}", comparable(value))
}

/// A place in this field lies in the continent or other region.
pub(crate) fn in_region(field: &str, region: &str) -> String {
    format!("@region={field}={region}")
}

/// What is known of a place in this field leaves open whether it lies in the region.
pub(crate) fn perhaps_in_region(field: &str, region: &str) -> String {
    format!("@perhaps={field}={region}")
}

/// A place in this field names no country and no region, so it may lie in any.
pub(crate) fn in_unknown_region(field: &str) -> String {
    format!("@perhaps={field}")
}

pub(crate) fn on_sale(state: bool) -> String {
    format!("{SALE}={state}")
}

/// Equal for the spellings of an option's name.
pub(crate) fn option_name(name: &str) -> String {
    comparable(name).replace("colour", "color")
}

/// The product has an option of this name.
pub(crate) fn has_option(name: &str) -> String {
    format!("@option={}", option_name(name))
}

/// The variant comes in this value.
pub(crate) fn option(name: &str, value: &str) -> String {
    format!("{}\t{}", has_option(name), comparable(value))
}

/// Neither a name nor a value has a tab, since both are on one line with single spaces.
pub(super) fn option_label(name: &str, value: &str) -> String {
    format!("{name}\t{value}")
}

/// The name and the value in an [`option_label`].
pub(crate) fn parts_of_option_label(label: &str) -> Option<(&str, &str)> {
    label.split_once('\t')
}

/// Some variant of the product has this term in the value of an option.
pub(crate) fn offered_word(term: &str) -> String {
    format!("@offered={term}")
}

/// This term picks this variant.
pub(crate) fn chosen_word(term: &str) -> String {
    format!("@chosen={term}")
}

/// These terms pick it where one follows the other.
pub(crate) fn chosen_pair(first: &str, second: &str) -> String {
    chosen_word(&format!("{first} {second}"))
}

/// On a variant: no variant of its product has a value for this field.
pub(crate) fn untold(field: &str) -> String {
    format!("@untold={field}")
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

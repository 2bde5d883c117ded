//! How surely a column is one field of a built-in collection.

use super::{is_employment_type, is_own_date, is_start};
use crate::config::{Field, FieldType};
use crate::page::learn::column::{Column, Origin};
use crate::page::learn::facts::MAX_UNLABELLED_DISTANCE;
use crate::page::learn::share::{NEARLY_ALL, SOME, share_of};
use crate::page::learn::words;

const WORDS_IN_A_NAME: std::ops::RangeInclusive<usize> = 2..=4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::page::learn) enum Fit {
    /// Its values or its type suggest it.
    Likely,
    /// Its label has the word among others, as `Price (incl. tax)` has.
    Mentioned,
    Named,
}

impl Fit {
    fn of(is_named: bool, is_likely: bool) -> Option<Self> {
        if is_named {
            Some(Self::Named)
        } else {
            is_likely.then_some(Self::Likely)
        }
    }
}

/// `None` if the column is not that field of `collection`.
pub(in crate::page::learn) fn fit(column: &Column, field: &Field, collection: &str) -> Option<Fit> {
    if !can_be_read_as(column.kind(), field.kind) {
        return None;
    }
    let meaning = column.meaning().unwrap_or_default();
    let is_labelled_so = label_words(column).join("_") == field.name;
    // A post's byline often has its author and its category with nothing to say which is which.
    let is_in_byline = collection == "articles"
        && is_unnamed(column)
        && (column.hints.is_empty() || column.locator.pattern.is_some());
    match field.name.as_str() {
        "in_stock" => Fit::of(column.origin == Origin::Stock, false),
        // The status of an event is one of schema.org's words, which no page shows.
        "status" => None,
        "price" if column.definition.periodic => None,
        _ if is_labelled_so => Some(Fit::Named),
        "price" => as_price(column),
        "posted" | "published" if is_own_date(column) && meaning != "starts" => {
            Fit::of(!meaning.is_empty(), true)
        }
        "starts" if is_start(column) => Fit::of(!meaning.is_empty(), true),
        "employment_type" if is_employment_type(column) => {
            Fit::of(meaning == "employment_type", true)
        }
        "posted" | "published" | "starts" | "employment_type" => None,
        "remote" => Fit::of(
            meaning == "remote",
            meaning == "location" || says_remote(column),
        ),
        "location" => {
            let has_towns = column.entries().any(|text| text.contains(", "));
            Fit::of(meaning == "location", says_remote(column) && has_towns)
        }
        "skills" => Fit::of(meaning == "skills", meaning == "tags"),
        "tags" => Fit::of(meaning == "tags", meaning == "label"),
        "category" if column.origin == Origin::Trail => Some(Fit::Likely),
        "category" => Fit::of(meaning == "category", is_in_byline && is_of_kinds(column)),
        "author" => Fit::of(
            meaning == "author",
            is_in_byline && share_of_names(column) >= NEARLY_ALL,
        ),
        "salary" => Fit::of(meaning == "salary", is_unnamed(column)),
        name => Fit::of(meaning == name, false),
    }
}

fn can_be_read_as(column: FieldType, field: FieldType) -> bool {
    match field {
        FieldType::Money | FieldType::Date => column == field,
        FieldType::Duration => matches!(column, FieldType::Duration | FieldType::Number),
        FieldType::Text | FieldType::Number => column != FieldType::Boolean,
        FieldType::Keyword | FieldType::Place => {
            !column.is_ordered() && column != FieldType::Boolean
        }
        FieldType::Boolean => !column.is_ordered(),
        FieldType::Url => false,
    }
}

fn label_words(column: &Column) -> Vec<String> {
    words::of_text(column.label().unwrap_or_default())
}

/// It stands near the title, and nothing says what it is.
fn is_unnamed(column: &Column) -> bool {
    column.origin == Origin::Placed
        && column.meaning().is_none()
        && column.distance <= MAX_UNLABELLED_DISTANCE
}

/// It has no name, but is `Remote` for some items.
fn says_remote(column: &Column) -> bool {
    let is_remote = |text: &str| text.to_lowercase().starts_with("remote");
    is_unnamed(column) && column.entries().any(is_remote)
}

fn as_price(column: &Column) -> Option<Fit> {
    let label = label_words(column);
    if label
        .iter()
        .chain(&column.hints)
        .any(|word| words::names_another_amount(word))
    {
        return None;
    }
    let is_price = |word: &String| words::meaning(word) == Some("price");
    if column.meaning().is_none() && label.iter().any(is_price) {
        return Some(Fit::Mentioned);
    }
    Fit::of(column.meaning() == Some("price"), is_unnamed(column))
}

/// One of a few words for each item.
fn is_of_kinds(column: &Column) -> bool {
    column.kind() == FieldType::Keyword && !column.definition.many && share_of_names(column) < SOME
}

/// Of the values, those that could be a person's name.
fn share_of_names(column: &Column) -> f64 {
    share_of(column.entries(), |text| {
        let (_, last_word) = text.rsplit_once(' ').unwrap_or_default();
        WORDS_IN_A_NAME.contains(&text.split(' ').count())
            && text.starts_with(char::is_uppercase)
            && last_word.starts_with(char::is_uppercase)
            && !text.contains(|c: char| c.is_ascii_digit() || c == '&')
    })
}

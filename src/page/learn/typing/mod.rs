//! A column's type: the first that the value readers accept for nearly all of its values.

mod figures;

use std::collections::BTreeSet;

use super::column::{Column, Draft};
use super::share::{NEARLY_ALL, SOME, distinct, share, share_of};
use super::sheet::Unit;
use crate::config::learned::Definition;
use crate::config::{Field, FieldType};
use crate::page::items::has_digits;

const MAX_KEYWORD_CHARS: usize = 45;
/// With at most this share of distinct values in a sample, the whole site has few.
const MAX_DISTINCT_SHARE: f64 = 0.8;
const MAX_WORDS_IN_AN_ENTRY: usize = 3;

/// Sets the definition, and the texts and keys that go with it.
pub(super) fn settle(draft: &mut Draft, units: &[Unit<'_>]) {
    let has_figures = |texts: &[Vec<String>]| {
        let firsts = texts.iter().filter_map(|texts| texts.first());
        share_of(firsts, |text| has_digits(text)) >= SOME
    };
    // Look behind the text too: `yesterday` may have its date in an attribute.
    let as_dates = || draft.texts_as(&Field::of_kind("value", FieldType::Date), units);
    let has_figures = has_figures(&draft.column.texts) || has_figures(&as_dates());
    let is_settled = (has_figures && figures::settle(draft, units)) || as_yes_or_no(draft);
    if !is_settled {
        as_words(draft);
        leave_out_hash_marks(&mut draft.column);
    }
}

/// Themes show the tag `travel` as `#travel`.
fn leave_out_hash_marks(column: &mut Column) {
    let is_marked = |text: &str| text.starts_with('#') && text.matches('#').count() == 1;
    if column.definition.many && column.locator.pattern.is_none() && column.entries().all(is_marked)
    {
        column.locator.pattern = "^#(.+)".to_owned().try_into().ok();
    }
}

fn as_yes_or_no(draft: &mut Draft) -> bool {
    let is_answer = |text: &str| {
        matches!(
            text.to_lowercase().as_str(),
            "yes" | "no" | "true" | "false"
        )
    };
    let column = &mut draft.column;
    let is_boolean = column
        .present()
        .all(|texts| texts.len() == 1 && is_answer(&texts[0]));
    if is_boolean {
        column.definition.kind = FieldType::Boolean;
    }
    is_boolean
}

fn as_words(draft: &mut Draft) {
    let column = &mut draft.column;
    let meaning = column.meaning();
    let split: Vec<&str> = column.entries().flat_map(parts_of).collect();
    let is_written_list = is_written_list(column, &split);
    let many = is_written_list
        || column.present().any(|texts| distinct(texts) > 1)
        || matches!(meaning, Some("tags" | "skills" | "label"));
    let entries = if is_written_list {
        split
    } else {
        column.entries().collect()
    };
    let is_short =
        share_of(&entries, |text| text.chars().count() <= MAX_KEYWORD_CHARS) >= NEARLY_ALL;
    let is_a_kind = matches!(
        meaning,
        Some("tags" | "skills" | "label" | "category" | "status" | "author")
    );
    let kind = if meaning == Some("location") && is_short {
        FieldType::Place
    } else if is_short && (is_a_kind || has_few_values(&entries)) {
        FieldType::Keyword
    } else {
        FieldType::Text
    };
    column.definition = Definition {
        kind,
        many: many && kind != FieldType::Place,
        ..Definition::default()
    };
}

fn parts_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(", "))
}

/// Whether the `parts` of the values recur in other company: `Little, Brown` is one name.
fn is_written_list(column: &Column, parts: &[&str]) -> bool {
    let is_entry =
        |text: &&str| !has_digits(text) && text.split(' ').count() <= MAX_WORDS_IN_AN_ENTRY;
    let texts: BTreeSet<&str> = column.entries().collect();
    let counts: Vec<usize> = texts.iter().map(|text| parts_of(text).count()).collect();
    let are_shared = distinct(parts) < counts.iter().sum();
    // Ask for lists of several lengths, since `Doe, Jane` and `Doe, John` share a part too.
    are_shared
        && distinct(&counts) > 1
        && share_of(parts, is_entry) >= NEARLY_ALL
        && has_few_values(parts)
}

fn has_few_values(entries: &[&str]) -> bool {
    share(distinct(entries), entries.len()) <= MAX_DISTINCT_SHARE
}

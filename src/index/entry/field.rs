//! How a value of each field type is indexed. `tools/list/conditions.rs` asks for what is written
//! here.
//!
//! The matches name every `FieldType` and `Value`, so that a new one does not compile until it has
//! been given a place.

use std::collections::HashSet;

use jiff::civil::{Date, Time};

use super::place::place_names;
use super::region::region_keys;
use crate::config::products::BETWEEN_LEVELS;
use crate::config::{Collection, Field, FieldType};
use crate::index::analysis::Analyzer;
use crate::index::keys;
use crate::index::query::{Columns, Document};
use crate::page::items::{Moment, Value};

pub(crate) const SECONDS_PER_DAY: i64 = 86_400;

/// The numbers and labels that a back end must make room for.
pub(in crate::index) fn columns(collections: &[Collection]) -> Columns {
    let mut columns = Columns::default();
    columns.numbers.insert(keys::EXPIRES.into());
    columns.numbers.insert(keys::DEPTH.into());
    columns.labels.insert(keys::LANGUAGE_LABEL.into());
    columns.labels.insert(keys::OPTION_LABEL.into());
    for field in collections.iter().flat_map(|collection| &collection.fields) {
        if field.kind.is_ordered() {
            columns.numbers.insert(field.name.clone());
        }
        if field.time {
            columns.numbers.insert(keys::instant(&field.name));
        }
        if is_labelled(field) {
            columns.labels.insert(field.name.clone());
        }
    }
    columns
}

/// Whether items can be counted by the field's values. A money field's label is its currency.
pub(crate) fn is_labelled(field: &Field) -> bool {
    match field.kind {
        FieldType::Text | FieldType::Keyword | FieldType::Place => !field.filters().is_empty(),
        FieldType::Money => true,
        FieldType::Number
        | FieldType::Date
        | FieldType::Duration
        | FieldType::Boolean
        | FieldType::Url => false,
    }
}

/// Adds the texts of `value` that a list's `query` searches.
pub(super) fn add_searched_texts<'a>(searched: &mut Vec<&'a str>, field: &Field, value: &'a Value) {
    match value {
        Value::Texts(_) if field.kind == FieldType::Url => {}
        Value::Texts(texts) => searched.extend(texts.iter().map(String::as_str)),
        Value::Places(places) => {
            for place in places {
                searched.extend(place.parts.iter().flatten().map(String::as_str));
            }
        }
        Value::Number(_) | Value::Boolean(_) | Value::Money(_) | Value::Date(_) => {}
    }
}

/// Adds the keys, numbers and labels that lists filter, sort and group by.
pub(super) fn add_value(
    document: &mut Document,
    field: &Field,
    value: &Value,
    analyzer: &mut Analyzer,
) {
    let name = &field.name;
    match value {
        Value::Texts(_) | Value::Places(_) if !is_labelled(field) => {}
        Value::Texts(texts) => {
            for text in texts {
                add_text_keys(document, field, text, analyzer);
            }
            add_labels(document, field, texts.iter().map(String::as_str));
        }
        Value::Places(places) => {
            for place_name in places.iter().flat_map(place_names) {
                document.keys.push(keys::value(name, &place_name));
            }
            for place in places {
                document.keys.extend(region_keys(name, place));
            }
            add_labels(
                document,
                field,
                places.iter().map(|place| place.label.as_str()),
            );
        }
        Value::Boolean(state) => document.keys.push(keys::value(name, &state.to_string())),
        Value::Number(number) => document.numbers.push((name.clone(), *number)),
        Value::Date(moment) => {
            document
                .numbers
                .push((name.clone(), day_number(moment.day)));
            if field.time {
                document
                    .numbers
                    .push((keys::instant(name), instant_number(moment)));
                if moment.time.is_some() {
                    document.keys.push(keys::timed(name));
                }
            }
        }
        Value::Money(money) => {
            let amount = if field.periodic {
                money.yearly_top()
            } else {
                money.min
            };
            // Treat money that cannot be compared, such as pay with no period, as missing.
            let Some(amount) = amount else { return };
            let currency = money.currency.as_deref().unwrap_or_default();
            document.numbers.push((name.clone(), amount));
            // Count no currency for what is free, or "not stated" could become the site's own.
            if amount == 0.0 && currency.is_empty() {
                document.keys.push(keys::free(name));
            } else {
                document.keys.push(keys::value(name, currency));
                document.labels.push((name.clone(), currency.into()));
            }
        }
    }
    document.keys.push(keys::has(name));
}

fn add_text_keys(document: &mut Document, field: &Field, text: &str, analyzer: &mut Analyzer) {
    let name = &field.name;
    match field.kind {
        FieldType::Text => document
            .keys
            .extend(keys::every_phrase(name, text, analyzer)),
        FieldType::Keyword => {
            document.keys.push(keys::value(name, text));
            // An item in `Home > Kitchen > Cups` is in each of them.
            for level in text.split(BETWEEN_LEVELS).filter(|level| *level != text) {
                document.keys.push(keys::value(name, level));
            }
        }
        FieldType::Number
        | FieldType::Money
        | FieldType::Date
        | FieldType::Duration
        | FieldType::Place
        | FieldType::Boolean
        | FieldType::Url => document.keys.push(keys::value(name, text)),
    }
}

/// Keeps one spelling of each value, so that an item counts once in its group.
fn add_labels<'a>(document: &mut Document, field: &Field, labels: impl Iterator<Item = &'a str>) {
    let mut seen = HashSet::new();
    for label in labels {
        if seen.insert(keys::comparable(label)) {
            document.labels.push((field.name.clone(), label.into()));
        }
    }
}

/// Days since 1970.
pub(crate) fn day_number(day: Date) -> f64 {
    let since_epoch = day.duration_since(jiff::civil::date(1970, 1, 1));
    (since_epoch.as_secs() / SECONDS_PER_DAY) as f64
}

/// Unix time, taking a time without an offset as UTC.
fn instant_number(moment: &Moment) -> f64 {
    let time = moment.time.unwrap_or(Time::midnight());
    let since_midnight = time.duration_since(Time::midnight()).as_secs();
    let offset = i64::from(moment.offset_seconds.unwrap_or(0));
    day_number(moment.day) * SECONDS_PER_DAY as f64 + (since_midnight - offset) as f64
}

//! One filter's value as a condition, for each field type. `index/entry/field.rs` writes what is
//! asked for here.
//!
//! `web/src/static/conditions.ts` does the same for a static build. Both are tested against
//! `tests/cases/filters.json`.

use std::collections::BTreeSet;

use jiff::tz::Offset;
use serde_json::Value;

use super::{alternatives, ending};
use crate::config::{Bound, Field, FieldType};
use crate::index::analysis::Analyzer;
use crate::index::entry::{Region, day_number};
use crate::index::{Condition, keys};
use crate::tools::error::{ToolError, quoted};

/// A filter that a call gives. Its value has the JSON type that `schema::accepted` asks for.
pub(super) struct Filter<'a> {
    pub(super) field: &'a Field,
    pub(super) name: String,
    pub(super) bound: Bound,
    pub(super) value: &'a Value,
}

/// The value of a date filter. Days count from 1970.
#[derive(Clone, Copy)]
pub(super) enum DateLimit {
    Day(f64),
    /// Unix time, and the day as the call writes it.
    Instant {
        second: f64,
        day: f64,
    },
}

impl<'a> Filter<'a> {
    /// One condition for each of its values. An item must meet any of them.
    pub(super) fn conditions(
        &self,
        analyzers: &mut [Analyzer],
    ) -> Result<Vec<Condition>, ToolError> {
        let texts = self.texts()?;
        if texts.is_empty() {
            return Ok(vec![self.condition("", analyzers)?]);
        }
        let texts = texts.into_iter();
        texts
            .map(|text| self.condition(text.trim(), analyzers))
            .collect()
    }

    /// Empty for a number or a boolean.
    pub(super) fn texts(&self) -> Result<Vec<&'a str>, ToolError> {
        if self.value.is_number() || self.value.is_boolean() {
            return Ok(Vec::new());
        }
        alternatives::texts(&self.name, self.value)
    }

    /// `text` is one of its [`Self::texts`], if it has any.
    fn condition(&self, text: &str, analyzers: &mut [Analyzer]) -> Result<Condition, ToolError> {
        let field = self.field;
        match field.kind {
            FieldType::Text => Ok(has_phrase(field, text, analyzers)),
            FieldType::Keyword | FieldType::Url => Ok(equals(field, text)),
            FieldType::Place => Ok(is_at(field, text)),
            FieldType::Boolean => Ok(equals(field, &self.value.to_string())),
            FieldType::Number | FieldType::Money | FieldType::Duration => {
                let limit = self.value.as_f64().unwrap_or_default();
                Ok(self.within(field.name.clone(), limit))
            }
            FieldType::Date => Ok(match (&field.start, self.date(text)?) {
                (Some(start), limit) => ending::is_not_before(field, start, limit),
                (None, DateLimit::Day(day)) => self.within(field.name.clone(), day),
                (None, DateLimit::Instant { second, .. }) => {
                    self.within(keys::instant(&field.name), second)
                }
            }),
        }
    }

    fn within(&self, number: String, limit: f64) -> Condition {
        let limit = Some(limit);
        match self.bound {
            Bound::Min => Condition::Range {
                number,
                min: limit,
                max: None,
            },
            Bound::Max => Condition::Range {
                number,
                min: None,
                max: limit,
            },
            Bound::Equal => Condition::Range {
                number,
                min: limit,
                max: limit,
            },
        }
    }

    /// An instant if the field keeps its time and the value has an offset, and else a day.
    fn date(&self, text: &str) -> Result<DateLimit, ToolError> {
        let written_day = text.parse::<jiff::civil::Date>();
        if self.field.time
            && let Ok(instant) = text.parse::<jiff::Timestamp>()
        {
            // The parser gives no day for a time that ends in `Z`.
            let day = written_day.unwrap_or(Offset::UTC.to_datetime(instant).date());
            return Ok(DateLimit::Instant {
                second: instant.as_second() as f64,
                day: day_number(day),
            });
        }
        // Refuse a time of day that cannot be used: parsing would silently drop it.
        let has_time = text.contains(':');
        if !has_time && let Ok(day) = written_day {
            return Ok(DateLimit::Day(day_number(day)));
        }
        Err(ToolError::invalid_argument(format!(
            "{} must be a date as YYYY-MM-DD, got {}",
            self.name,
            quoted(text)
        )))
    }
}

pub(super) fn has_value(field: &Field) -> Condition {
    Condition::Key(keys::has(&field.name))
}

/// For money, `value` is the currency.
pub(super) fn equals(field: &Field, value: &str) -> Condition {
    Condition::Key(keys::value(&field.name, value))
}

/// The continent or other group of countries that a filter's value names.
pub(super) fn region_named(field: &Field, value: &str) -> Option<&'static Region> {
    if field.kind != FieldType::Place {
        return None;
    }
    Region::named(value)
}

fn is_at(field: &Field, place: &str) -> Condition {
    let mut ways = vec![equals(field, place)];
    if let Some(region) = region_named(field, place) {
        ways.push(Condition::Key(keys::in_region(&field.name, region.id())));
    }
    any_of(ways)
}

/// Leaves a single condition as it is, which a back end answers more quickly.
pub(super) fn any_of(conditions: Vec<Condition>) -> Condition {
    match <[Condition; 1]>::try_from(conditions) {
        Ok([only]) => only,
        Err(conditions) => Condition::Any(conditions),
    }
}

/// The phrase may be in any of the site's languages. One without words matches nothing.
fn has_phrase(field: &Field, phrase: &str, analyzers: &mut [Analyzer]) -> Condition {
    // Ask once for what several languages stem alike, to keep the clauses few.
    let mut stemmings = BTreeSet::new();
    for analyzer in analyzers {
        stemmings.insert(keys::phrase(&field.name, phrase, analyzer));
    }
    stemmings.retain(|keys| !keys.is_empty());
    let has_all =
        |keys: Vec<String>| Condition::All(keys.into_iter().map(Condition::Key).collect());
    Condition::Any(stemmings.into_iter().map(has_all).collect())
}

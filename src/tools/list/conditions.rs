//! One filter's value as a condition, for each field type. `index/entry/field.rs` writes what is
//! asked for here.
//!
//! `web/src/static/conditions.ts` does the same for a static build. Both are tested against
//! `tests/cases/filters.json`.

use jiff::tz::Offset;
use serde_json::Value;

use super::ending;
use crate::config::{Bound, Field, FieldType};
use crate::index::analysis::Analyzer;
use crate::index::entry::day_number;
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

impl Filter<'_> {
    pub(super) fn condition(&self, analyzers: &mut [Analyzer]) -> Result<Condition, ToolError> {
        let field = self.field;
        match field.kind {
            FieldType::Text => Ok(has_phrase(field, self.text()?, analyzers)),
            FieldType::Keyword | FieldType::Place | FieldType::Url => {
                Ok(equals(field, self.text()?))
            }
            FieldType::Boolean => Ok(equals(field, &self.value.to_string())),
            FieldType::Number | FieldType::Money | FieldType::Duration => {
                let limit = self.value.as_f64().unwrap_or_default();
                Ok(self.within(field.name.clone(), limit))
            }
            FieldType::Date => Ok(match (&field.start, self.date()?) {
                (Some(start), limit) => ending::is_not_before(field, start, limit),
                (None, DateLimit::Day(day)) => self.within(field.name.clone(), day),
                (None, DateLimit::Instant { second, .. }) => {
                    self.within(keys::instant(&field.name), second)
                }
            }),
        }
    }

    fn text(&self) -> Result<&str, ToolError> {
        let text = self.value.as_str().unwrap_or_default().trim();
        if text.is_empty() {
            return Err(ToolError::invalid_argument(format!(
                "{} must not be empty; leave it out to match all",
                self.name
            )));
        }
        Ok(text)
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
    fn date(&self) -> Result<DateLimit, ToolError> {
        let text = self.text()?;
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

/// The phrase may be in any of the site's languages. One without words matches nothing.
fn has_phrase(field: &Field, phrase: &str, analyzers: &mut [Analyzer]) -> Condition {
    let mut by_language = Vec::new();
    for analyzer in analyzers {
        let keys = keys::phrase(&field.name, phrase, analyzer);
        if !keys.is_empty() {
            by_language.push(Condition::All(
                keys.into_iter().map(Condition::Key).collect(),
            ));
        }
    }
    Condition::Any(by_language)
}

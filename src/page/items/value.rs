//! An item and its typed values. These types are stored in the index, so their form is versioned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use url::Url;

use super::Assortment;
use crate::config::{Collection, Field};

/// How much of a long value is shown.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) entries: usize,
    chars: usize,
}

const ROOM_IN_A_LIST: Room = Room {
    entries: 10,
    chars: 160,
};
const ROOM_IN_DETAIL: Room = Room {
    entries: 60,
    chars: 3_000,
};
/// An entry's two quotes and its comma.
const CHARS_AROUND_AN_ENTRY: usize = 3;
/// Below this, a float holds every whole number exactly.
pub(super) const MAX_NUMBER: f64 = 1e15;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) collection: String,
    pub(crate) title: String,
    /// The page is about this item, as opposed to listing or recommending it.
    pub(crate) main: bool,
    /// The address that the markup gives for the item, on any host.
    pub(crate) url: Option<Url>,
    /// Plain text, for searching an item that has no page of its own.
    pub(crate) description: String,
    /// The Unix time after which the item is left out of lists.
    pub(crate) expires: Option<i64>,
    pub(crate) values: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Assortment::is_empty")]
    pub(crate) assortment: Assortment,
    /// It goes on after its start, until a time that is not named or cannot be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_open_ended: bool,
}

/// The values that a listing shows for the item at `url`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Card {
    pub(crate) collection: String,
    pub(crate) url: Url,
    pub(crate) values: BTreeMap<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Value {
    /// Text, keywords and addresses. Never empty.
    Texts(Vec<String>),
    /// Numbers, and durations in minutes.
    Number(f64),
    Boolean(bool),
    Money(Money),
    Date(Moment),
    Places(Vec<Place>),
}

/// A price has only `min`. Pay has either end of a range, or both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Money {
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    /// An ISO 4217 code.
    pub(crate) currency: Option<String>,
    pub(crate) period: Option<Period>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Period {
    Hour,
    Day,
    Week,
    Month,
    Year,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moment {
    /// The day as the site wrote it, in its own time zone.
    pub(crate) day: jiff::civil::Date,
    pub(crate) time: Option<jiff::civil::Time>,
    pub(crate) offset_seconds: Option<i32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    /// What results show, such as `Berlin, DE`.
    pub(crate) label: String,
    /// From narrow to wide, each part with its spellings: `[["Berlin"], ["DE", "Germany"]]`.
    pub(crate) parts: Vec<Vec<String>>,
}

impl Item {
    /// Takes those of the `values` that it lacks.
    pub(crate) fn fill_from(&mut self, values: &BTreeMap<String, Value>) {
        for (name, value) in values {
            self.values
                .entry(name.clone())
                .or_insert_with(|| value.clone());
        }
    }

    /// The item as agents see it. Lists leave out the `detail` fields. A long value is cut, and
    /// `<field>_more` counts the entries that are not shown.
    pub(crate) fn to_json(
        &self,
        collection: &Collection,
        path: &str,
        with_detail: bool,
    ) -> Map<String, Json> {
        let mut row = Map::from_iter([
            ("path".into(), path.into()),
            ("title".into(), self.title.as_str().into()),
        ]);
        let room = if with_detail {
            ROOM_IN_DETAIL
        } else {
            ROOM_IN_A_LIST
        };
        for field in &collection.fields {
            if field.detail && !with_detail {
                continue;
            }
            let Some(value) = self.values.get(&field.name) else {
                continue;
            };
            let Some(shown) = value.shown(field, room) else {
                continue;
            };
            row.insert(field.name.clone(), shown.json);
            if shown.left_out > 0 {
                row.insert(format!("{}_more", field.name), shown.left_out.into());
            }
            if let Some(code) = shown.currency {
                row.insert(collection.currency_key(field), code.into());
            }
        }
        self.assortment
            .add_to_row(&mut row, collection, room, with_detail);
        row
    }
}

/// A value as agents see it, and what goes beside it under keys of its own.
struct Shown<'a> {
    json: Json,
    /// How many entries did not fit.
    left_out: usize,
    currency: Option<&'a str>,
}

impl Shown<'_> {
    fn whole(json: impl Into<Json>) -> Self {
        Self {
            json: json.into(),
            left_out: 0,
            currency: None,
        }
    }
}

impl Value {
    fn shown(&self, field: &Field, room: Room) -> Option<Shown<'_>> {
        Some(match self {
            Self::Texts(texts) => {
                let entries = room.leading(texts.iter().map(String::as_str));
                let json = if field.many {
                    json!(entries)
                } else {
                    json!(entries.join(", "))
                };
                Shown {
                    left_out: texts.len() - entries.len(),
                    ..Shown::whole(json)
                }
            }
            Self::Places(places) => {
                let labels = room.leading(places.iter().map(|place| place.label.as_str()));
                Shown {
                    left_out: places.len() - labels.len(),
                    ..Shown::whole(labels)
                }
            }
            Self::Number(value) => Shown::whole(number(*value)),
            Self::Boolean(value) => Shown::whole(*value),
            Self::Money(pay) if field.periodic => Shown::whole(pay.to_json()),
            Self::Money(price) => Shown {
                currency: price.currency.as_deref(),
                ..Shown::whole(number(price.min?))
            },
            Self::Date(moment) if field.time => Shown::whole(moment.to_string()),
            Self::Date(moment) => Shown::whole(moment.day.to_string()),
        })
    }
}

impl Room {
    /// The leading entries that fit. Always at least one.
    pub(super) fn leading<'a>(self, entries: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut fitting = Vec::new();
        let mut chars = 0;
        for entry in entries.take(self.entries) {
            chars += entry.chars().count() + CHARS_AROUND_AN_ENTRY;
            if chars > self.chars && !fitting.is_empty() {
                break;
            }
            fitting.push(entry);
        }
        fitting
    }
}

impl Place {
    /// The names in one part. Free text may hold several: `Remote - US`, `Toronto / Vancouver`.
    pub(crate) fn pieces(part: &str) -> impl Iterator<Item = &str> {
        part.split(" - ")
            .flat_map(|piece| piece.split(['(', ')', '/', '–']))
            .map(str::trim)
    }
}

impl Money {
    /// The top of the range as a yearly amount.
    pub(crate) fn yearly_top(&self) -> Option<f64> {
        let periods_per_year = match self.period? {
            Period::Hour => 2080.0,
            Period::Day => 260.0,
            Period::Week => 52.0,
            Period::Month => 12.0,
            Period::Year => 1.0,
        };
        // Rounded to cents, or 19.3 an hour would miss an inclusive bound of 40,144.
        Some((self.max.or(self.min)? * periods_per_year * 100.0).round() / 100.0)
    }

    fn to_json(&self) -> Json {
        let mut json = Map::new();
        if let Some(min) = self.min {
            json.insert("min".into(), number(min));
        }
        if let Some(max) = self.max {
            json.insert("max".into(), number(max));
        }
        if let Some(currency) = &self.currency {
            json.insert("currency".into(), json!(currency));
        }
        if let Some(period) = self.period {
            json.insert("period".into(), json!(period));
        }
        Json::Object(json)
    }
}

impl std::fmt::Display for Moment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.day)?;
        let Some(time) = self.time else { return Ok(()) };
        write!(formatter, "T{time:.0}")?;
        match self.offset_seconds {
            None => Ok(()),
            Some(0) => write!(formatter, "Z"),
            Some(offset) => {
                let sign = if offset < 0 { '-' } else { '+' };
                let minutes = offset.abs() / 60;
                write!(formatter, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

/// Whole numbers go without `.0`, which costs tokens.
pub(super) fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < MAX_NUMBER {
        (value as i64).into()
    } else {
        value.into()
    }
}

//! An item and its typed values. These types are stored in the index, so their form is versioned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use url::Url;

use crate::config::Collection;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
        for field in collection
            .fields
            .iter()
            .filter(|field| with_detail || !field.detail)
        {
            let (mut currency, mut more) = (None, 0);
            let mut list = |entries: Vec<&str>| {
                let shown = shortened(&entries, with_detail);
                more = entries.len() - shown.len();
                shown
            };
            let shown = match self.values.get(&field.name) {
                None => continue,
                Some(Value::Texts(texts)) if field.many => {
                    json!(list(texts.iter().map(String::as_str).collect()))
                }
                Some(Value::Texts(texts)) => list(texts.iter().map(String::as_str).collect())
                    .join(", ")
                    .into(),
                Some(Value::Number(value)) => number(*value),
                Some(Value::Boolean(value)) => (*value).into(),
                Some(Value::Money(pay)) if field.periodic => pay.to_json(),
                Some(Value::Money(price)) => {
                    currency = price.currency.clone();
                    let Some(amount) = price.min else { continue };
                    number(amount)
                }
                Some(Value::Date(moment)) if field.time => moment.to_string().into(),
                Some(Value::Date(moment)) => moment.day.to_string().into(),
                Some(Value::Places(places)) => json!(list(
                    places.iter().map(|place| place.label.as_str()).collect()
                )),
            };
            row.insert(field.name.clone(), shown);
            row.extend((more > 0).then(|| (format!("{}_more", field.name), more.into())));
            row.extend(currency.map(|code| (collection.currency_key(field), code.into())));
        }
        row
    }
}

impl Place {
    /// Free text holds more than one name in a part: `Remote - US`, `Toronto / Vancouver`.
    pub(crate) fn pieces(part: &str) -> impl Iterator<Item = &str> {
        part.split(" - ")
            .flat_map(|piece| piece.split(['(', ')', '/', '–']))
            .map(str::trim)
    }
}

impl Money {
    /// The top of the range as a yearly amount.
    pub(crate) fn yearly_top(&self) -> Option<f64> {
        let periods = match self.period? {
            Period::Hour => 2080.0,
            Period::Day => 260.0,
            Period::Week => 52.0,
            Period::Month => 12.0,
            Period::Year => 1.0,
        };
        // Rounded to cents, or 19.3 an hour would miss an inclusive bound of 40,144.
        Some((self.max.or(self.min)? * periods * 100.0).round() / 100.0)
    }

    fn to_json(&self) -> Json {
        let parts = [
            ("min", self.min.map(number)),
            ("max", self.max.map(number)),
            ("currency", self.currency.as_deref().map(Json::from)),
            ("period", self.period.map(|period| json!(period))),
        ];
        parts
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .collect()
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
                let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
                write!(formatter, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

/// The leading entries that fit a row, or a page's item. Always at least one.
fn shortened(entries: &[&str], with_detail: bool) -> Vec<String> {
    let (max_entries, max_chars) = if with_detail { (60, 3_000) } else { (10, 160) };
    let mut chars = 0;
    let fits = |(position, entry): &(usize, &&str)| {
        chars += entry.chars().count() + 3;
        *position == 0 || chars <= max_chars
    };
    entries
        .iter()
        .enumerate()
        .take(max_entries)
        .take_while(fits)
        .map(|(_, entry)| (*entry).to_owned())
        .collect()
}

/// Whole numbers go without `.0`, which costs tokens.
fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        (value as i64).into()
    } else {
        value.into()
    }
}

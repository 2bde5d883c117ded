//! Whether two pages describe the same item.

use super::digest;
use crate::config::{Collection, Config, FieldType};
use crate::index::analysis::fold;
use crate::index::entry::instant_number;
use crate::page::items::{Item, Moment, Value};

pub(super) type Marks = [Option<u64>; 5];

pub(super) fn collection_of<'a>(item: &Item, config: &'a Config) -> Option<&'a Collection> {
    config
        .collections
        .iter()
        .find(|collection| collection.name == item.collection)
}

pub(super) fn name(item: &Item) -> u64 {
    digest((&item.collection, fold(&item.title)))
}

/// What tells apart items of one name: who offers them, where, when, under what code and for what pay.
pub(super) fn marks(item: &Item, collection: &Collection) -> Marks {
    [
        FieldType::Keyword,
        FieldType::Place,
        FieldType::Date,
        FieldType::Text,
        FieldType::Money,
    ]
    .map(|kind| {
        let field = collection.fields.iter().find(|field| field.kind == kind)?;
        Some(match item.values.get(&field.name)? {
            // A listing may cut a list of ingredients short.
            Value::Texts(_) if kind == FieldType::Text && field.many => return None,
            Value::Texts(texts) => digest(fold(&texts.join(" "))),
            // A listing may give the city alone.
            Value::Places(places) => digest(fold(places.first()?.parts.first()?.first()?)),
            Value::Date(moment) => digest((moment.day, moment.time.filter(|_| field.time))),
            // A price is no mark, since a listing shows that of any variant.
            Value::Money(pay) if field.periodic => digest(pay.min?.to_bits()),
            _ => return None,
        })
    })
}

/// A listing repeats an item with fewer details, but none that differ.
pub(super) fn agree(a: &Marks, b: &Marks) -> bool {
    a.iter()
        .zip(b)
        .all(|(a, b)| a.is_none() || b.is_none() || a == b)
}

pub(super) fn start<'a>(item: &'a Item, config: &Config) -> Option<&'a Moment> {
    let field = collection_of(item, config)?
        .fields
        .iter()
        .find(|field| field.time)?;
    if let Value::Date(moment) = item.values.get(&field.name)? {
        Some(moment)
    } else {
        None
    }
}

/// A listing may give the same start in another time zone, rightly or not, or without its time.
pub(super) fn is_another_start(a: &Moment, b: &Moment) -> bool {
    let has_time = |moment: &Moment| {
        moment
            .time
            .is_some_and(|time| time != jiff::civil::Time::midnight())
    };
    let hours_apart = (instant_number(a) - instant_number(b)).abs() / 3600.0;
    if has_time(a) && has_time(b) && a.offset_seconds == b.offset_seconds {
        return hours_apart > 0.0;
    }
    a.day != b.day && hours_apart > 14.0
}

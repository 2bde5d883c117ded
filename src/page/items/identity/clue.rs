//! What each kind of value says about which of several namesakes an item is.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Scope, Start, digest};
use crate::config::{Field, FieldType};
use crate::page::items::{Item, Place, Value, fold};

/// The part of a value that tells namesakes apart. Most are digests.
#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub(super) enum Clue {
    Place(u64),
    /// A date that is shown without its time, such as that of posting.
    Day(Date),
    Start(Start),
    /// The bottom of the range, whatever the period.
    Pay(u64),
    /// A single text, such as an article number.
    Code(u64),
    /// Such as a company or a brand.
    Keyword(u64),
    Price(u64),
    /// A list of texts, a link, or a yes or no.
    Detail(u64),
}

/// How surely a difference means another item.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in crate::page::items) enum Strength {
    /// Differs between descriptions of one item too: a list shows the price and stock of any
    /// variant, and may cut the ingredients short.
    Weak,
    /// Differs between items, but also between the variants of one, and between two kinds of
    /// markup.
    Fair,
    /// Differs only between items, as with two postings or two performances.
    Strong,
}

impl Clue {
    /// `None` if the item has no value for the field, or one that tells nothing.
    pub(super) fn of(item: &Item, field: &Field, scope: Scope) -> Option<Self> {
        match item.values.get(&field.name)? {
            Value::Places(places) => Self::of_place(places.first()?, scope),
            Value::Date(moment) if field.time => Some(Self::Start(Start::at(moment))),
            Value::Date(moment) => Some(Self::Day(moment.day)),
            Value::Money(pay) if field.periodic => Some(Self::Pay(pay.min?.to_bits())),
            Value::Money(price) => Some(Self::Price(price.min?.to_bits())),
            Value::Texts(texts) => Self::of_texts(texts, field),
            Value::Boolean(state) => Some(Self::Detail(digest(state))),
            // Ignore numbers: a rating changes with every review.
            Value::Number(_) => None,
        }
    }

    fn of_place(place: &Place, scope: Scope) -> Option<Self> {
        let name = match scope {
            // `Portland, OR` is not `Portland, ME`.
            Scope::OnePage => &place.label,
            // Compare the narrowest part alone, since a list may shorten `Berlin, DE` to `Berlin`.
            Scope::AcrossPages => place.parts.first()?.first()?,
        };
        Some(Self::Place(digest(fold(name))))
    }

    fn of_texts(texts: &[String], field: &Field) -> Option<Self> {
        let folded = || digest(fold(&texts.join(" ")));
        match field.kind {
            FieldType::Keyword => Some(Self::Keyword(folded())),
            FieldType::Text if field.many => Some(Self::Detail(folded())),
            FieldType::Text => Some(Self::Code(folded())),
            FieldType::Url => Some(Self::Detail(digest(texts))),
            // The values of these are never texts.
            FieldType::Number
            | FieldType::Money
            | FieldType::Date
            | FieldType::Duration
            | FieldType::Place
            | FieldType::Boolean => None,
        }
    }

    pub(super) fn strength(self) -> Strength {
        match self {
            Self::Place(_) | Self::Day(_) | Self::Start(_) | Self::Pay(_) => Strength::Strong,
            Self::Code(_) | Self::Keyword(_) => Strength::Fair,
            Self::Price(_) | Self::Detail(_) => Strength::Weak,
        }
    }

    /// Both come from the same field.
    pub(super) fn differs_from(self, other: Self, scope: Scope) -> bool {
        match (self, other) {
            (Self::Start(a), Self::Start(b)) => a.differs_from(b, scope),
            _ => self != other,
        }
    }
}

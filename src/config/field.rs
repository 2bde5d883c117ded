//! A collection's fields: the type of each, where its value comes from, and its filters and sorts.

use serde::de::{self, Error as _, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};

use super::events::ENDS_AFTER;
use super::values::checked_identifier;
use super::{Locator, Pattern, Selector};

/// Keys that every item has already.
pub(crate) const RESERVED_FIELDS: [&str; 3] = ["path", "collection", "currency"];

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Field {
    #[serde(skip)]
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) kind: FieldType,
    #[serde(rename = "type", default, deserialize_with = "field_type")]
    written_kind: Option<FieldType>,
    /// Dotted schema.org property paths. The first that has a value wins.
    #[serde(default)]
    pub(crate) from: Vec<String>,
    // The keys of a `Locator`. They cannot be flattened into a type that refuses unknown keys.
    selector: Option<Selector>,
    label: Option<String>,
    attribute: Option<String>,
    without: Option<Selector>,
    join: Option<String>,
    pattern: Option<Pattern>,
    exists: Option<WrittenExists>,
    day_first: Option<bool>,
    /// The value is a list. Places always are.
    #[serde(default)]
    pub(crate) many: bool,
    /// Money that is a range paid per period, and compared by the year.
    #[serde(default)]
    pub(crate) periodic: bool,
    /// A date that keeps its time and offset.
    #[serde(default)]
    pub(crate) time: bool,
    /// Shown in a page's `item`, and left out of lists.
    #[serde(default)]
    pub(crate) detail: bool,
    /// Of an end, the field that stands in for it where an item has none.
    #[serde(skip)]
    pub(crate) start: Option<String>,
    filter: Option<WrittenFilter>,
    sort: Option<WrittenSort>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FieldType {
    #[default]
    Text,
    Keyword,
    Number,
    Money,
    Date,
    Duration,
    Place,
    Boolean,
    Url,
}

impl FieldType {
    /// Whether its values can be sorted, and are filtered by range and not by equality.
    pub(crate) fn is_ordered(self) -> bool {
        match self {
            Self::Number | Self::Money | Self::Date | Self::Duration => true,
            Self::Text | Self::Keyword | Self::Place | Self::Boolean | Self::Url => false,
        }
    }
}

/// How a filter compares its argument with a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bound {
    Equal,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    Ascending,
    Descending,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "filter must be true, false, a name, or { min = \"name\", max = \"name\" }"
)]
enum WrittenFilter {
    Switch(bool),
    Named(String),
    Range {
        min: Option<String>,
        max: Option<String>,
    },
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "sort must be true, false, or { asc = \"name\", desc = \"name\" }"
)]
enum WrittenSort {
    Switch(bool),
    Named {
        desc: Option<String>,
        asc: Option<String>,
    },
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "exists must be true, false or a CSS selector")]
enum WrittenExists {
    Switch(bool),
    Of(Selector),
}

impl Field {
    /// A field for trying a value's type.
    pub(crate) fn of_kind(name: &str, kind: FieldType) -> Self {
        Self {
            name: name.into(),
            kind,
            ..Self::default()
        }
    }

    /// Where a page shows the value, if this table says so.
    pub(super) fn locator(&self) -> Option<Locator> {
        let selector = match &self.exists {
            Some(WrittenExists::Of(selector)) => Some(selector),
            _ => self.selector.as_ref(),
        };
        if selector.is_none() && self.label.is_none() {
            return None;
        }
        Some(Locator {
            selector: selector.cloned(),
            label: self.label.clone(),
            attribute: self.attribute.clone(),
            without: self.without.clone(),
            join: self.join.clone(),
            pattern: self.pattern.clone(),
            exists: self.tests_existence(),
            day_first: self.day_first,
        })
    }

    fn tests_existence(&self) -> bool {
        !matches!(self.exists, None | Some(WrittenExists::Switch(false)))
    }

    /// The list tool's arguments that test this field.
    pub(crate) fn filters(&self) -> Vec<(String, Bound)> {
        match &self.filter {
            None if self.start.is_some() => vec![(ENDS_AFTER.into(), Bound::Min)],
            None | Some(WrittenFilter::Switch(false)) => Vec::new(),
            Some(WrittenFilter::Switch(true)) => self.default_filters(),
            Some(WrittenFilter::Named(name)) => vec![(name.clone(), Bound::Equal)],
            Some(WrittenFilter::Range { min, max }) => {
                let mut filters = Vec::new();
                if let Some(name) = min {
                    filters.push((name.clone(), Bound::Min));
                }
                if let Some(name) = max {
                    filters.push((name.clone(), Bound::Max));
                }
                filters
            }
        }
    }

    pub(super) fn has_written_filter(&self) -> bool {
        self.filter.is_some()
    }

    fn default_filters(&self) -> Vec<(String, Bound)> {
        let name = &self.name;
        if self.kind == FieldType::Date {
            vec![
                (format!("{name}_after"), Bound::Min),
                (format!("{name}_before"), Bound::Max),
            ]
        } else if self.kind.is_ordered() {
            vec![
                (format!("min_{name}"), Bound::Min),
                (format!("max_{name}"), Bound::Max),
            ]
        } else {
            vec![(name.clone(), Bound::Equal)]
        }
    }

    /// The values of the list tool's `sort` that order by this field.
    pub(crate) fn sorts(&self) -> Vec<(String, Direction)> {
        match &self.sort {
            None | Some(WrittenSort::Switch(false)) => Vec::new(),
            Some(WrittenSort::Switch(true)) => vec![
                (format!("{}_asc", self.name), Direction::Ascending),
                (format!("{}_desc", self.name), Direction::Descending),
            ],
            Some(WrittenSort::Named { asc, desc }) => {
                let mut sorts = Vec::new();
                if let Some(name) = asc {
                    sorts.push((name.clone(), Direction::Ascending));
                }
                if let Some(name) = desc {
                    sorts.push((name.clone(), Direction::Descending));
                }
                sorts
            }
        }
    }

    /// Keeps what the owner did not write from an earlier field of the same name.
    pub(super) fn inherit(&mut self, base: Self) {
        if self.from.is_empty() {
            self.from = base.from;
        }
        // With another type it keeps nothing else, since the rest describes the old type.
        if self.written_kind.is_some_and(|kind| kind != base.kind) {
            return;
        }
        self.kind = base.kind;
        self.many |= base.many;
        self.periodic |= base.periodic;
        self.time |= base.time;
        self.detail |= base.detail;
        if matches!(self.filter, None | Some(WrittenFilter::Switch(true))) {
            self.filter = base.filter.or(self.filter.take());
        }
        if matches!(self.sort, None | Some(WrittenSort::Switch(true))) {
            self.sort = base.sort.or(self.sort.take());
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let name = &self.name;
        if RESERVED_FIELDS.contains(&name.as_str()) {
            return Err(format!(
                "a field cannot be named {name}: items have that key already"
            ));
        }
        if self.from.is_empty() && self.locator().is_none() {
            return Err(format!(
                "the field {name} needs from = [\"property\"] or a selector, or else a label"
            ));
        }
        if self.tests_existence() && self.kind != FieldType::Boolean {
            return Err(format!(
                "{name} has exists, which gives yes or no, so its type must be boolean"
            ));
        }
        let ordered = self.kind.is_ordered();
        if !ordered && !self.sorts().is_empty() {
            return Err(format!(
                "{name} cannot be sorted: only number, money, date and duration fields can"
            ));
        }
        if ordered && self.many {
            return Err(format!(
                "{name} cannot have many = true: only text, keyword and place fields can"
            ));
        }
        for (_, bound) in self.filters() {
            let is_range = bound != Bound::Equal;
            if ordered && !is_range {
                return Err(format!(
                    "{name} is filtered by range; write filter = {{ min = \"…\", max = \"…\" }}"
                ));
            }
            if !ordered && is_range {
                return Err(format!(
                    "{name} has no order, so its filter cannot have a min or max"
                ));
            }
        }
        Ok(())
    }
}

fn field_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<FieldType>, D::Error> {
    super::values::any_case(deserializer).map(Some)
}

/// Reads the table of fields into a list, since items show them in the order of declaration.
pub(super) fn fields_in_order<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Field>, D::Error> {
    struct Fields;
    impl<'de> de::Visitor<'de> for Fields {
        type Value = Vec<Field>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a table of fields")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<Field>, A::Error> {
            let mut fields = Vec::new();
            while let Some((name, field)) = map.next_entry::<String, Field>()? {
                let name = checked_identifier(name).map_err(A::Error::custom)?;
                let implied_kind = if field.tests_existence() {
                    FieldType::Boolean
                } else {
                    FieldType::default()
                };
                fields.push(Field {
                    name,
                    kind: field.written_kind.unwrap_or(implied_kind),
                    ..field
                });
            }
            Ok(fields)
        }
    }
    deserializer.deserialize_map(Fields)
}

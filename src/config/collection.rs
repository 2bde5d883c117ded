//! `[[collection]]`: which schema.org items make a list, and how it is filtered and sorted.

use std::collections::HashSet;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{PathPatterns, Selector};

/// Names that every item or every list tool has already.
const RESERVED_FIELDS: [&str; 3] = ["path", "collection", "currency"];
const RESERVED_FILTERS: [&str; 7] = [
    "query", "sort", "group_by", "limit", "offset", "language", "currency",
];

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Collection {
    #[serde(deserialize_with = "identifier")]
    pub(crate) name: String,
    #[serde(default, deserialize_with = "identifier")]
    pub(crate) singular: String,
    /// schema.org types. Their subtypes belong too.
    #[serde(default)]
    pub(crate) types: Vec<String>,
    /// Pages that become items through their fields' selectors, even without markup.
    #[serde(default)]
    pub(crate) when: PathPatterns,
    /// Properties that hold the last moment at which an item is listed.
    #[serde(default)]
    pub(crate) expires: Vec<String>,
    /// Where the item's title comes from, if the owner declared a field named `title`.
    #[serde(skip)]
    pub(crate) title: Option<Field>,
    #[serde(default, deserialize_with = "fields_in_order")]
    pub(crate) fields: Vec<Field>,
}

#[derive(Debug, Clone, Deserialize)]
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
    pub(crate) selector: Option<Selector>,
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
    pub(crate) fn is_ordered(self) -> bool {
        matches!(
            self,
            Self::Number | Self::Money | Self::Date | Self::Duration
        )
    }
}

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

impl Field {
    /// The list tool's arguments that test this field.
    pub(crate) fn filters(&self) -> Vec<(String, Bound)> {
        let name = &self.name;
        let range = |min: Option<String>, max: Option<String>| {
            [(min, Bound::Min), (max, Bound::Max)]
                .into_iter()
                .filter_map(|(name, bound)| Some((name?, bound)))
                .collect()
        };
        match self.filter.clone() {
            None | Some(WrittenFilter::Switch(false)) => Vec::new(),
            Some(WrittenFilter::Named(name)) => vec![(name, Bound::Equal)],
            Some(WrittenFilter::Range { min, max }) => range(min, max),
            Some(WrittenFilter::Switch(true)) => match self.kind {
                FieldType::Date => range(
                    Some(format!("{name}_after")),
                    Some(format!("{name}_before")),
                ),
                kind if kind.is_ordered() => {
                    range(Some(format!("min_{name}")), Some(format!("max_{name}")))
                }
                _ => vec![(name.clone(), Bound::Equal)],
            },
        }
    }

    /// The values of the list tool's `sort` that order by this field.
    pub(crate) fn sorts(&self) -> Vec<(String, Direction)> {
        let (asc, desc) = match self.sort.clone() {
            None | Some(WrittenSort::Switch(false)) => (None, None),
            Some(WrittenSort::Switch(true)) => (
                Some(format!("{}_asc", self.name)),
                Some(format!("{}_desc", self.name)),
            ),
            Some(WrittenSort::Named { asc, desc }) => (asc, desc),
        };
        let both = [(asc, Direction::Ascending), (desc, Direction::Descending)];
        both.into_iter()
            .filter_map(|(name, direction)| Some((name?, direction)))
            .collect()
    }

    /// Keeps what the owner did not write from the built-in field of the same name.
    fn inherit(&mut self, base: Self) {
        if self.from.is_empty() {
            self.from = base.from;
        }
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

    fn check(&self) -> Result<(), String> {
        let name = &self.name;
        if RESERVED_FIELDS.contains(&name.as_str()) {
            return Err(format!(
                "a field cannot be named {name}: items have that key already"
            ));
        }
        if self.from.is_empty() && self.selector.is_none() {
            return Err(format!(
                "the field {name} needs from = [\"property\"] or a selector"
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
        match self
            .filters()
            .iter()
            .find(|(_, bound)| (*bound == Bound::Equal) == ordered)
        {
            Some(_) if ordered => Err(format!(
                "{name} is filtered by range; write filter = {{ min = \"…\", max = \"…\" }}"
            )),
            Some(_) => Err(format!(
                "{name} has no order, so its filter cannot have a min or max"
            )),
            None => Ok(()),
        }
    }
}

impl Collection {
    /// The key beside a plain money field that names its currency.
    pub(crate) fn currency_key(&self, field: &Field) -> String {
        let first = self
            .fields
            .iter()
            .find(|other| other.kind == FieldType::Money && !other.periodic);
        match first {
            Some(first) if first.name != field.name => format!("{}_currency", field.name),
            _ => "currency".into(),
        }
    }

    fn extend(&mut self, owner: Self) {
        if !owner.singular.is_empty() {
            self.singular = owner.singular;
        }
        if !owner.expires.is_empty() {
            self.expires = owner.expires;
        }
        self.types.extend(owner.types);
        self.when = owner.when;
        for mut field in owner.fields {
            match self.fields.iter_mut().find(|base| base.name == field.name) {
                Some(base) => {
                    field.inherit(base.clone());
                    *base = field;
                }
                None => self.fields.push(field),
            }
        }
    }

    fn finish(&mut self) -> Result<(), String> {
        if let Some(position) = self.fields.iter().position(|field| field.name == "title") {
            self.title = Some(self.fields.remove(position));
        }
        if self.singular.is_empty() {
            self.singular = self.name.strip_suffix('s').unwrap_or(&self.name).into();
        }
        if self.types.is_empty() && self.when.is_empty() {
            return Err(
                "it needs types = [\"Course\"], or when = [\"/courses/*\"] with selectors".into(),
            );
        }
        self.fields.iter().try_for_each(Field::check)?;
        let mut filters: HashSet<String> = RESERVED_FILTERS.map(String::from).into();
        let mut sorts = HashSet::from(["relevance".to_owned()]);
        for field in &self.fields {
            let filter = field
                .filters()
                .into_iter()
                .map(|(name, _)| name)
                .find(|name| !filters.insert(name.clone()));
            let sort = field
                .sorts()
                .into_iter()
                .map(|(name, _)| name)
                .find(|name| !sorts.insert(name.clone()));
            if let Some(name) = filter.or(sort) {
                return Err(format!(
                    "the filter or sort name {name} is taken; choose another for {}",
                    field.name
                ));
            }
        }
        Ok(())
    }
}

pub(super) fn built_in() -> Vec<Collection> {
    #[derive(Deserialize)]
    struct File {
        collection: Vec<Collection>,
    }
    let file: File = toml::from_str(include_str!("../page/items/collections.toml"))
        .expect("the built-in collections parse");
    file.collection
}

pub(super) fn after_built_in<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Collection>, D::Error> {
    let mut collections = built_in();
    let mut declared = HashSet::new();
    for owner in Vec::<Collection>::deserialize(deserializer)? {
        if !declared.insert(owner.name.clone()) {
            return Err(D::Error::custom(format!(
                "the collection {} is declared twice",
                owner.name
            )));
        }
        match collections.iter_mut().find(|base| base.name == owner.name) {
            Some(base) => base.extend(owner),
            None => collections.push(owner),
        }
    }
    for collection in &mut collections {
        let name = collection.name.clone();
        collection
            .finish()
            .map_err(|problem| D::Error::custom(format!("in the collection {name}, {problem}")))?;
    }
    Ok(collections)
}

fn identifier<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    checked_identifier(String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn checked_identifier(name: String) -> Result<String, String> {
    if name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        Ok(name)
    } else {
        Err(format!(
            "{name:?} must start with a letter and hold only ASCII letters, digits and _"
        ))
    }
}

fn field_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<FieldType>, D::Error> {
    super::values::any_case(deserializer).map(Some)
}

/// Items show their fields in the order in which they were declared.
fn fields_in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Field>, D::Error> {
    struct Fields;
    impl<'de> Visitor<'de> for Fields {
        type Value = Vec<Field>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a table of fields")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<Field>, A::Error> {
            let mut fields = Vec::new();
            while let Some((name, field)) = map.next_entry::<String, Field>()? {
                let name = checked_identifier(name).map_err(A::Error::custom)?;
                fields.push(Field {
                    name,
                    kind: field.written_kind.unwrap_or_default(),
                    ..field
                });
            }
            Ok(fields)
        }
    }
    deserializer.deserialize_map(Fields)
}

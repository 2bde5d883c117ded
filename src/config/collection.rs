//! `[[collection]]`: which schema.org items make a list, and how it is filtered and sorted.

use std::collections::HashSet;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::field::fields_in_order;
use super::values::identifier;
use super::{Field, FieldType, PathPatterns};

/// Arguments that every list tool has already.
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

    /// Adds what the owner wrote under the name of this built-in collection.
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

    /// Fills in the defaults, and checks the whole.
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
        self.check_filter_and_sort_names()
    }

    fn check_filter_and_sort_names(&self) -> Result<(), String> {
        let mut filters: HashSet<String> = RESERVED_FILTERS.map(String::from).into();
        let mut sorts = HashSet::from(["relevance".to_owned()]);
        for field in &self.fields {
            let taken = |name: &str| {
                format!(
                    "the filter or sort name {name} is taken; choose another for {}",
                    field.name
                )
            };
            for (name, _) in field.filters() {
                if !filters.insert(name.clone()) {
                    return Err(taken(&name));
                }
            }
            for (name, _) in field.sorts() {
                if !sorts.insert(name.clone()) {
                    return Err(taken(&name));
                }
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

//! `[[collection]]`: which schema.org items make a list, and how it is filtered and sorted.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::field::fields_in_order;
use super::values::identifier;
use super::{Field, FieldType, PathPatterns, Selector, Source, events};

/// Arguments that every list tool has already.
pub(crate) const RESERVED_FILTERS: [&str; 7] = [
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
    // One table's rules for pages, until `take_source` moves them to `sources`.
    #[serde(default)]
    when: PathPatterns,
    requires: Option<Selector>,
    rows: Option<Selector>,
    link: Option<Selector>,
    #[serde(default)]
    fallback: bool,
    #[serde(default)]
    min_fields: usize,
    /// From each of the tables that have this name.
    #[serde(skip)]
    pub(crate) sources: Vec<Source>,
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

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether this table says which pages it is for.
    fn names_pages(&self) -> bool {
        !self.when.is_empty() || self.requires.is_some() || self.rows.is_some()
    }

    /// Moves one table's rules for pages, and its title, to where they are used.
    fn take_source(&mut self) -> Result<(), String> {
        if let Some(position) = self.fields.iter().position(|field| field.name == "title") {
            self.title = Some(self.fields.remove(position));
        }
        if self.link.is_some() && self.rows.is_none() {
            return Err("link is looked for in each row, so it needs rows = \"selector\"".into());
        }
        if self.rows.is_some() && self.when.is_empty() {
            return Err("rows needs when = [\"/page\"], for the pages that have them".into());
        }
        let mut source = Source {
            when: std::mem::take(&mut self.when),
            requires: self.requires.take(),
            rows: self.rows.take(),
            link: self.link.take(),
            is_fallback: self.fallback,
            min_fields: self.min_fields,
            title: self.title.as_ref().and_then(Field::locator),
            fields: Vec::new(),
        };
        for field in &self.fields {
            if let Some(locator) = field.locator() {
                source.fields.push((field.name.clone(), locator));
            }
        }
        if !source.when.is_empty() || source.title.is_some() || !source.fields.is_empty() {
            self.sources.push(source);
        }
        Ok(())
    }

    /// Adds a later table of the same name.
    fn extend(&mut self, later: Self) {
        if !later.singular.is_empty() {
            self.singular = later.singular;
        }
        if !later.expires.is_empty() {
            self.expires = later.expires;
        }
        self.types.extend(later.types);
        self.sources.extend(later.sources);
        self.title = self.title.take().or(later.title);
        for mut field in later.fields {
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
        if self.singular.is_empty() {
            self.singular = self.name.strip_suffix('s').unwrap_or(&self.name).into();
        }
        let names_no_page = self.sources.iter().all(|source| source.when.is_empty());
        if self.types.is_empty() && names_no_page {
            return Err(
                "it needs types = [\"Course\"], or when = [\"/courses/*\"] with selectors".into(),
            );
        }
        events::tie_end_to_start(self);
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
    // Parse them once: loading a configuration asks for the defaults several times.
    static PARSED: LazyLock<Vec<Collection>> = LazyLock::new(parse_built_in);
    PARSED.clone()
}

fn parse_built_in() -> Vec<Collection> {
    #[derive(Deserialize)]
    struct File {
        collection: Vec<Collection>,
    }
    let mut file: File = toml::from_str(include_str!("../page/items/collections.toml"))
        .expect("the built-in collections parse");
    file.collection
        .iter_mut()
        .for_each(events::tie_end_to_start);
    file.collection
}

/// Adds one table as a new collection, or to the one that has its name. An error changes nothing.
pub(super) fn add(collections: &mut Vec<Collection>, mut table: Collection) -> Result<(), String> {
    table.take_source()?;
    match collections.iter_mut().find(|base| base.name == table.name) {
        Some(base) => {
            let mut extended = base.clone();
            extended.extend(table);
            extended.finish()?;
            *base = extended;
        }
        None => {
            table.finish()?;
            collections.push(table);
        }
    }
    Ok(())
}

pub(super) fn after_built_in<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Collection>, D::Error> {
    let mut collections = built_in();
    let mut declared = HashSet::new();
    for table in Vec::<Collection>::deserialize(deserializer)? {
        let name = table.name.clone();
        if !declared.insert(name.clone()) && !table.names_pages() {
            return Err(D::Error::custom(format!(
                "the collection {name} is declared twice; merge the two, or say with `when` which \
                 pages the second is for"
            )));
        }
        add(&mut collections, table)
            .map_err(|problem| D::Error::custom(format!("in the collection {name}, {problem}")))?;
    }
    Ok(collections)
}

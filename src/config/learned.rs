//! What was learned from the site's pages, in the terms of the configuration.
//!
//! It is stored with the index and in the store, so a change to these types must keep their
//! stored form readable.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Collection, Config, FieldType, Locator, PathPatterns, Selector};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Learned {
    /// A page has the first that fits it.
    pub(crate) layouts: Vec<Layout>,
    pub(crate) tables: Vec<Table>,
}

/// Where the pages of one template have their content.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub(crate) when: PathPatterns,
    pub(crate) requires: Option<Selector>,
    /// The element that holds the content.
    pub(crate) root: Option<Selector>,
    /// Blocks of links to other pages of the group.
    pub(crate) menus: Vec<Selector>,
    pub(crate) repeats: Vec<Repeat>,
}

/// A block that the pages have in common. It is dropped only while it has that very text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub(crate) tag: String,
    /// Its class attribute as it is written.
    pub(crate) class: String,
    /// The text's stamp, as `page/content/stamp.rs` makes it.
    pub(crate) text: u32,
}

/// A `[[collection]]` table. The keys are those of [`super::Source`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) singular: String,
    pub(crate) when: Vec<String>,
    pub(crate) requires: Option<Selector>,
    pub(crate) rows: Option<Selector>,
    pub(crate) link: Option<Selector>,
    pub(crate) min_fields: usize,
    pub(crate) expires: Vec<String>,
    pub(crate) title: Option<Locator>,
    pub(crate) fields: Vec<TableField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableField {
    pub(crate) name: String,
    pub(crate) locator: Locator,
    /// `None` for a field that the collection has already.
    pub(crate) definition: Option<Definition>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Definition {
    #[serde(rename = "type")]
    pub(crate) kind: FieldType,
    pub(crate) many: bool,
    pub(crate) periodic: bool,
    pub(crate) detail: bool,
    pub(crate) filter: bool,
    pub(crate) sort: bool,
}

impl Learned {
    /// The patterns of the pages that the two have different rules for. An empty one is all pages.
    pub(crate) fn pages_read_otherwise_than(&self, other: &Self) -> Vec<PathPatterns> {
        let mut patterns = Vec::new();
        for (one, other) in [(self, other), (other, self)] {
            let layouts = one
                .layouts
                .iter()
                .filter(|layout| !other.layouts.contains(layout));
            patterns.extend(layouts.map(|layout| layout.when.clone()));
            for table in &one.tables {
                // Compare all tables of the collection, since one gives the types for the others.
                if one.tables_of(&table.name).ne(other.tables_of(&table.name)) {
                    patterns.push(table.when.clone().try_into().unwrap_or_default());
                }
            }
        }
        patterns
    }

    fn tables_of(&self, name: &str) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(move |table| table.name == name)
    }

    /// Whether the two define the same fields, wherever pages show them.
    pub(crate) fn has_the_fields_of(&self, other: &Self) -> bool {
        self.definitions().eq(other.definitions())
    }

    fn definitions(&self) -> impl Iterator<Item = (&str, &str, Definition)> {
        self.tables.iter().flat_map(|table| {
            let fields = table.fields.iter();
            fields.filter_map(|field| Some((&*table.name, &*field.name, field.definition?)))
        })
    }
}

impl Table {
    /// The keys and values that an owner would write for it, without those that have their default.
    pub(crate) fn as_written(&self) -> Map<String, Value> {
        let mut fields = Map::new();
        if let Some(title) = &self.title {
            fields.insert("title".into(), json!(title));
        }
        for field in &self.fields {
            let mut written = entries(json!(field.definition));
            written.retain(|_, value| *value != false);
            written.extend(entries(json!(field.locator)));
            fields.insert(field.name.clone(), written.into());
        }
        let mut table = entries(json!({
            "name": self.name,
            "singular": self.singular,
            "when": self.when,
            "requires": self.requires,
            "rows": self.rows,
            "link": self.link,
            "fallback": true,
            "min_fields": self.min_fields,
            "expires": self.expires,
            "fields": fields,
        }));
        let defaults = [json!(null), json!(""), json!([]), json!(0)];
        table.retain(|_, value| !defaults.contains(value));
        table
    }
}

fn entries(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(entries) => entries,
        _ => Map::new(),
    }
}

impl Config {
    /// The owner's configuration, followed by what was learned. The owner's collections keep their
    /// positions.
    pub(crate) fn with_learned(&self, learned: &Learned) -> Self {
        let mut config = self.clone();
        config.layouts.clone_from(&learned.layouts);
        for table in &learned.tables {
            // Go on without it: the owner's settings may have changed since it was learned.
            if let Err(problem) = config.add_table(table) {
                tracing::debug!("a learned table for {} is not used: {problem}", table.name);
            }
        }
        config
    }

    pub(crate) fn add_table(&mut self, table: &Table) -> Result<(), String> {
        let written = serde_json::from_value(table.as_written().into());
        let written: Collection = written.map_err(|error| error.to_string())?;
        super::collection::add(&mut self.collections, written)
    }
}

//! The schemas of a built-in tool's arguments.

use serde_json::{Map, Value, json};

use super::budget::MOST_ROWS;
use super::list;
use crate::config::Config;
use crate::config::built_in_tools::Argument;
use crate::index::Catalog;

const LONGEST_QUERY: usize = 500;
/// The value of `language` that stands for all of them.
pub(super) const ANY_LANGUAGE: &str = "any";

/// Two schemas in the making. Agents are *shown* only what the site's data can answer, which saves
/// tokens. More is *accepted*, so that a call stays valid when the data changes.
#[derive(Default)]
pub(super) struct Parameters {
    shown: Map<String, Value>,
    accepted: Map<String, Value>,
    required: Vec<&'static str>,
}

impl Parameters {
    /// The parameters for a row's `arguments`.
    pub(super) fn of(arguments: &[Argument], config: &Config, catalog: &Catalog) -> Self {
        let mut parameters = Self::default();
        for argument in arguments {
            match *argument {
                Argument::RequiredText { name, description } => {
                    parameters.add_alike(name, text(description));
                    parameters.required.push(name);
                }
                Argument::OptionalText { name, description } => {
                    parameters.add_alike(name, text(description));
                }
                Argument::Count {
                    name,
                    description,
                    minimum,
                    default,
                } => {
                    let mut schema = json!({"type": "integer", "minimum": minimum});
                    if let Some(description) = description {
                        schema["description"] = description.into();
                    }
                    match default {
                        Some(default) => schema["default"] = default.into(),
                        None => parameters.required.push(name),
                    }
                    parameters.add_alike(name, schema);
                }
                Argument::Options => {
                    let schema = json!({
                        "type": "object",
                        "description": r#"Every choice, as {"color":"red","size":"M"}."#,
                        "additionalProperties": {"type": "string"},
                    });
                    parameters.add_alike("options", schema);
                }
                Argument::Query(description) => {
                    parameters.append(Self::query(description));
                    parameters.required.push("query");
                }
                Argument::Filters(position) => {
                    let collection = &config.collections[position];
                    if let Some(facts) = catalog.collections.get(&collection.name) {
                        parameters.append(list::parameters(collection, facts));
                    }
                }
                Argument::LanguageAndPaging => {
                    parameters.add_language(catalog);
                    parameters.add_paging();
                }
            }
        }
        parameters
    }

    /// Just an optional `query`.
    pub(super) fn query(description: &str) -> Self {
        let mut parameters = Self::default();
        let accepted = json!({"type": "string", "maxLength": LONGEST_QUERY});
        parameters.add("query", Some(text(description)), accepted);
        parameters
    }

    pub(super) fn add(&mut self, name: &str, shown: Option<Value>, accepted: Value) {
        if let Some(shown) = shown {
            self.shown.insert(name.into(), shown);
        }
        self.accepted.insert(name.into(), accepted);
    }

    /// Adds a parameter that is shown just as it is accepted.
    fn add_alike(&mut self, name: &str, schema: Value) {
        self.add(name, Some(schema.clone()), schema);
    }

    fn append(&mut self, other: Self) {
        self.shown.extend(other.shown);
        self.accepted.extend(other.accepted);
        self.required.extend(other.required);
    }

    fn add_language(&mut self, catalog: &Catalog) {
        let mut choices = catalog.language_choices();
        let shown = if choices.is_empty() {
            None
        } else {
            choices.push(ANY_LANGUAGE);
            Some(json!({"enum": choices, "type": "string", "description": "Default: the page's."}))
        };
        self.add("language", shown, json!({"type": "string"}));
    }

    /// Shows no minimum, which goes without saying and would cost tokens in each list.
    fn add_paging(&mut self) {
        self.add(
            "limit",
            Some(json!({"type": "integer", "maximum": MOST_ROWS})),
            json!({"type": "integer", "minimum": 1, "maximum": MOST_ROWS}),
        );
        self.add(
            "offset",
            Some(json!({"type": "integer"})),
            json!({"type": "integer", "minimum": 0}),
        );
    }

    /// Does not say that other arguments are refused: that would cost tokens in every tool, and
    /// the error says it.
    pub(super) fn shown_schema(&self) -> Value {
        self.object(&self.shown)
    }

    pub(super) fn accepted_schema(&self) -> Value {
        let mut schema = self.object(&self.accepted);
        schema["additionalProperties"] = false.into();
        schema
    }

    fn object(&self, properties: &Map<String, Value>) -> Value {
        let mut schema = json!({"type": "object", "properties": properties});
        if !self.required.is_empty() {
            schema["required"] = json!(self.required);
        }
        schema
    }
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

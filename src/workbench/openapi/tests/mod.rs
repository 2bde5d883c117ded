//! From a document's text to the tables, as the configuration's loader reads them.

mod answers;
mod limits;
mod requests;
mod schemas;

use serde_json::{Value, json};
use url::Url;

use super::bundle::Bundle;
use super::{Choice, Document, Tables, list, parse, tables};
use crate::config::Config;

fn read(bytes: &[u8]) -> Result<Document, String> {
    let root = parse::parse(bytes).map_err(|error| error.to_string())?;
    let address = Url::parse("https://notes.example/docs/api.json").unwrap();
    Document::new(Bundle::new(address, root)).map_err(|error| error.to_string())
}

struct Converted {
    tables: Tables,
    /// The `[[tool]]` tables as data.
    tools: Vec<Value>,
}

/// Converts every operation, and asserts that the file loads.
fn convert_all(document: &Document) -> Converted {
    let rows = list(document).operations;
    let names: Vec<String> = rows.iter().map(|row| row.name.clone()).collect();
    let choice = Choice::new(document, &names).unwrap();
    let tables = tables(&choice, &Config::default(), &[], None);
    let text = tables.as_file();
    if let Err(error) = Config::from_text("test", &text, std::iter::empty()) {
        panic!("{error}\n{text}");
    }
    let promised = rows.iter().filter(|row| row.unsupported.is_none());
    assert_eq!(promised.count(), tables.tools.len());
    let file: Value = toml::from_str(&text).unwrap();
    let tools = file["tool"].as_array().cloned().unwrap_or_default();
    Converted { tables, tools }
}

fn convert(text: &str) -> Converted {
    convert_all(&read(text.as_bytes()).unwrap())
}

/// A 3.1 document of one operation.
fn one(route: &str, operation: Value, schemas: Value) -> Converted {
    let (method, path) = route.split_once(' ').unwrap();
    let document = json!({
        "openapi": "3.1.0",
        "paths": {path: {method: operation}},
        "components": {"schemas": schemas},
    });
    convert(&document.to_string())
}

fn json_content(schema: Value) -> Value {
    json!({"content": {"application/json": {"schema": schema}}})
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

impl Converted {
    fn tool(&self) -> &Value {
        self.tools.first().expect(&self.tables.text)
    }

    fn arguments(&self) -> Vec<&str> {
        let properties = super::document::entries(&self.tool()["input"]["properties"]);
        properties.map(|(name, _)| name).collect()
    }

    #[track_caller]
    fn assert_says(&self, words: &str) {
        assert!(self.tables.text.contains(words), "{}", self.tables.text);
    }
}

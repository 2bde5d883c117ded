//! The schema.org types that a page declares.

use std::collections::BTreeSet;

use dom_query::Document;
use serde_json::Value;

/// The types at the top of the page's JSON-LD. A block that is not valid JSON is passed over.
pub(super) fn read(document: &Document) -> BTreeSet<String> {
    let mut types = BTreeSet::new();
    for script in document.select("script[type='application/ld+json']").iter() {
        if let Ok(value) = serde_json::from_str(&script.text()) {
            collect(&value, &mut types);
        }
    }
    types
}

fn collect(value: &Value, types: &mut BTreeSet<String>) {
    match value {
        Value::String(name) => {
            types.insert(without_prefix(name).to_owned());
        }
        Value::Array(values) => {
            for value in values {
                collect(value, types);
            }
        }
        Value::Object(_) => {
            collect(&value["@type"], types);
            collect(&value["@graph"], types);
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// `Event`, for `https://schema.org/Event` and for `schema:Event`.
fn without_prefix(name: &str) -> &str {
    name.rsplit_once(['/', ':']).map_or(name, |(_, last)| last)
}

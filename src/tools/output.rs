//! The shapes of the public tools' results, for MCP clients.

use serde_json::{Map, Value, json};

use super::Tool;
use crate::config::built_in_tools::ResultShape;
use crate::config::{Collection, Config, Field, FieldType, products};

impl Tool {
    /// No object here is closed, because later releases may add keys to a result.
    pub(crate) fn output_schema(&self, config: &Config) -> Value {
        match self.result {
            ResultShape::Hits => hits(),
            ResultShape::Page => page(),
            ResultShape::Rows(position) => rows(&config.collections[position]),
            ResultShape::AnyObject => json!({"type": "object"}),
        }
    }
}

fn hits() -> Value {
    let properties = json!({
        "total": integer(),
        "items": list(with_path_and_title(json!({"excerpt": text()}))),
        "next_offset": integer(),
        "relaxed": {"type": "boolean"},
        "skipped": counts(),
    });
    object(&["total", "items"], properties)
}

fn page() -> Value {
    let section = json!({"heading": text(), "anchor": text()});
    with_path_and_title(json!({
        "item": with_path_and_title(json!({})),
        "markdown": text(),
        "next_offset": text(),
        "outline": list(object(&["heading", "anchor"], section)),
    }))
}

fn rows(collection: &Collection) -> Value {
    let group = json!({"value": text(), "count": integer()});
    let properties = json!({
        "total": integer(),
        "items": list(with_path_and_title(listed_fields(collection))),
        "groups": list(object(&["value", "count"], group)),
        "next_offset": integer(),
        "currency": text(),
        "skipped": counts(),
    });
    object(&["total"], properties)
}

fn listed_fields(collection: &Collection) -> Value {
    let mut properties = Map::new();
    for field in collection.fields.iter().filter(|field| !field.detail) {
        if field.kind == FieldType::Money && !field.periodic {
            properties.insert(collection.currency_key(field), text());
        }
        properties.insert(field.name.clone(), field_schema(field));
    }
    let of_each = |schema: Value| json!({"type": "object", "additionalProperties": schema});
    let extras = [
        (products::PRICE_MAX, number()),
        (products::LIST_PRICE, number()),
        (products::OPTIONS, of_each(list(text()))),
        (products::VARIANT, of_each(text())),
    ];
    for (name, schema) in extras {
        if products::has_extra(collection, name) {
            properties.insert(name.into(), schema);
        }
    }
    properties.into()
}

fn field_schema(field: &Field) -> Value {
    match field.kind {
        FieldType::Money if field.periodic => {
            let pay =
                json!({"min": number(), "max": number(), "currency": text(), "period": text()});
            object(&[], pay)
        }
        FieldType::Money | FieldType::Number | FieldType::Duration => number(),
        FieldType::Boolean => json!({"type": "boolean"}),
        FieldType::Place => list(text()),
        FieldType::Text | FieldType::Keyword | FieldType::Date | FieldType::Url => {
            if field.many {
                list(text())
            } else {
                text()
            }
        }
    }
}

/// An object that names a page, and has `more` properties.
fn with_path_and_title(more: Value) -> Value {
    let mut properties = json!({"path": text(), "url": text(), "title": text()});
    for (name, schema) in more.as_object().into_iter().flatten() {
        properties[name] = schema.clone();
    }
    object(&["path", "title"], properties)
}

fn object(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn counts() -> Value {
    json!({"type": "object", "additionalProperties": integer()})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn number() -> Value {
    json!({"type": "number"})
}

fn integer() -> Value {
    json!({"type": "integer"})
}

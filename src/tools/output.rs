//! The shapes of the public tools' results, for MCP clients.

use serde_json::{Map, Value, json};

use super::{Kind, Tool};
use crate::config::{Collection, Config, FieldType};

impl Tool {
    /// Results may gain keys, so no object here is closed.
    pub(crate) fn output_schema(&self, config: &Config) -> Value {
        let (text, whole) = (json!({"type": "string"}), json!({"type": "integer"}));
        let counts = json!({"type": "object", "additionalProperties": whole});
        match self.kind {
            Kind::Search => object(
                &["total", "items"],
                json!({
                    "total": whole, "items": list(page(json!({"excerpt": text}))), "next_offset": whole,
                    "relaxed": {"type": "boolean"}, "skipped": counts,
                }),
            ),
            Kind::Read => page(json!({
                "item": page(json!({})), "markdown": text, "next_offset": text,
                "outline": list(object(&["heading", "anchor"], json!({"heading": text, "anchor": text}))),
            })),
            Kind::List(position) => object(
                &["total"],
                json!({
                    "total": whole, "items": list(page(fields(&config.collections[position]))),
                    "groups": list(object(&["value", "count"], json!({"value": text, "count": whole}))),
                    "next_offset": whole, "currency": text, "skipped": counts,
                }),
            ),
            _ => json!({"type": "object"}),
        }
    }
}

fn object(required: &[&str], properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn page(more: Value) -> Value {
    let mut properties: Map<String, Value> = ["path", "url", "title"]
        .map(|name| (name.into(), json!({"type": "string"})))
        .into_iter()
        .collect();
    properties.extend(more.as_object().cloned().unwrap_or_default());
    object(&["path", "title"], properties.into())
}

fn fields(collection: &Collection) -> Value {
    let (text, number) = (json!({"type": "string"}), json!({"type": "number"}));
    let mut properties = Map::new();
    for field in collection.fields.iter().filter(|field| !field.detail) {
        let schema = match field.kind {
            FieldType::Money if field.periodic => object(
                &[],
                json!({"min": number, "max": number, "currency": text, "period": text}),
            ),
            FieldType::Money => {
                properties.insert(collection.currency_key(field), text.clone());
                number.clone()
            }
            FieldType::Number | FieldType::Duration => number.clone(),
            FieldType::Boolean => json!({"type": "boolean"}),
            FieldType::Place => list(text.clone()),
            _ if field.many => list(text.clone()),
            _ => text.clone(),
        };
        properties.insert(field.name.clone(), schema);
    }
    properties.into()
}

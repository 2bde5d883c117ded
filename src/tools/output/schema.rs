//! The pieces that the schemas of results are made of.

use serde_json::{Value, json};

/// No object is closed, because later releases may add keys to a result.
pub(super) fn object(required: &[&str], properties: Value) -> Value {
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

/// An object with any keys, whose values are all alike.
pub(super) fn map(values: Value) -> Value {
    json!({"type": "object", "additionalProperties": values})
}

pub(super) fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(super) fn text() -> Value {
    json!({"type": "string"})
}

pub(super) fn number() -> Value {
    json!({"type": "number"})
}

pub(super) fn integer() -> Value {
    json!({"type": "integer"})
}

pub(super) fn boolean() -> Value {
    json!({"type": "boolean"})
}

/// A value whose type we cannot promise.
pub(super) fn untyped(description: &str) -> Value {
    json!({"description": description})
}

/// The absolute address that MCP puts beside a `path`.
pub(super) fn url() -> Value {
    json!({"type": "string", "description": "Only over MCP."})
}

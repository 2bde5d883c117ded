//! Declaring the schemas of results to the client, and holding each result to what was declared.
//!
//! No browser checks a page's `outputSchema`, but an MCP client does. It loses the whole list over
//! one schema that it cannot compile, and throws away a result that does not match.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jsonschema::Validator;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool as McpTool};
use serde_json::{Map, Value, json};

use crate::browser::{Answer, Tool};
use crate::tools::{ErrorCode, ToolError};

/// Keywords that hold no schema, and that every validator reads alike.
const PLAIN_KEYWORDS: [&str; 11] = [
    "type",
    "title",
    "description",
    "required",
    "const",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];

#[derive(Default)]
pub(super) struct ResultSchemas(Mutex<Declared>);

#[derive(Default)]
struct Declared {
    /// By tool, as the client last listed them: it checks against those even if the page has
    /// changed since.
    listed: HashMap<String, (Value, Validator)>,
    /// By tool, the schema that one of its results has contradicted.
    disproved: HashMap<String, Value>,
}

impl ResultSchemas {
    /// The schema to declare for `tool`, if it has one that a client can rely on.
    pub(super) fn of(&self, tool: &Tool) -> Option<Arc<JsonObject>> {
        // Declare none for a tool that may change something: a wrong schema would make a change
        // that was made look like a failure.
        if !tool.only_reads() {
            return None;
        }
        let schema = plain(tool.output_schema.as_ref()?);
        let is_usable = schema["type"] == "object" && jsonschema::validator_for(&schema).is_ok();
        if !is_usable || self.lock().disproved.get(&tool.name) == Some(&schema) {
            return None;
        }
        schema.as_object().cloned().map(Arc::new)
    }

    /// Notes the list that the client is about to get.
    pub(super) fn note_listed(&self, tools: &[McpTool]) {
        let mut listed = HashMap::new();
        for tool in tools {
            let Some(schema) = &tool.output_schema else {
                continue;
            };
            let schema = Value::Object(JsonObject::clone(schema));
            if let Ok(validator) = jsonschema::validator_for(&schema) {
                listed.insert(tool.name.to_string(), (schema, validator));
            }
        }
        self.lock().listed = listed;
    }

    /// Makes `result`, which presents `answer`, one that the client will take. `None` if the
    /// answer breaks the tool's schema, which is then no longer declared.
    pub(super) fn conform(
        &self,
        name: &str,
        answer: &Answer,
        mut result: CallToolResult,
    ) -> Option<CallToolResult> {
        let mut declared = self.lock();
        let Some((schema, validator)) = declared.listed.get(name) else {
            return Some(result);
        };
        // Send a failure as text only: clients check the structured part of a failure too.
        if answer.is_error {
            let structured = result.structured_content.take();
            if result.content.is_empty() && structured.is_some() {
                result.content.push(ContentBlock::text(answer.text()));
            }
            return Some(result);
        }
        let structured = result.structured_content.take();
        let structured = structured.unwrap_or_else(|| answer.value.clone());
        if validator.is_valid(&structured) {
            result.structured_content = Some(structured);
            return Some(result);
        }
        let schema = schema.clone();
        declared.disproved.insert(name.into(), schema);
        None
    }

    fn lock(&self) -> MutexGuard<'_, Declared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Carries the whole answer in a failure, the only kind of result that needs no matching part.
pub(super) fn mismatch(name: &str, answer: &Answer) -> CallToolResult {
    let message = format!(
        "{name} ran, but its answer does not match the page's outputSchema. The answer follows, \
         so do not repeat the call"
    );
    let error = ToolError::new(ErrorCode::Unavailable, message).to_json();
    CallToolResult::error(vec![
        ContentBlock::text(error.to_string()),
        ContentBlock::text(answer.text()),
    ])
}

/// The schema less its references, patterns, formats and other keywords on which validators
/// disagree. What is left allows every value that the whole allowed.
fn plain(schema: &Value) -> Value {
    let mut kept = Map::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let value = match (keyword.as_str(), value) {
            (keyword, _) if PLAIN_KEYWORDS.contains(&keyword) => value.clone(),
            ("enum", Value::Array(values)) if !values.is_empty() => value.clone(),
            ("anyOf", Value::Array(choices)) => choices.iter().map(plain).collect(),
            ("properties", Value::Object(properties)) => properties
                .iter()
                .map(|(name, property)| (name.clone(), plain(property)))
                .collect(),
            // These two cover what their neighbour leaves, so without it they would cover more.
            ("items", Value::Object(_)) if schema.get("prefixItems").is_none() => plain(value),
            ("additionalProperties", _) if schema.get("patternProperties").is_none() => {
                if value.is_boolean() {
                    value.clone()
                } else {
                    plain(value)
                }
            }
            _ => continue,
        };
        kept.insert(keyword.clone(), value);
    }
    json!(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_schema_allows_what_the_whole_one_did() {
        let whole = json!({
            "type": "object",
            "properties": {
                "pattern": {"type": "string", "pattern": "^a"},
                "pair": {"prefixItems": [{"type": "number"}], "items": {"type": "string"}},
                "any": true,
            },
            "patternProperties": {"^x": {}},
            "additionalProperties": false,
        });
        let value = json!({"pattern": "a", "pair": [1, "b"], "x1": 1});
        let kept = plain(&whole);
        assert!(jsonschema::is_valid(&whole, &value));
        assert!(jsonschema::is_valid(&kept, &value));
        let properties = json!({"pattern": {"type": "string"}, "pair": {}, "any": {}});
        assert_eq!(kept, json!({"type": "object", "properties": properties}));
    }
}

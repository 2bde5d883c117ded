//! A filter's value as the texts of which an item must have any one.
//!
//! `web/src/static/alternatives.ts` does the same for a static build.

use serde_json::Value;

use crate::config::{Collection, FieldType, products};
use crate::index::analysis::query_words;
use crate::tools::arguments::Arguments;
use crate::tools::error::ToolError;

/// In all the arrays of a call together. Counting `skipped` repeats each value several times in one
/// query, and OpenSearch refuses a query of more than 1,024 clauses.
const MOST_VALUES: usize = 50;

/// The members of an array, or else the value alone.
pub(super) fn members(value: &Value) -> &[Value] {
    match value {
        Value::Array(members) => members,
        single => std::slice::from_ref(single),
    }
}

/// The texts that the filter `name` gives, of which there is at least one and none is blank.
pub(super) fn texts<'a>(name: &str, value: &'a Value) -> Result<Vec<&'a str>, ToolError> {
    let texts: Vec<&str> = members(value).iter().filter_map(Value::as_str).collect();
    let is_blank = |text: &&str| text.trim().is_empty();
    if texts.iter().all(is_blank) {
        return Err(ToolError::invalid_argument(format!(
            "{name} must not be empty; leave it out to match all"
        )));
    }
    if let Some(position) = texts.iter().position(is_blank) {
        return Err(ToolError::invalid_argument(format!(
            "{name}.{position} must not be empty; take it out of the array"
        )));
    }
    Ok(texts)
}

pub(super) fn refuse_too_many(
    collection: &Collection,
    arguments: &Arguments,
) -> Result<(), ToolError> {
    let mut count = 0;
    let mut counted = "values";
    for field in &collection.fields {
        for (name, _) in field.filters() {
            let Some(Value::Array(values)) = arguments.0.get(&name) else {
                continue;
            };
            // Count the words of a phrase, since each is a clause.
            if field.kind == FieldType::Text {
                let phrases = values.iter().filter_map(Value::as_str);
                let words = phrases.map(|phrase| query_words(phrase).count().max(1));
                count += words.sum::<usize>();
                counted = "words and values";
            } else {
                count += values.len();
            }
        }
    }
    if let Some(Value::Object(options)) = arguments.0.get(products::OPTIONS) {
        let arrays = options.values().filter_map(Value::as_array);
        count += arrays.map(Vec::len).sum::<usize>();
    }
    if count > MOST_VALUES {
        return Err(ToolError::invalid_argument(format!(
            "the arrays of a call must have at most {MOST_VALUES} {counted} in all, got {count}; \
             spread them over several calls"
        )));
    }
    Ok(())
}

//! A JSON answer as a result.
//!
//! `web/src/call/api/json.ts` does the same in the tab. Both are tested against
//! `tests/cases/apis.json`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::fit::{cut_list, cut_texts, fits, text_content};
use super::select::{keep, value_at};
use crate::config::{DottedPath, Selection};
use crate::tools::budget::shortened;

pub(super) const LONGEST_QUOTED_ERROR: usize = 300;
/// Where an answer explains an error that it marks elsewhere.
const MESSAGE_KEYS: [&str; 3] = ["message", "error_description", "detail"];
/// JavaScript's `Number.MAX_SAFE_INTEGER`.
const LARGEST_EXACT_NUMBER: f64 = 9_007_199_254_740_991.0;

/// Texts are matched only so that the digits inside them are passed over.
static TEXT_OR_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*"#).expect("a valid expression")
});

/// `None` if `text` is not JSON.
pub(super) fn parse(text: &str) -> Option<Value> {
    // Check the text first, since quotes that do not pair up would make the search slow.
    serde_json::from_str::<IgnoredAny>(text).ok()?;
    let respelled = TEXT_OR_NUMBER.replace_all(text, |token: &Captures<'_>| respell(&token[0]));
    serde_json::from_str(&respelled).ok()
}

/// Makes a text of a long whole number: most clients would drop the last digits of a 64-bit id.
/// Writes `1.0` as `1`, as the tab does, so that both cut a list at the same row.
fn respell(token: &str) -> String {
    let Ok(number) = token.parse::<f64>() else {
        return token.to_owned();
    };
    let has_only_digits = !token.contains(['.', 'e', 'E']);
    let is_exact = number.abs() <= LARGEST_EXACT_NUMBER;
    if has_only_digits && !is_exact {
        format!("\"{token}\"")
    } else if !has_only_digits && is_exact {
        number.to_string()
    } else {
        token.to_owned()
    }
}

fn holds_something(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_set) => *is_set,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(rows) => rows.iter().any(holds_something),
        Value::Object(fields) => !fields.is_empty(),
    }
}

/// The site's words, if the answer holds something at `path`.
pub(super) fn reported_error(answer: &Value, path: &DottedPath) -> Option<String> {
    let mark = value_at(answer, path.as_str()).filter(holds_something)?;
    let mut words = match mark {
        Value::String(text) => vec![text],
        Value::Array(_) | Value::Object(_) => vec![mark.to_string()],
        _ => Vec::new(),
    };
    for key in MESSAGE_KEYS {
        if let Value::String(message) = &answer[key]
            && !message.is_empty()
            && !words.contains(message)
        {
            words.push(message.clone());
        }
    }
    if words.is_empty() {
        words.push(answer.to_string());
    }
    Some(shortened(&words.join(": "), LONGEST_QUOTED_ERROR))
}

/// The parts that `selection` names, or what the answer lacks of them.
pub(super) fn select(answer: &Value, selection: &Selection) -> Result<Value, String> {
    let items = selection.items.as_ref().map_or("", DottedPath::as_str);
    let found = value_at(answer, items).ok_or(items)?;
    if selection.fields.is_empty() {
        return Ok(found);
    }
    let fields: Vec<&str> = selection.fields.iter().map(DottedPath::as_str).collect();
    let parts = keep(&found, &fields);
    let is_left_empty = holds_something(&found) && !holds_something(&parts);
    if is_left_empty {
        return Err(fields.join(", "));
    }
    Ok(parts)
}

fn as_object(value: &Value) -> Value {
    match value {
        Value::Object(_) => value.clone(),
        Value::Array(_) => json!({"items": value}),
        _ => json!({"value": value}),
    }
}

/// A whole answer as an object, unless no list can be cut to make it fit.
pub(super) fn whole_content(answer: &Value, advice: &str) -> Option<Value> {
    let content = as_object(answer);
    if fits(&content) {
        return Some(content);
    }
    cut_list(content, advice)
}

/// The parts that the owner chose. Their texts are cut before any of them is given up.
pub(super) fn selected_content(parts: &Value, advice: &str) -> Value {
    whole_content(parts, advice)
        .or_else(|| cut_texts(as_object(parts)))
        .unwrap_or_else(|| text_content(&parts.to_string()))
}

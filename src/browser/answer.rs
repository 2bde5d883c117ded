//! What a call came to, in one shape however the page put it.

use serde_json::{Value, json};

use crate::tools::{ErrorCode, ToolError};

const MCP_KEYS: [&str; 4] = ["content", "structuredContent", "isError", "_meta"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Answer {
    pub(crate) value: Value,
    pub(crate) is_error: bool,
    pub(crate) ending: Ending,
    /// The whole result, if the page gave it in MCP's form.
    pub(crate) for_mcp: Option<Box<Value>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Returned,
    Threw,
    TimedOut,
    /// The page was left before the tool had answered.
    Navigated,
    /// The tool was not run, or the browser broke it off.
    Refused,
}

impl Answer {
    pub(super) fn returned(output: Value) -> Self {
        // Parse a text that holds JSON: Chromium leaves it unparsed if it has a letter such as é.
        let output = output.as_str().and_then(parse_structure).unwrap_or(output);
        let is_error = output["isError"] == true;
        let for_mcp = is_mcp_result(&output).then(|| Box::new(output.clone()));
        let value = mcp_payload(&output).unwrap_or(output);
        Self {
            is_error: is_error || value["isError"] == true,
            value,
            ending: Ending::Returned,
            for_mcp,
        }
    }

    pub(super) fn failed(ending: Ending, code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            value: ToolError::new(code, message).to_json(),
            is_error: true,
            ending,
            for_mcp: None,
        }
    }

    /// The tool was not run, or the browser broke it off.
    pub(super) fn refused(code: ErrorCode, message: impl Into<String>) -> Self {
        Self::failed(Ending::Refused, code, message)
    }

    /// In place of a result, the browser hands over the new page's JSON-LD.
    pub(super) fn navigated(url: &str, json_ld: &Value) -> Self {
        let mut value = json!({"navigated": url});
        if json_ld.as_array().is_some_and(|blocks| !blocks.is_empty()) {
            value["data"] = json_ld.clone();
        }
        Self {
            value,
            is_error: false,
            ending: Ending::Navigated,
            for_mcp: None,
        }
    }

    /// The result as a model would be shown it.
    pub(crate) fn text(&self) -> String {
        as_text(&self.value)
    }
}

/// A string as it is, and any other value as JSON.
pub(crate) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Any other key rules it out, since a site's own data may have a list named `content` too.
fn is_mcp_result(output: &Value) -> bool {
    let has_blocks = output["content"]
        .as_array()
        .is_some_and(|blocks| blocks.iter().all(|block| block["type"].is_string()));
    let has_only_mcp_keys = output
        .as_object()
        .is_some_and(|fields| fields.keys().all(|key| MCP_KEYS.contains(&key.as_str())));
    has_blocks && has_only_mcp_keys
}

/// What a result in MCP's form says, unless it has an image or another block that would be lost.
fn mcp_payload(output: &Value) -> Option<Value> {
    if !is_mcp_result(output) {
        return None;
    }
    let mut texts = Vec::new();
    for block in output["content"].as_array()? {
        if block["type"] != "text" {
            return None;
        }
        texts.push(block["text"].as_str()?);
    }
    if output["isError"] != true
        && let Some(structured) = output.get("structuredContent")
    {
        return Some(structured.clone());
    }
    if texts.is_empty() {
        return None;
    }
    let text = texts.join("\n");
    Some(parse_structure(&text).unwrap_or(Value::String(text)))
}

/// Only objects and arrays count, so that a text such as `12` stays a text.
fn parse_structure(text: &str) -> Option<Value> {
    serde_json::from_str(text)
        .ok()
        .filter(|json: &Value| json.is_object() || json.is_array())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mcp_results_are_unwrapped() {
        let text = |text: &str| json!({"type": "text", "text": text});
        for (output, value, is_error) in [
            (
                json!({"content": [text("a"), text("b")]}),
                json!("a\nb"),
                false,
            ),
            (
                json!({"content": [text("{\"n\": 1}")]}),
                json!({"n": 1}),
                false,
            ),
            (json!({"content": [text("007")]}), json!("007"), false),
            (
                json!({"content": [text("one")], "structuredContent": {"n": 1}}),
                json!({"n": 1}),
                false,
            ),
            (
                json!({"content": [text("no")], "isError": true, "structuredContent": {}}),
                json!("no"),
                true,
            ),
        ] {
            let answer = Answer::returned(output);
            assert_eq!((answer.value, answer.is_error), (value, is_error));
        }
    }

    #[test]
    fn other_results_are_left_whole() {
        for output in [
            json!({"title": "A post", "content": [{"type": "text", "text": "a"}]}),
            json!({"content": [{"type": "image", "data": "AA==", "mimeType": "image/png"}]}),
            json!({"content": []}),
            json!([1]),
        ] {
            assert_eq!(Answer::returned(output.clone()).value, output);
        }
    }
}

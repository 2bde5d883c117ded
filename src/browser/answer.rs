//! What a call came to, in one shape however the page put it.

use serde_json::{Value, json};

use crate::tools::{ErrorCode, ToolError};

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
        // Chromium parses a result itself, but leaves it as text if it holds a letter such as é.
        let output = output.as_str().and_then(structure).unwrap_or(output);
        let is_error = output["isError"] == true;
        let for_mcp = mcp_blocks(&output).map(|_| Box::new(output.clone()));
        let value = unwrapped(&output).unwrap_or(output);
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
        self.value
            .as_str()
            .map_or_else(|| self.value.to_string(), String::from)
    }
}

fn mcp_blocks(output: &Value) -> Option<&Vec<Value>> {
    let is_mcp_key = |key: &String| {
        matches!(
            key.as_str(),
            "content" | "structuredContent" | "isError" | "_meta"
        )
    };
    let blocks = output["content"]
        .as_array()
        .filter(|blocks| blocks.iter().all(|block| block["type"].is_string()))?;
    output.as_object()?.keys().all(is_mcp_key).then_some(blocks)
}

fn unwrapped(output: &Value) -> Option<Value> {
    let texts = mcp_blocks(output)?
        .iter()
        .map(|block| block["text"].as_str().filter(|_| block["type"] == "text"));
    let texts: Vec<&str> = texts.collect::<Option<_>>()?;
    if let Some(structured) = output
        .get("structuredContent")
        .filter(|_| output["isError"] != true)
    {
        return Some(structured.clone());
    }
    let text = (!texts.is_empty()).then(|| texts.join("\n"))?;
    Some(structure(&text).unwrap_or(Value::String(text)))
}

fn structure(text: &str) -> Option<Value> {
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

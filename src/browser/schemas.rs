//! Chromium 156 reports a tool without its schema if that holds a letter such as é. The page still has it.

use serde_json::Value;

use super::Tool;

pub(super) const ASK_THE_PAGE: &str = "document.modelContext.getTools()
    .then((tools) => tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })))";

pub(super) fn restore(tools: &mut [Tool], listed: &Value) {
    for tool in tools.iter_mut().filter(|tool| tool.input_schema.is_none()) {
        let is_same =
            |other: &&Value| other["name"] == tool.name && other["description"] == tool.description;
        let schema = listed
            .as_array()
            .into_iter()
            .flatten()
            .find(is_same)
            .and_then(|same| same.get("inputSchema"));
        tool.input_schema = match schema {
            Some(Value::String(text)) => serde_json::from_str(text).ok(),
            other => other.filter(|schema| !schema.is_null()).cloned(),
        };
    }
}

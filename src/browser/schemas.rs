//! Reading tools' schemas from the page itself, since Chromium 156 reports a tool without its
//! schema if that holds a letter such as é.

use serde_json::Value;

use super::Tool;

pub(super) const ASK_THE_PAGE: &str = "document.modelContext.getTools().then((tools) =>
    tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })))";

/// Fills in the missing schemas from `listed`, the result of [`ASK_THE_PAGE`].
pub(super) fn restore(tools: &mut [Tool], listed: &Value) {
    for tool in tools.iter_mut().filter(|tool| tool.input_schema.is_none()) {
        tool.input_schema = listed_schema(tool, listed);
    }
}

fn listed_schema(tool: &Tool, listed: &Value) -> Option<Value> {
    let is_same =
        |other: &&Value| other["name"] == tool.name && other["description"] == tool.description;
    let same = listed.as_array()?.iter().find(is_same)?;
    match &same["inputSchema"] {
        Value::Null => None,
        Value::String(text) => serde_json::from_str(text).ok(),
        schema => Some(schema.clone()),
    }
}

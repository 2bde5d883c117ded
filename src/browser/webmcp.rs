//! Tools as the protocol's WebMCP domain has them, and all that differs between its versions.
//!
//! | | Chromium 156 | Chrome 160 |
//! |---|---|---|
//! | A registration is known by | Its frame and name | Its `toolId` |
//! | `outputSchema` | Dropped | Reported |
//! | `title` | Only the page has it | The same |
//!
//! Each difference is told from what the browser sends, never from its version.

use serde_json::{Map, Value, json};

use super::connection::text;
use super::{Form, Tool};

/// Lists the tools in the page itself, for [`complete`]. It names each member, because Chrome 160
/// gives objects that have no properties of their own.
pub(super) const ASK_THE_PAGE: &str = "document.modelContext.getTools().then((tools) =>
    tools.map(({ name, title, description, inputSchema, outputSchema }) =>
        ({ name, title, description, inputSchema, outputSchema })))";

/// The tools of a `toolsAdded` or `toolsRemoved` event.
pub(super) fn reported_tools(params: &Value, top_frame: &str) -> Vec<Tool> {
    let reported = params["tools"].as_array().into_iter().flatten();
    reported.map(|tool| read_tool(tool, top_frame)).collect()
}

fn read_tool(tool: &Value, top_frame: &str) -> Tool {
    let has = |annotation: &str| tool["annotations"][annotation] == true;
    Tool {
        name: text(&tool["name"]),
        title: None,
        description: text(&tool["description"]),
        input_schema: tool.get("inputSchema").cloned(),
        output_schema: read_schema(&tool["outputSchema"]),
        read_only: has("readOnly"),
        consequential: has("consequential"),
        untrusted_content: has("untrustedContent"),
        debugging: has("debugging"),
        form: tool["backendNodeId"].as_u64().map(|node| Form {
            submits_itself: has("autosubmit"),
            node,
        }),
        in_frame: tool["frameId"] != top_frame,
        frame: text(&tool["frameId"]),
        id: tool["toolId"].as_str().map(String::from),
    }
}

/// Whether a tool of `toolsRemoved` is this one, and not an earlier holder of its name.
pub(super) fn is_same_registration(removed: &Tool, known: &Tool) -> bool {
    removed.has_place_of(known) && removed.id == known.id
}

/// The parameters of `invokeTool`. It refuses a command that has both an id and a name.
pub(super) fn invocation(tool: &Tool, input: Map<String, Value>) -> Value {
    match &tool.id {
        Some(id) => json!({"frameId": tool.frame, "toolId": id, "input": input}),
        None => json!({"frameId": tool.frame, "toolName": tool.name, "input": input}),
    }
}

/// Fills in what the protocol left out from `listed`, the result of [`ASK_THE_PAGE`]. That is the
/// title, and in Chromium 156 any schema that holds a letter such as é.
pub(super) fn complete(tool: &mut Tool, listed: &Value) {
    let is_same =
        |other: &&Value| other["name"] == tool.name && other["description"] == tool.description;
    let Some(same) = listed.as_array().into_iter().flatten().find(is_same) else {
        return;
    };
    let title = text(&same["title"]);
    if !title.is_empty() {
        tool.title = Some(title);
    }
    if tool.input_schema.is_none() {
        tool.input_schema = read_schema(&same["inputSchema"]);
    }
    if tool.output_schema.is_none() {
        tool.output_schema = read_schema(&same["outputSchema"]);
    }
}

/// An absent schema is `null` in Chrome 160, and any schema is JSON text before 156.
fn read_schema(schema: &Value) -> Option<Value> {
    match schema {
        Value::Null => None,
        Value::String(text) => serde_json::from_str(text).ok(),
        schema => Some(schema.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_removal_leaves_the_next_holder_of_the_name() {
        let tool = |id| read_tool(&json!({"name": "a", "frameId": "F", "toolId": id}), "F");
        assert!(is_same_registration(&tool("1"), &tool("1")));
        assert!(!is_same_registration(&tool("1"), &tool("2")));
    }
}

//! A tool as a page has registered it.

use serde_json::{Map, Value, json};

use super::connection::text;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    /// As the page wrote it: the browser does not check it.
    pub(crate) input_schema: Option<Value>,
    pub(crate) read_only: bool,
    pub(crate) consequential: bool,
    pub(crate) untrusted_content: bool,
    /// Set for a tool that a `<form toolname>` declares.
    pub(crate) form: Option<Form>,
    pub(crate) in_frame: bool,
    pub(super) frame: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Form {
    pub(crate) submits_itself: bool,
    pub(super) node: u64,
}

impl Tool {
    pub(super) fn from_protocol(tool: &Value, top_frame: &str) -> Self {
        let has = |annotation: &str| tool["annotations"][annotation] == true;
        Self {
            name: text(&tool["name"]),
            description: text(&tool["description"]),
            input_schema: tool.get("inputSchema").cloned(),
            read_only: has("readOnly"),
            consequential: has("consequential"),
            untrusted_content: has("untrustedContent"),
            form: tool["backendNodeId"].as_u64().map(|node| Form {
                submits_itself: has("autosubmit"),
                node,
            }),
            in_frame: tool["frameId"] != top_frame,
            frame: text(&tool["frameId"]),
        }
    }

    /// The schema in the shape that MCP clients and model providers insist on, whatever the page
    /// wrote: one malformed tool makes them reject the whole list.
    pub(crate) fn parameters(&self) -> Map<String, Value> {
        let mut schema = self
            .input_schema
            .as_ref()
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        schema.insert("type".into(), "object".into());
        let properties = schema.entry("properties").or_insert(Value::Null);
        if !properties.is_object() {
            *properties = json!({});
        }
        for (_, property) in properties.as_object_mut().into_iter().flatten() {
            if !property.is_object() {
                *property = json!({});
            }
        }
        schema.retain(|key, value| key != "required" || is_list_of_names(value));
        schema
    }

    /// Whether it is safe to run unasked. A tool with both hints is taken to change something.
    pub(crate) fn only_reads(&self) -> bool {
        self.read_only && !self.consequential
    }

    /// The hints that are set, under their names in the page's API.
    pub(crate) fn hints(&self) -> Vec<&'static str> {
        let mut hints = Vec::new();
        if self.read_only {
            hints.push("readOnlyHint");
        }
        if self.untrusted_content {
            hints.push("untrustedContentHint");
        }
        if self.consequential {
            hints.push("consequentialHint");
        }
        hints
    }
}

/// Keeps the first tool of each name in a tab's sorted list, which is the top frame's if it has
/// one.
pub(crate) fn without_shadowed(mut tools: Vec<Tool>) -> Vec<Tool> {
    tools.dedup_by(|later, first| later.name == first.name);
    tools
}

fn is_list_of_names(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|names| names.iter().all(Value::is_string))
}

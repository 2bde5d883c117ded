//! A tool as a page has registered it.

use serde_json::{Map, Value, json};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tool {
    pub(crate) name: String,
    /// Known only once the tab has listed its tools.
    pub(crate) title: Option<String>,
    pub(crate) description: String,
    /// As the page wrote it: the browser does not check it.
    pub(crate) input_schema: Option<Value>,
    /// Not checked either.
    pub(crate) output_schema: Option<Value>,
    pub(crate) read_only: bool,
    pub(crate) consequential: bool,
    pub(crate) untrusted_content: bool,
    /// Meant for the site's developers, and not for its visitors' agents.
    pub(crate) debugging: bool,
    /// Set for a tool that a `<form toolname>` declares.
    pub(crate) form: Option<Form>,
    pub(crate) in_frame: bool,
    pub(super) frame: String,
    /// Of this one registration, if the browser gives ids.
    pub(super) id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Form {
    pub(crate) submits_itself: bool,
    pub(super) node: u64,
}

impl Tool {
    /// A frame has at most one tool of each name.
    pub(super) fn has_place_of(&self, other: &Self) -> bool {
        self.name == other.name && self.frame == other.frame
    }

    /// Whether this is `other`, or was registered in its place to do the same. Pages register their
    /// tools anew as they render.
    pub(super) fn stands_for(&self, other: &Self) -> bool {
        self.has_place_of(other)
            && self.description == other.description
            && self.input_schema == other.input_schema
            && self.hints() == other.hints()
            && self.form == other.form
    }

    /// The schema in the shape that MCP clients and model providers insist on, whatever the page
    /// wrote: one malformed tool makes them reject the whole list.
    pub(crate) fn parameters(&self) -> Map<String, Value> {
        as_parameters(self.input_schema.as_ref())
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
        if self.debugging {
            hints.push("debugging");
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

/// The schema of an object with `properties`, whatever the page gave.
pub(crate) fn as_parameters(input_schema: Option<&Value>) -> Map<String, Value> {
    let mut schema = input_schema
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

fn is_list_of_names(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|names| names.iter().all(Value::is_string))
}

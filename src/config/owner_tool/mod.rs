//! `[[tool]]`: the owner's own tools.

mod answer;
mod csrf;
mod fetch;
pub(super) mod headers;
mod path;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tools::Description;
use super::{BasePath, PathPatterns, ToolName};
pub(crate) use answer::{AnswerRules, DottedPath, Selection};
use fetch::Method;
pub(crate) use fetch::{Fetch, Place};
pub(crate) use headers::HeaderText;
use path::LocalPath;

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "WrittenTool")]
pub(crate) struct OwnerTool {
    pub(crate) name: ToolName,
    pub(crate) description: Description,
    pub(crate) when: PathPatterns,
    pub(crate) input: Value,
    pub(crate) read_only: bool,
    /// It is a GET that needs no session, so the server runs it.
    pub(crate) is_public: bool,
    pub(crate) action: Action,
}

impl OwnerTool {
    /// The request, if the server may send it.
    pub(crate) fn public_fetch(&self) -> Option<&Fetch> {
        match &self.action {
            Action::Fetch(fetch) if self.is_public => Some(fetch),
            _ => None,
        }
    }

    /// Puts its paths below `base`, whether they were written with it or without.
    pub(super) fn rebase(&mut self, base: &BasePath) {
        self.when.rebase(base);
        match &mut self.action {
            Action::Fetch(fetch) => fetch.rebase(base),
            Action::Navigate { path } | Action::Module { path } => path.rebase(base),
        }
    }
}

/// What an owner's tool does in the tab, in the shape that the runtime reads.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Action {
    Fetch(Box<Fetch>),
    Navigate { path: LocalPath },
    Module { path: LocalPath },
}

impl Action {
    fn path(&self) -> &LocalPath {
        match self {
            Self::Fetch(fetch) => &fetch.path,
            Self::Navigate { path } | Self::Module { path } => path,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTool {
    name: ToolName,
    description: Description,
    #[serde(default)]
    when: PathPatterns,
    input: Option<Value>,
    read_only: Option<bool>,
    fetch: Option<Fetch>,
    navigate: Option<LocalPath>,
    module: Option<LocalPath>,
    result: Option<Selection>,
    error_when: Option<DottedPath>,
    #[serde(default)]
    public: bool,
}

impl TryFrom<WrittenTool> for OwnerTool {
    type Error = String;

    fn try_from(tool: WrittenTool) -> Result<Self, String> {
        let name = tool.name.as_str();
        let mut input = tool
            .input
            .unwrap_or_else(|| json!({"type": "object", "properties": {}}));
        if input["type"] != "object" {
            return Err(format!("the input of {name} must have type = \"object\""));
        }
        jsonschema::meta::validate(&input)
            .map_err(|error| format!("the input of {name} is not a JSON Schema: {error}"))?;

        if tool.public {
            // Compile it too: a bad pattern or reference shows only then, and the server needs it.
            jsonschema::validator_for(&input)
                .map_err(|error| format!("the server cannot use the input of {name}: {error}"))?;
        }
        let has_keys_of_fetch = tool.result.is_some() || tool.error_when.is_some() || tool.public;
        if has_keys_of_fetch && tool.fetch.is_none() {
            return Err(format!(
                "{name} has no fetch, so it cannot have result, error_when or public"
            ));
        }
        if tool.public && tool.read_only == Some(false) {
            return Err(format!(
                "{name} cannot be public: it has read_only = false, and the server can ask nobody \
                 to confirm"
            ));
        }

        let (action, reads_by_default) = match (tool.fetch, tool.navigate, tool.module) {
            (Some(mut fetch), None, None) => {
                fetch
                    .check(&input)
                    .map_err(|problem| format!("in the fetch of {name}, {problem}"))?;
                if tool.public {
                    fetch
                        .check_needs_no_session()
                        .map_err(|problem| format!("{name} cannot be public: {problem}"))?;
                }
                fetch.answer = AnswerRules {
                    result: tool.result,
                    error_when: tool.error_when,
                };
                let is_get = fetch.method == Method::Get;
                if !is_get && tool.read_only == Some(true) {
                    return Err(format!(
                        "{name} cannot be read_only: any method but GET is confirmed by the person"
                    ));
                }
                (Action::Fetch(Box::new(fetch)), is_get)
            }
            (None, Some(path), None) => (Action::Navigate { path }, true),
            (None, None, Some(path)) => (Action::Module { path }, false),
            _ => {
                return Err(format!(
                    "{name} needs exactly one of fetch, navigate and module"
                ));
            }
        };
        require_placeholders(action.path(), &mut input, name)?;
        let read_only = tool.read_only.unwrap_or(reads_by_default);
        Ok(Self {
            name: tool.name,
            description: tool.description,
            when: tool.when,
            input,
            read_only,
            is_public: tool.public,
            action,
        })
    }
}

/// Makes each argument in `path` required unless it has a default, since no address can be made
/// without it.
fn require_placeholders(path: &LocalPath, input: &mut Value, tool: &str) -> Result<(), String> {
    for argument in path.placeholders() {
        let Some(schema) = input["properties"].get(argument) else {
            return Err(format!(
                "the path of {tool} uses {{{argument}}}, which is not among its input's properties"
            ));
        };
        let mut required = input["required"].as_array().cloned().unwrap_or_default();
        let is_required = required.iter().any(|name| name == argument);
        if !is_required && schema.get("default").is_none() {
            required.push(argument.into());
            input["required"] = required.into();
        }
    }
    Ok(())
}

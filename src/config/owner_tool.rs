//! `[[tool]]`: the owner's own tools, which run in the visitor's tab.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tools::Description;
use super::{PathPatterns, ToolName};

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "WrittenTool")]
pub(crate) struct OwnerTool {
    pub(crate) name: ToolName,
    pub(crate) description: Description,
    pub(crate) when: PathPatterns,
    pub(crate) input: Value,
    pub(crate) read_only: bool,
    pub(crate) action: Action,
}

/// What an owner's tool does in the tab, in the shape that the runtime reads.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Action {
    Fetch(Fetch),
    Navigate { path: LocalPath },
    Module { path: LocalPath },
}

impl Action {
    fn path(&self) -> &LocalPath {
        match self {
            Self::Fetch(Fetch { path, .. }) | Self::Navigate { path } | Self::Module { path } => {
                path
            }
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fetch {
    #[serde(default, deserialize_with = "super::values::any_case")]
    method: Method,
    path: LocalPath,
    #[serde(default, deserialize_with = "super::values::any_case")]
    body: Encoding,
    #[serde(skip_serializing_if = "Option::is_none")]
    csrf: Option<Csrf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all(serialize = "UPPERCASE", deserialize = "lowercase"))]
enum Method {
    #[default]
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoding {
    #[default]
    Json,
    Form,
}

/// Where the page keeps its token (`meta`, `cookie` or `field`), and how the request carries it
/// (`header` or `param`). A `field` alone is sent back under its own name.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Csrf {
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cookie: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    header: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    param: Option<String>,
}

impl Csrf {
    fn check(&self) -> Result<(), String> {
        let places = [&self.meta, &self.cookie, &self.field];
        if places.into_iter().flatten().count() != 1 {
            return Err(
                "csrf needs exactly one of meta, cookie and field: where the page keeps the token"
                    .into(),
            );
        }
        if self.header.is_none() && self.param.is_none() && self.field.is_none() {
            return Err("csrf needs header or param: the name that the token is sent under".into());
        }
        Ok(())
    }
}

/// A path or path template that stays on the site.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct LocalPath(String);

impl LocalPath {
    fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0
            .split('{')
            .skip(1)
            .map(|rest| rest.split('}').next().unwrap_or_default())
    }
}

impl TryFrom<String> for LocalPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        if !path.starts_with('/')
            || path.starts_with("//")
            || path.contains(|c: char| c == '\\' || c.is_control())
        {
            return Err(format!(
                "{path:?} is not a path on this site; start it with a single /"
            ));
        }
        if path.matches('{').count() != path.matches('}').count() {
            return Err(format!(
                "{path:?} has an unmatched brace; write an argument as {{name}}"
            ));
        }
        Ok(Self(path))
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

        let (action, reads_by_default) = match (tool.fetch, tool.navigate, tool.module) {
            (Some(fetch), None, None) => {
                if let Some(csrf) = &fetch.csrf {
                    csrf.check()?;
                }
                let is_get = fetch.method == Method::Get;
                if !is_get && tool.read_only == Some(true) {
                    return Err(format!(
                        "{name} cannot be read_only: any method but GET is confirmed by the person"
                    ));
                }
                (Action::Fetch(fetch), is_get)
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

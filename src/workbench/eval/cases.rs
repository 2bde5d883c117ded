//! Eval files, in the format of webmcp-evals.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Debug, thiserror::Error)]
pub(crate) enum CasesError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error(
        "{} is not an eval file: {problem}; write a list of {{name, messages, expectedCall}}",
        path.display()
    )]
    Invalid { path: PathBuf, problem: String },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Case {
    name: Option<String>,
    /// The page that the case starts on, if not the one given to the command.
    pub(super) path: Option<String>,
    pub(super) messages: Vec<Message>,
    /// `null` expects no call, so leaving the key out is an error.
    #[serde(deserialize_with = "Option::deserialize")]
    pub(super) expected_call: Option<Vec<Node>>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Message {
    #[serde(rename = "message")]
    Text {
        role: Role,
        content: String,
    },
    FunctionCall {
        name: String,
        arguments: Option<Value>,
    },
    FunctionResponse {
        name: String,
        response: Value,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    User,
    #[serde(alias = "assistant")]
    Model,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub(super) enum Node {
    Call(Box<Expected>),
    Ordered(Vec<Node>),
    Unordered(Vec<Node>),
}

/// A mistyped `result` would check nothing, so unknown keys are refused.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Expected {
    pub(super) function_name: String,
    pub(super) arguments: Option<Value>,
    #[serde(default, deserialize_with = "keeping_null")]
    pub(super) result: Option<Value>,
    #[serde(default, deserialize_with = "keeping_null")]
    pub(super) mock_output: Option<Value>,
    #[serde(default)]
    pub(super) optional: bool,
}

/// Reads `null` as a value, so that a case can expect it. serde would take it for a missing key.
fn keeping_null<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl TryFrom<Map<String, Value>> for Node {
    type Error = serde_json::Error;

    fn try_from(fields: Map<String, Value>) -> Result<Self, Self::Error> {
        if fields.len() == 1 {
            if let Some(nodes) = fields.get("ordered") {
                return Vec::deserialize(nodes).map(Self::Ordered);
            }
            if let Some(nodes) = fields.get("unordered") {
                return Vec::deserialize(nodes).map(Self::Unordered);
            }
        }
        serde_json::from_value(fields.into()).map(Self::Call)
    }
}

impl Case {
    pub(crate) fn read_all(path: &Path) -> Result<Vec<Self>, CasesError> {
        let bytes = std::fs::read(path).map_err(|cause| CasesError::Unreadable {
            path: path.into(),
            cause,
        })?;
        let invalid = |problem: String| CasesError::Invalid {
            path: path.into(),
            problem,
        };
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(invalid("it is not saved as UTF-8".into()));
        }
        let cases: Vec<Self> =
            serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))?;
        if cases.is_empty() {
            return Err(invalid("it has no cases".into()));
        }
        Ok(cases)
    }

    /// Its name, or else what the user last said.
    pub(crate) fn title(&self) -> &str {
        let last_words = self
            .messages
            .iter()
            .rev()
            .find_map(|message| match message {
                Message::Text {
                    role: Role::User,
                    content,
                } => Some(content.as_str()),
                _ => None,
            });
        self.name.as_deref().or(last_words).unwrap_or("unnamed")
    }
}

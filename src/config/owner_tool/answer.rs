//! `result` and `error_when`: how a JSON answer is read.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct AnswerRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) result: Option<Selection>,
    /// Where a successful answer says that the call failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) error_when: Option<DottedPath>,
}

/// The parts of an answer to keep.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Selection {
    /// Where the list or the object is. Unset, it is the answer itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) items: Option<DottedPath>,
    /// What to keep of each row, or of the object. Empty keeps everything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) fields: Vec<DottedPath>,
}

/// Keys that lead into nested objects, such as `user.login`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct DottedPath(String);

impl DottedPath {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for DottedPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        if path.split('.').any(str::is_empty) {
            return Err(format!(
                "{path:?} is not a dotted path; join keys with dots, as in \"user.login\""
            ));
        }
        if path.contains("[]") || path.contains("[*]") {
            return Err(format!(
                "{path:?} needs no brackets: a path such as \"labels.name\" goes through a list"
            ));
        }
        Ok(Self(path))
    }
}

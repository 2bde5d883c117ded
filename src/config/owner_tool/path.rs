//! The address that a tool opens, requests or imports.

use serde::{Deserialize, Serialize};

use crate::config::BasePath;

/// A path or path template that stays on the site.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct LocalPath(String);

impl LocalPath {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn rebase(&mut self, base: &BasePath) {
        let path = self.0.split(['?', '#']).next().unwrap_or_default();
        if base.strip(path).is_none() {
            self.0 = base.join(self.0.trim_start_matches('/'));
        }
    }

    pub(super) fn placeholders(&self) -> impl Iterator<Item = &str> {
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

//! The `[tools]` and `[[form]]` tables.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{PathPatterns, Selector, values};

/// A name that browsers accept for a tool.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ToolName(String);

impl ToolName {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for ToolName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let legal = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if (1..=128).contains(&name.len()) && name.chars().all(legal) && name.contains(|c| c != '.')
        {
            Ok(Self(name))
        } else {
            Err(format!(
                "{name:?} is not a tool name; use 1 to 128 ASCII letters, digits, _, . or -"
            ))
        }
    }
}

/// Browsers refuse a tool whose description is empty.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Description(pub(crate) String);

impl TryFrom<String> for Description {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() {
            return Err("a description cannot be empty; say what the tool does");
        }
        Ok(Self(text.replace("\r\n", "\n")))
    }
}

/// What a client shows to people in place of a tool's name.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Title(pub(crate) String);

impl TryFrom<String> for Title {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() || text.contains(char::is_control) {
            return Err("a title is one line of text, such as \"Find a job\"");
        }
        Ok(Self(text))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ToolsConfig {
    #[serde(deserialize_with = "prefix")]
    pub(crate) prefix: String,
    /// Make fill-only tools of the forms in a page's main content.
    pub(crate) forms: bool,
    /// Keyed by a tool's own name, without the prefix.
    #[serde(rename = "override")]
    pub(crate) overrides: BTreeMap<String, Override>,
}

impl Default for ToolsConfig {
    fn default() -> Self {
        Self {
            prefix: String::new(),
            forms: true,
            overrides: BTreeMap::new(),
        }
    }
}

fn prefix<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let prefix = String::deserialize(deserializer)?;
    if prefix.is_empty() {
        return Ok(prefix);
    }
    ToolName::try_from(prefix)
        .map(|name| name.0)
        .map_err(serde::de::Error::custom)
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Override {
    pub(crate) name: Option<ToolName>,
    pub(crate) title: Option<Title>,
    pub(crate) description: Option<Description>,
    pub(crate) when: Option<PathPatterns>,
    pub(crate) enabled: Option<bool>,
}

/// Who sends a form that changes something, once it is filled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Submit {
    /// The person, with the form's own button.
    #[default]
    Person,
    /// The tab, when the person allows it in the dialog.
    Confirm,
}

// With `remote`, the derived code is a plain function, which `Deserialize` below adds checks to.
#[derive(Debug, Clone, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(crate) struct FormTool {
    pub(crate) name: ToolName,
    pub(crate) description: Description,
    pub(crate) selector: Selector,
    #[serde(default)]
    pub(crate) when: PathPatterns,
    #[serde(default)]
    pub(crate) read_only: bool,
    #[serde(default)]
    pub(crate) declarative: bool,
    #[serde(default, deserialize_with = "values::any_case")]
    submit: Submit,
    /// Descriptions by field name.
    #[serde(default)]
    pub(crate) fields: BTreeMap<String, String>,
}

impl FormTool {
    /// Whether the tab asks in the dialog, sends the form and reports how that ended.
    pub(crate) fn confirms(&self) -> bool {
        self.submit == Submit::Confirm
    }

    fn check(&self) -> Result<(), String> {
        let name = self.name.as_str();
        if self.confirms() && self.read_only {
            return Err(format!(
                "{name} cannot have both submit = \"confirm\" and read_only: a read-only form is \
                 sent without asking; keep read_only only if the form changes nothing"
            ));
        }
        if self.confirms() && self.declarative {
            return Err(format!(
                "{name} cannot have both submit = \"confirm\" and declarative: the browser runs a \
                 declarative form, without the dialog; remove one of the two"
            ));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for FormTool {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = Self::deserialize(deserializer)?;
        form.check().map_err(serde::de::Error::custom)?;
        Ok(form)
    }
}

//! Where pages show a collection's values. The owner writes these rules or they are learned, and
//! both kinds are read by `page/items/shown`.

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{PathPatterns, Selector};

/// What one `[[collection]]` table says about pages.
#[derive(Debug, Clone, Default)]
pub(crate) struct Source {
    /// Pages that get an item even without markup. If empty, it only adds to marked-up items.
    pub(crate) when: PathPatterns,
    /// A page must have a match of this too.
    pub(crate) requires: Option<Selector>,
    /// Each match is an item, and the fields are looked for inside it.
    pub(crate) rows: Option<Selector>,
    /// In a row, the link to the item's own page.
    pub(crate) link: Option<Selector>,
    /// Its values give way to all others, and come only from what a visitor sees.
    pub(crate) is_fallback: bool,
    /// With fewer of its fields than this, a page or a row is no item.
    pub(crate) min_fields: usize,
    pub(crate) title: Option<Locator>,
    /// By the field's name.
    pub(crate) fields: Vec<(String, Locator)>,
}

/// Where one value stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Locator {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) selector: Option<Selector>,
    /// The value is beside this text. With a selector, the text is looked for in its matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attribute: Option<String>,
    /// What matches this is left out of the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) without: Option<Selector>,
    /// Makes one text of all matches, with this between them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) join: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pattern: Option<Pattern>,
    /// The value is whether anything is found.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) exists: bool,
    /// How to read a date such as `03/04/2026`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) day_first: Option<bool>,
}

/// A regular expression, whose first group is the value.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Pattern(Regex);

impl Pattern {
    /// The first group, or the whole match if the expression has no group.
    pub(crate) fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        let group = usize::from(self.0.captures_len() > 1);
        Some(self.0.captures(text)?.get(group)?.as_str().trim())
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text).map(Self).map_err(|error| {
            // The lines before the last only repeat the expression.
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            let cause = cause.trim_start_matches("error: ");
            format!("{text:?} is not a regular expression: {cause}")
        })
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.as_str().into()
    }
}

//! An operation's path, as text and placeholders.

use std::sync::LazyLock;

use regex::Regex;

use super::text::{is_writable, quoted};
use crate::address::SitePath;

const LONGEST_PATH: usize = 2000;

/// Also those with a pattern, which may have braces of its own: `{id:[0-9]{4}}`.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{((?:[^{}]|\{[0-9,]+\})+)\}").expect("a valid pattern"));

pub(super) struct Template(String);

impl Template {
    /// Fails with the reason why no tool can request it.
    pub(super) fn new(base_path: &str, path: &str) -> Result<Self, String> {
        // Drop a fragment, which is never sent: documents add one to repeat a path.
        let path = path.split('#').next().unwrap_or_default().trim();
        let base_path = base_path.trim().trim_matches('/');
        let mut whole = format!("/{}", path.trim_start_matches('/'));
        if !base_path.is_empty() {
            whole = format!("/{base_path}{whole}");
        }
        let template = Self(whole);
        let example = template.fill(|_| "1".into());
        let mut segments = example.split(['/', '?']);
        let is_sound = template.0.len() <= LONGEST_PATH
            && is_writable(&template.0)
            && SitePath::parse(&example).is_some()
            && !example.contains(['{', '}'])
            && !segments.any(|segment| matches!(segment, "." | ".."));
        if !is_sound {
            return Err(format!("{} is not a usable path", quoted(&template.0)));
        }
        Ok(template)
    }

    /// In order, each once.
    pub(super) fn placeholders(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.fill(|name| {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
            String::new()
        });
        names
    }

    /// The path with `replacement(name)` in place of each placeholder.
    pub(super) fn fill(&self, mut replacement: impl FnMut(&str) -> String) -> String {
        let filled = PLACEHOLDER.replace_all(&self.0, |found: &regex::Captures| {
            let inner = &found[1];
            // A URI template's `{?a,b}` only repeats the query's parameters.
            if inner.starts_with(['?', '&']) {
                return String::new();
            }
            replacement(bare_name(inner))
        });
        filled.into_owned()
    }
}

/// `id` for what routers write as `+id`, `id*` or `id:[0-9]+`.
pub(super) fn bare_name(name: &str) -> &str {
    let name = name.split([':', '=']).next().unwrap_or_default();
    name.trim_matches(['+', '*', '?', ' '])
}

//! The names that tools are offered under.
//!
//! A tool's *own name* is the one in the table of built-in tools, or in its `[[form]]` or
//! `[[tool]]`. Its *offered name* is what agents see, after `tools.prefix` and `[tools.override]`.

use std::collections::HashSet;

use super::Config;
use super::built_in_tools::{self, BuiltIn, SEARCH_NAME, current_item_name, list_name};

impl Config {
    /// The offered name of a built-in tool.
    pub(crate) fn built_in_name(&self, own_name: &str) -> String {
        self.new_name(own_name)
            .unwrap_or_else(|| format!("{}{own_name}", self.tools.prefix))
    }

    /// The offered name of a `[[form]]` or `[[tool]]`. It has no prefix, since the owner chose it.
    pub(crate) fn declared_name(&self, own_name: &str) -> String {
        self.new_name(own_name)
            .unwrap_or_else(|| own_name.to_owned())
    }

    /// The offered name of the search, unless it is switched off.
    pub(crate) fn search_name(&self) -> Option<String> {
        self.is_enabled(SEARCH_NAME)
            .then(|| self.built_in_name(SEARCH_NAME))
    }

    fn new_name(&self, own_name: &str) -> Option<String> {
        let name = self.tools.overrides.get(own_name)?.name.as_ref()?;
        Some(name.as_str().to_owned())
    }

    pub(crate) fn is_enabled(&self, own_name: &str) -> bool {
        self.tools
            .overrides
            .get(own_name)
            .and_then(|change| change.enabled)
            .unwrap_or(true)
    }

    fn built_in_own_names(&self) -> impl Iterator<Item = String> {
        let rows = built_in_tools::table(&self.collections);
        rows.into_iter().map(|row| row.name)
    }

    fn declared_own_names(&self) -> impl Iterator<Item = String> {
        let forms = self.forms.iter().map(|form| &form.name);
        let tools = self.owner_tools.iter().map(|tool| &tool.name);
        forms.chain(tools).map(|name| name.as_str().to_owned())
    }

    /// Every name that the site may offer, whatever its data. The cart's tools are not among them,
    /// since they give way to any tool of the same name.
    pub(crate) fn offered_names(&self) -> impl Iterator<Item = String> {
        let built_in = built_in_tools::table(&self.collections)
            .into_iter()
            .filter(|row| row.id != BuiltIn::Cart)
            .map(|row| row.name)
            .filter(|name| self.is_enabled(name))
            .map(|name| self.built_in_name(&name));
        let declared = self
            .declared_own_names()
            .map(|name| self.declared_name(&name));
        built_in.chain(declared)
    }

    /// Whether a collection that is yet to be learned could have a tool of this name. One that is
    /// next to a known name is taken for a slip of the pen.
    pub(crate) fn may_be_learned(&self, name: &str) -> bool {
        let has_the_form =
            name.starts_with(&list_name("")) || name.starts_with(&current_item_name(""));
        let is_slip =
            (self.built_in_own_names()).any(|known| strsim::osa_distance(name, &known) <= 1);
        self.crawl.learn && has_the_form && !is_slip
    }

    /// Whether one of the owner's own tools is offered under this name.
    pub(crate) fn declares(&self, offered_name: &str) -> bool {
        self.declared_own_names()
            .any(|name| self.is_enabled(&name) && self.declared_name(&name) == offered_name)
    }

    pub(super) fn check_tool_names(&self) -> Result<(), String> {
        let own_names: Vec<String> = self
            .built_in_own_names()
            .chain(self.declared_own_names())
            .collect();
        for name in self.tools.overrides.keys() {
            if !own_names.contains(name) && !self.may_be_learned(name) {
                return Err(format!(
                    "[tools.override.{name}] names no tool; without the prefix, they are {}",
                    own_names.join(", ")
                ));
            }
        }
        let mut offered = HashSet::new();
        for name in self.offered_names() {
            if !offered.insert(name.clone()) {
                return Err(format!(
                    "two tools are named {name}; \
                     rename one, or switch the generated one off in [tools.override]"
                ));
            }
        }
        Ok(())
    }
}

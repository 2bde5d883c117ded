//! The names that tools are offered under.

use std::collections::HashSet;

use super::Config;

impl Config {
    /// The name that a generated tool is offered under.
    pub(crate) fn generated_name(&self, own_name: &str) -> String {
        self.renamed(own_name)
            .unwrap_or_else(|| format!("{}{own_name}", self.tools.prefix))
    }

    pub(crate) fn renamed(&self, own_name: &str) -> Option<String> {
        Some(
            self.tools
                .overrides
                .get(own_name)?
                .name
                .as_ref()?
                .as_str()
                .into(),
        )
    }

    pub(crate) fn is_enabled(&self, own_name: &str) -> bool {
        self.tools
            .overrides
            .get(own_name)
            .and_then(|change| change.enabled)
            .unwrap_or(true)
    }

    fn own_names_of_generated(&self) -> impl Iterator<Item = String> {
        let fixed = [
            "search_site",
            "read_page",
            "open_page",
            "current_page",
            "search_form",
        ]
        .map(String::from);
        let derived = self.collections.iter().flat_map(|c| {
            [
                format!("list_{}", c.name),
                format!("current_{}", c.singular),
            ]
        });
        fixed.into_iter().chain(derived)
    }

    fn own_names_of_declared(&self) -> impl Iterator<Item = String> {
        let names = self
            .forms
            .iter()
            .map(|form| &form.name)
            .chain(self.owner_tools.iter().map(|tool| &tool.name));
        names.map(|name| name.as_str().to_owned())
    }

    /// Every name that the site may offer, whatever its data.
    pub(crate) fn offered_names(&self) -> impl Iterator<Item = String> {
        let generated = self
            .own_names_of_generated()
            .filter(|name| self.is_enabled(name));
        let declared = self
            .own_names_of_declared()
            .map(|name| self.renamed(&name).unwrap_or(name));
        generated
            .map(|name| self.generated_name(&name))
            .chain(declared)
    }

    pub(super) fn check_tool_names(&self) -> Result<(), String> {
        let known: Vec<String> = self
            .own_names_of_generated()
            .chain(self.own_names_of_declared())
            .collect();
        if let Some(unknown) = self
            .tools
            .overrides
            .keys()
            .find(|name| !known.contains(name))
        {
            return Err(format!(
                "[tools.override.{unknown}] names no tool; without the prefix, they are {}",
                known.join(", ")
            ));
        }
        let mut offered = HashSet::new();
        match self
            .offered_names()
            .find(|name| !offered.insert(name.clone()))
        {
            Some(name) => Err(format!(
                "two tools are named {name}; rename one, or switch the generated one off in [tools.override]"
            )),
            None => Ok(()),
        }
    }
}

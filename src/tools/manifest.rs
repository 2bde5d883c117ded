//! `tools.json`: the tools, and what the in-page runtime needs to know of the site.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::Toolbox;
use super::definition::{Kind, Tool};
use crate::address::SitePath;

/// The runtime compares this with its own.
const VERSION: u32 = 1;
/// A page has no tools until this is answered, so a silent cluster may cost it only `current_<item>`.
const LONGEST_LOOK_UP: Duration = Duration::from_secs(3);

impl Toolbox {
    /// With a `page`, only the tools that fit it.
    pub(crate) async fn manifest(&self, page: Option<&SitePath>) -> Value {
        let (config, offer) = (&self.config, self.offer());
        let mut subjects = Vec::new();
        if let Some(page) = page.filter(|_| {
            offer
                .tools
                .iter()
                .any(|tool| matches!(tool.kind, Kind::CurrentItem(_)))
        }) && let Ok(Ok(Some(location))) =
            tokio::time::timeout(LONGEST_LOOK_UP, self.item_page(page)).await
        {
            subjects = location.subjects;
        }
        let fits = |tool: &&Tool| {
            let Some(page) = page.map(SitePath::as_str) else {
                return true;
            };
            let has_subject = match tool.kind {
                Kind::CurrentItem(position) => {
                    subjects.contains(&config.collections[position].name)
                }
                Kind::CurrentPage | Kind::SearchForm => !config.site.exclude.covers(page),
                _ => true,
            };
            has_subject && (tool.when.is_empty() || tool.when.matches(page))
        };
        let site = [
            ("name", json!(self.site_name())),
            ("basePath", json!(config.site.base_path)),
            ("exclude", json!(config.site.exclude.expressions())),
            (
                "sessionPaths",
                json!(config.site.session_paths.expressions()),
            ),
            ("keep", json!(config.content.keep)),
            ("drop", json!(config.content.drop)),
        ];
        let is_known = |value: &Value| {
            !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty())
        };
        let site: Map<String, Value> = site
            .into_iter()
            .filter(|(_, value)| is_known(value))
            .map(|(key, value)| (key.into(), value))
            .collect();
        let tools: Vec<Value> = offer
            .tools
            .iter()
            .filter(fits)
            .map(|tool| tool.to_json(config))
            .collect();
        json!({"version": VERSION, "ready": offer.index.is_some(), "polyfill": config.browser.polyfill, "site": site, "tools": tools})
    }

    pub(crate) fn site_name(&self) -> Option<String> {
        self.config
            .site
            .name
            .clone()
            .or_else(|| self.index()?.summary.report.site_name.clone())
    }
}

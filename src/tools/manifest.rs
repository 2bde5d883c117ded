//! `tools.json`: the tools, and what the in-page runtime needs to know of the site.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::{Offer, Tool, Toolbox, page_forms, shop};
use crate::address::SitePath;
use crate::config::Layout;
use crate::config::built_in_tools::Needs;

/// The runtime compares this with its own.
const VERSION: u32 = 1;
/// Give up on the page's item after this long. A page has no tools until `tools.json` is answered,
/// so a silent index may cost it `current_<item>` but not the rest.
const LONGEST_LOOK_UP: Duration = Duration::from_secs(3);

/// Every page view fetches them. Those inside the content come first.
const MOST_REPEATS_IN_A_TAB: usize = 20;

impl Toolbox {
    /// With a `page`, only the tools that fit it. `route` is the path that a single-page app has
    /// after `#` on that page.
    pub(crate) async fn manifest(
        &self,
        page: Option<&SitePath>,
        route: Option<&SitePath>,
    ) -> Value {
        let offer = self.offer();
        if let Some(page) = page
            && !offer.is_ready()
        {
            self.want(page);
        }
        let tools = match page {
            Some(page) => self.fitting(&offer, page, route).await,
            None => offer.tools.iter().collect(),
        };
        let mut site = self.site_settings(&offer, page);
        if self.config.tools.forms && !self.is_excluded(page, route) {
            let everywhere = match &offer.index {
                Some(index) => index.summary.report.repeated_forms.as_slice(),
                None => &[],
            };
            let forms = page_forms::for_tab(&self.config, page, everywhere);
            site.insert("forms".into(), forms);
        }
        json!({
            "version": VERSION,
            "ready": offer.is_ready(),
            "polyfill": self.config.browser.polyfill,
            "site": site,
            "tools": tools.into_iter().map(Tool::to_json).collect::<Value>(),
        })
    }

    fn is_excluded(&self, page: Option<&SitePath>, route: Option<&SitePath>) -> bool {
        let mut paths = page.into_iter().chain(route);
        paths.any(|path| self.config.site.exclude.covers(path.as_str()))
    }

    async fn fitting<'a>(
        &self,
        offer: &'a Offer,
        page: &SitePath,
        route: Option<&SitePath>,
    ) -> Vec<&'a Tool> {
        let tools = &offer.tools;
        let has_item_tools = tools
            .iter()
            .any(|tool| matches!(tool.needs, Needs::PageOfItem(_)));
        let main_collections = if has_item_tools {
            self.collections_of_main_items(page).await
        } else {
            Vec::new()
        };
        let fits = |tool: &&Tool| {
            let has_what_it_needs = match tool.needs {
                Needs::Nothing | Needs::Items(_) | Needs::Cart | Needs::CouponField => true,
                // On an excluded route the tool stays, and the tab says why it will not run.
                Needs::PageNotExcluded => !self.config.site.exclude.covers(page.as_str()),
                Needs::PageOfItem(position) => {
                    main_collections.contains(&offer.config.collections[position].name)
                }
            };
            let is_wanted_here = tool.when.is_empty()
                || tool.when.matches(page.as_str())
                || route.is_some_and(|route| tool.when.matches(route.as_str()));
            has_what_it_needs && is_wanted_here
        };
        tools.iter().filter(fits).collect()
    }

    async fn collections_of_main_items(&self, page: &SitePath) -> Vec<String> {
        match tokio::time::timeout(LONGEST_LOOK_UP, self.item_page(page)).await {
            Ok(Ok(Some(location))) => location.subjects,
            _ => Vec::new(),
        }
    }

    /// Empty settings are left out, since every page view fetches them.
    fn site_settings(&self, offer: &Offer, page: Option<&SitePath>) -> Map<String, Value> {
        let config = &self.config;
        let mut settings = Map::new();
        if let Some(name) = self.site_name() {
            settings.insert("name".into(), name.into());
        }
        settings.insert("basePath".into(), json!(config.site.base_path));
        let lists = [
            ("exclude", json!(config.site.exclude.expressions())),
            (
                "sessionPaths",
                json!(config.site.session_paths.expressions()),
            ),
            ("keep", json!(config.content.keep)),
            ("drop", json!(config.content.drop)),
            ("layouts", layouts(&offer.config.layouts, page)),
        ];
        for (key, list) in lists {
            if list != json!([]) {
                settings.insert(key.into(), list);
            }
        }
        let index = offer.index.as_deref();
        if let Some(found) = shop(config, index) {
            settings.insert("shop".into(), shop::for_tab(found, config, index));
        }
        settings
    }

    pub(crate) fn site_name(&self) -> Option<String> {
        self.config
            .site
            .name
            .clone()
            .or_else(|| self.index()?.summary.report.site_name.clone())
    }
}

/// Those that may be the `page`'s, each as a `Layout` of `web/src/types.ts`.
fn layouts(all: &[Layout], page: Option<&SitePath>) -> Value {
    let for_tab = |layout: &Layout| {
        let repeats = layout.repeats.iter().take(MOST_REPEATS_IN_A_TAB);
        let repeats = repeats.map(|repeat| json!([repeat.tag, repeat.class, repeat.text]));
        json!({
            "when": layout.when.expressions(),
            "requires": layout.requires,
            "root": layout.root,
            "menus": layout.menus,
            "repeats": repeats.collect::<Value>(),
        })
    };
    let fitting = all
        .iter()
        .filter(|layout| page.is_none_or(|page| layout.when.matches_page(page)));
    fitting.map(for_tab).collect()
}

//! The settings that stored records go with, grouped by what a change of them calls for.

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::digest::digest;
use crate::index::analysis::Synonyms;

/// Raise this when a change to the code reads pages or makes documents differently. Stores are
/// then read again, even if the package's version is the same.
const READER_REVISION: u32 = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    /// What the owner wants read from a page. Text that was read otherwise may not be shown.
    pub(super) content: String,
    /// All that decides what is read from a page. With another, the stored pages are read again.
    pub(super) reader: u64,
    /// What decides the site's answer. With another, every page is fetched again.
    pub(super) asking: String,
    /// What decides where a crawl goes. With another, a crawl is due.
    pub(super) reach: String,
    /// A new pattern needs only the store. Once one is removed, a crawl is due.
    pub(super) exclude: Vec<String>,
    /// `crawl.learn`, of which a change needs only the store.
    pub(super) learns: bool,
    /// Those of the `[[form]]` tables. With a new one, the stored pages are read again.
    pub(super) form_selectors: Vec<String>,
    /// The synonyms of several words. With others, the index is made anew from the store.
    pub(super) phrases: Vec<String>,
}

impl Settings {
    pub(super) fn of(config: &Config) -> Self {
        let Config {
            site,
            crawl,
            limits,
            ..
        } = config;
        let asking = (
            &site.base_path,
            &site.public_url,
            crawl.render,
            &crawl.render_origins,
        );
        let asking = serde_json::json!(asking).to_string();
        let reach = (
            &crawl.start,
            crawl.follow_links,
            limits.crawl_pages,
            limits.page_bytes,
        );
        Self {
            content: config.reading_settings.clone(),
            // Being a digest, this also changes if a new compiler makes other digests.
            reader: digest((
                (env!("CARGO_PKG_VERSION"), READER_REVISION),
                (&config.reading_settings, &asking),
                (limits.page_bytes, limits.page_depth),
            )),
            asking,
            reach: serde_json::json!(reach).to_string(),
            exclude: site.exclude.globs().to_vec(),
            learns: crawl.learn,
            form_selectors: (config.forms.iter())
                .map(|form| form.selector.as_str().into())
                .collect(),
            phrases: (Synonyms(&config.search.synonyms).phrases())
                .map(String::from)
                .collect(),
        }
    }

    pub(super) fn adds_a_form_to(&self, earlier: &Self) -> bool {
        self.form_selectors
            .iter()
            .any(|selector| !earlier.form_selectors.contains(selector))
    }

    pub(super) fn lifts_an_exclusion_of(&self, earlier: &Self) -> bool {
        earlier
            .exclude
            .iter()
            .any(|pattern| !self.exclude.contains(pattern))
    }
}

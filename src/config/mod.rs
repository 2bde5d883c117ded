//! `sitetools.toml` as types.

pub(crate) mod built_in_tools;
mod cart_tools;
mod collection;
mod dev;
mod embeddings;
mod environment;
mod error;
mod events;
mod field;
pub(crate) mod learned;
mod load;
mod names;
mod owner_tool;
mod patterns;
pub(crate) mod products;
mod search;
mod server;
mod source;
mod synonyms;
mod tools;
mod values;

use serde::Deserialize;
use url::Url;

use crate::address::SitePath;
pub(crate) use collection::{Collection, RESERVED_FILTERS};
pub(crate) use dev::DevConfig;
pub(crate) use embeddings::EmbeddingsConfig;
pub(crate) use error::ConfigError;
pub(crate) use field::{Bound, Direction, Field, FieldType, RESERVED_FIELDS};
pub(crate) use learned::{Layout, Learned};
#[cfg(feature = "cli")]
pub(crate) use owner_tool::headers::RequestHeader;
pub(crate) use owner_tool::{
    Action, AnswerRules, DottedPath, Fetch, HeaderText, OwnerTool, Place, Selection,
};
pub(crate) use patterns::PathPatterns;
pub(crate) use search::SearchConfig;
pub(crate) use server::{BrowserConfig, Limits, Polyfill, ServerConfig};
pub(crate) use source::{Locator, Pattern, Source};
pub(crate) use tools::{FormTool, ToolName, ToolsConfig};
pub(crate) use values::{BasePath, Interval, Selector};

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    #[serde(rename = "version")]
    _version: values::FormatVersion,
    pub(crate) site: SiteConfig,
    pub(crate) content: ContentConfig,
    pub(crate) crawl: CrawlConfig,
    pub(crate) index: IndexConfig,
    pub(crate) search: SearchConfig,
    pub(crate) server: ServerConfig,
    pub(crate) browser: BrowserConfig,
    pub(crate) log: LogConfig,
    pub(crate) limits: Limits,
    pub(crate) tools: ToolsConfig,
    pub(crate) shop: ShopConfig,
    /// The built-in collections, extended and followed by the owner's.
    #[serde(rename = "collection", deserialize_with = "collection::after_built_in")]
    pub(crate) collections: Vec<Collection>,
    #[serde(rename = "form")]
    pub(crate) forms: Vec<FormTool>,
    #[serde(rename = "tool")]
    pub(crate) owner_tools: Vec<OwnerTool>,
    /// Learned, and never written by the owner.
    #[serde(skip)]
    pub(crate) layouts: Vec<Layout>,
    /// The settings that decide what an index holds, as the owner wrote them.
    #[serde(skip)]
    pub(crate) index_settings: String,
    /// Those of them that decide what is read from one page.
    #[serde(skip)]
    pub(crate) reading_settings: String,
    #[serde(skip)]
    pub(crate) dev: DevConfig,
}

impl Config {
    pub(crate) fn collection(&self, name: &str) -> Option<&Collection> {
        self.collections
            .iter()
            .find(|collection| collection.name == name)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            _version: values::FormatVersion,
            site: SiteConfig::default(),
            content: ContentConfig::default(),
            crawl: CrawlConfig::default(),
            index: IndexConfig::default(),
            search: SearchConfig::default(),
            server: ServerConfig::default(),
            browser: BrowserConfig::default(),
            log: LogConfig::default(),
            limits: Limits::default(),
            tools: ToolsConfig::default(),
            shop: ShopConfig::default(),
            collections: collection::built_in(),
            forms: Vec::new(),
            owner_tools: Vec::new(),
            layouts: Vec::new(),
            index_settings: String::new(),
            reading_settings: String::new(),
            dev: DevConfig::default(),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SiteConfig {
    /// A folder or an `http(s)://` origin.
    pub(crate) source: Option<String>,
    #[serde(deserialize_with = "values::web_address")]
    pub(crate) public_url: Option<Url>,
    pub(crate) base_path: BasePath,
    pub(crate) name: Option<String>,
    #[serde(deserialize_with = "PathPatterns::with_whole_folders")]
    pub(crate) exclude: PathPatterns,
    pub(crate) session_paths: PathPatterns,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ContentConfig {
    pub(crate) keep: Vec<Selector>,
    pub(crate) drop: Vec<Selector>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CrawlConfig {
    /// Zero switches refreshing off.
    pub(crate) refresh: Interval,
    /// Unset, it depends on the site: see [`Config::concurrency`].
    concurrency: Option<std::num::NonZeroUsize>,
    /// More places to start from.
    #[serde(deserialize_with = "values::site_paths")]
    pub(crate) start: Vec<SitePath>,
    /// Unset, links are followed unless a sample shows that the sitemap is complete.
    pub(crate) follow_links: Option<bool>,
    /// Learn the site's templates, for content and collections.
    pub(crate) learn: bool,
    pub(crate) render: bool,
    /// Other origins that a page may ask for scripts and data while it is rendered.
    pub(crate) render_origins: Vec<Url>,
}

impl Default for CrawlConfig {
    fn default() -> Self {
        Self {
            refresh: Interval::from_secs(3600),
            concurrency: None,
            start: Vec::new(),
            follow_links: None,
            learn: true,
            render: false,
            render_origins: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct IndexConfig {
    #[serde(deserialize_with = "values::web_address")]
    pub(crate) url: Option<Url>,
    /// Names the site's state folder, and its alias in OpenSearch.
    #[serde(deserialize_with = "values::index_name")]
    pub(crate) name: Option<String>,
    pub(crate) username: Option<String>,
    pub(crate) password: Option<String>,
    /// Never crawl, and serve the index that `sitetools index` keeps. The default with a `url`.
    pub(crate) read_only: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LogConfig {
    /// Argument names to redact, besides the built-in personal ones.
    pub(crate) redact: Vec<String>,
}

/// For when the crawl is wrong about the shop.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShopConfig {
    /// Unset, the cart tools are offered where a shop is found.
    pub(crate) enabled: Option<bool>,
    #[serde(deserialize_with = "values::site_path")]
    pub(crate) cart: Option<SitePath>,
    #[serde(deserialize_with = "values::site_path")]
    pub(crate) checkout: Option<SitePath>,
}

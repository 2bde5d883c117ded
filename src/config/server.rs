//! The `[server]`, `[browser]` and `[limits]` tables.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use ipnet::IpNet;
use serde::Deserialize;
use url::Url;

use super::Interval;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServerConfig {
    pub(crate) listen: String,
    pub(crate) state_dir: PathBuf,
    /// `serve` answers tools, and carries none of the site's traffic.
    pub(crate) beside: bool,
    /// Where visitors reach us, when that is not the site's own address.
    #[serde(deserialize_with = "super::values::web_origin")]
    pub(crate) url: Option<Url>,
    /// Unset, the origin's address decides.
    pub(crate) forward_host: Option<bool>,
    #[serde(deserialize_with = "networks")]
    pub(crate) trusted_proxies: Vec<IpNet>,
    pub(crate) metrics_listen: Option<String>,
    pub(crate) mcp: bool,
    /// Threads that serve requests. Unset, one for each core.
    pub(crate) workers: Option<NonZeroUsize>,
    pub(crate) compress: bool,
    pub(crate) access_log: bool,
    /// Unset, there is no route for pushing changes.
    #[serde(deserialize_with = "super::values::bearer_token")]
    pub(crate) refresh_token: Option<String>,
    /// The file that this configuration came from, which must never be served.
    #[serde(skip)]
    pub(crate) config_file: Option<PathBuf>,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:8040".into(),
            state_dir: ".sitetools".into(),
            beside: false,
            url: None,
            forward_host: None,
            trusted_proxies: Vec::new(),
            metrics_listen: None,
            mcp: true,
            workers: None,
            compress: true,
            access_log: false,
            refresh_token: None,
            config_file: None,
        }
    }
}

/// Reads networks, and single addresses as networks of one.
fn networks<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<IpNet>, D::Error> {
    let network = |text: &String| {
        text.parse()
            .or_else(|_| text.parse::<std::net::IpAddr>().map(IpNet::from))
            .map_err(|_| {
                serde::de::Error::custom(format!(
                    "{text:?} is not an IP address or a network such as \"10.0.0.0/8\""
                ))
            })
    };
    Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(network)
        .collect()
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BrowserConfig {
    #[serde(deserialize_with = "super::values::any_case")]
    pub(crate) polyfill: Polyfill,
    pub(crate) origin_trial_tokens: Vec<String>,
    /// The Chrome, Chromium or Edge to drive, when it is not in a usual place.
    pub(crate) executable: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Polyfill {
    #[default]
    Deferred,
    Early,
    Off,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub(crate) argument_bytes: usize,
    pub(crate) page_bytes: usize,
    pub(crate) page_depth: usize,
    pub(crate) inject_bytes: usize,
    pub(crate) calls_per_second: u32,
    pub(crate) call_burst: u32,
    pub(crate) crawl_pages: usize,
    pub(crate) connections: NonZeroUsize,
    /// Tool, Markdown and MCP calls in progress at one time.
    pub(crate) concurrent_calls: NonZeroUsize,
    pub(crate) connect_timeout: Interval,
    /// How long the origin may stay silent before it starts an answer.
    pub(crate) origin_timeout: Interval,
    /// How long a visitor may stay silent, or leave an answer unread.
    pub(crate) client_timeout: Interval,
    pub(crate) shutdown_timeout: Interval,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            argument_bytes: 64 << 10,
            page_bytes: 10 << 20,
            page_depth: 512,
            inject_bytes: 256 << 10,
            calls_per_second: 50,
            call_burst: 200,
            crawl_pages: 1_000_000,
            connections: const { NonZeroUsize::new(10_000).unwrap() },
            concurrent_calls: const { NonZeroUsize::new(256).unwrap() },
            connect_timeout: Interval::from_secs(5),
            origin_timeout: Interval::from_secs(60),
            client_timeout: Interval::from_secs(75),
            shutdown_timeout: Interval::from_secs(25),
        }
    }
}

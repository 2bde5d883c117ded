//! Where a page leads, in a form that is quick to store and to compare.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::{self, SitePath};
use crate::site::Site;

/// An address on any host.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::ingest) struct Link {
    /// `None` for a host that the site is configured to have. It may turn out to have others.
    pub(in crate::ingest) host: Option<String>,
    pub(in crate::ingest) path: SitePath,
}

impl Link {
    /// Leaves out what only tracks the visitor.
    pub(in crate::ingest) fn of(url: &Url, site: &Site) -> Option<Self> {
        Some(Self {
            host: (!site.has_host_of(url)).then(|| url.authority().into()),
            path: address::without_tracking(&SitePath::of(url)?),
        })
    }

    pub(in crate::ingest) fn is_sign_in(&self) -> bool {
        address::is_sign_in(&self.path)
            || self.host.as_deref().is_some_and(address::is_sign_in_host)
    }
}

/// A page's links, one on a line: a path, with any other host before it.
#[derive(Debug, Default)]
pub(in crate::ingest) struct Links(pub(in crate::ingest) String);

impl Links {
    pub(super) fn of<'a>(urls: impl Iterator<Item = &'a Url>, site: &Site) -> Self {
        let mut lines = String::new();
        for Link { host, path } in urls.filter_map(|url| Link::of(url, site)) {
            let path = address::without_return(&address::without_sorting(&path));
            lines.extend([&host.unwrap_or_default(), path.as_str(), "\n"]);
        }
        Self(lines)
    }

    /// Each link's host and path. They stay text, since a crawl has seen nearly all of them before.
    pub(in crate::ingest) fn iter(&self) -> impl Iterator<Item = (Option<&str>, &str)> {
        self.0.lines().filter_map(|line| {
            let (host, path) = line.split_at(line.find('/')?);
            Some(((!host.is_empty()).then_some(host), path))
        })
    }
}

//! The names that a site goes by. Behind a proxy it uses its public one, which is learned from
//! its pages so that nobody has to configure it.

use std::collections::HashSet;

use url::Url;

use crate::address::SitePath;
use crate::config::BasePath;
use crate::site::Site;

pub(super) struct Hosts {
    site: Site,
    base_path: BasePath,
    learned: HashSet<String>,
}

impl Hosts {
    pub(super) fn new(site: Site, base_path: BasePath) -> Self {
        Self {
            site,
            base_path,
            learned: HashSet::new(),
        }
    }

    /// `url` is what the site calls one of its own pages.
    pub(super) fn learn(&mut self, url: &Url) {
        if !self.learned.contains(url.authority()) && url.has_host() {
            self.learned.insert(url.authority().into());
        }
    }

    /// The path of `url`, if it is on this site. It is then fetched from the site, never from its
    /// host.
    pub(super) fn local(&self, url: &Url) -> Option<SitePath> {
        if !self.learned.contains(url.authority()) {
            return self.site.local(url);
        }
        SitePath::of(url).filter(|path| self.base_path.strip(path.without_query()).is_some())
    }
}

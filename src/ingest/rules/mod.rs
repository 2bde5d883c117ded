//! What may be asked for and indexed, by the owner's settings and the site's own word. No I/O.

mod robots;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::Subject;
use super::record::{Link, Outline, Record, Skip};
use crate::address::{self, Acts, SitePath};
use crate::config::Config;
pub(super) use robots::{Robots, RobotsFile};

/// The operator runs this crawl on their own site, so a delay meant for strangers is cut short.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// A gentle crawl comes to the site as a stranger does, so it takes nearly any delay as it is.
const LONGEST_GENTLE_DELAY: Duration = Duration::from_secs(30);

/// How we came by an address.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Lead {
    /// `crawl.start`, or a file of a folder.
    Owner,
    /// A sitemap, a push or a table of contents, which name only pages.
    Listing,
    /// A redirect or a canonical address.
    Reference,
    Link,
}

#[derive(Clone)]
pub(super) struct Rules {
    pub(super) config: Arc<Config>,
    pub(super) robots: Arc<Robots>,
    pub(super) is_folder: bool,
    /// Further names that the site goes by. Behind a proxy it uses its public one, which is learned
    /// from its sitemap and pages so that nobody has to configure it.
    pub(super) hosts: BTreeSet<String>,
}

impl Rules {
    pub(super) fn new(subject: &Subject, robots: &RobotsFile, hosts: BTreeSet<String>) -> Self {
        Self {
            config: subject.config.clone(),
            robots: Arc::new(Robots::parse(robots, &subject.config.site.base_path)),
            is_folder: subject.site.folder().is_some(),
            hosts,
        }
    }

    /// The time from one request to the next.
    pub(super) fn delay(&self) -> Duration {
        if self.is_folder {
            return Duration::ZERO;
        }
        let longest = if self.config.crawls_gently() {
            LONGEST_GENTLE_DELAY
        } else {
            LONGEST_DELAY
        };
        self.robots.delay(longest).max(self.config.least_delay())
    }

    /// The record's page, if neither it nor a rule keeps it from agents.
    pub(super) fn admitted<'a>(&self, path: &SitePath, record: &'a Record) -> Option<&'a Outline> {
        let page = record.open_page()?;
        (self.is_local(None, path.as_str()) && self.objection(path).is_none()).then_some(page)
    }

    /// Why `path` is kept from agents.
    pub(super) fn objection(&self, path: &SitePath) -> Option<Skip> {
        if self.config.site.exclude.covers(path.as_str()) {
            return Some(Skip::Excluded);
        }
        // A folder serves one file under several spellings, and a rule for any of them means the
        // file.
        let is_alias_disallowed = self.is_folder
            && !self.robots.is_empty()
            && address::folder_alias(path).is_some_and(|alias| !self.robots.allows(&alias));
        (is_alias_disallowed || !self.robots.allows(path.as_str())).then_some(Skip::Robots)
    }

    /// Why `path` may not be requested.
    pub(super) fn objection_to_asking(&self, path: &SitePath, lead: Lead) -> Option<Skip> {
        let tolerated = match lead {
            Lead::Owner => Acts::Surely,
            Lead::Listing => Acts::Likely,
            Lead::Reference | Lead::Link => Acts::No,
        };
        let may_act = || !self.is_folder && address::acts(path) > tolerated;
        self.objection(path)
            .or_else(|| may_act().then_some(Skip::Acts))
    }

    /// Whether an address is on this site. It is then fetched from the site, never from its host.
    pub(super) fn is_local(&self, host: Option<&str>, path: &str) -> bool {
        let bare = path.split('?').next().unwrap_or_default();
        host.is_none_or(|host| self.hosts.contains(host))
            && self.config.site.base_path.strip(bare).is_some()
    }

    pub(super) fn local<'a>(&self, link: &'a Link) -> Option<&'a SitePath> {
        self.is_local(link.host.as_deref(), link.path.as_str())
            .then_some(&link.path)
    }

    /// Takes the host under which a page names itself for one of the site's.
    pub(super) fn learn_host(&mut self, path: &SitePath, outline: &Outline) {
        if let Some(Link {
            host: Some(host),
            path: named,
        }) = &outline.canonical
            && !self.hosts.contains(host)
            && address::stem(named) == address::stem(path)
        {
            self.hosts.insert(host.clone());
        }
    }

    pub(super) fn is_home(&self, path: &SitePath) -> bool {
        path.query().is_none()
            && address::stem(path) == self.config.site.base_path.as_str().trim_end_matches('/')
    }

    /// The page that this one says it is a copy of. A canonical link to the home page is ignored,
    /// since templates often put it on every page.
    pub(super) fn original_of<'a>(
        &self,
        path: &SitePath,
        outline: &'a Outline,
    ) -> Option<&'a SitePath> {
        let canonical = self.local(outline.canonical.as_ref()?)?;
        let is_respelling = address::stem(canonical) == address::stem(path);
        let is_same_file = canonical == path || (is_respelling && self.is_folder);
        (!is_same_file && (is_respelling || !self.is_home(canonical))).then_some(canonical)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delay(settings: &str, is_live: bool, robots: &str) -> Duration {
        let mut config = Config::parse(settings);
        config.dev.is_live = is_live;
        let file = RobotsFile {
            text: format!("User-agent: *\n{robots}"),
            is_below_base: false,
        };
        let rules = Rules {
            robots: Arc::new(Robots::parse(&file, &config.site.base_path)),
            config: Arc::new(config),
            is_folder: false,
            hosts: BTreeSet::new(),
        };
        rules.delay()
    }

    #[test]
    fn a_live_site_is_spared_unless_its_owner_sets_the_concurrency() {
        let chosen = "[crawl]\nconcurrency = 4";
        for (settings, is_live, robots, milliseconds) in [
            ("", true, "", 250),
            ("", true, "Crawl-delay: 10", 10_000),
            ("", true, "Crawl-delay: 3600", 30_000),
            (chosen, true, "", 0),
            (chosen, true, "Crawl-delay: 10", 1000),
            ("", false, "", 0),
            ("", false, "Crawl-delay: 10", 1000),
        ] {
            let expected = Duration::from_millis(milliseconds);
            assert_eq!(
                delay(settings, is_live, robots),
                expected,
                "{settings} {robots}"
            );
        }
    }
}

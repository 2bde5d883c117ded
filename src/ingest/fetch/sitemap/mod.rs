//! The pages that a site's sitemaps list.

mod parse;

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;
use url::Url;

use super::client;
use crate::address::{self, SitePath};
use crate::config::Config;
use crate::index::Report;
use crate::ingest::record::Stamp;
use crate::ingest::rules::Rules;
use crate::site::Site;
use parse::{Entries, LARGEST_FILE};

/// The protocol's own limit.
const MOST_FILES: usize = 50_000;

#[derive(Default)]
pub(in crate::ingest) struct Sitemaps {
    pub(in crate::ingest) pages: Vec<(SitePath, Option<Stamp>)>,
    /// The further names that they give the site.
    pub(in crate::ingest) hosts: BTreeSet<String>,
    /// Those that list something.
    pub(in crate::ingest) files: BTreeSet<SitePath>,
    /// Those that were asked for and list nothing.
    pub(in crate::ingest) silent_files: BTreeSet<SitePath>,
    /// One exists but could not be read, so pages are missing here.
    pub(in crate::ingest) is_partial: bool,
}

/// Reads those that robots.txt declares, or else the one in the usual place. Only the paths
/// of addresses are used: a sitemap names the public host, which we never ask.
pub(in crate::ingest) async fn read(site: &Site, rules: &Rules, report: &mut Report) -> Sitemaps {
    let config = &*rules.config;
    let mut walk = Walk {
        site,
        config,
        delay: config.crawls_gently().then(|| rules.delay()),
        asked_at: Instant::now(),
        report,
        waiting: VecDeque::new(),
        seen: HashSet::new(),
        found: Sitemaps::default(),
    };
    let Some(usual) = SitePath::parse(&config.site.base_path.join("sitemap.xml")) else {
        return walk.found;
    };
    let usual = site.url(&usual);
    walk.queue(&usual, &rules.robots.sitemaps);
    walk.read_waiting(None).await;
    if walk.found.pages.is_empty() {
        walk.waiting.push_back(usual.clone());
        walk.read_waiting(Some(&usual)).await;
    }
    walk.found
}

struct Walk<'a> {
    site: &'a Site,
    config: &'a Config,
    /// Only a gentle crawl pauses before a sitemap.
    delay: Option<Duration>,
    asked_at: Instant,
    report: &'a mut Report,
    waiting: VecDeque<Url>,
    seen: HashSet<SitePath>,
    found: Sitemaps,
}

impl Walk<'_> {
    fn queue(&mut self, base: &Url, addresses: &[String]) {
        let urls = addresses
            .iter()
            .filter_map(|address| base.join(address).ok());
        self.waiting.extend(urls);
    }

    async fn read_waiting(&mut self, guess: Option<&Url>) {
        while self.found.pages.len() <= self.config.limits.crawl_pages
            && self.seen.len() < MOST_FILES
            && let Some(url) = self.waiting.pop_front()
        {
            let Some(path) = SitePath::of(&url).filter(|path| self.seen.insert(path.clone()))
            else {
                continue;
            };
            match self.fetch(&path, guess == Some(&url)).await {
                Ok(entries) if entries != Entries::default() => {
                    self.take(&path, entries);
                    self.found.files.insert(path);
                    continue;
                }
                Ok(_) => {}
                Err(problem) => {
                    self.found.is_partial = true;
                    self.warn(&url, &path, &problem);
                }
            }
            self.found.silent_files.insert(path);
        }
    }

    async fn fetch(&mut self, path: &SitePath, is_guess: bool) -> Result<Entries, String> {
        if let Some(delay) = self.delay {
            tokio::time::sleep_until(self.asked_at + delay).await;
            self.asked_at = Instant::now();
        }
        let file = client::get_file(self.site, path, LARGEST_FILE).await;
        let file = file.map_err(|trouble| trouble.to_string())?;
        let status = file.fetched.status;
        if status.is_success() && !file.is_html() {
            parse::parse(&file.fetched.body)
        } else if is_guess {
            Ok(Entries::default())
        } else if status.is_success() {
            Err("it is a page of HTML".into())
        } else {
            Err(format!("it answered {status}"))
        }
    }

    fn take(&mut self, file: &SitePath, entries: Entries) {
        let base = self.site.url(file);
        if let Some(typical) = entries.pages.get(entries.pages.len() / 2)
            && let Ok(url) = base.join(&typical.address)
            && !self.site.has_host_of(&url)
        {
            self.found.hosts.insert(url.authority().into());
        }
        let now = Timestamp::now();
        for entry in &entries.pages {
            if let Ok(url) = base.join(&entry.address)
                && let Some(path) = SitePath::of(&url)
                && self
                    .config
                    .site
                    .base_path
                    .strip(path.without_query())
                    .is_some()
            {
                let stamp = entry
                    .modified
                    .as_deref()
                    .map(|text| Stamp::of_lastmod(text, now));
                self.found
                    .pages
                    .push((address::without_tracking(&path), stamp));
            }
        }
        self.queue(&base, &entries.sitemaps);
    }

    fn warn(&mut self, url: &Url, path: &SitePath, problem: &str) {
        let is_ours = self.site.has_host_of(url) || self.found.hosts.contains(url.authority());
        self.report.warn(if is_ours {
            format!("the sitemap {path} was skipped: {problem}")
        } else {
            format!(
                "the sitemap {url} was skipped: other hosts are never asked, and on this one \
                 {problem}"
            )
        });
    }
}

//! Where a crawl starts: the home page, `crawl.start`, and the sitemaps or the folder's files.

use std::collections::BTreeSet;

use super::frontier::{Following, Frontier};
use crate::address::SitePath;
use crate::index::Report;
use crate::ingest::CrawlError;
use crate::ingest::fetch::sitemap::{self, Sitemaps};
use crate::ingest::keeper::Job;
use crate::ingest::record::{Skip, Stamp};
use crate::ingest::rules::{Lead, RobotsFile, Rules};
use crate::site::PageFile;

pub(super) struct Seeds {
    pub(super) frontier: Frontier,
    pub(super) sources: Sources,
}

/// What the site said of itself.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) robots: RobotsFile,
    pub(super) hosts: BTreeSet<String>,
    pub(super) sitemaps: BTreeSet<SitePath>,
    /// One that listed pages for the last crawl lists none now.
    pub(super) has_lost_sitemap: bool,
}

impl Seeds {
    pub(super) async fn find(
        job: &Job<'_>,
        robots: RobotsFile,
        mut report: Report,
    ) -> Result<Self, CrawlError> {
        let subject = job.subject();
        let notes = &job.store.notes;
        let mut rules = Rules::new(subject, &robots, BTreeSet::new());
        if let Some(files) = subject.site.pages() {
            let frontier = of_folder(files.map_err(CrawlError::Folder)?, rules, report);
            return Ok(Self {
                frontier,
                sources: Sources {
                    robots,
                    ..Sources::default()
                },
            });
        }

        let found = sitemap::read(&subject.site, &rules, &mut report).await;
        let has_fallen_silent = !found.silent_files.is_disjoint(&notes.sitemaps);
        // Pages that are inherited from an index do not say which sitemaps they came from.
        let may_have_listed = found.is_partial && notes.has_pages_of_unknown_source;
        let has_lost_sitemap = has_fallen_silent
            || may_have_listed
            || (found.pages.is_empty() && !notes.sitemaps.is_empty());
        rules.hosts.clone_from(&found.hosts);
        if has_lost_sitemap {
            rules.hosts.extend(notes.hosts.iter().cloned());
        }
        let sources = Sources {
            robots,
            hosts: rules.hosts.clone(),
            sitemaps: found.files.clone(),
            has_lost_sitemap,
        };
        Ok(Self {
            frontier: of_origin(found, rules, report),
            sources,
        })
    }
}

/// The start pages alone, for before the sitemaps are read.
pub(super) fn of_start_pages(rules: Rules) -> Frontier {
    of_origin(Sitemaps::default(), rules, Report::default())
}

/// Tells someone who is trying sitetools why robots.txt leaves them with nothing, or keeps them
/// waiting.
pub(super) fn explain_robots(rules: &Rules, report: &mut Report) {
    if rules.objection(&rules.config.site.base_path.home()) == Some(Skip::Robots) {
        report.warn(
            "robots.txt disallows the home page; to let sitetools in, add the lines \
             `User-agent: sitetools` and `Allow: /` to it"
                .into(),
        );
    } else if rules.config.crawls_gently() && rules.delay() > rules.config.least_delay() {
        tracing::info!(
            "robots.txt asks for {:?} between requests, and gets that; with crawl.concurrency set, \
             it gets a second at most",
            rules.delay()
        );
    }
}

fn of_folder(files: Vec<PageFile>, rules: Rules, report: Report) -> Frontier {
    let mut frontier = Frontier::new(rules, Following::Never, report);
    for PageFile { path, metadata } in files {
        match metadata {
            Some(metadata) => frontier.offer(path, Lead::Owner, Stamp::of_file(&metadata)),
            None => frontier.report.skip(&path, Skip::BrokenLink),
        }
    }
    frontier
}

fn of_origin(sitemaps: Sitemaps, rules: Rules, report: Report) -> Frontier {
    let config = rules.config.clone();
    let following = match config.crawl.follow_links {
        Some(true) => Following::Always,
        Some(false) => Following::Never,
        None if sitemaps.is_partial || sitemaps.pages.len() <= 1 => Following::Always,
        None => Following::IfSitemapIsIncomplete,
    };
    let mut frontier = Frontier::new(rules, following, report);
    // These get no date even if a sitemap has one, so that new links on them are always found.
    frontier.offer(config.site.base_path.home(), Lead::Owner, None);
    for path in &config.crawl.start {
        frontier.offer(path.clone(), Lead::Owner, None);
    }
    for (path, stamp) in sitemaps.pages {
        frontier.offer(path, Lead::Listing, stamp);
    }
    frontier
}

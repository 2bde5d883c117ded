//! Which addresses a crawl goes to, from what it has found so far. No I/O.

use std::collections::{HashMap, HashSet};

use super::contents::Contents;
use super::facets::Facets;
use super::series::{Probe, Series};
use super::unlisted;
use crate::address::{self, SitePath};
use crate::digest::digest;
use crate::index::Report;
use crate::ingest::incident::is_half;
use crate::ingest::record::{Answer, Link, Links, Outline, Record, Skip, Stamp};
use crate::ingest::rules::{Lead, Rules};

const MOST_REDIRECTS: usize = 10;
const DEEPEST_PATH: usize = 16;
const LONGEST_PATH: usize = 2000;
/// Once this many addresses have had the very same text, further ones lead nowhere new.
const MOST_ECHOES: usize = 20;
#[rustfmt::skip]
const NOT_PAGES: [&str; 40] = [
    "7z", "avi", "avif", "bz2", "css", "csv", "dmg", "doc", "docx", "epub", "exe", "gif", "gz",
    "ico", "ics", "iso", "jpeg", "jpg", "json", "mov", "mp3", "mp4", "ogg", "pdf", "png", "ppt",
    "pptx", "rss", "svg", "tar", "tgz", "txt", "wav", "webm", "webp", "woff2", "xls", "xlsx",
    "xml", "zip",
];

#[derive(Clone)]
pub(super) struct Target {
    pub(super) path: SitePath,
    /// Counts the addresses in the order in which they were found.
    pub(super) number: usize,
    pub(super) stamp: Option<Stamp>,
    /// Only a push has told us of it.
    pub(super) is_pushed: bool,
    /// The redirects in a row that led to it.
    hops: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Following {
    Always,
    Never,
    /// Links are held until the listed pages are done, and then sampled.
    IfSitemapIsIncomplete,
    Sampling,
}

pub(super) struct Frontier {
    pub(super) rules: Rules,
    pub(super) report: Report,
    pub(super) series: Series,
    facets: Facets,
    following: Following,
    wave: Vec<Target>,
    /// By its digest, each address that was met, and whether the crawl goes there.
    met: HashMap<u64, bool>,
    admitted: usize,
    unlisted: Vec<SitePath>,
    identities: HashSet<u64>,
    /// How many pages have had each text.
    texts: HashMap<u64, usize>,
}

impl Frontier {
    pub(super) fn new(rules: Rules, following: Following, report: Report) -> Self {
        Self {
            rules,
            report,
            series: Series::default(),
            facets: Facets::default(),
            following,
            wave: Vec::new(),
            met: HashMap::new(),
            admitted: 0,
            unlisted: Vec::new(),
            identities: HashSet::new(),
            texts: HashMap::new(),
        }
    }

    pub(super) fn wave(&self) -> &[Target] {
        &self.wave
    }

    pub(super) fn has_wave(&self) -> bool {
        !self.wave.is_empty()
    }

    pub(super) fn take_wave(&mut self) -> Vec<Target> {
        std::mem::take(&mut self.wave)
    }

    pub(super) fn take_probes(&mut self) -> Vec<Probe> {
        let mut probes = self.series.take_probes();
        probes.retain(|probe| {
            self.rules
                .objection_to_asking(&probe.path, Lead::Link)
                .is_none()
        });
        probes
    }

    pub(super) fn admitted(&self) -> usize {
        self.admitted
    }

    pub(super) fn has_reached(&self, path: &SitePath) -> bool {
        self.met.get(&digest(path)) == Some(&true)
    }

    /// Whether this crawl's own rules, and not the site, may have kept it from most of `paths`.
    pub(super) fn stopped_short_of(&self, paths: &[&SitePath]) -> bool {
        // A filter that lies behind a refused one is never met, so any query counts.
        let is_avoided =
            |path: &SitePath| path.query().is_some() || self.met.contains_key(&digest(path));
        let avoided = paths.iter().filter(|path| is_avoided(path)).count();
        is_half(avoided, paths.len()) || self.report.has_skipped(Skip::Endless)
    }

    pub(super) fn wants_links(&self) -> bool {
        self.following != Following::Never
    }

    pub(super) fn offer(&mut self, path: SitePath, lead: Lead, stamp: Option<Stamp>) {
        if let Some(target) = self.admit_if_allowed(path, lead) {
            target.stamp = stamp;
        }
    }

    pub(super) fn offer_pushed(&mut self, path: &SitePath) {
        if !self.rules.is_folder
            && let Some(target) = self.admit_if_allowed(path.clone(), Lead::Listing)
        {
            target.is_pushed = true;
        }
    }

    fn admit_if_allowed(&mut self, path: SitePath, lead: Lead) -> Option<&mut Target> {
        let Some(why) = self.rules.objection_to_asking(&path, lead) else {
            return self.admit(path);
        };
        if self.meet(&path) {
            self.report.skip(&path, why);
        }
        None
    }

    fn admit(&mut self, path: SitePath) -> Option<&mut Target> {
        let is_admitted = self.met.entry(digest(&path)).or_default();
        if *is_admitted {
            return None;
        }
        if self.admitted >= self.rules.config.limits.crawl_pages {
            self.report.skip(&path, Skip::CrawlLimit);
            return None;
        }
        *is_admitted = true;
        self.admitted += 1;
        self.wave.push(Target {
            path,
            number: self.admitted,
            stamp: None,
            is_pushed: false,
            hops: 0,
        });
        self.wave.last_mut()
    }

    /// True the first time that it is asked about `path`.
    fn meet(&mut self, path: &SitePath) -> bool {
        let count = self.met.len();
        self.met.entry(digest(path)).or_default();
        self.met.len() > count
    }

    /// Takes in what the site answered for `target`.
    pub(super) fn follow(&mut self, target: &Target, record: &Record, links: &Links) {
        let path = &target.path;
        if let Some(page) = record.outline() {
            self.rules.learn_host(path, page);
        }
        if let Some(named) = reference(path, record, &self.rules)
            && target.hops < MOST_REDIRECTS
        {
            // Another spelling of an address acts no more than the one that was allowed.
            let lead = if address::is_same_page(named, path) {
                Lead::Listing
            } else {
                Lead::Reference
            };
            if let Some(next) = self.admit_if_allowed(named.clone(), lead) {
                next.hops = target.hops + 1;
            }
        }
        match &record.answer {
            Answer::Page(page) => self.follow_page(path, page, links),
            Answer::Redirect(link) if self.rules.is_home(path) => {
                self.warn_if_elsewhere(path, link)
            }
            Answer::Redirect(_) | Answer::Skipped(..) => {}
        }
    }

    fn warn_if_elsewhere(&mut self, home: &SitePath, link: &Link) {
        if self.rules.local(link).is_none_or(|target| target == home) {
            let host = link.host.as_deref().unwrap_or_default();
            self.report.warn(format!(
                "the home page redirects to {host}{}; serve that origin, or set site.public_url \
                 to it",
                link.path
            ));
        }
    }

    fn follow_page(&mut self, path: &SitePath, page: &Outline, links: &Links) {
        if self.rules.is_folder {
            return;
        }
        let is_repeat = !self.identities.insert(page.identity);
        let echoes = self.texts.entry(page.text).or_default();
        *echoes += 1;
        let echoes = *echoes;
        let is_new_page = !is_repeat
            && echoes == 1
            && page.objection.is_none()
            && self.rules.original_of(path, page).is_none();
        if is_new_page && self.following == Following::Sampling {
            self.following = Following::Always;
            for held in std::mem::take(&mut self.unlisted) {
                self.admit(held);
            }
        }
        if echoes > MOST_ECHOES && !address::has_paging(path) {
            return;
        }

        // Follow an item's address in any case, since a sitemap may leave its page out.
        let mut items = item_links(page, &self.rules);
        items.retain(|link| !self.has_reached(link) && self.may_follow(link, Lead::Link));
        let contents = Contents::of(links);
        let mut others = Vec::new();
        for (host, link) in links.iter() {
            if self.rules.is_local(host, link) && !self.met.contains_key(&digest(link)) {
                let link = SitePath::from_stored(link.into());
                // A page under a second address links as under the first, but for what it echoes.
                let may_be_echo =
                    is_repeat && link.query().is_some() && !address::has_paging(&link);
                if !may_be_echo && self.may_follow(&link, contents.lead_of(&link)) {
                    others.push(link);
                }
            }
        }
        for link in self.series.sift(path, page, [&mut items, &mut others]) {
            self.report.skip(&link, Skip::Endless);
        }
        for link in items {
            self.admit(link);
        }
        for link in self.facets.sift(path, page, others, &mut self.report) {
            if self.following == Following::Always {
                self.admit(link);
            } else if self.unlisted.len() < self.rules.config.limits.crawl_pages {
                self.unlisted.push(link);
            }
        }
    }

    fn may_follow(&mut self, link: &SitePath, lead: Lead) -> bool {
        let is_new = self.meet(link);
        let objection = self
            .rules
            .objection_to_asking(link, lead)
            .or_else(|| objection_to_link(link, lead));
        if let Some(why) = objection
            && is_new
        {
            self.report.skip(link, why);
        }
        objection.is_none()
    }

    /// Called when all else is done. Says whether that has made a new wave.
    pub(super) fn release_held(&mut self) -> bool {
        let released = match self.following {
            Following::Always => self.facets.next_round(&mut self.report),
            Following::IfSitemapIsIncomplete => {
                self.following = Following::Sampling;
                let mut unlisted = std::mem::take(&mut self.unlisted);
                unlisted.retain(|path| !self.has_reached(path));
                self.unlisted = unlisted;
                unlisted::sample(&self.unlisted)
            }
            Following::Never | Following::Sampling => Vec::new(),
        };
        let has_released = !released.is_empty();
        for path in released {
            self.admit(path);
        }
        has_released
    }

    pub(super) fn into_report(mut self) -> Report {
        for path in std::mem::take(&mut self.unlisted) {
            if !self.has_reached(&path) {
                self.report.skip(&path, Skip::Unlisted);
            }
        }
        self.report
    }
}

/// Where the site says that the page at `path` really is.
pub(in crate::ingest) fn reference<'a>(
    path: &SitePath,
    record: &'a Record,
    rules: &Rules,
) -> Option<&'a SitePath> {
    match &record.answer {
        // Leave a sign-in page alone: it has another address for each page that leads to it.
        Answer::Redirect(link)
            if link.path.query().is_some() && address::is_sign_in(&link.path) =>
        {
            None
        }
        Answer::Redirect(link) => rules.local(link),
        // A folder has no pages but its files.
        Answer::Page(page) if !rules.is_folder && page.objection.is_none() => {
            rules.original_of(path, page)
        }
        Answer::Page(_) | Answer::Skipped(..) => None,
    }
}

pub(in crate::ingest) fn item_links(page: &Outline, rules: &Rules) -> Vec<SitePath> {
    if page.is_nofollow || rules.is_folder {
        return Vec::new();
    }
    let links = page
        .items
        .iter()
        .filter_map(|item| rules.local(item.link.as_ref()?));
    links.map(address::without_sorting).collect()
}

/// Why a link is not worth a request, by its address alone.
pub(in crate::ingest) fn objection_to_link(path: &SitePath, lead: Lead) -> Option<Skip> {
    let bare = path.without_query();
    let extension = bare
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase());
    if extension.is_some_and(|extension| NOT_PAGES.contains(&extension.as_str())) {
        return Some(Skip::NotHtml);
    }
    if lead == Lead::Link && address::opens_editor(path) {
        return Some(Skip::Acts);
    }
    let is_runaway = bare.matches('/').count() > DEEPEST_PATH || path.as_str().len() > LONGEST_PATH;
    is_runaway.then_some(Skip::Endless)
}

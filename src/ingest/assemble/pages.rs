//! Which records are pages of the index, and which addresses lead to each.

use foldhash::{HashMap, HashMapExt as _, HashSet, HashSetExt as _};
use jiff::Timestamp;

use super::warned::Warned;
use crate::address::{self, SitePath};
use crate::index::Report;
use crate::ingest::record::{Answer, Outline, Record, Skip};
use crate::ingest::rules::Rules;

const MOST_HOPS: usize = 8;

#[derive(Clone, Copy)]
pub(in crate::ingest) struct IndexedPage<'a> {
    pub(in crate::ingest) path: &'a SitePath,
    pub(in crate::ingest) record: &'a Record,
    pub(in crate::ingest) outline: &'a Outline,
}

pub(in crate::ingest) struct Pages<'a> {
    pub(super) rules: Rules,
    /// In the order of their paths.
    pub(in crate::ingest) list: Vec<IndexedPage<'a>>,
    by_path: HashMap<&'a SitePath, IndexedPage<'a>>,
    by_identity: HashMap<u64, &'a SitePath>,
    /// Redirects and copies, each with the next address on the way to its page.
    aliases: HashMap<&'a SitePath, &'a SitePath>,
    left_out: HashMap<&'a SitePath, Skip>,
    /// What is guarded or marked `noindex`, in any spelling.
    ruled_out: HashSet<(&'a str, Option<&'a str>)>,
    /// The next moment at which a page ceases to be available.
    pub(in crate::ingest) next_expiry: Option<i64>,
}

impl<'a> Pages<'a> {
    /// `records` are in the order of their paths.
    pub(in crate::ingest) fn select(
        records: &[(&'a SitePath, &'a Record)],
        mut rules: Rules,
        now: Timestamp,
    ) -> Self {
        for (path, record) in records {
            if let Some(outline) = record.outline() {
                rules.learn_host(path, outline);
            }
        }
        let mut pages = Self {
            rules,
            list: Vec::with_capacity(records.len()),
            by_path: HashMap::with_capacity(records.len()),
            by_identity: HashMap::with_capacity(records.len()),
            aliases: HashMap::new(),
            left_out: HashMap::new(),
            ruled_out: HashSet::new(),
            next_expiry: None,
        };
        let mut originals = Vec::new();
        let mut copies = Vec::new();
        for &(path, record) in records {
            let Some(page) = pages.sort_out(path, record, now) else {
                continue;
            };
            match pages.rules.original_of(path, page.outline) {
                Some(original) => copies.push((page, original)),
                None => originals.push(page),
            }
        }
        pages.admit(originals);
        pages.rule_out_redirects_to_sign_in(records);
        // A copy whose original leads nowhere stands for itself.
        copies.retain(|(copy, original)| !pages.file_away(*copy, original));
        pages.admit(copies.into_iter().map(|(copy, _)| copy).collect());
        pages.list.sort_by_key(|page| page.path);
        pages
    }

    /// Gives the record's page if it may be indexed, and otherwise notes why not.
    fn sort_out(
        &mut self,
        path: &'a SitePath,
        record: &'a Record,
        now: Timestamp,
    ) -> Option<IndexedPage<'a>> {
        if !self.rules.is_local(None, path.as_str()) {
            return None;
        }
        let why = match (self.rules.objection(path), &record.answer) {
            (Some(why), _) | (None, &Answer::Skipped(why, _)) => why,
            (None, Answer::Redirect(target)) => {
                if let Some(target) = self.rules.local(target).filter(|target| *target != path) {
                    self.aliases.insert(path, target);
                }
                Skip::Redirect
            }
            (None, Answer::Page(outline)) => match (outline.objection, outline.unavailable_after) {
                (Some(why), _) => why,
                (None, Some(end)) if end <= now.as_second() => Skip::Noindex,
                (None, end) => {
                    self.next_expiry = end.into_iter().chain(self.next_expiry).min();
                    return Some(IndexedPage {
                        path,
                        record,
                        outline,
                    });
                }
            },
        };
        self.leave_out(path, why);
        None
    }

    fn leave_out(&mut self, path: &'a SitePath, why: Skip) {
        self.left_out.insert(path, why);
        if why.is_deliberate() {
            self.ruled_out.insert(address::page_key(path));
        }
    }

    /// Of the addresses that have the same page, the plainest is indexed.
    fn admit(&mut self, mut candidates: Vec<IndexedPage<'a>>) {
        let is_plain = |page: &IndexedPage<'_>| {
            page.path.query().is_none() && !page.path.as_str().ends_with(".htm")
        };
        candidates.sort_by_key(|page| !is_plain(page));
        for page in candidates {
            let first = *self
                .by_identity
                .entry(page.outline.identity)
                .or_insert(page.path);
            if first == page.path {
                self.by_path.insert(page.path, page);
                self.list.push(page);
            } else {
                self.leave_out(page.path, Skip::Duplicate);
                self.aliases.insert(page.path, first);
            }
        }
    }

    fn rule_out_redirects_to_sign_in(&mut self, records: &[(&'a SitePath, &'a Record)]) {
        for &(path, record) in records {
            let Answer::Redirect(target) = &record.answer else {
                continue;
            };
            let is_guarded = |hop: &SitePath| {
                address::is_sign_in(hop) || self.why_left_out(hop) == Some(Skip::Guarded)
            };
            if self.why_left_out(path) == Some(Skip::Redirect)
                && self.reached_from(path).is_none()
                && (target.is_sign_in() || self.hops(&target.path).any(is_guarded))
            {
                self.leave_out(path, Skip::Guarded);
            }
        }
    }

    /// Leaves out the copy of a page that is indexed or withheld, and says whether it did.
    fn file_away(&mut self, copy: IndexedPage<'a>, canonical: &SitePath) -> bool {
        let Some(original) = self.locate(canonical) else {
            let is_withheld = self.leads_to_withheld(canonical);
            if is_withheld {
                self.leave_out(copy.path, Skip::Duplicate);
                self.ruled_out.insert(address::page_key(copy.path));
            }
            return is_withheld;
        };
        // Ignore a canonical link from an item to a listing: some templates put it on every page.
        let is_of_an_item = copy.outline.has_main_item();
        if is_of_an_item && !original.outline.has_main_item() {
            return false;
        }
        self.leave_out(copy.path, Skip::Duplicate);
        // Make it an alias only if it has the same content: page 2 of a list may name page 1, and
        // to read one for the other would mislead.
        if is_of_an_item || copy.outline.text == original.outline.text {
            self.aliases.insert(copy.path, original.path);
        }
        true
    }

    pub(in crate::ingest) fn get(&self, path: &SitePath) -> Option<IndexedPage<'a>> {
        self.by_path.get(path).copied()
    }

    pub(in crate::ingest) fn why_left_out(&self, path: &SitePath) -> Option<Skip> {
        self.left_out.get(path).copied()
    }

    /// `path` and each address that it leads on to.
    fn hops<'p>(&'p self, path: &'p SitePath) -> impl Iterator<Item = &'p SitePath> {
        std::iter::successors(Some(path), |path| self.aliases.get(*path).copied()).take(MOST_HOPS)
    }

    fn reached_from(&self, path: &SitePath) -> Option<IndexedPage<'a>> {
        self.hops(path).find_map(|hop| self.get(hop))
    }

    /// The indexed page that `path` leads to, in any spelling.
    pub(super) fn locate(&self, path: &SitePath) -> Option<IndexedPage<'a>> {
        let respelled = || {
            address::spellings(path)
                .iter()
                .find_map(|spelling| self.get(spelling))
        };
        self.reached_from(path).or_else(respelled)
    }

    pub(super) fn leads_to_withheld(&self, path: &SitePath) -> bool {
        self.hops(path).any(|hop| {
            self.rules.objection(hop).is_some() || self.ruled_out.contains(&address::page_key(hop))
        })
    }

    pub(super) fn leads_to_missing(&self, path: &SitePath) -> bool {
        self.hops(path)
            .any(|hop| self.why_left_out(hop) == Some(Skip::Missing))
    }

    /// By page, the other addresses that lead to it.
    pub(super) fn aliases_by_page(&self) -> HashMap<&'a SitePath, Vec<&'a SitePath>> {
        let mut by_page: HashMap<_, Vec<_>> = HashMap::new();
        for &alias in self.aliases.keys() {
            if let Some(page) = self.reached_from(alias) {
                by_page.entry(page.path).or_default().push(alias);
            }
        }
        by_page
    }

    /// The page that names the site: its home page, or else the first.
    pub(in crate::ingest) fn front_page(&self) -> Option<IndexedPage<'a>> {
        let home = self.locate(&self.rules.config.site.base_path.home());
        home.or(self.list.first().copied())
    }

    /// Adds to `report` what was left out of `records`, and their warnings.
    pub(in crate::ingest) fn report(&self, records: &[(&SitePath, &Record)], report: &mut Report) {
        let mut warned = Warned::default();
        for &(path, record) in records {
            let why = self.why_left_out(path);
            if let Some(why) = why {
                report.skip(path, why);
            }
            let warnings = match (&record.answer, why) {
                (_, Some(Skip::Excluded | Skip::Robots)) => &[],
                (Answer::Skipped(_, warning), _) => warning.as_slice(),
                // Those of a rendered page may say why it stayed empty.
                (Answer::Page(outline), None | Some(Skip::NeedsJavascript)) => &outline.warnings,
                (Answer::Page(_) | Answer::Redirect(_), _) => &[],
            };
            for warning in warnings {
                warned.add(path, warning);
            }
        }
        for line in warned.lines() {
            report.warn(line);
        }
        self.warn_of_narrow_exclusions(report);
    }

    /// Warns where `/admin` is excluded and pages below it are not. In robots.txt it would cover
    /// them, and owners expect the same here.
    fn warn_of_narrow_exclusions(&self, report: &mut Report) {
        for glob in self.rules.config.site.exclude.globs() {
            if glob.contains(['*', '?']) || glob == "/" {
                continue;
            }
            let folder = format!("{glob}/");
            if let Some(below) = self
                .list
                .iter()
                .find(|page| page.path.as_str().starts_with(&folder))
            {
                report.warn(format!(
                    "site.exclude has {glob:?}, which leaves {} indexed; write \"{glob}/**\" \
                     for all below it",
                    below.path
                ));
            }
        }
    }
}

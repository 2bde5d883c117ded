//! Telling a site that has changed from one that is in trouble. No I/O.

use std::collections::{HashMap, HashSet};

use super::record::{Answer, Outline, Record, Skip};
use super::rules::Rules;
use crate::address::{self, SitePath};
use crate::index::Incident;

/// A third of the pages is much if that is at least this many.
const FEWEST_OF_A_THIRD: usize = 10;
/// Four fifths are much even on a site this small.
const FEWEST_OF_MOST: usize = 3;
/// A page stands in for others once it has taken the place of this many.
const FEWEST_REPLACED: usize = 3;
/// A notice may show the time or the address, but it has no more Markdown than this.
const LONGEST_NOTICE: usize = 2000;
/// This many other pages are fetched before a loss is believed.
pub(super) const WITNESSES: usize = 2;
const REMEDY: &str = "if that is intended, run `sitetools index --accept-loss`";

/// What to do with a crawl that has lost much of the site.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    HoldBack,
    /// For a site whose owner is at work on it. It is empty only in the middle of a build.
    AcceptUnlessAll,
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the command has the flag")
    )]
    Accept,
}

pub(super) fn is_much(part: usize, whole: usize) -> bool {
    let is_a_third = part >= FEWEST_OF_A_THIRD && part * 3 >= whole;
    let is_most = part >= FEWEST_OF_MOST && part * 5 >= whole * 4;
    is_a_third || is_most || (part > 0 && part >= whole)
}

/// Whether a page is gone, or has become what may be a notice: another page, about no item.
pub(super) fn has_fallen(before: Option<&Record>, after: &Record) -> bool {
    let Some(old) = before.and_then(Record::open_page) else {
        return false;
    };
    after
        .open_page()
        .is_none_or(|new| new.folded_title != old.folded_title && !new.has_main_item())
}

/// One address before and after.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub(super) path: &'a SitePath,
    pub(super) before: Option<&'a Record>,
    /// `None` if it was not reached.
    pub(super) after: Option<&'a Record>,
}

/// What has become of the pages that were in service.
#[derive(Debug, Default)]
pub(super) struct Census<'a> {
    pub(super) before: usize,
    pub(super) after: usize,
    /// Marked `noindex`, which is the owner's word and no loss.
    pub(super) withdrawn: Vec<&'a SitePath>,
    pub(super) guarded: Vec<&'a SitePath>,
    pub(super) unreached: Vec<&'a SitePath>,
}

impl<'a> Census<'a> {
    pub(super) fn of(changes: &[Change<'a>], rules: &Rules) -> Self {
        let notices = Notices::among(changes);
        let guarded_targets: HashSet<&SitePath> = (changes.iter())
            .filter(|change| change.after.is_some_and(is_guarded))
            .map(|change| change.path)
            .collect();
        let mut census = Self::default();
        let mut before = HashSet::with_capacity(changes.len());
        let mut after = HashSet::with_capacity(changes.len());
        for &Change {
            path,
            before: old,
            after: new,
        } in changes
        {
            let is_notice = new
                .and_then(Record::outline)
                .is_some_and(|page| notices.include(page));
            if let Some(page) = new.and_then(|record| rules.admitted(path, record))
                && !is_notice
            {
                after.insert(page.identity);
            }
            let old = old.and_then(|record| rules.admitted(path, record));
            if !old.is_some_and(|page| before.insert(page.identity)) {
                continue;
            }
            let Some(new) = new else {
                census.unreached.push(path);
                continue;
            };
            let leads_to_guard = matches!(&new.answer, Answer::Redirect(link) if guarded_targets.contains(&link.path));
            if is_guarded(new) || leads_to_guard {
                census.guarded.push(path);
            } else if new
                .outline()
                .is_some_and(|page| page.objection == Some(Skip::Noindex))
                && !is_notice
            {
                census.withdrawn.push(path);
            }
        }
        census.before = before.len();
        census.after = after.len();
        census
    }

    /// Less what is new, so that a site whose pages have all moved has lost nothing.
    pub(super) fn lost(&self) -> usize {
        self.before
            .saturating_sub(self.after + self.withdrawn.len())
    }

    pub(super) fn has_lost_much(&self) -> bool {
        is_much(self.lost(), self.before)
    }

    /// `sample` is of the unreached pages.
    pub(super) fn to_incident(&self, sample: &Census<'_>) -> Incident {
        let likely_guarded =
            (self.unreached.len() * sample.guarded.len()).checked_div(sample.before);
        let guarded = self.guarded.len() + likely_guarded.unwrap_or_default();
        let Self { before, .. } = self;
        let lost = self.lost();
        let is_wall = guarded * 2 >= *before;
        let cause = if is_wall {
            "the site no longer shows its pages to anonymous visitors, so the tools that give their \
             text are suspended"
                .into()
        } else if self.after == 0 {
            "the site has no pages any more, or shows one notice for all, so the last crawl is held \
             back; check that the site is built and deployed"
                .into()
        } else {
            format!("the last crawl lost {lost} of {before} pages, so it is held back")
        };
        Incident {
            problem: format!("{cause}; {REMEDY}"),
            held_back: lost,
            is_wall,
        }
    }
}

pub(super) fn of_lost_sitemap(kept: usize) -> Incident {
    Incident {
        problem: format!(
            "a sitemap is missing or empty, so {kept} pages that no link leads to stay as they \
             were; {REMEDY}"
        ),
        held_back: kept,
        is_wall: false,
    }
}

pub(super) fn of_cut_off(fallen: usize) -> Incident {
    Incident {
        problem: "the site stopped giving its pages during the last crawl, so that is held back"
            .into(),
        held_back: fallen,
        is_wall: false,
    }
}

pub(super) fn of_failures(failed: usize) -> Incident {
    Incident {
        problem: format!(
            "the site failed to answer for {failed} pages, so those stay as they were"
        ),
        held_back: failed,
        is_wall: false,
    }
}

fn is_guarded(record: &Record) -> bool {
    match &record.answer {
        Answer::Page(page) => page.objection == Some(Skip::Guarded),
        Answer::Redirect(link) => address::is_sign_in(&link.path),
        Answer::Skipped(why, _) => *why == Skip::Guarded,
    }
}

/// Pages that stand in for many others, as a maintenance page does. Each is known by its text or,
/// if it is short, by its title.
#[derive(Default)]
struct Notices<'a> {
    replaced_texts: HashMap<u64, HashSet<u64>>,
    replaced_titles: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Notices<'a> {
    fn among(changes: &[Change<'a>]) -> Self {
        let mut notices = Self::default();
        for change in changes {
            if let Some(old) = change.before.and_then(Record::open_page)
                && let Some(new) = change.after.and_then(Record::outline)
                && old.text != new.text
            {
                notices
                    .replaced_texts
                    .entry(new.text)
                    .or_default()
                    .insert(old.text);
                if old.folded_title != new.folded_title && new.length <= LONGEST_NOTICE {
                    let replaced = notices
                        .replaced_titles
                        .entry(&new.folded_title)
                        .or_default();
                    replaced.insert(&old.folded_title);
                }
            }
        }
        notices
    }

    fn include(&self, page: &Outline) -> bool {
        let by_text = self.replaced_texts.get(&page.text).map_or(0, HashSet::len);
        let by_title = self
            .replaced_titles
            .get(page.folded_title.as_str())
            .map_or(0, HashSet::len);
        by_text >= FEWEST_REPLACED || (by_title >= FEWEST_REPLACED && page.length <= LONGEST_NOTICE)
    }
}

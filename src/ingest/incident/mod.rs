//! Telling a site that has changed from one that is in trouble. No I/O.

mod notices;

use std::collections::HashSet;

use super::record::{Answer, Record, Skip};
use super::rules::Rules;
use crate::address::SitePath;
use crate::index::Incident;
use notices::Notices;

/// A third of the pages is much if that is at least this many.
const FEWEST_OF_A_THIRD: usize = 10;
/// Four fifths are much even on a site this small.
const FEWEST_OF_MOST: usize = 3;
/// This many other pages are fetched before a loss is believed.
pub(super) const WITNESSES: usize = 2;
const REMEDY: &str = "if that is intended, run `sitetools index --accept-loss`";

/// What to do with a crawl that has lost much of the site.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Loss {
    HoldBack,
    /// For a site whose owner is at work on it. It is empty only in the middle of a build.
    AcceptUnlessAll,
    Accept,
}

pub(super) fn is_much(part: usize, whole: usize) -> bool {
    let is_a_third = part >= FEWEST_OF_A_THIRD && part * 3 >= whole;
    is_a_third || is_most(part, whole) || (part > 0 && part >= whole)
}

fn is_most(part: usize, whole: usize) -> bool {
    part >= FEWEST_OF_MOST && part * 5 >= whole * 4
}

pub(super) fn is_half(part: usize, whole: usize) -> bool {
    part * 2 >= whole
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
    guarded: Vec<&'a SitePath>,
    pub(super) unreached: Vec<&'a SitePath>,
    /// The paths of sign-in pages, without the query that says where to return to.
    gates: HashSet<&'a str>,
}

impl<'a> Census<'a> {
    pub(super) fn of(changes: &[Change<'a>], rules: &Rules) -> Self {
        Self::beside(&Self::default(), changes, rules)
    }

    /// For further pages of the site that `known` is of.
    pub(super) fn beside(known: &Self, changes: &[Change<'a>], rules: &Rules) -> Self {
        let notices = Notices::among(changes);
        let mut census = Self {
            gates: known.gates.clone(),
            ..Self::default()
        };
        census.find_gates(changes);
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
                .is_some_and(|page| notices.include(path, page));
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
            if census.is_behind_gate(new) {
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

    /// Also takes the redirects that lead to a sign-in page, over one or two steps.
    fn find_gates(&mut self, changes: &[Change<'a>]) {
        const STEPS: usize = 3;
        for _ in 0..STEPS {
            let is_gate =
                |change: &&Change<'a>| change.after.is_some_and(|new| self.is_behind_gate(new));
            let gates: Vec<_> = changes.iter().filter(is_gate).collect();
            self.gates
                .extend(gates.iter().map(|gate| gate.path.without_query()));
        }
    }

    fn is_behind_gate(&self, record: &Record) -> bool {
        match &record.answer {
            Answer::Page(page) => page.objection == Some(Skip::Guarded),
            Answer::Redirect(link) => {
                link.is_sign_in() || self.gates.contains(link.path.without_query())
            }
            Answer::Skipped(why, _) => *why == Skip::Guarded,
        }
    }

    pub(super) fn withheld(&self) -> impl Iterator<Item = &'a SitePath> {
        self.withdrawn.iter().chain(&self.guarded).copied()
    }

    /// Less what is new, so that a site whose pages have all moved has lost nothing.
    pub(super) fn lost(&self) -> usize {
        self.before
            .saturating_sub(self.after + self.withdrawn.len())
    }

    pub(super) fn has_lost_much(&self) -> bool {
        is_much(self.lost(), self.before)
    }

    /// `sample` is of the unreached pages. An `earlier` wall stands until the pages are back.
    pub(super) fn to_incident(&self, sample: &Census<'_>, earlier: Option<&Incident>) -> Incident {
        let likely_guarded =
            (self.unreached.len() * sample.guarded.len()).checked_div(sample.before);
        let guarded = self.guarded.len() + likely_guarded.unwrap_or_default();
        let Self { before, .. } = self;
        let lost = self.lost();
        let was_wall = earlier.is_some_and(|earlier| earlier.is_wall);
        let is_wall = is_half(guarded, *before) || (was_wall && is_half(lost, *before));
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

//! Pages that stand in for many others, as a maintenance page does.
//!
//! A notice may show the time, a request's id or the address, and may even keep each page's title.
//! So it is known by any of several marks that it has in place of several different ones.

use std::collections::{HashMap, HashSet};

use super::{Change, is_most};
use crate::address::SitePath;
use crate::digest::digest;
use crate::index::analysis::fold;
use crate::ingest::record::{Answer, Outline, Record};

/// A page stands in for others once it has taken the place of this many.
const FEWEST_REPLACED: usize = 3;
/// A notice that is known by its title alone has no more Markdown than this.
const LONGEST_NOTICE: usize = 2000;

#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Text(u64),
    /// Of a short page.
    Title(u64),
    TitleAndWording(u64, u64),
    /// An owner may give a few pages one wording, so this counts only across most of the site.
    Wording(u64),
}

#[derive(Default)]
pub(super) struct Notices {
    /// By a mark, the different ones that it has replaced.
    replaced: HashMap<Mark, HashSet<u64>>,
    pages: usize,
}

impl Notices {
    pub(super) fn among(changes: &[Change<'_>]) -> Self {
        let mut notices = Self::default();
        let mut redirected = HashMap::<&SitePath, Vec<&Outline>>::new();
        for change in changes {
            let Some(old) = change.before.and_then(Record::open_page) else {
                continue;
            };
            notices.pages += 1;
            match change.after.map(|record| &record.answer) {
                Some(Answer::Page(new)) => notices.note(change.path, old, new),
                Some(Answer::Redirect(link)) => redirected.entry(&link.path).or_default().push(old),
                Some(Answer::Skipped(..)) | None => {}
            }
        }
        // A page that redirects to a new one has been replaced by that.
        for change in changes.iter().filter(|change| change.before.is_none()) {
            if let Some(new) = change.after.and_then(Record::outline) {
                for old in redirected.get(change.path).into_iter().flatten() {
                    notices.note(change.path, old, new);
                }
            }
        }
        notices
    }

    fn note(&mut self, path: &SitePath, old: &Outline, new: &Outline) {
        if old.text == new.text {
            return;
        }
        for mark in marks(path, new) {
            let replaced = match mark {
                Mark::Text(_) => old.text,
                Mark::Title(_) | Mark::TitleAndWording(..) => digest(&old.folded_title),
                Mark::Wording(_) => old.wording,
            };
            let is_as_before = match mark {
                Mark::Text(_) => false,
                Mark::Title(_) | Mark::TitleAndWording(..) => old.folded_title == new.folded_title,
                Mark::Wording(wording) => old.wording == wording,
            };
            if !is_as_before {
                self.replaced.entry(mark).or_default().insert(replaced);
            }
        }
    }

    pub(super) fn include(&self, path: &SitePath, page: &Outline) -> bool {
        if self.replaced.is_empty() {
            return false;
        }
        marks(path, page).iter().any(|mark| {
            let replaced = self.replaced.get(mark).map_or(0, HashSet::len);
            match mark {
                Mark::Wording(_) => is_most(replaced, self.pages),
                Mark::Text(_) | Mark::Title(_) | Mark::TitleAndWording(..) => {
                    replaced >= FEWEST_REPLACED
                }
            }
        })
    }
}

fn marks(path: &SitePath, page: &Outline) -> Vec<Mark> {
    let title = digest(page.folded_title.replace(&fold(path.as_str()), ""));
    let mut marks = vec![
        Mark::Text(page.text),
        Mark::TitleAndWording(title, page.wording),
    ];
    if page.length <= LONGEST_NOTICE {
        marks.push(Mark::Title(title));
    }
    if !page.has_main_item() {
        marks.push(Mark::Wording(page.wording));
    }
    marks
}

//! The pages still to visit, and the guards that make a crawl of an endless site end.

use std::collections::{HashMap, HashSet, VecDeque};

use super::digest;
use super::report::Skip;
use crate::address::SitePath;
use crate::page::items::{Item, Value};

/// Pages in a row that bring no new wording before we stop following the links of such pages.
const LONGEST_DRY_RUN: usize = 100;
/// Filters combine without end, so one path gets this many queries with several parameters.
const MOST_COMBINATIONS: usize = 2000;
const DEEPEST_PATH: usize = 16;
const LONGEST_PATH: usize = 2000;

const NOT_PAGES: [&str; 40] = [
    "7z", "avi", "avif", "bz2", "css", "csv", "dmg", "doc", "docx", "epub", "exe", "gif", "gz",
    "ico", "ics", "iso", "jpeg", "jpg", "json", "mov", "mp3", "mp4", "ogg", "pdf", "png", "ppt",
    "pptx", "rss", "svg", "tar", "tgz", "txt", "wav", "webm", "webp", "woff2", "xls", "xlsx",
    "xml", "zip",
];

#[derive(Default)]
pub(super) struct Frontier {
    waiting: VecDeque<SitePath>,
    seen: HashSet<u64>,
    combinations: HashMap<u64, usize>,
    wordings: HashSet<u64>,
    /// How many pages in a row have brought no new wording.
    dry_run: usize,
}

impl Frontier {
    /// True the first time that it is asked about `path`.
    pub(super) fn is_new(&mut self, path: &SitePath) -> bool {
        self.seen.insert(digest(path))
    }

    pub(super) fn push(&mut self, path: SitePath) {
        self.waiting.push_back(path);
    }

    pub(super) fn pop(&mut self) -> Option<SitePath> {
        self.waiting.pop_front()
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Notes a visited page. A calendar's months differ only in numbers and dates, so they soon
    /// stop counting as new.
    pub(super) fn note_page(&mut self, wording: u64, main_item: Option<&Item>) {
        let is_new_item = main_item.is_some_and(|item| {
            let undated: Vec<&Value> = item
                .values
                .values()
                .filter(|value| !matches!(value, Value::Date(_)))
                .collect();
            self.wordings
                .insert(digest((&item.title, serde_json::to_string(&undated).ok())))
        });
        self.dry_run = if self.wordings.insert(wording) || is_new_item {
            0
        } else {
            self.dry_run + 1
        };
    }

    /// Why a new link on the page last noted should not be followed.
    pub(super) fn objection(&mut self, path: &SitePath) -> Option<Skip> {
        let bare = path.without_query();
        let extension = bare
            .rsplit_once('.')
            .map(|(_, extension)| extension.to_ascii_lowercase());
        if extension.is_some_and(|extension| NOT_PAGES.contains(&extension.as_str())) {
            return Some(Skip::NotHtml);
        }
        let mut combinations = 0;
        if path.query().is_some_and(|query| query.contains('&')) {
            let count = self.combinations.entry(digest(bare)).or_default();
            *count += 1;
            combinations = *count;
        }
        let is_runaway =
            bare.matches('/').count() > DEEPEST_PATH || path.as_str().len() > LONGEST_PATH;
        (is_runaway || combinations > MOST_COMBINATIONS || self.dry_run > LONGEST_DRY_RUN)
            .then_some(Skip::Endless)
    }
}

/// A digest of which words a text uses, whatever their order and its numbers.
pub(super) fn wording(terms: &str) -> u64 {
    let words: HashSet<&str> = terms
        .split(' ')
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
        .collect();
    words.into_iter().map(digest).fold(0, u64::wrapping_add)
}

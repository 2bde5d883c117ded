//! Series of pages that differ in a number and lead to each other, as a calendar's months do.
//!
//! What such pages say cannot tell whether they end: a thousand parts may differ only in their
//! numbers, and a calendar may show something random. So we ask for one far ahead. If that leads
//! on as well, the series has no end, and is followed only while it brings something else.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use regex::Regex;

use crate::address::{self, SitePath};
use crate::digest::digest;
use crate::ingest::record::{Links, Outline, Record};

/// A series is probed once its pages have led to this many more of it.
const STEPS_BEFORE_PROBE: usize = 12;
/// A multiple of four, so that a leap day stays one.
const YEARS_AHEAD: u64 = 60;
/// Far, but as a count of months still within what date libraries take.
const STEPS_AHEAD: u64 = 20_000;
/// A number this close to the current year is taken for a year.
const YEAR_WINDOW: u64 = 15;
/// How many pages in a row may bring nothing, in a series without an end and in one that could
/// not be probed.
const MOST_BARREN: usize = 24;
const MOST_BARREN_UNPROBED: usize = 200;
/// A page that is this many times as long as the one far ahead has more than the template gives.
const FILLED_OVER_EMPTY: usize = 3;
/// A series without an end stops here whatever it brings, unless it is the pages of a list.
const LONGEST_ENDLESS: usize = 1000;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("%[0-9A-F]{2}|[0-9]+").expect("a valid pattern"));
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];
const MONTH_ABBREVIATION: usize = 3;

#[derive(Default)]
pub(super) struct Series {
    by_shape: HashMap<u64, Run>,
    link_shapes: HashSet<u64>,
    item_names: HashSet<u64>,
    probes: Vec<Probe>,
}

#[derive(Default)]
struct Run {
    steps: usize,
    barren: usize,
    /// `None` until a probe has told.
    is_endless: Option<bool>,
    /// The Markdown of the page far ahead, in bytes.
    probed_length: usize,
}

impl Run {
    fn is_spent(&self, link: &SitePath) -> bool {
        match self.is_endless {
            Some(true) => {
                self.barren > MOST_BARREN
                    || (self.steps > LONGEST_ENDLESS && !address::has_paging(link))
            }
            Some(false) => false,
            None => self.barren > MOST_BARREN_UNPROBED,
        }
    }
}

/// An address far ahead in a series.
pub(super) struct Probe {
    pub(super) path: SitePath,
    /// Which of its numbers was raised.
    position: usize,
}

impl Series {
    /// Takes the links that lead only further into a spent series out of those on a page.
    pub(super) fn sift(
        &mut self,
        path: &SitePath,
        page: &Outline,
        lists: [&mut Vec<SitePath>; 2],
    ) -> Vec<SitePath> {
        let has_links = lists.iter().any(|links| !links.is_empty());
        if !has_links && self.by_shape.is_empty() {
            return Vec::new();
        }
        let own_shape = shape(path.as_str());
        let mut is_fruitful = false;
        for item in &page.items {
            is_fruitful |= self.item_names.insert(item.name_key);
        }
        for link in lists.iter().flat_map(|links| links.iter()) {
            let link_shape = shape(link.as_str());
            if link_shape == own_shape {
                self.note_step(own_shape, path, link);
            } else {
                // The days of a month are more of the same, while a post of that month is not.
                is_fruitful |= self.link_shapes.insert(link_shape) || year_position(link).is_none();
            }
        }
        let Some(run) = self
            .by_shape
            .get_mut(&own_shape)
            .filter(|run| run.steps >= STEPS_BEFORE_PROBE)
        else {
            return Vec::new();
        };
        let has_own_text = !page.is_thin && page.length > run.probed_length * FILLED_OVER_EMPTY;
        is_fruitful |= has_own_text;
        run.barren = if is_fruitful { 0 } else { run.barren + 1 };

        let leads_only_on = run.is_endless == Some(true) && !is_fruitful;
        let is_refused = |link: &mut SitePath| {
            let link_shape = shape(link.as_str());
            let is_spent = self
                .by_shape
                .get(&link_shape)
                .is_some_and(|run| run.is_spent(link));
            is_spent || (leads_only_on && link_shape != own_shape)
        };
        lists
            .into_iter()
            .flat_map(|links| links.extract_if(.., &is_refused))
            .collect()
    }

    fn note_step(&mut self, shape: u64, from: &SitePath, to: &SitePath) {
        let run = self.by_shape.entry(shape).or_default();
        run.steps += 1;
        if run.steps == STEPS_BEFORE_PROBE {
            self.probes.extend(Probe::beyond(from, to));
        }
    }

    pub(super) fn take_probes(&mut self) -> Vec<Probe> {
        std::mem::take(&mut self.probes)
    }

    /// `record` is what the site gave for `probe`.
    pub(super) fn note_probe(&mut self, probe: &Probe, record: &Record, links: &Links) {
        let own = probe.path.as_str();
        let number_in = |address| {
            numbers(address)
                .nth(probe.position)
                .map(|(_, number)| number)
        };
        let leads_on = links.iter().any(|(_, link)| {
            link != own && shape(link) == shape(own) && number_in(link) >= number_in(own)
        });
        let run = self.by_shape.entry(shape(own)).or_default();
        run.is_endless = Some(leads_on);
        run.probed_length = record.outline().map_or(0, |page| page.length);
    }
}

impl Probe {
    fn beyond(from: &SitePath, to: &SitePath) -> Option<Self> {
        let year = year_position(to);
        let mut pairs = numbers(from.as_str()).zip(numbers(to.as_str()));
        let position =
            year.or_else(|| pairs.position(|((_, before), (_, after))| before != after))?;
        let (range, number) = numbers(to.as_str()).nth(position)?;
        let ahead = match year {
            Some(_) => YEARS_AHEAD * year_unit(range.len())?,
            // Doubling suits a Unix time as well as a large count.
            None => number.max(STEPS_AHEAD),
        };
        let mut address = to.to_string();
        address.replace_range(
            range.clone(),
            &format!("{:01$}", number.checked_add(ahead)?, range.len()),
        );
        let path =
            SitePath::parse(&address).filter(|path| shape(path.as_str()) == shape(to.as_str()))?;
        Some(Self { path, position })
    }
}

/// Equal for addresses that differ only in numbers, months and random tokens.
fn shape(address: &str) -> u64 {
    let mut shape = String::with_capacity(address.len());
    for piece in address.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        if is_month(word) || address::is_token(word) {
            shape.push('#');
        } else {
            for c in word.chars() {
                if !c.is_ascii_digit() {
                    shape.push(c);
                } else if !shape.ends_with('#') {
                    shape.push('#');
                }
            }
        }
        shape.push_str(&piece[word.len()..]);
    }
    digest(shape)
}

fn is_month(word: &str) -> bool {
    MONTHS.iter().any(|month| {
        word.eq_ignore_ascii_case(month) || word.eq_ignore_ascii_case(&month[..MONTH_ABBREVIATION])
    })
}

/// Each number and its place, without the digits of escapes.
fn numbers(address: &str) -> impl Iterator<Item = (Range<usize>, u64)> {
    NUMBER
        .find_iter(address)
        .filter_map(|found| Some((found.range(), found.as_str().parse().ok()?)))
}

/// What a year counts for in a number such as 2026, 202605 or 20260503.
fn year_unit(digits: usize) -> Option<u64> {
    match digits {
        4 => Some(1),
        6 => Some(100),
        8 => Some(10_000),
        _ => None,
    }
}

fn year_position(path: &SitePath) -> Option<usize> {
    let this_year = TimeZone::UTC
        .to_datetime(Timestamp::now())
        .year()
        .unsigned_abs();
    numbers(path.as_str()).position(|(range, number)| {
        year_unit(range.len())
            .is_some_and(|unit| (number / unit).abs_diff(this_year.into()) <= YEAR_WINDOW)
    })
}

//! Which addresses need no request, because the store has what the site would answer.

use jiff::Timestamp;

use super::frontier::Target;
use crate::ingest::fetch::Loader;
use crate::ingest::incident::is_half;
use crate::ingest::record::Record;
use crate::ingest::store::Store;

/// Each crawl checks one in this many of the pages whose date has not changed.
const SWEPT_ONE_IN: usize = 200;
const FEWEST_SWEPT: usize = 5;
/// No page goes unchecked for longer: seven days, in milliseconds.
const LONGEST_UNCHECKED: i64 = 7 * 24 * 3600 * 1000;

pub(super) struct Trust {
    believes_stamps: bool,
    is_folder: bool,
    /// When the crawl began, and when this run of it did, in milliseconds of Unix time.
    began_at: i64,
    resumed_at: i64,
}

impl Trust {
    pub(super) fn new(loader: &Loader, began_at: Timestamp, resumed_at: Timestamp) -> Self {
        Self {
            // The scripts of an unchanged page may fetch new data.
            believes_stamps: loader.rendering.is_none(),
            is_folder: loader.rules.is_folder,
            began_at: began_at.as_millisecond(),
            resumed_at: resumed_at.as_millisecond(),
        }
    }

    pub(super) fn covers(&self, target: &Target, store: &Store) -> bool {
        let has_same_stamp = store
            .latest(&target.path)
            .is_some_and(|record| self.has_same_stamp(target, record));
        has_same_stamp
            || store
                .staged(&target.path)
                .is_some_and(|staged| self.is_done(target, staged))
    }

    fn has_same_stamp(&self, target: &Target, record: &Record) -> bool {
        self.believes_stamps
            && target
                .stamp
                .is_some_and(|stamp| record.stamp == Some(stamp.digest))
    }

    /// Of what an earlier run staged, only pages count: other answers may be why it stopped.
    fn is_done(&self, target: &Target, staged: &Record) -> bool {
        let is_outdated =
            staged.stamp.is_some() && staged.stamp != target.stamp.map(|stamp| stamp.digest);
        let is_resumed = staged.checked_at >= self.began_at && staged.open_page().is_some();
        staged.checked_at >= self.resumed_at || (is_resumed && !is_outdated && !self.is_folder)
    }

    /// Those of the `listed` pages that are fetched in spite of their date, so that a wrong one
    /// cannot keep a page stale for good.
    pub(super) fn choose_sweep(&self, listed: &[Target], store: &Store) -> Vec<Target> {
        if self.is_folder {
            return Vec::new();
        }
        let mut trusted: Vec<(i64, usize)> = Vec::new();
        for (position, target) in listed.iter().enumerate() {
            if let Some(record) = store.record(&target.path)
                && self.has_same_stamp(target, record)
                && store.staged(&target.path).is_none()
            {
                trusted.push((record.checked_at, position));
            }
        }
        trusted.sort_unstable();
        let overdue = trusted
            .partition_point(|(checked_at, _)| checked_at + LONGEST_UNCHECKED < self.resumed_at);
        trusted.truncate(overdue.max(trusted.len() / SWEPT_ONE_IN).max(FEWEST_SWEPT));
        trusted
            .into_iter()
            .map(|(_, position)| listed[position].clone())
            .collect()
    }

    /// Stops believing the dates if most `swept` pages have changed, as after a new template or in
    /// an incident.
    pub(super) fn learn_from(&mut self, swept: &[Target], store: &Store) {
        let has_changed = |target: &&Target| {
            let old = store.record(&target.path).map(|record| &record.answer);
            old != store.latest(&target.path).map(|record| &record.answer)
        };
        let changed = swept.iter().filter(has_changed).count();
        if !is_half(swept.len() - changed, swept.len()) {
            self.believes_stamps = false;
        }
    }
}

//! What a crawl does otherwise while someone watches its [`Preview`]: it asks first for the pages
//! that show most of the site. The index that it ends with is the same.

use std::collections::BTreeMap;
use std::pin::pin;

use super::frontier::Target;
use super::{Crawl, SAVE_EVERY, unlisted};
use crate::ingest::CrawlError;
use crate::ingest::fetch::Visits;
use crate::ingest::keeper::Job;
use crate::ingest::preview::Preview;
use crate::ingest::rules::Lead;

/// This many pages come before the sitemaps, which on a large site take long to read.
const OPENING_PAGES: usize = 16;

impl Crawl<'_, '_> {
    /// Fetches the start pages and some that they lead to. It only stages them, so they stay only
    /// if the crawl proper comes by them too.
    pub(super) async fn open(&mut self) -> Result<(), CrawlError> {
        while self.frontier.has_wave() && self.followed < OPENING_PAGES {
            let wave = self.frontier.take_wave();
            let room = OPENING_PAGES - self.followed;
            for target in varied_first(wave).into_iter().take(room) {
                self.ask_unless_known(target);
            }
            self.wait_for_wave().await?;
            for target in std::mem::take(&mut self.answered).into_values() {
                self.follow(&target)?;
            }
        }
        Ok(())
    }

    /// Moves up the pages that a tab or a tool has asked about. Only their turn changes: a caller
    /// cannot add an address to the crawl.
    pub(super) fn prefer_wanted(&mut self) {
        let inbox = &self.job.keeper.inbox;
        for path in inbox.take_wanted(|path| self.asked.contains_key(path)) {
            self.visits.prefer(&path);
            self.wanted.insert(path);
        }
    }

    /// Fetches again those of the pages so far that a push or a tool has named, so that one which
    /// has turned private leaves the preview. Other pushes wait for the end of the crawl.
    pub(super) async fn refresh_previewed(&mut self) -> Result<(), CrawlError> {
        let keeper = self.job.keeper;
        let mut batch = keeper.inbox.take_paths();
        let store = &mut self.job.store;
        let mut visits = Visits::new(self.loader.clone());
        for path in batch.pushed.iter().chain(&batch.noticed) {
            if let Some(known) = store.staged(path)
                && known.open_page().is_some()
                && (self.frontier.rules)
                    .objection_to_asking(path, Lead::Listing)
                    .is_none()
            {
                visits.add(path.clone(), Some(known));
            }
        }
        for visited in visits.finish().await? {
            let path = visited.path.clone();
            if !visited.has_failed() {
                batch.pushed.retain(|pushed| *pushed != path);
            }
            let (record, content) = visited.into_record(store.staged(&path));
            store.stage(&path, record, content)?;
            if let Some(preview) = &mut self.preview {
                preview.hurry();
            }
        }
        Ok(())
    }
}

/// Waits for `work`, and meanwhile keeps any `preview` up to date.
pub(super) async fn showing<T>(
    preview: &mut Option<Preview>,
    job: &Job<'_>,
    work: impl Future<Output = T>,
) -> T {
    let Some(preview) = preview else {
        return work.await;
    };
    let mut work = pin!(work);
    loop {
        match tokio::time::timeout(SAVE_EVERY, &mut work).await {
            Ok(outcome) => return outcome,
            Err(_) => preview.show_if_due(job),
        }
    }
}

/// Takes turns among the kinds of address, and within each goes all over it. A sitemap's own order
/// would give ten thousand posts before the first product.
pub(super) fn varied_first(wave: Vec<Target>) -> Vec<Target> {
    let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (position, target) in wave.iter().enumerate() {
        let (depth, folder, query) = unlisted::family(&target.path);
        // Count the pages at the top as one kind, or each would have a turn to itself.
        let folder = if depth > 1 { folder } else { "" };
        let members = families.entry((depth, folder, query)).or_default();
        members.push(position);
    }
    let mut turns = vec![0; wave.len()];
    for members in families.values() {
        // Reversing the bits gives the first, the middle, the quarters, and so on.
        let mut places: Vec<usize> = (0..members.len()).collect();
        places.sort_unstable_by_key(|place| place.reverse_bits());
        for (turn, place) in places.into_iter().enumerate() {
            turns[members[place]] = turn;
        }
    }
    let mut ordered: Vec<(usize, Target)> = turns.into_iter().zip(wave).collect();
    ordered.sort_by_key(|(turn, _)| *turn);
    ordered.into_iter().map(|(_, target)| target).collect()
}

//! Stopping the first crawl of a live site that has begun to refuse it, as a firewall does after
//! some requests. To go on would be rude, and would take the pages so far for the whole site.

use super::Crawl;
use crate::address::SitePath;
use crate::ingest::record::{Answer, Record, Skip};
use crate::ingest::{CrawlError, incident};

/// After this many answers in a row that bring no new page, we look whether they are meant for the
/// crawler.
const SUSPICIOUS_ANSWERS: usize = 10;

#[derive(Default)]
pub(super) struct Refusals {
    in_a_row: usize,
}

impl Refusals {
    /// A wall may be a status, a redirect to a challenge, or one page at every address, which then
    /// `is_echo`.
    pub(super) fn note(&mut self, record: &Record, is_echo: bool) {
        let may_be_wall = matches!(
            record.answer,
            Answer::Redirect(_) | Answer::Skipped(Skip::Noindex | Skip::NeedsJavascript, _)
        );
        if is_refusal(record) || may_be_wall || is_echo {
            self.in_a_row += 1;
        } else if record.open_page().is_some() {
            self.in_a_row = 0;
        }
    }
}

impl Crawl<'_, '_> {
    pub(super) async fn stop_if_often_refused(&mut self) -> Result<(), CrawlError> {
        if self.refusals.in_a_row < SUSPICIOUS_ANSWERS {
            return Ok(());
        }
        self.refusals.in_a_row = 0;
        let home = self.frontier.rules.config.site.base_path.home();
        let witness = self.witness().unwrap_or(home);
        let Some(now) = self.testimony_of(&witness).await? else {
            return Ok(());
        };
        if is_refusal(&now) || incident::has_fallen(self.job.store.staged(&witness), &now) {
            self.forget_copies_of(&now)?;
            return Err(CrawlError::Refused);
        }
        Ok(())
    }

    /// For a crawl that has nowhere left to go, which may be because its sitemap was refused. Only
    /// a plain refusal counts: in so long a time, the page may well have changed.
    pub(super) async fn stop_if_shut_out(&self) -> Result<(), CrawlError> {
        if let Some(witness) = self.witness()
            && let Some(now) = self.testimony_of(&witness).await?
            && is_refusal(&now)
        {
            return Err(CrawlError::Refused);
        }
        Ok(())
    }

    /// Many pages may be for members only, so a page that was open has to be refused too.
    fn witness(&self) -> Option<SitePath> {
        let mut staged = self.job.store.staged_records();
        let (path, _) = staged.find(|(_, record)| record.open_page().is_some())?;
        Some(path.clone())
    }

    /// What the site answers for `witness` now.
    async fn testimony_of(&self, witness: &SitePath) -> Result<Option<Record>, CrawlError> {
        // Leave a later crawl to its verdict, which has the first to compare it with.
        let is_first_of_live_site =
            self.preview.is_some() && self.frontier.rules.config.dev.is_live;
        if !is_first_of_live_site {
            return Ok(None);
        }
        let mut answers = self.look_again([witness]).await?;
        Ok(answers.pop().map(|(_, record)| record))
    }

    /// A wall that was served as a page must not count as done when the crawl resumes.
    fn forget_copies_of(&mut self, wall: &Record) -> Result<(), CrawlError> {
        let Some(wall) = wall.open_page() else {
            return Ok(());
        };
        let is_copy = |record: &Record| {
            record
                .open_page()
                .is_some_and(|page| page.text == wall.text)
        };
        let staged = self.job.store.staged_records();
        let copies: Vec<SitePath> = staged
            .filter(|(_, record)| is_copy(record))
            .map(|(path, _)| path.clone())
            .collect();
        for path in &copies {
            self.job.store.forget(path)?;
        }
        Ok(())
    }
}

fn is_refusal(record: &Record) -> bool {
    matches!(
        record.answer,
        Answer::Skipped(Skip::Guarded | Skip::Refused, _)
    )
}

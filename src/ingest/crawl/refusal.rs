//! Stopping the first crawl of a live site that has begun to refuse it, as a firewall does after
//! some requests. To go on would be rude, and would take the pages so far for the whole site.

use super::Crawl;
use crate::address::SitePath;
use crate::ingest::CrawlError;
use crate::ingest::record::{Answer, Record, Skip};

/// After this many refusals in a row, we look whether they are meant for the crawler.
const SUSPICIOUS_REFUSALS: usize = 10;

#[derive(Default)]
pub(super) struct Refusals {
    in_a_row: usize,
}

impl Refusals {
    pub(super) fn note(&mut self, record: &Record) {
        if is_refusal(record) {
            self.in_a_row += 1;
        } else if record.open_page().is_some() {
            self.in_a_row = 0;
        }
    }
}

impl Crawl<'_, '_> {
    pub(super) async fn stop_if_often_refused(&mut self) -> Result<(), CrawlError> {
        if self.refusals.in_a_row < SUSPICIOUS_REFUSALS {
            return Ok(());
        }
        self.refusals.in_a_row = 0;
        let home = self.frontier.rules.config.site.base_path.home();
        self.stop_if_refused(self.witness().unwrap_or(&home)).await
    }

    /// For a crawl that has nowhere left to go, which may be because its sitemap was refused.
    pub(super) async fn stop_if_shut_out(&self) -> Result<(), CrawlError> {
        match self.witness() {
            Some(witness) => self.stop_if_refused(witness).await,
            None => Ok(()),
        }
    }

    /// Many pages may be for members only, so a page that was open has to be refused too.
    fn witness(&self) -> Option<&SitePath> {
        let mut staged = self.job.store.staged_records();
        let (path, _) = staged.find(|(_, record)| record.open_page().is_some())?;
        Some(path)
    }

    async fn stop_if_refused(&self, witness: &SitePath) -> Result<(), CrawlError> {
        // Leave a later crawl to its verdict, which has the first to compare it with.
        let is_first_of_live_site =
            self.preview.is_some() && self.frontier.rules.config.dev.is_live;
        if !is_first_of_live_site {
            return Ok(());
        }
        let answers = self.look_again([witness]).await?;
        if answers.iter().any(|(_, record)| is_refusal(record)) {
            return Err(CrawlError::Refused);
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
